// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/element_core.h"
#include "compose/compositor.h"
#include "elements/clcompositor/output_caps.h"

namespace clvideo::compositor {

// Returns the element's sink pads, in zorder.
std::vector<Ref<GstPad>> sinkPadsOf(GstElement *element);

// Makes clcompositor's frames from the buffers that its base class has chosen. It lasts for as
// long as the output's caps, and belongs to the source pad's thread.
class Wall {
public:
    // Returns an empty buffer for the output.
    using Acquire = std::function<GstFlowReturn(Ref<GstBuffer> &)>;

    // The caps are plain. Throws std::invalid_argument.
    Wall(GstElement *element, const GstCaps *caps);

    gsize frameSize() const { return format_.size(); }

    struct Result {
        GstFlowReturn flow;
        // This is set if a device has failed and kept the output. It is null if the frame is
        // dropped.
        std::optional<Ref<GstBuffer>> replacement;
    };

    // Composes the next frame in `output`, which the caller alone holds.
    Result compose(const Settings &settings, GstBuffer *output, const Acquire &acquire);

private:
    // An input with a good picture.
    struct Source {
        Input *input;
        Input::Picture picture;
        FrameSlot *slot;
    };

    compose::InputKind kindOf(const InputFormat &format, const PadSettings &pad,
                              const Framing &framing) const;
    Input::Picture admit(Input &input, FrameSlot &slot);
    void arrange(const Settings &settings, const std::vector<Ref<GstPad>> &pads);
    void useKinds(std::vector<compose::InputKind> kinds);
    GstFlowReturn run(GstBuffer *&output, Ref<GstBuffer> &replacement, const Acquire &acquire);
    bool rejectLostInputs();
    void passOnPlaces(const std::vector<Ref<GstPad>> &pads, GstBuffer *output);
    void releaseFrames();

    GstElement *const element_;
    ElementCore &core_;
    const VideoFormat format_;
    const PictureShape shape_;
    VideoType type_;
    std::shared_ptr<compose::Compositor> operation_;

    // These describe the current frame.
    std::deque<FrameSlot> slots_; // These follow the pads.
    FrameSlot output_;
    compose::Scene scene_;
    std::vector<Source> sources_; // These follow the scene's layers.
};

} // namespace clvideo::compositor
