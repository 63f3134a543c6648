// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/scheduler.h"

#include "base/log.h"
#include "opencl/host_block.h"
#include "schedule/pool_memory.h"

namespace clvideo {
namespace {

// For short streams and small frames, compiling other kernel shapes costs more time than it saves.
constexpr uint64_t kFramesBeforeTuning = 64;
constexpr int kPixelsWorthTuning = 1 << 16;

bool fits(const Frame &frame, uint64_t maxAllocation)
{
    const Geometry &geometry = frame.geometry();
    for (int plane = 0; plane < geometry.planeCount; plane++) {
        PoolMemory *memory = frame.residence(plane).memory;
        const PlaneShape &shape = geometry.planes[plane];
        const uint64_t bytes =
            memory ? roundUp(memory->storage().size(), opencl::HostBlock::kAlignment)
                   : std::abs(int64_t{shape.stride}) * shape.rows;
        if (bytes > std::min(maxAllocation, kFrameByteLimit))
            return false;
    }
    return true;
}

bool onHost(const std::shared_ptr<Frame> &frame)
{
    PoolMemory *memory = frame->residence(0).memory;
    return !memory || memory->storage().onHost();
}

// An output that has no PTS yet will get that of its first input.
uint64_t timestampOf(FrameList inputs, const Frame &out)
{
    return out.timestamp() != UINT64_MAX || inputs.empty() ? out.timestamp()
                                                           : inputs[0]->timestamp();
}

} // namespace

Scheduler::Scheduler(const DeviceConfig &config, const std::shared_ptr<ElementRun> &element,
                     Warn warn, CancelCheck flushing)
    : element_(element), warn_(std::move(warn)), cancelled_([this, flushing = std::move(flushing)] {
          if (flushing())
              frameCancelled_ = true;
          return frameCancelled_.load();
      }),
      bands_(cancelled_), kernels_(config, element), selector_(element->output, element->statistics)
{
    if (const char *obstacle = KernelFactory::obstacle())
        whyNoOpenCl_ = obstacle;
}

void Scheduler::setOperation(std::shared_ptr<Operation> operation)
{
    operation_ = std::move(operation);
    kernels_.reset();
    startOver();
}

void Scheduler::startOver()
{
    kernels_.cancelTrial();
    selector_.reset();
    frames_ = 0;
    tuningStarted_ = settled_ = false;
}

void Scheduler::fail(Policy policy, const std::exception &error)
{
    const std::string device = element_->statistics.frames().device;
    whyNoOpenCl_ = (device.empty() ? "" : "OpenCL failed on " + device + ": ") + error.what();
    element_->statistics.setReason(whyNoOpenCl_);
    kernels_.close();
    if (policy != Policy::OpenCl)
        warn_(whyNoOpenCl_);
}

bool Scheduler::wantsDevice(Policy policy) const
{
    return policy != Policy::Cpu && whyNoOpenCl_.empty() && operation_->whyCpuOnly().empty() &&
           (policy != Policy::Auto || whyNotAuto_.empty());
}

void Scheduler::apply(const TaskResult &result)
{
    using Cause = opencl::Unavailable::Cause;
    if (result.unavailable.cause == Cause::HostCpu)
        whyNotAuto_ = result.unavailable.reason;
    else if (result.unavailable.cause == Cause::NoOpenCl)
        whyNoOpenCl_ = result.unavailable.reason;
    if (result.cpuTime)
        CLVIDEO_LOG(Backend, "%s: a trial takes %.3f ms on the CPU", element_->name.c_str(),
                    *result.cpuTime);
    if (const std::optional<DeviceTimes> &times = result.deviceTimes)
        CLVIDEO_LOG(Backend,
                    "%s: a trial takes %s%.3f ms on the device, %.3f to upload and %.3f to "
                    "download",
                    element_->name.c_str(), times->lowerBound ? "at least " : "", times->kernel,
                    times->upload, times->download);
    if (result.cpuTime || result.deviceTimes)
        selector_.learn(result.cpuTime, result.deviceTimes, Clock::now());
}

void Scheduler::collectResults(Policy policy, FrameList inputs, Frame &out)
try {
    if (const std::string fault = element_->fault.text(); !fault.empty())
        throw opencl::DeviceError(fault);
    apply(kernels_.poll());

    // The task that is running may be a cancelled one, or one that was started for backend=auto.
    while (policy == Policy::OpenCl && wantsDevice(policy) && !kernels_.compiled()) {
        if (kernels_.idle() && !exiting())
            kernels_.startBuild(operation_, {inputs, out}, false);
        if (exiting() || !kernels_.await(cancelled_)) {
            frameCancelled_ = true;
            return;
        }
        apply(kernels_.poll());
    }
} catch (const opencl::DeviceError &error) {
    // A stream that runs on the device finds out for itself whether that has failed. And tuning
    // may fail in another shape than the one in use.
    const bool onlyATrial = kernels_.compiled() && element_->fault.text().empty();
    if (!onlyATrial || (policy != Policy::OpenCl && !selector_.onDevice() && !lastTrialTunes_))
        fail(policy, error);
    else
        selector_.postponeTrials(Clock::now());
}

std::string_view Scheduler::obstacle(Policy policy, FrameList inputs, const Frame &out) const
{
    if (policy == Policy::Cpu)
        return "backend=cpu was set";
    if (const std::string_view why = operation_->whyCpuOnly(); !why.empty())
        return why;
    if (!wantsDevice(policy))
        return whyNoOpenCl_.empty() ? whyNotAuto_ : whyNoOpenCl_;
    if (!kernels_.compiled())
        return "OpenCL is starting, and its kernels are being compiled, in the background";
    const uint64_t limit = kernels_.compiled()->runner->maxAllocation();
    const auto inputFits = [&](const std::shared_ptr<Frame> &in) { return fits(*in, limit); };
    if (!std::all_of(inputs.begin(), inputs.end(), inputFits) || !fits(out, limit))
        return "The frame is larger than the device's largest allocation";
    return {};
}

bool Scheduler::wantsTuning(FrameList inputs) const
{
    int64_t pixels = 0;
    for (const std::shared_ptr<Frame> &in : inputs)
        pixels += int64_t{in->geometry().picture.width} * in->geometry().picture.height;
    return !tuningStarted_ && !kernels_.compiled()->tuned && selector_.deviceMatters() &&
           pixels >= kPixelsWorthTuning;
}

void Scheduler::startTrialIfDue(const Settings &settings, FrameList inputs, Frame &out)
{
    using TaskKind = KernelManager::TaskKind;
    const std::optional<Backend> trial = selector_.dueTrial(Clock::now());
    const bool tuning = !trial && wantsTuning(inputs);
    // A frame is never downloaded only for a trial.
    const bool needsPixels = operation_->timeDependsOnPixels();
    const bool possible = !needsPixels || std::all_of(inputs.begin(), inputs.end(), onHost);
    settled_ |= selector_.decided() && !(tuning && possible);
    if (!possible || !(trial || (tuning && frames_ >= kFramesBeforeTuning)) || exiting())
        return;

    tuningStarted_ |= tuning;
    lastTrialTunes_ = tuning;
    const TaskKind kind = tuning                  ? TaskKind::Tune
                          : trial == Backend::Cpu ? TaskKind::TimeCpu
                                                  : TaskKind::TimeDevice;
    kernels_.startTrial(operation_, {inputs, out, kernels_.compiled()->runner.get()},
                        {kind, selector_.budget(), settings.threads},
                        needsPixels ? inputs : FrameList());
}

// Only our own memories count, because a device's time already includes the copies of others.
void Scheduler::noteSources(FrameList inputs)
{
    sources_.clear();
    double bytes = 0;
    for (const std::shared_ptr<Frame> &in : inputs) {
        PoolMemory *memory = in->residence(0).memory;
        const auto same = [&](const std::shared_ptr<Frame> &other) {
            return other->residence(0).memory == memory;
        };
        if (!memory || std::any_of(inputs.begin(), &in, same))
            continue;
        sources_.push_back({memory->producer(), static_cast<double>(memory->storage().size()),
                            !memory->storage().onHost()});
        bytes += sources_.back().part;
    }
    for (Source &source : sources_)
        source.part /= bytes;
}

void Scheduler::notePlan(std::string_view plan)
{
    if (plan == plan_)
        return;
    plan_ = plan;
    element_->statistics.setPlan(plan_);
}

void Scheduler::run(Backend backend, unsigned threads, FrameList inputs,
                    const std::shared_ptr<Frame> &out)
{
    noteSources(inputs); // This comes first, because the CPU's map fetches a frame.
    BackendSelector::FrameTiming timing{backend, 0, {}, background::busy()};
    if (backend == Backend::Cpu) {
        mapAll(inputs, images_);
        const HostImage &result = out->map();
        bands_.setThreadLimit(threads);
        timing.time = timeOf([&] { operation_->runOnCpu(images_, result, bands_); });
        report_ = {};
        report_.stages.kernel = std::chrono::duration_cast<trace::Duration>(
            std::chrono::duration<double, std::milli>(timing.time));
    } else {
        Runner &runner = *kernels_.compiled()->runner;
        timing.time =
            timeOf([&] { report_ = runner.run(*operation_, inputs, out, *element_, cancelled_); });
    }
    if (frameCancelled_)
        return;

    timing.end = Clock::now();
    if (PoolMemory *memory = out->residence(0).memory)
        memory->markAsOutput(timestampOf(inputs, *out));
    selector_.record(timing, sources_);
    notePlan(backend == Backend::Cpu ? operation_->plan() : kernels_.compiled()->runner->plan());
    frames_++;
}

Scheduler::Outcome Scheduler::process(const Settings &settings, FrameList inputs,
                                      const std::shared_ptr<Frame> &out)
{
    const Policy policy = settings.policy;
    frameCancelled_ = false;
    if (const double load = operation_->load(); load > 2 * load_ || 2 * load < load_) {
        load_ = load;
        startOver();
    }
    if (wantsDevice(policy))
        collectResults(policy, inputs, *out);
    else
        kernels_.cancelTrial();
    if (frameCancelled_)
        return Outcome::Cancelled;

    const std::string_view hindrance = obstacle(policy, inputs, *out);
    const bool usable = hindrance.empty();
    if (policy == Policy::OpenCl && !usable) {
        element_->statistics.setReason(hindrance);
        throw opencl::DeviceError(std::string(hindrance));
    }
    const Backend backend = selector_.decide(
        {policy, settings.period, usable ? &kernels_.compiled()->runner->context() : nullptr});
    reason_ = usable ? selector_.reason() : hindrance;
    const bool settled = settled_ && selector_.informed();

    try {
        run(backend, settings.threads, inputs, out);
    } catch (const opencl::DeviceError &error) {
        fail(policy, error);
        if (policy == Policy::OpenCl)
            throw opencl::DeviceError(whyNoOpenCl_);
        return Outcome::NeedsNewOutput;
    }
    if (frameCancelled_)
        return Outcome::Cancelled;

    // This comes after the frame, because loading a driver holds up threads that load anything.
    const bool starting = wantsDevice(policy) && !kernels_.compiled();
    try {
        if (starting && kernels_.idle() && !exiting())
            kernels_.startBuild(operation_, {inputs, *out}, policy == Policy::Auto);
        else if (usable && kernels_.idle())
            startTrialIfDue(settings, inputs, *out);
    } catch (const std::system_error &error) {
        fail(policy, std::system_error(error.code(), "No thread can be started to try the device"));
    } catch (const std::bad_alloc &) {
        selector_.postponeTrials(Clock::now());
    }
    element_->statistics.countFrame(backend, report_.route, reason_, usable ? settled : !starting);
    return Outcome::Done;
}

} // namespace clvideo
