// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "commands.h"
#include "schedule/device_config.h"
#include "schedule/operation.h"

namespace clvideo::doctor {

// Returns the cases that match `wanted`, with their formats filled in. Throws if there is none.
std::vector<Case> casesFor(const Case &wanted);

// ElementHarness runs one element between two pads. It takes the input from the element's pool and
// reads the output, as other elements would. Its functions throw the element's error messages.
class ElementHarness {
public:
    ElementHarness(const Case &work, const char *backend, const DeviceConfig &place);

    // Returns a title such as "clyuv2rgb, 1920x1080 UYVY to BGRx".
    std::string title() const;
    std::shared_ptr<Operation> operation() const;

    void processFrame();
    // Returns whether the element has finished compiling and benchmarking in the background.
    bool settled() const;
    std::string stat(const char *name) const;
    // Returns the size of the last frame's input, plus that of its output if that is another
    // buffer.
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
    Ref<GstBuffer> push(Ref<GstBuffer> input);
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
    uint64_t frames_ = 0;
};

} // namespace clvideo::doctor
