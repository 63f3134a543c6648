// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_memory.h"

#include "opencl/device.h"

#include <utility>

namespace clvideo::opencl {
namespace {

class BufferSide : public DeviceMemory {
public:
    BufferHandle buffer() const final { return buffer_(); }

protected:
    cl::Buffer buffer_;
};

// One allocation, which mapping and unmapping hand back and forth.
class SharedSide final : public BufferSide {
public:
    explicit SharedSide(std::shared_ptr<HostBlock> block) : block_(std::move(block)) {}

    void acquire(Queue &queue, bool upload) override
    {
        returnToHost_ = upload || mapping_ != nullptr;
        if (!buffer_()) {
            buffer_ = cl::Buffer(queue.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                 block_->size(), block_->data());
        }
        unmap(queue);
    }

    // The host may still hold its pointer, as decoders do. Mapping now also saves it a wait.
    void afterRead(Queue &queue) override
    {
        if (returnToHost_)
            fetch(queue);
    }

    void fetch(Queue &queue) override
    {
        if (buffer_() && !mapping_)
            mapping_ = queue.map(buffer_, block_->size());
    }

    bool needsPreparing() const override
    {
        return intent_ == Access::Write && buffer_() && !mapping_;
    }
    void prepareHost(Queue &queue) override { fetch(queue); }

    void release(Queue &queue) override
    {
        unmap(queue);
        queue.finish();
        buffer_ = cl::Buffer();
    }

    uint8_t *host() const override { return block_->data(); }

private:
    void unmap(Queue &queue)
    {
        if (mapping_)
            queue.unmap(buffer_, mapping_);
        mapping_ = nullptr;
    }

    std::shared_ptr<HostBlock> block_;
    void *mapping_ = nullptr;
    bool returnToHost_ = false;
};

// The driver's allocation, which replaces the host's block. A kernel's input stays mapped for
// reading, as OpenCL allows, so the CPU can redo the frame if the kernel hangs.
class DriverOwnedSide final : public BufferSide {
public:
    explicit DriverOwnedSide(std::shared_ptr<HostBlock> block)
        : block_(std::move(block)), size_(block_->size())
    {
    }

    bool lendsHost() const override { return true; }
    bool needsHandingOver() const override { return block_ || (mapping_ && writable_); }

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

    void release(Queue &queue) override
    {
        unmap(queue);
        queue.finish();
        buffer_ = cl::Buffer();
    }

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

    void unmap(Queue &queue)
    {
        if (mapping_)
            queue.unmap(buffer_, mapping_);
        mapping_ = nullptr;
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
    void *mapping_ = nullptr;
    bool writable_ = false;
};

// A device buffer, and a pinned twin on the host, which transfers several times as fast as the
// plain block that it replaces.
class DiscreteSide final : public BufferSide {
public:
    explicit DiscreteSide(std::shared_ptr<HostBlock> block)
        : block_(std::move(block)), size_(block_->size()), host_(block_->data())
    {
    }

    bool transfers() const override { return true; }

    void acquire(Queue &queue, bool upload) override
    {
        // Filled even for an output, whose padding would otherwise show old device memory.
        if (!buffer_())
            buffer_ = {queue.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size_, host_};
        else if (upload)
            queue.write(buffer_, size_, host_);
    }

    void fetch(Queue &queue) override
    {
        if (pinnable())
            prepareHost(queue);
        queue.read(buffer_, size_, host_);
    }

    bool needsPreparing() const override { return intent_ == Access::Write && pinnable(); }

    void prepareHost(Queue &queue) override
    try {
        triedPinning_ = true;
        const cl::Buffer pinned(queue.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size_);
        void *mapping = queue.map(pinned, size_);
        queue.finish();
        std::memcpy(mapping, host_, size_);
        pinned_ = pinned;
        host_ = static_cast<uint8_t *>(mapping);
        block_.reset();
    } catch (const cl::Error &) {
        queue.drain(); // Out of memory, a frame comes back all the same.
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
    bool pinnable() const { return buffer_() && !triedPinning_; }

    std::shared_ptr<HostBlock> block_;
    size_t size_;
    uint8_t *host_;
    cl::Buffer pinned_;
    bool triedPinning_ = false;
};

} // namespace

std::shared_ptr<DeviceMemory> DeviceMemory::create(const Device &device,
                                                   std::shared_ptr<HostBlock> block)
{
    if (device.memory == MemoryStrategy::Shared)
        return std::make_shared<SharedSide>(std::move(block));
    if (device.memory == MemoryStrategy::DriverOwned)
        return std::make_shared<DriverOwnedSide>(std::move(block));
    return std::make_shared<DiscreteSide>(std::move(block));
}

} // namespace clvideo::opencl
