// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/controls.h"
#include "match/findings.h"
#include "schedule/operation.h"

namespace clvideo::match {

// The base of the operations that look for templates in the input's picture rectangle. They have no
// output frame.
class Finder : public Operation {
public:
    // beginFrame() calls these functions of the element. Both may be empty.
    struct Hooks {
        // Sees the frame before the controls are read, and so can add templates for it.
        std::function<void(Frame &)> beforeFrame;
        // Returns whether the frame should go on without the templates that are not prepared yet.
        CancelCheck cannotWait;
    };

    Finder(const Parameters &parameters, std::shared_ptr<Controls> controls, Hooks hooks = {})
        : parameters_(parameters), controls_(std::move(controls)), hooks_(std::move(hooks))
    {
    }

    std::string kind() const override;
    bool agrees(const HostImage &out, const Operation &reference,
                const HostImage &expected) const override;
    bool timeDependsOnPixels() const override { return true; }

    // The findings are valid until the next frame begins.
    Findings &findings() { return findings_; }

protected:
    struct Request {
        Settings settings;
        std::shared_ptr<const Templates> templates;
        Rect area; // This is the part of the picture to search.
    };

    // Clears the findings, and returns what to look for in this frame.
    Request readControls(Frame &in, const Warn &warn);

    const Parameters &parameters() const { return parameters_; }
    const std::shared_ptr<Controls> &controls() const { return controls_; }
    bool cannotWait() const { return hooks_.cannotWait && hooks_.cannotWait(); }
    // Returns a case of the self-check, on a frame in this finder's format.
    SelfCheck selfCheckOf(std::shared_ptr<Finder> finder) const;

private:
    enum class RegionFault { None, Outside, TooSmall };

    // Warns once if the region leaves nothing to find, and again only after that has changed.
    void checkRegion(const Request &request, const Rect &picture, const Warn &warn);

    const Parameters parameters_;
    const std::shared_ptr<Controls> controls_;
    const Hooks hooks_;
    Findings findings_;
    RegionFault regionFault_ = RegionFault::None;
    bool scopeIgnored_ = false;
};

} // namespace clvideo::match
