// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/host_block.h"
#include "opencl/job_executor.h"

namespace clvideo::opencl {

struct Device;

// What a Storage has on a device, under one memory strategy. It makes the driver calls, and the
// Storage decides which are due. Methods that take a Queue run on a QueueThread.
class DeviceMemory {
public:
    static std::shared_ptr<DeviceMemory> create(const Device &device,
                                                std::shared_ptr<HostBlock> block);
    // Returns a job that only calls acquire().
    static Job acquireJob(std::shared_ptr<DeviceMemory> memory, bool upload);
    virtual ~DeviceMemory() = default;

    // Returns whether bytes are copied between the host and the device.
    virtual bool transfers() const { return false; }

    // Returns whether host() is valid only while the driver has the buffer mapped. Such memory
    // needs a hand-over before a kernel reads it, during which nobody may have it mapped. That is a
    // job of its own, so that a hung kernel cannot hold it up.
    virtual bool hostIsMapping() const { return false; }
    virtual bool needsHandingOver() const { return false; }
    virtual void handOver(Queue & /*queue*/) {}

    // Call acquire() before a kernel uses buffer(). `upload` says that the host has newer bytes.
    // Before a kernel that only reads, the call can be left out unless needsAcquiring() is true.
    virtual void acquire(Queue &queue, bool upload) = 0;
    virtual bool needsAcquiring(bool upload) const = 0;
    // Call afterRead() after a kernel that only read. It does nothing unless needsAfterRead().
    virtual void afterRead(Queue & /*queue*/) {}
    virtual bool needsAfterRead() const { return false; }

    // Records whether the next access, by the host or a kernel, reads or writes.
    void intend(Access access) { intent_ = access; }
    // Makes the host's bytes current, after the device has written.
    virtual void fetch(Queue &queue) = 0;
    // Returns whether the host must call prepareHost(), even though its bytes are current.
    virtual bool needsPreparing() const = 0;
    virtual void prepareHost(Queue &queue) = 0;

    virtual void release(Queue &queue) = 0;

    // Returns the host's address of the bytes, or null if it has none.
    virtual uint8_t *host() const = 0;
    virtual BufferHandle buffer() const = 0;

protected:
    Access intent_ = Access::Write;
};

} // namespace clvideo::opencl
