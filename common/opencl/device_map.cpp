// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_map.h"

#include "opencl/device_memory.h"
#include "opencl/error.h"

namespace clvideo::opencl {

DeviceMap::DeviceMap(Storage &storage, std::shared_ptr<Context> context, Access access)
    : context_(std::move(context))
{
    // A lease for writing would not upload the contents.
    lease(storage, Access::Read, access == Access::Read);
    if (access == Access::Write)
        lease(storage, Access::Write, false);
}

cl_mem DeviceMap::buffer() const
{
    return lease_->memory()->buffer();
}

void DeviceMap::lease(Storage &storage, Access access, bool shared)
{
    Storage::Lease &lease = lease_.emplace(storage, context_, access, shared);
    if (!lease) {
        throw DeviceError(
            "The buffer is in another OpenCL context, or someone has it mapped on the host");
    }
    if (lease.shared())
        return;
    try {
        context_->run(DeviceMemory::acquireJob(lease.memory(), lease.needsUpload()),
                      {storage.timeout()});
    } catch (const DeviceTimeout &) {
        lease.abandon();
        throw;
    }
    lease.complete();
}

} // namespace clvideo::opencl
