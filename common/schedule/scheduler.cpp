// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/scheduler.h"

#include "opencl/error.h"
#include "opencl/host_block.h"

namespace clvideo {
namespace {

// Short streams and small frames would not repay the compiling of other shapes.
constexpr uint64_t kFramesBeforeTuning = 64;
constexpr int kPixelsWorthTuning = 1 << 16;

bool fits(const Frame &frame, uint64_t maxAllocation)
{
    const Geometry &geometry = frame.geometry();
    for (int plane = 0; plane < geometry.planeCount; plane++) {
        const opencl::Storage *storage = frame.residence(plane).storage;
        const PlaneShape &shape = geometry.planes[plane];
        const uint64_t bytes = storage ? roundUp(storage->size(), opencl::HostBlock::kAlignment)
                                       : std::abs(int64_t{shape.stride}) * shape.rows;
        if (bytes > std::min(maxAllocation, kFrameByteLimit))
            return false;
    }
    return true;
}

bool onHost(const Frame &frame)
{
    opencl::Storage *storage = frame.residence(0).storage;
    return !storage || storage->onHost();
}

} // namespace

Scheduler::Scheduler(const DeviceConfig &place,
                     const std::shared_ptr<opencl::ElementCounters> &counters,
                     const std::shared_ptr<Statistics> &statistics, Warn warn,
                     CancelCheck checkpoint)
    : counters_(counters), statistics_(statistics), warn_(std::move(warn)),
      checkpoint_(std::move(checkpoint)), bands_(checkpoint_),
      kernels_(place, counters, statistics), selector_(*counters, *statistics)
{
}

void Scheduler::setOperation(std::shared_ptr<Operation> operation)
{
    operation_ = std::move(operation);
    kernels_.reset();
    startOver();
}

void Scheduler::startOver()
{
    kernels_.callOffTrial();
    selector_.reset();
    frames_ = 0;
    tuningSent_ = settled_ = false;
}

void Scheduler::fail(Policy policy, const std::exception &error)
{
    const std::string device = statistics_->frames().device;
    fault_ = (device.empty() ? "" : "OpenCL failed on " + device + ": ") + error.what();
    statistics_->setReason(fault_);
    kernels_.giveUp();
    if (policy != Policy::OpenCl && !dynamic_cast<const opencl::NoDevice *>(&error))
        warn_(fault_);
}

void Scheduler::hearNews(Policy policy, const Workload &work)
try {
    if (const std::string fault = counters_->fault(); !fault.empty())
        throw opencl::DeviceError(fault);
    if (policy == Policy::OpenCl && !kernels_.compiled()) {
        if (kernels_.idle())
            kernels_.prepare(operation_, work);
        kernels_.await(checkpoint_);
    }
    if (const std::optional<KernelManager::Timings> news = kernels_.poll())
        selector_.learn(news->cpu, news->device, Clock::now());
} catch (const opencl::DeviceError &error) {
    // A stream that runs on the device finds out for itself whether that has failed, and a race
    // of shapes may fail where the shape in use does not.
    const bool onlyATrial = kernels_.compiled() && counters_->fault().empty();
    if (!onlyATrial || (policy != Policy::OpenCl && !selector_.onDevice() && !tuningNow_))
        fail(policy, error);
    else
        selector_.postponeTrials(Clock::now());
}

std::string_view Scheduler::obstacle(Policy policy, const Frame &in, const Frame &out) const
{
    if (policy == Policy::Cpu)
        return "backend=cpu was set";
    if (!fault_.empty())
        return fault_;
    if (!kernels_.compiled())
        return "OpenCL is starting, and its kernels are being compiled, in the background";
    const uint64_t limit = kernels_.compiled()->runner->maxAllocation();
    if (!fits(in, limit) || !fits(out, limit))
        return "The frame is larger than the device's largest allocation";
    return {};
}

bool Scheduler::wantsTuning(const Workload &work) const
{
    return !tuningSent_ && !kernels_.compiled()->tuned && selector_.deviceMatters() &&
           work.in.picture.width * work.in.picture.height >= kPixelsWorthTuning;
}

void Scheduler::sendErrand(const Settings &settings, Workload work, Frame &in, Frame &out)
{
    using TaskKind = KernelManager::TaskKind;
    const std::optional<Backend> trial = selector_.dueTrial(Clock::now());
    const bool tuning = !trial && wantsTuning(work);
    // A frame is never fetched for a trial's sake.
    const bool needsPixels = operation_->timeDependsOnPixels();
    const bool possible = !needsPixels || onHost(in);
    settled_ |= selector_.decided() && !(tuning && possible);
    if (!possible || !(trial || (tuning && frames_ >= kFramesBeforeTuning)))
        return;

    const Runner &runner = *kernels_.compiled()->runner;
    work.inPooled = runner.takesInPlace(in);
    work.outPooled = runner.takesInPlace(out);
    tuningSent_ |= tuning;
    tuningNow_ = tuning;
    const TaskKind errand = tuning                  ? TaskKind::Tune
                            : trial == Backend::Cpu ? TaskKind::TimeCpu
                                                    : TaskKind::TimeDevice;
    kernels_.send(
        operation_, work,
        {errand, selector_.budget(), settings.threads, needsPixels ? &in.map() : nullptr});
}

void Scheduler::run(Backend backend, unsigned threads, const std::shared_ptr<Frame> &in,
                    const std::shared_ptr<Frame> &out)
{
    BackendSelector::FrameTiming lap{backend, 0, {}, background::busy(), !onHost(*in)};
    if (backend == Backend::Cpu) {
        const HostImage &source = in->map();
        const HostImage &result = out->map();
        bands_.setThreadLimit(threads);
        lap.time = timeOf([&] { operation_->runOnCpu(source, result, bands_); });
        report_ = {};
        report_.stages.kernel = std::chrono::duration_cast<trace::Duration>(
            std::chrono::duration<double, std::milli>(lap.time));
    } else {
        Runner &runner = *kernels_.compiled()->runner;
        lap.time = timeOf([&] { report_ = runner.run(*operation_, in, out, *counters_, {}); });
    }

    lap.end = Clock::now();
    if (opencl::Storage *storage = in->residence(0).storage)
        lap.maker = storage->maker();
    if (opencl::Storage *storage = out->residence(0).storage)
        storage->markAsOutput(in->timestamp());
    selector_.record(lap);
    frames_++;
}

Scheduler::Outcome Scheduler::process(const Settings &settings, const std::shared_ptr<Frame> &in,
                                      const std::shared_ptr<Frame> &out)
{
    const Policy policy = settings.policy;
    const Workload work(*operation_, *in, *out);
    if (work.load > 2 * load_ || 2 * work.load < load_) {
        load_ = work.load;
        startOver();
    }
    if (policy == Policy::Cpu)
        kernels_.callOffTrial();
    else if (fault_.empty())
        hearNews(policy, work);

    const std::string_view hindrance = obstacle(policy, *in, *out);
    const bool usable = hindrance.empty();
    if (policy == Policy::OpenCl && !usable) {
        statistics_->setReason(hindrance);
        throw opencl::DeviceError(std::string(hindrance));
    }
    const Backend backend = selector_.decide(
        {policy, settings.period, usable ? &kernels_.compiled()->runner->context() : nullptr});
    reason_ = usable ? selector_.reason() : hindrance;
    const bool settled = settled_ && selector_.informed();

    try {
        run(backend, settings.threads, in, out);
    } catch (const opencl::DeviceError &error) {
        fail(policy, error);
        if (policy == Policy::OpenCl)
            throw opencl::DeviceError(fault_);
        return Outcome::NeedsNewOutput;
    }

    // After the frame, since loading a driver holds up other threads that start or load anything.
    const bool starting = policy != Policy::Cpu && fault_.empty() && !kernels_.compiled();
    if (starting && kernels_.idle())
        kernels_.prepare(operation_, work);
    else if (usable && kernels_.idle())
        sendErrand(settings, work, *in, *out);
    statistics_->countFrame(backend, report_.route, reason_, usable ? settled : !starting);
    return Outcome::Done;
}

} // namespace clvideo
