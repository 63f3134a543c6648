// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/stream.h"

#include "core/memory.h"
#include "core/messages.h"

#include <gst/video/video.h>

#include <utility>

namespace clvideo {
namespace {

constexpr int kMaxBadInARow = 30;

// A frame that a hung launch still holds is left to it, with its buffer and mapping.
Ref<GstBuffer> empty(std::shared_ptr<BufferFrame> &frame)
{
    if (frame.use_count() == 1)
        return frame->release();
    frame.reset();
    return nullptr;
}

void renew(std::shared_ptr<BufferFrame> &frame, Access access)
{
    empty(frame);
    if (!frame)
        frame = std::make_shared<BufferFrame>(access);
}

// However a frame ends, the camera gets its buffer back at once.
class EmptyOnExit {
public:
    explicit EmptyOnExit(std::shared_ptr<BufferFrame> &frame) : frame_(frame) {}
    EmptyOnExit(const EmptyOnExit &) = delete;
    EmptyOnExit &operator=(const EmptyOnExit &) = delete;
    ~EmptyOnExit() { empty(frame_); }

private:
    std::shared_ptr<BufferFrame> &frame_;
};

// A stop flushes too.
void giveUpIfFlushing(GstPad *pad)
{
    const ObjectLock lock(pad);
    if (GST_PAD_IS_FLUSHING(pad))
        throw Interrupted();
}

// The milliseconds between the frames that come to the pad, or 0 unless their source is live.
// Empty if upstream does not say.
std::optional<double> livePeriod(GstPad *pad)
{
    const Ref<GstQuery> query(gst_query_new_latency());
    gboolean live = FALSE;
    if (!gst_pad_peer_query(pad, query.get()))
        return std::nullopt;
    gst_query_parse_latency(query.get(), &live, nullptr, nullptr);
    const Ref<GstCaps> caps(gst_pad_get_current_caps(pad));
    if (!live || !caps)
        return 0;

    gint frames = 0;
    gint seconds = 1;
    gst_structure_get_fraction(gst_caps_get_structure(caps.get(), 0), "framerate", &frames,
                               &seconds);
    return frames > 0 ? 1000.0 * seconds / frames : kUsualPeriodMs;
}

void report(trace::Listener &listener, const trace::Label &label, const FrameReport &report)
{
    const Clock::time_point now = Clock::now();
    if (const trace::Duration time = report.stages.download; report.readBack)
        listener.fetch({label.element, label.timestamp, now - time}, true, time);
    listener.frame(label, report.route != Route::Host, report.stages, now - label.start);
}

} // namespace

Stream::Stream(GstBaseTransform *element, const DeviceConfig &place,
               const std::shared_ptr<opencl::ElementCounters> &counters,
               const std::shared_ptr<Statistics> &statistics)
    : element_(element), counters_(counters), statistics_(statistics),
      scheduler_(
          place, counters, statistics, [this](const std::string &fault) { warnOfFault(fault); },
          [element] { giveUpIfFlushing(element->sinkpad); })
{
}

void Stream::warnOfFault(const std::string &fault)
{
    // The one warning covers the frames that are lost with the device.
    losingFrames_ = true;
    postWarning(element_, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
                fault + ". Going on with the CPU");
}

void Stream::configure(Setup setup)
{
    setup_ = std::move(setup);
    period_.reset();
    scheduler_.setOperation(setup_.operation);
}

GstFlowReturn Stream::process(Scheduler::Settings settings, Ref<GstBuffer> input,
                              GstBuffer **output)
{
    if (settings.policy == Policy::Offload && !period_)
        period_ = livePeriod(element_->sinkpad);
    settings.period = settings.policy == Policy::Offload ? period_.value_or(kUsualPeriodMs) : 0;

    const auto listener = trace::listener();
    const trace::Label label{counters_->name.c_str(), GST_BUFFER_PTS(input.get()),
                             listener ? Clock::now() : Clock::time_point()};
    const uint64_t before = framesDone_;
    const EmptyOnExit emptyIn(in_);
    const EmptyOnExit emptyOut(out_);
    try {
        const GstFlowReturn flow = convert(settings, std::move(input), output);
        if (listener && framesDone_ != before)
            report(*listener, label, scheduler_.report());
        return flow;
    } catch (const BadBuffer &error) {
        return dropBadBuffer(error.what());
    } catch (const LostFrame &error) {
        return dropLostFrame(error.what());
    } catch (const Interrupted &) {
        return GST_FLOW_FLUSHING;
    }
}

GstFlowReturn Stream::convert(const Scheduler::Settings &settings, Ref<GstBuffer> input,
                              GstBuffer **output)
{
    const BufferLayout layout = setup_.in->layoutOf(input.get());
    renew(in_, Access::Read);
    in_->assign(std::move(input), layout);
    sawWholeFrame_ = true;
    badInARow_ = 0;
    const bool hasWork = setup_.operation->beginFrame(*in_, [this](const std::string &text) {
        postWarning(element_, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, text);
    });
    if (!setup_.out) {
        *output = inspect(settings, hasWork).release();
        return GST_FLOW_OK;
    }

    do {
        const GstFlowReturn flow = acquireOutput(!layout.cropped);
        if (flow != GST_FLOW_OK)
            return flow;
    } while (scheduler_.process(settings, in_, out_) == Scheduler::Outcome::NeedsNewOutput);

    finishFrame(int{in_->joined()} + int{out_->joined()});
    *output = out_->release().release();
    return GST_FLOW_OK;
}

Ref<GstBuffer> Stream::inspect(const Scheduler::Settings &settings, bool hasWork)
{
    if (!hasWork)
        return in_->release();
    while (scheduler_.process(settings, in_, noOutput_) == Scheduler::Outcome::NeedsNewOutput)
        continue;

    finishFrame(in_->joined());
    Ref<GstBuffer> buffer(gst_buffer_ref(in_->buffer()));
    empty(in_);
    return setup_.annotate(std::move(buffer));
}

void Stream::finishFrame(int copies)
{
    framesDone_++;
    counters_->hostCopies += copies;
    losingFrames_ = false;
    if (gst_debug_category_get_threshold(GST_CAT_DEFAULT) < GST_LEVEL_INFO)
        return;
    const Statistics::Frames now = statistics_->frames();
    if (std::exchange(logged_, std::pair(now.backend, now.settled)) !=
        std::pair(now.backend, now.settled)) {
        GST_INFO_OBJECT(element_, "on %s: %s", now.backend == Backend::Cpu ? "the CPU" : "OpenCL",
                        now.reason.c_str());
    }
}

GstFlowReturn Stream::acquireOutput(bool keepCropMeta)
{
    renew(out_, Access::Write);
    GstBuffer *acquired = nullptr;
    const GstFlowReturn flow = GST_BASE_TRANSFORM_GET_CLASS(element_)->prepare_output_buffer(
        element_, in_->buffer(), &acquired);
    if (flow != GST_FLOW_OK)
        return flow;
    Ref<GstBuffer> buffer(acquired);
    discardContents(acquired); // A stock pool of our memory has not done so.

    try {
        const BufferLayout layout = setup_.out->layoutOf(acquired);
        out_->assign(std::move(buffer), layout);
    } catch (const BadBuffer &error) {
        throw std::runtime_error(std::string("Downstream's buffer is unusable: ") + error.what());
    }

    // A crop to another size than the caps' is for someone downstream to apply.
    const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(in_->buffer());
    if (crop && keepCropMeta) {
        GstVideoCropMeta *copy = gst_buffer_add_video_crop_meta(acquired);
        copy->x = crop->x;
        copy->y = crop->y;
        copy->width = crop->width;
        copy->height = crop->height;
    }
    return GST_FLOW_OK;
}

GstFlowReturn Stream::dropBadBuffer(const std::string &why)
{
    statistics_->countDrop();
    lastComplaint_ = why;
    if (++badInARow_ < kMaxBadInARow) {
        postWarning(element_, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                    "Dropped a buffer: " + why);
        return GST_BASE_TRANSFORM_FLOW_DROPPED;
    }
    const std::string text =
        std::to_string(kMaxBadInARow) + " buffers in a row do not fit their caps. The last: " + why;
    postError(element_, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, text.c_str());
    return GST_FLOW_ERROR;
}

GstFlowReturn Stream::dropLostFrame(const std::string &why)
{
    statistics_->countDrop();
    if (!std::exchange(losingFrames_, true))
        postWarning(element_, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
                    "Dropped a frame. " + why);
    return GST_BASE_TRANSFORM_FLOW_DROPPED;
}

void Stream::end()
{
    if (sawWholeFrame_ || badInARow_ == 0 || badInARow_ >= kMaxBadInARow)
        return;
    const std::string text =
        "The stream ended without one whole frame. Of the last buffer: " + lastComplaint_;
    postError(element_, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, text.c_str());
}

} // namespace clvideo
