// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/host_block.h"
#include "opencl/job_executor.h"

namespace clvideo::opencl {

struct Device;

// What a Storage has on a device, under one memory strategy. It makes the driver calls; the
// Storage knows which are due. Methods that take a Queue run on a lane.
class DeviceMemory {
public:
    static std::shared_ptr<DeviceMemory> create(const Device &device,
                                                std::shared_ptr<HostBlock> block);
    virtual ~DeviceMemory() = default;

    // Whether bytes travel between the two sides.
    virtual bool transfers() const { return false; }

    // Whether host() is good only while the driver has it mapped. Then nobody may have the bytes
    // mapped when a kernel needs a hand-over: a job of its own, which a hung kernel cannot hold up.
    virtual bool lendsHost() const { return false; }
    virtual bool needsHandingOver() const { return false; }
    virtual void handOver(Queue & /*queue*/) {}

    // Before a kernel uses buffer(). With `upload`, the host has bytes that the device lacks.
    virtual void acquire(Queue &queue, bool upload) = 0;
    // After a kernel that only read.
    virtual void afterRead(Queue & /*queue*/) {}

    // What the next user, host or kernel, will do.
    void intend(Access access) { intent_ = access; }
    // Makes the host's bytes current, after the device has written.
    virtual void fetch(Queue &queue) = 0;
    // Whether the host must first call prepareHost(), current though its bytes are.
    virtual bool needsPreparing() const = 0;
    virtual void prepareHost(Queue &queue) = 0;

    virtual void release(Queue &queue) = 0;

    // Where the host has the bytes, if anywhere.
    virtual uint8_t *host() const = 0;
    virtual BufferHandle buffer() const = 0;

protected:
    Access intent_ = Access::Write;
};

} // namespace clvideo::opencl
