// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/stream.h"

#include "base/log.h"
#include "base/messages.h"
#include "base/pads.h"
#include "base/sole_owner.h"

#include <gst/base/gstbasetransform.h>

#include <utility>

namespace clvideo {
namespace {

constexpr int kMaxBadInARow = 30;

// Returns the milliseconds between a source pad's frames, or 0 if they are not live. Returns
// nothing if upstream does not say.
std::optional<double> livePeriod(GstPad *pad)
{
    const Ref<GstQuery> query(gst_query_new_latency());
    gboolean live = FALSE;
    if (!gst_pad_query(pad, query.get()))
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

BufferFrame &FrameSlot::renew(Access access)
{
    release();
    if (!frame_ || frame_->access() != access)
        frame_ = std::make_shared<BufferFrame>(access);
    return *frame_;
}

Ref<GstBuffer> FrameSlot::release()
{
    if (isSoleOwner(frame_))
        return frame_->release();
    frame_.reset();
    return nullptr;
}

Stream::Stream(GstElement *element, const DeviceConfig &device,
               const std::shared_ptr<ElementRun> &run)
    : element_(element), source_(gst_element_get_static_pad(element, "src")), run_(run),
      scheduler_(
          device, run, [this](const std::string &fault) { warnOfFault(fault); },
          [pad = source_.get()] { return isFlushing(pad); })
{
}

void Stream::warnOfFault(const std::string &fault)
{
    // The one warning covers the frames that are lost with the device.
    losingFrames_ = true;
    postWarning(element_, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
                fault + ". Going on with the CPU");
}

void Stream::setOperation(const std::shared_ptr<Operation> &operation)
{
    if (operation == operation_)
        return;
    scheduler_.setOperation(operation);
    operation_ = operation;
    period_.reset();
}

GstFlowReturn Stream::makeFrame(const Scheduler::Settings &settings, GstClockTime timestamp,
                                const std::function<GstFlowReturn()> &body)
{
    if (settings.policy == Policy::Offload && !period_)
        period_ = livePeriod(source_.get());
    settings_ = settings;
    settings_.period =
        settings.policy == Policy::Offload ? period_.value_or(kUsualPeriodMs) / assumedOutputs_ : 0;

    const auto listener = trace::listener();
    const trace::Label label{run_->name.c_str(), timestamp,
                             listener ? Clock::now() : Clock::time_point()};
    frameDone_ = false;
    try {
        const GstFlowReturn flow = body();
        if (listener && frameDone_)
            traceFrame(*listener, label, scheduler_.report());
        return flow;
    } catch (const LostFrame &error) {
        return dropLostFrame(error.what());
    }
}

GstFlowReturn Stream::admit(FrameSlot &slot, Ref<GstBuffer> buffer, const BufferLayout &layout,
                            Access access)
{
    if (const std::string defect = slot.renew(access).tryAssign(std::move(buffer), layout);
        !defect.empty())
        return dropBadBuffer(defect);
    sawWholeFrame_ = true;
    badInARow_ = 0;
    return GST_FLOW_OK;
}

void Stream::noteOutputs(size_t count)
{
    // Each new period makes the elements choose their backends again, so it changes only in steps.
    constexpr double kStep = 1.25;
    constexpr double kFrames = 8;
    meanOutputs_ += (static_cast<double>(std::max<size_t>(count, 1)) - meanOutputs_) / kFrames;
    if (meanOutputs_ > kStep * assumedOutputs_ || kStep * meanOutputs_ < assumedOutputs_)
        assumedOutputs_ = meanOutputs_;
}

bool Stream::begin(FrameList inputs)
{
    return operation_->beginFrame(
        inputs, [this](const std::string &text) { postBadSetting(element_, text); });
}

GstFlowReturn Stream::run(FrameList inputs, const FrameSlot *output,
                          const std::function<GstFlowReturn()> &acquire)
{
    Scheduler::Outcome outcome{};
    do {
        if (const GstFlowReturn flow = output ? acquire() : GST_FLOW_OK; flow != GST_FLOW_OK)
            return flow;
        outcome = scheduler_.process(settings_, inputs, output ? output->frame() : noOutput_);
    } while (outcome == Scheduler::Outcome::NeedsNewOutput);
    if (outcome == Scheduler::Outcome::Cancelled)
        return GST_FLOW_FLUSHING;

    frameDone_ = true;
    losingFrames_ = false;
    for (const std::shared_ptr<Frame> &input : inputs)
        run_->transfers.hostCopies += static_cast<BufferFrame &>(*input).joined() ? 1 : 0;
    run_->transfers.hostCopies +=
        output && !isInPlace(inputs, *output->frame()) && output->frame()->joined() ? 1 : 0;
    logChanges();
    return GST_FLOW_OK;
}

void Stream::logChanges()
{
    if (gst_debug_category_get_threshold(GST_CAT_DEFAULT) < GST_LEVEL_INFO &&
        !log::enabled(log::Category::Backend))
        return;
    const auto say = [&](const char *topic, const std::string &text) {
        GST_INFO_OBJECT(element_, "%s: %s", topic, text.c_str());
        CLVIDEO_LOG(Backend, "%s: %s: %s", run_->name.c_str(), topic, text.c_str());
    };
    const Statistics::Frames now = run_->statistics.frames();
    if (const std::pair state(now.backend, now.settled);
        std::exchange(loggedBackend_, state) != state)
        say(now.backend == Backend::Cpu ? "on the CPU" : "on OpenCL", now.reason);
    if (std::exchange(loggedPlan_, now.plan) != now.plan)
        say("plan", now.plan);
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
