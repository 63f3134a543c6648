// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/analyzer.h"

#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "memory/writable.h"
#include "metas/detection_metas.h"
#include "metas/waiting_boxes.h"
#include "overlay/sketch.h"

namespace clvideo {

using detection::Detections;

void Analyzer::initClass(GstElementClass *klass)
{
    addPads(klass, analysisCaps(), analysisCaps());
    const auto properties = propertiesOf(klass, &Analyzer::display_);
    properties.add(
        g_param_spec_boolean("display", "Display",
                             "Draw a box around each result. If this is not set, the boxes wait "
                             "until every clvideo element downstream has analysed the frame",
                             TRUE, kAnyState),
        [](Display display) { return display != Display::Never; },
        [](Display &display, const GValue *value) {
            display = valueAs<bool>(value) ? Display::Always : Display::Never;
        });
}

Ref<GstCaps> Analyzer::otherCaps(GstPadDirection /*direction*/, GstCaps *caps) const
{
    return wholeFramesOf(caps);
}

Ref<GstCaps> Analyzer::chooseOutput(GstCaps * /*in*/, GstCaps *choices)
{
    return Ref<GstCaps>(gst_caps_fixate(gst_caps_copy(choices)));
}

// Replaces shared pixels by a copy with the same layout. Returns false if there can be no copy.
bool Analyzer::makeDrawable(Ref<GstBuffer> &buffer)
{
    if (pixelsAreOwn(buffer.get()))
        return true;
    const Ref<GstAllocator> allocator = allocatorForCopies(transform()->srcpad, core().allocator());
    if (!allocator) {
        if (!std::exchange(warnedOfCopy_, true))
            core().warn(kNoDmabufCopy);
        return false;
    }
    core().run().transfers.hostCopies++;
    buffer = copyPixels(buffer.get(), allocator.get());
    return true;
}

// Draws the boxes that are due, and leaves the others to the last analyzer downstream.
Ref<GstBuffer> Analyzer::show(const FinishedFrame &frame, Ref<GstBuffer> buffer,
                              const Detections &own)
{
    const Display display = own.empty() ? Display::Never : *display_;
    const Rect &picture = frame.layout.geometry.picture;
    Detections boxes = waitingBoxesOf(buffer.get(), picture);
    // Links far downstream change with no event that reaches us, so each frame asks.
    const bool waits = (display == Display::Unset || !boxes.empty()) &&
                       downstreamNeedsCleanFrames(transform()->srcpad);
    if (waits) {
        GST_LOG_OBJECT(element(), "boxes wait, because an element downstream analyses the frame");
        boxes.clear();
    }
    if (waits && display == Display::Unset) {
        buffer = withOwnMetas(std::move(buffer));
        addWaitingBoxes(buffer.get(), picture, own);
    } else if (display != Display::Never) {
        boxes.insert(boxes.end(), own.begin(), own.end());
    }
    if (boxes.empty() || !makeDrawable(buffer))
        return buffer;

    const auto &format = static_cast<const VideoFormat &>(*frame.configuration.in);
    BufferFrame canvas(Access::Modify);
    canvas.assign(std::move(buffer), frame.layout);
    overlay::drawBoxes(canvas.map(), format.type(Access::Read), boxes);
    buffer = canvas.release();
    if (!waits)
        removeWaitingBoxes(buffer.get());
    return buffer;
}

Ref<GstBuffer> Analyzer::mark(const FinishedFrame &frame, Ref<GstBuffer> buffer,
                              const Detections &detections,
                              const std::vector<Ref<GstStructure>> &parameters)
{
    buffer = show(frame, std::move(buffer), detections);
    if (detections.empty())
        return buffer;
    buffer = withOwnMetas(std::move(buffer));
    if (!addDetectionMetas(buffer.get(), frame.layout.geometry, detections, parameters) &&
        !std::exchange(warnedOfAnalytics_, true)) {
        core().warn("The analytics meta takes only the first " +
                    std::to_string(kMaxAnalyticsDetections) + " of this frame's " +
                    std::to_string(detections.size()) +
                    " results. The message and the regions of interest have all");
    }
    return buffer;
}

} // namespace clvideo
