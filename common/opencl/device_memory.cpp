// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_memory.h"

#include "opencl/device.h"

#include <utility>

namespace clvideo::opencl {
namespace {

class BufferMemory : public DeviceMemory {
public:
    BufferHandle buffer() const final { return buffer_(); }

protected:
    cl::Buffer buffer_;
};

// Memory that the host reaches through a mapping. A kernel may read it while it is mapped for
// reading.
class MappedMemory : public BufferMemory {
public:
    void release(Queue &queue) final
    {
        unmap(queue);
        queue.finish();
        buffer_ = cl::Buffer();
    }

protected:
    bool mappedForWriting() const { return mapping_ && writable_; }

    void unmap(Queue &queue)
    {
        if (mapping_)
            queue.unmap(buffer_, mapping_);
        mapping_ = nullptr;
    }

    void *mapping_ = nullptr;
    bool writable_ = false;
};

// The device uses our own allocation. Mapping and unmapping hand it back and forth.
class SharedMemory final : public MappedMemory {
public:
    explicit SharedMemory(std::shared_ptr<HostBlock> block) : block_(std::move(block)) {}

    void acquire(Queue &queue, bool upload) override
    {
        returnToHost_ = upload || mappedForWriting();
        if (!buffer_()) {
            buffer_ = cl::Buffer(queue.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                 block_->size(), block_->data());
        }
        if (intent_ == Access::Write || writable_)
            unmap(queue);
    }
    bool needsAcquiring(bool upload) const override
    {
        return upload || !buffer_() || mappedForWriting();
    }

    // The host may still hold its pointer, as decoders do. Mapping now also saves it a wait.
    void afterRead(Queue &queue) override
    {
        if (std::exchange(returnToHost_, false))
            remap(queue, Access::Write);
    }
    bool needsAfterRead() const override { return returnToHost_; }

    void fetch(Queue &queue) override { remap(queue, intent_); }

    bool needsPreparing() const override
    {
        return intent_ == Access::Write && buffer_() && !mappedForWriting();
    }
    void prepareHost(Queue &queue) override { remap(queue, Access::Write); }

    uint8_t *host() const override { return block_->data(); }

private:
    void remap(Queue &queue, Access access)
    {
        unmap(queue);
        mapping_ = queue.map(buffer_, block_->size(), access);
        writable_ = access == Access::Write;
    }

    std::shared_ptr<HostBlock> block_;
    bool returnToHost_ = false;
};

// The driver's allocation replaces the host's block. A kernel's input stays mapped for
// reading, as OpenCL allows, so the CPU can redo the frame if the kernel hangs.
class DriverOwnedMemory final : public MappedMemory {
public:
    explicit DriverOwnedMemory(std::shared_ptr<HostBlock> block)
        : block_(std::move(block)), size_(block_->size())
    {
    }

    bool hostIsMapping() const override { return true; }
    bool needsHandingOver() const override { return block_ || mappedForWriting(); }

    void handOver(Queue &queue) override
    {
        allocate(queue);
        remap(queue);
    }

    void acquire(Queue &queue, bool /*upload*/) override
    {
        allocate(queue);
        if (intent_ == Access::Write)
            unmap(queue);
    }
    bool needsAcquiring(bool /*upload*/) const override { return block_ != nullptr; }

    void fetch(Queue &queue) override
    {
        if (needsPreparing())
            remap(queue);
    }

    bool needsPreparing() const override
    {
        return !block_ && (!mapping_ || (intent_ == Access::Write && !writable_));
    }
    void prepareHost(Queue &queue) override { remap(queue); }

    uint8_t *host() const override
    {
        return block_ ? block_->data() : static_cast<uint8_t *>(mapping_);
    }

private:
    void allocate(Queue &queue)
    {
        if (!block_)
            return;
        buffer_ = {queue.context(),
                   CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, size_,
                   block_->data()};
        block_.reset();
    }

    void remap(Queue &queue)
    {
        unmap(queue);
        void *mapping = queue.map(buffer_, size_, intent_);
        queue.finish();
        mapping_ = mapping;
        writable_ = intent_ == Access::Write;
    }

    std::shared_ptr<HostBlock> block_;
    const size_t size_;
};

// The device has its own buffer. Pinned memory replaces the host's block, because it transfers
// several times as fast.
class DiscreteMemory final : public BufferMemory {
public:
    DiscreteMemory(std::shared_ptr<HostBlock> block, bool pins)
        : block_(std::move(block)), size_(block_->size()), host_(block_->data()), mayPin_(pins)
    {
    }

    bool transfers() const override { return true; }

    void acquire(Queue &queue, bool upload) override
    {
        // Even an output is filled, because its padding would otherwise show old device memory.
        if (!buffer_())
            buffer_ = {queue.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size_, host_};
        else if (upload)
            queue.write(buffer_, size_, host_);
    }
    bool needsAcquiring(bool upload) const override { return upload || !buffer_(); }

    void fetch(Queue &queue) override
    {
        if (pinnable())
            prepareHost(queue);
        queue.read(buffer_, size_, host_);
    }

    bool needsPreparing() const override { return intent_ == Access::Write && pinnable(); }

    void prepareHost(Queue &queue) override
    try {
        mayPin_ = false;
        const cl::Buffer pinned(queue.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size_);
        void *mapping = queue.map(pinned, size_);
        queue.finish();
        std::memcpy(mapping, host_, size_);
        pinned_ = pinned;
        host_ = static_cast<uint8_t *>(mapping);
        block_.reset();
    } catch (const cl::Error &) {
        queue.drain(); // The plain block still works, only more slowly.
    }

    void release(Queue &queue) override
    {
        if (pinned_())
            queue.unmap(pinned_, host_);
        queue.finish();
        pinned_ = cl::Buffer();
        buffer_ = cl::Buffer();
    }

    uint8_t *host() const override { return host_; }

private:
    bool pinnable() const { return buffer_() && mayPin_; }

    std::shared_ptr<HostBlock> block_;
    size_t size_;
    uint8_t *host_;
    cl::Buffer pinned_;
    bool mayPin_;
};

struct AcquireJob {
    std::shared_ptr<DeviceMemory> memory;
    bool upload;

    void run(Queue &queue) const { memory->acquire(queue, upload); }
};

} // namespace

Job DeviceMemory::acquireJob(std::shared_ptr<DeviceMemory> memory, bool upload)
{
    return Job::of<&AcquireJob::run>(
        std::make_shared<AcquireJob>(AcquireJob{std::move(memory), upload}));
}

std::shared_ptr<DeviceMemory> DeviceMemory::create(const Device &device,
                                                   std::shared_ptr<HostBlock> block)
{
    if (device.memory == MemoryStrategy::Shared)
        return std::make_shared<SharedMemory>(std::move(block));
    if (device.memory == MemoryStrategy::DriverOwned)
        return std::make_shared<DriverOwnedMemory>(std::move(block));
    return std::make_shared<DiscreteMemory>(std::move(block), device.profile->pinsMemory);
}

} // namespace clvideo::opencl
