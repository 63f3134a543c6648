// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/context.h"

#include "base/log.h"
#include "base/process.h"
#include "opencl/error.h"
#include "opencl/fork.h"

#include <map>

namespace clvideo::opencl {
namespace {

// A job that hangs keeps its context alive, so the context stays in this table.
struct ContextTable {
    std::mutex mutex;
    using Key = std::tuple<cl_device_id, MemoryStrategy, bool, cl_context>;
    std::map<Key, std::weak_ptr<Context>> entries;
};

} // namespace

// If no context is given, this makes one.
std::shared_ptr<Context> Context::share(const Device &device, cl_context given)
try {
    auto &table = processWide<ContextTable>();
    const std::lock_guard lock(table.mutex);
    std::weak_ptr<Context> &entry =
        table.entries[{device.handle(), device.memory, device.shortKernels, given}];
    std::shared_ptr<Context> context = entry.lock();
    if (!context) {
        CLVIDEO_LOG(Backend, "opening %s with the profile %s, in %s context", device.name.c_str(),
                    device.profile->name, given ? "the application's" : "a new");
        context.reset(new Context(device, given), [](const Context *unused) {
            if (!unused->inherited())
                delete unused;
        });
        entry = context;
    }
    return context;
} catch (const cl::Error &error) {
    throw DeviceError(describeFailure(error.what(), error.err()));
}

std::shared_ptr<Context> Context::open(const Device &device)
{
    return share(device, nullptr);
}

std::shared_ptr<Context> Context::wrap(cl_context context, cl_device_id device)
{
    noteDriverUse();
    return share(deviceOf(context, device), context);
}

Context::Context(Device device, cl_context given)
    : device_(std::move(device)),
      context_(given ? cl::Context(given, true) : cl::Context(device_.handle)),
      programs_(context_, device_, given == nullptr)
{
}

std::unique_ptr<QueueThread> Context::takeThread()
{
    if (inherited())
        throw DeviceError(kForkedText);
    const std::lock_guard lock(mutex_);
    if (timedOutJobs_ > 0)
        throw DeviceError("The driver has still not returned from a call that timed out");
    try {
        if (idleThreads_.empty())
            return std::make_unique<QueueThread>(context_, device_);
    } catch (const std::system_error &error) {
        throw DeviceError(std::string("No thread can be started for the device: ") + error.what());
    }
    std::unique_ptr<QueueThread> thread = std::move(idleThreads_.back());
    idleThreads_.pop_back();
    return thread;
}

trace::Stages Context::run(Job job, JobOptions options)
{
    return run(job, options, nullptr, nullptr).value();
}

std::optional<trace::Stages> Context::run(const Job &job, JobOptions options,
                                          const CancelCheck &cancelled, void (*finishLater)(void *))
{
    // A thread whose job throws is not reused, because some drivers fail its queue for good.
    std::unique_ptr<QueueThread> thread = takeThread();
    const QueueThread::Outcome outcome = thread->run(job, options, cancelled);

    const std::lock_guard lock(mutex_);
    if (outcome == QueueThread::Outcome::Finished)
        return idleThreads_.emplace_back(std::move(thread))->takeTimes();

    if (outcome == QueueThread::Outcome::StillRunning) {
        CLVIDEO_LOG(Kernels, "a cancelled frame is still running, and will end in the background");
        cancelledJobs_++;
        thread->abandon([self = shared_from_this(), object = job.object.get(), finishLater] {
            finishLater(object);
            self->noteReturn(self->cancelledJobs_);
        });
        return std::nullopt;
    }

    timedOutJobs_ += options.trial ? 0 : 1;
    thread->abandon([self = shared_from_this(), trial = options.trial] {
        if (!trial)
            self->noteReturn(self->timedOutJobs_);
    });
    throw DeviceTimeout("The device finished nothing in " +
                        std::to_string(options.timeout.count()) + " ms (see the timeout property)");
}

void Context::retire(Job job, Timeout timeout) noexcept
{
    if (inherited()) {
        leak(std::move(job.object));
        return;
    }
    try {
        {
            const std::lock_guard lock(mutex_);
            if (timedOutJobs_ + cancelledJobs_ > 0) {
                postponed_.emplace_back(std::move(job), timeout);
                return;
            }
        }
        run(std::move(job), {timeout});
    } catch (const std::exception &) {
        // Nobody can act on a failed release, and the next launch reports a broken device.
    }
}

void Context::noteReturn(int &count)
{
    decltype(postponed_) jobs;
    {
        const std::lock_guard lock(mutex_);
        count--;
        jobs.swap(postponed_);
    }
    for (auto &[job, timeout] : jobs)
        retire(std::move(job), timeout);
}

} // namespace clvideo::opencl
