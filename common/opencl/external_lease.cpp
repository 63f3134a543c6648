// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/log.h"
#include "opencl/context.h"
#include "opencl/imports.h"

namespace clvideo::opencl {
namespace {

// A job owns all that it touches, because it may outlive its caller.
struct ImportJob {
    std::shared_ptr<Context> context;
    ImportSource source;
    std::shared_ptr<Import> import;

    void run(Queue &queue) { import = importMemory(queue, context->device(), source); }
};

struct HandOverJob {
    std::shared_ptr<Import> import;
    Import::Use use;
    bool acquiring;

    void run(Queue &queue) const
    {
        if (acquiring)
            import->acquire(queue, use);
        else
            import->giveBack(queue, use);
    }
};

} // namespace

ExternalMemory::Lease::Lease(ExternalMemory &memory, const std::shared_ptr<Context> &context,
                             Access access, bool shared, JobOptions options)
    : memory_(memory), options_(options)
{
    const ImportSource &source = memory.source_;
    if (access != Access::Read && source.dmabuf && !source.dmabuf->writable())
        return;

    std::unique_lock lock(memory.mutex_);
    std::vector<Attempt> &attempts = memory.attempts_;
    while (index_ < attempts.size() && attempts[index_].context != context)
        index_++;
    if (index_ == attempts.size()) {
        if (!mayImport(context->device(), source))
            return;
        const auto job = std::make_shared<ImportJob>(ImportJob{context, source, nullptr});
        context->run(Job::of<&ImportJob::run>(job), options);
        attempts.push_back({context, options.timeout, job->import});
        madeTheImport_ = job->import != nullptr;
        CLVIDEO_LOG(Imports, "%s of %zu bytes takes the route %s",
                    source.dmabuf ? "a dmabuf" : "memory", source.size,
                    nameOf(job->import ? job->import->route : Route::Copy));
    }

    memory.leaseEnded_.wait(lock, [&] {
        return !attempts[index_].exclusiveLease &&
               (access == Access::Read || attempts[index_].sharedLeases == 0);
    });
    Attempt &attempt = attempts[index_];
    if (!attempt.import)
        return;
    shared_ = access == Access::Read && (shared || attempt.sharedLeases > 0);
    if (shared_ && attempt.sharedLeases == 0)
        handOverWhole(true);
    attempt.sharedLeases += shared_ ? 1 : 0;
    attempt.exclusiveLease = !shared_;
    import_ = attempt.import;
}

ExternalMemory::Lease::~Lease()
{
    if (!import_)
        return;
    const std::lock_guard lock(memory_.mutex_);
    Attempt &attempt = memory_.attempts_[index_];
    try {
        if (!shared_)
            attempt.exclusiveLease = false;
        else if (--attempt.sharedLeases == 0 && attempt.import)
            handOverWhole(false);
    } catch (const std::exception &) {
        // The next launch finds that the device has failed.
    }
    memory_.leaseEnded_.notify_all();
}

// Each reader may use other bytes, so shared leases hand over all of them.
void ExternalMemory::Lease::handOverWhole(bool acquiring)
{
    Attempt &attempt = memory_.attempts_[index_];
    const HandOverJob job{attempt.import, {Access::Read, 0, memory_.source_.size}, acquiring};
    try {
        attempt.context->run(Job::of<&HandOverJob::run>(std::make_shared<HandOverJob>(job)),
                             options_);
    } catch (const DeviceError &) {
        attempt.import.reset(); // Nobody knows now whether the device has acquired it.
        throw;
    }
}

void ExternalMemory::Lease::abandon()
{
    const std::lock_guard lock(memory_.mutex_);
    memory_.attempts_[index_].import.reset();
}

} // namespace clvideo::opencl
