// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "commands.h"
#include "core/ref.h"
#include "schedule/device_config.h"
#include "schedule/operation.h"

namespace clvideo::doctor {

// The cases that the user means, with their formats filled in. Throws if there is none.
std::vector<Case> casesFor(const Case &wanted);

// One element between two pads of ours. Its input comes from its pool, and its output is read, as
// between stock elements. Failures are thrown with the element's own words.
class ElementHarness {
public:
    ElementHarness(const Case &work, const char *backend, const DeviceConfig &place);

    // Such as "clyuv2rgb, 1920x1080 UYVY to BGRx".
    std::string title() const;
    std::shared_ptr<Operation> newOperation() const;

    void processFrame();
    // Whether it has nothing more to compile or time in the background.
    bool settled() const;
    std::string stat(const char *name) const;
    // Of the last frame: its input, and any output of its own.
    size_t bytesMoved() const { return bytesMoved_; }

private:
    struct Stop {
        void operator()(GstElement *element) const;
        void operator()(GstBufferPool *pool) const;
    };

    void set(const std::string &setting);
    void link();
    void negotiate();
    void giveTemplate();
    Ref<GstBuffer> nextInput();
    Ref<GstStructure> stats() const;
    void throwAnyComplaint();

    const Case work_;
    const Ref<GstCaps> inCaps_;
    const Ref<GstCaps> outCaps_;
    const Ref<GstBus> bus_;
    Ref<GstPad> source_;
    Ref<GstPad> sink_;
    Ref<GstBuffer> output_;
    std::unique_ptr<GstElement, Stop> element_;
    std::unique_ptr<GstBufferPool, Stop> pool_;
    size_t bytesMoved_ = 0;
};

} // namespace clvideo::doctor
