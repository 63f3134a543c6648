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

Scheduler::Scheduler(const Place &place, const std::shared_ptr<opencl::Account> &account,
                     const std::shared_ptr<Statistics> &statistics, Warn warn,
                     Checkpoint checkpoint)
    : account_(account), statistics_(statistics), warn_(std::move(warn)),
      checkpoint_(std::move(checkpoint)), bands_(checkpoint_),
      outfitter_(place, account, statistics), referee_(*account, *statistics)
{
}

void Scheduler::setOperation(std::shared_ptr<Operation> operation)
{
    operation_ = std::move(operation);
    outfitter_.reset();
    startOver();
}

void Scheduler::startOver()
{
    outfitter_.callOffTrial();
    referee_.reset();
    frames_ = 0;
    tuningSent_ = settled_ = false;
}

void Scheduler::fail(Policy policy, const std::exception &error)
{
    const std::string device = statistics_->frames().device;
    fault_ = (device.empty() ? "" : "OpenCL failed on " + device + ": ") + error.what();
    statistics_->setReason(fault_);
    outfitter_.giveUp();
    if (policy != Policy::OpenCl && !dynamic_cast<const opencl::NoDevice *>(&error))
        warn_(fault_);
}

void Scheduler::hearNews(Policy policy, const Work &work)
try {
    if (const std::string fault = account_->fault(); !fault.empty())
        throw opencl::DeviceError(fault);
    if (policy == Policy::OpenCl && !outfitter_.kit()) {
        if (outfitter_.idle())
            outfitter_.prepare(operation_, work);
        outfitter_.await(checkpoint_);
    }
    if (const std::optional<Outfitter::News> news = outfitter_.poll())
        referee_.learn(news->cpu, news->device, Clock::now());
} catch (const opencl::DeviceError &error) {
    // A stream that runs on the device finds out for itself whether that has failed, and a race
    // of shapes may fail where the shape in use does not.
    const bool onlyATrial = outfitter_.kit() && account_->fault().empty();
    if (!onlyATrial || (policy != Policy::OpenCl && !referee_.onDevice() && !tuningNow_))
        fail(policy, error);
    else
        referee_.postponeTrials(Clock::now());
}

std::string_view Scheduler::obstacle(Policy policy, const Frame &in, const Frame &out) const
{
    if (policy == Policy::Cpu)
        return "backend=cpu was set";
    if (!fault_.empty())
        return fault_;
    if (!outfitter_.kit())
        return "OpenCL is starting, and its kernels are being compiled, in the background";
    const uint64_t limit = outfitter_.kit()->runner->maxAllocation();
    if (!fits(in, limit) || !fits(out, limit))
        return "The frame is larger than the device's largest allocation";
    return {};
}

bool Scheduler::wantsTuning(const Work &work) const
{
    return !tuningSent_ && !outfitter_.kit()->tuned && referee_.deviceMatters() &&
           work.in.picture.width * work.in.picture.height >= kPixelsWorthTuning;
}

void Scheduler::sendErrand(const Settings &settings, Work work, Frame &in, Frame &out)
{
    using Errand = Outfitter::Errand;
    const std::optional<Backend> trial = referee_.dueTrial(Clock::now());
    const bool tuning = !trial && wantsTuning(work);
    // A frame is never fetched for a trial's sake.
    const bool needsPixels = operation_->timeDependsOnPixels();
    const bool possible = !needsPixels || onHost(in);
    settled_ |= referee_.decided() && !(tuning && possible);
    if (!possible || !(trial || (tuning && frames_ >= kFramesBeforeTuning)))
        return;

    const Runner &runner = *outfitter_.kit()->runner;
    work.inPooled = runner.takesInPlace(in);
    work.outPooled = runner.takesInPlace(out);
    tuningSent_ |= tuning;
    tuningNow_ = tuning;
    const Errand errand = tuning                  ? Errand::Tune
                          : trial == Backend::Cpu ? Errand::TimeCpu
                                                  : Errand::TimeDevice;
    outfitter_.send(
        operation_, work,
        {errand, referee_.budget(), settings.threads, needsPixels ? &in.map() : nullptr});
}

void Scheduler::run(Backend backend, unsigned threads, const std::shared_ptr<Frame> &in,
                    const std::shared_ptr<Frame> &out)
{
    Referee::Lap lap{backend, 0, {}, background::busy(), !onHost(*in)};
    if (backend == Backend::Cpu) {
        const HostImage &source = in->map();
        const HostImage &result = out->map();
        bands_.setThreadLimit(threads);
        lap.time = timeOf([&] { operation_->runOnCpu(source, result, bands_); });
        passage_ = {};
        passage_.stages.kernel = std::chrono::duration_cast<trace::Duration>(
            std::chrono::duration<double, std::milli>(lap.time));
    } else {
        Runner &runner = *outfitter_.kit()->runner;
        lap.time = timeOf([&] { passage_ = runner.run(*operation_, in, out, *account_, {}); });
    }

    lap.end = Clock::now();
    if (opencl::Storage *storage = in->residence(0).storage)
        lap.maker = storage->maker();
    if (opencl::Storage *storage = out->residence(0).storage)
        storage->markAsOutput(in->timestamp());
    referee_.record(lap);
    frames_++;
}

Scheduler::Outcome Scheduler::process(const Settings &settings, const std::shared_ptr<Frame> &in,
                                      const std::shared_ptr<Frame> &out)
{
    const Policy policy = settings.policy;
    const Work work(*operation_, *in, *out);
    if (work.load > 2 * load_ || 2 * work.load < load_) {
        load_ = work.load;
        startOver();
    }
    if (policy == Policy::Cpu)
        outfitter_.callOffTrial();
    else if (fault_.empty())
        hearNews(policy, work);

    const std::string_view hindrance = obstacle(policy, *in, *out);
    const bool usable = hindrance.empty();
    if (policy == Policy::OpenCl && !usable) {
        statistics_->setReason(hindrance);
        throw opencl::DeviceError(std::string(hindrance));
    }
    const Backend backend = referee_.decide(
        {policy, settings.period, usable ? &outfitter_.kit()->runner->context() : nullptr});
    reason_ = usable ? referee_.reason() : hindrance;
    const bool settled = settled_ && referee_.informed();

    try {
        run(backend, settings.threads, in, out);
    } catch (const opencl::DeviceError &error) {
        fail(policy, error);
        if (policy == Policy::OpenCl)
            throw opencl::DeviceError(fault_);
        return Outcome::NeedsNewOutput;
    }

    // After the frame, since loading a driver holds up other threads that start or load anything.
    const bool starting = policy != Policy::Cpu && fault_.empty() && !outfitter_.kit();
    if (starting && outfitter_.idle())
        outfitter_.prepare(operation_, work);
    else if (usable && outfitter_.idle())
        sendErrand(settings, work, *in, *out);
    statistics_->countFrame(backend, passage_.route, reason_, usable ? settled : !starting);
    return Outcome::Done;
}

} // namespace clvideo
