// SPDX-License-Identifier: LGPL-2.1-or-later
// Lending memory to a launch: ours, and someone else's.
#include "opencl/context.h"
#include "opencl/device_memory.h"
#include "opencl/imports.h"
#include "opencl/storage.h"

namespace clvideo::opencl {
namespace {

// All that a lane touches.
struct Importing {
    std::shared_ptr<Context> context;
    Source source;
    std::shared_ptr<Import> import;

    void run(Queue &queue) { import = importMemory(queue, context->device(), source); }
};

} // namespace

Storage::Lease::Lease(Storage &storage, const std::shared_ptr<Context> &context, Access access)
    : access_(access)
{
    std::unique_lock lock(storage.mutex_);
    const bool elsewhere = storage.context_ && storage.context_ != context;
    const bool mapped = storage.readers_ + storage.writers_ > 0;
    if (elsewhere || storage.sideLost_ || (access == Access::Write && mapped))
        return;

    if (!storage.side_) {
        storage.side_ = DeviceMemory::create(context->device(), storage.block_);
        storage.context_ = context;
    }
    DeviceMemory &side = *storage.side_;
    side.intend(access);
    if (access == Access::Read && side.needsHandingOver()) {
        if (mapped)
            return;
        storage.runOnSide(Job::of<&DeviceMemory::handOver>(storage.side_));
    } else if (access == Access::Write && side.lendsHost()) {
        storage.host_ = nullptr;
        storage.block_.reset();
    }
    storage_ = &storage;
    lock_ = std::move(lock);
}

void Storage::Lease::complete()
{
    if (needsUpload() && side()->transfers())
        storage_->owner_->uploads++;
    // Whoever keeps a writable map open can write again without telling.
    storage_->deviceCurrent_ = storage_->writers_ == 0;
    if (access_ == Access::Write)
        storage_->hostCurrent_ = storage_->blank_ = false;
}

ExternalMemory::Lease::Lease(ExternalMemory &foreign, const std::shared_ptr<Context> &context,
                             Access access, ElementCounters &importer)
{
    const Source &source = foreign.source_;
    if (access == Access::Write && source.dmabuf && !source.dmabuf->writable())
        return;

    std::unique_lock lock(foreign.mutex_);
    std::vector<Attempt> &attempts = foreign.attempts_;
    while (index_ < attempts.size() && attempts[index_].context != context)
        index_++;
    if (index_ == attempts.size()) {
        if (!mayImport(context->device(), source))
            return;
        const auto job = std::make_shared<Importing>(Importing{context, source, nullptr});
        context->run(Job::of<&Importing::run>(job), importer.timeout(), importer.trial);
        attempts.push_back({context, importer.timeout(), job->import});
        importer.imports += job->import ? 1 : 0;
    }
    if (attempts[index_].import) {
        foreign_ = &foreign;
        lock_ = std::move(lock);
    }
}

} // namespace clvideo::opencl
