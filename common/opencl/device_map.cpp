// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_map.h"

#include "opencl/device_memory.h"
#include "opencl/error.h"

namespace clvideo::opencl {
namespace {

struct Acquiring {
    std::shared_ptr<DeviceMemory> side;
    bool upload;

    void run(Queue &queue) const { side->acquire(queue, upload); }
};

} // namespace

DeviceMap::DeviceMap(Storage &storage, std::shared_ptr<Context> context, Access access)
    : context_(std::move(context)), timeout_(storage.timeout()), access_(access)
{
    borrow(storage, Access::Read);
    if (access == Access::Write)
        borrow(storage, Access::Write);
}

DeviceMap::~DeviceMap()
try {
    if (access_ == Access::Read)
        context_->run(Job::of<&DeviceMemory::afterRead>(lease_.side()), timeout_, false);
} catch (const std::exception &) {
    return; // The next user of the memory finds that the device has failed.
}

cl_mem DeviceMap::buffer() const
{
    return lease_.side()->buffer();
}

void DeviceMap::borrow(Storage &storage, Access access)
{
    lease_ = {};
    lease_ = {storage, context_, access};
    if (!lease_) {
        throw DeviceError(
            "The buffer is in another OpenCL context, or someone has it mapped on the host");
    }
    try {
        context_->run(Job::of<&Acquiring::run>(std::make_shared<Acquiring>(
                          Acquiring{lease_.side(), lease_.needsUpload()})),
                      timeout_, false);
    } catch (const DeviceTimeout &) {
        lease_.abandon();
        throw;
    }
    lease_.complete();
}

} // namespace clvideo::opencl
