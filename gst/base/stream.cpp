// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/stream.h"

#include "base/log.h"
#include "base/messages.h"
#include "base/pads.h"
#include "base/sole_owner.h"

#include <utility>

namespace clvideo {
namespace {

constexpr int kMaxBadInARow = 30;

// Returns the milliseconds between the pad's frames, or 0 if their source is not live. Returns
// nothing if upstream does not say.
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

void traceFrame(trace::Listener &listener, const trace::Label &label, const FrameReport &report)
{
    const Clock::time_point now = Clock::now();
    if (const trace::Duration time = report.stages.download; report.readBack)
        listener.fetch({label.element, label.timestamp, now - time}, true, time);
    listener.frame(label, report.route != Route::Host, report.stages, now - label.start);
}

} // namespace

BufferFrame &FrameSlot::renew()
{
    release();
    if (!frame_)
        frame_ = std::make_shared<BufferFrame>(access_);
    return *frame_;
}

Ref<GstBuffer> FrameSlot::release()
{
    if (isSoleOwner(frame_))
        return frame_->release();
    frame_.reset();
    return nullptr;
}

Stream::Stream(GstBaseTransform *element, const DeviceConfig &device,
               const std::shared_ptr<ElementRun> &run)
    : element_(element), run_(run),
      scheduler_(
          device, run, [this](const std::string &fault) { warnOfFault(fault); },
          [element] { return isFlushing(element->sinkpad); })
{
}

void Stream::warnOfFault(const std::string &fault)
{
    // The one warning covers the frames that are lost with the device.
    losingFrames_ = true;
    postWarning(element_, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
                fault + ". Going on with the CPU");
}

void Stream::configure(StreamConfig config)
{
    config_ = std::move(config);
    period_.reset();
    scheduler_.setOperation(config_.operation);
}

GstFlowReturn Stream::process(Scheduler::Settings settings, Ref<GstBuffer> input,
                              GstBuffer **output)
{
    if (settings.policy == Policy::Offload && !period_)
        period_ = livePeriod(element_->sinkpad);
    settings_ = settings;
    settings_.period = settings.policy == Policy::Offload ? period_.value_or(kUsualPeriodMs) : 0;

    const auto listener = trace::listener();
    const trace::Label label{run_->name.c_str(), GST_BUFFER_PTS(input.get()),
                             listener ? Clock::now() : Clock::time_point()};
    frameDone_ = false;
    // However the frame ends, the camera gets its buffer back at once.
    const FrameSlot::Scope releaseInput(&in_);
    try {
        const GstFlowReturn flow = checkAndProduce(std::move(input), output);
        if (listener && frameDone_)
            traceFrame(*listener, label, scheduler_.report());
        return flow;
    } catch (const LostFrame &error) {
        return dropLostFrame(error.what());
    }
}

GstFlowReturn Stream::checkAndProduce(Ref<GstBuffer> input, GstBuffer **output)
{
    const BufferLayout layout = config_.in->layoutOf(input.get());
    BufferFrame &frame = in_.renew();
    if (const std::string defect = frame.tryAssign(std::move(input), layout); !defect.empty())
        return dropBadBuffer(defect);
    sawWholeFrame_ = true;
    badInARow_ = 0;

    const bool hasWork =
        config_.operation->beginFrame({in_.frame()}, [this](const std::string &text) {
            postWarning(element_, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, text);
        });
    Ref<GstBuffer> result;
    const GstFlowReturn flow = produce(in_, layout, hasWork, result);
    *output = result.release();
    return flow;
}

Scheduler::Outcome Stream::runOperation(const std::shared_ptr<Frame> &out)
{
    const Scheduler::Outcome outcome = scheduler_.process(settings_, {in_.frame()}, out);
    if (outcome == Scheduler::Outcome::Done) {
        frameDone_ = true;
        losingFrames_ = false;
        run_->transfers.hostCopies += in_.frame()->joined() ? 1 : 0;
        logBackend();
    }
    return outcome;
}

void Stream::logBackend()
{
    if (gst_debug_category_get_threshold(GST_CAT_DEFAULT) < GST_LEVEL_INFO &&
        !log::enabled(log::Category::Backend))
        return;
    const Statistics::Frames now = run_->statistics.frames();
    const std::pair state(now.backend, now.settled);
    if (std::exchange(logged_, state) == state)
        return;
    const char *backend = now.backend == Backend::Cpu ? "the CPU" : "OpenCL";
    GST_INFO_OBJECT(element_, "on %s: %s", backend, now.reason.c_str());
    CLVIDEO_LOG(Backend, "%s: on %s: %s", run_->name.c_str(), backend, now.reason.c_str());
}

GstFlowReturn Stream::dropBadBuffer(const std::string &why)
{
    run_->statistics.countDrop();
    lastDefect_ = why;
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
    run_->statistics.countDrop();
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
        "The stream ended without one whole frame. The last buffer was dropped: " + lastDefect_;
    postError(element_, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, text.c_str());
}

} // namespace clvideo
