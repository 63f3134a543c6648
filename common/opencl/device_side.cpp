// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_side.h"

#include <utility>

namespace clvideo::opencl {
namespace {

// One allocation, which mapping and unmapping hand back and forth.
class SharedSide final : public DeviceSide {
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
        if (needsPreparing())
            mapping_ = queue.map(buffer_, block_->size());
    }

    bool needsPreparing() const override { return buffer_() && !mapping_; }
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

// A device buffer, and a pinned twin on the host, which transfers several times as fast as the
// plain block that it replaces.
class DiscreteSide final : public DeviceSide {
public:
    explicit DiscreteSide(std::shared_ptr<HostBlock> block)
        : block_(std::move(block)), size_(block_->size()), host_(block_->data())
    {
    }

    void acquire(Queue &queue, bool upload) override
    {
        // Filled even for an output, whose padding would otherwise show old device memory.
        if (!buffer_())
            buffer_ = {queue.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size_, host_};
        else if (upload)
            queue.write(buffer_, size_, host_);
    }

    void afterRead(Queue & /*queue*/) override {}

    void fetch(Queue &queue) override
    {
        prepareHost(queue);
        queue.read(buffer_, size_, host_);
    }

    bool needsPreparing() const override { return buffer_() && !pinned_(); }

    void prepareHost(Queue &queue) override
    {
        if (!needsPreparing())
            return;
        const cl::Buffer pinned(queue.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size_);
        void *mapping = queue.map(pinned, size_);
        queue.finish();
        std::memcpy(mapping, host_, size_);
        pinned_ = pinned;
        host_ = static_cast<uint8_t *>(mapping);
        block_.reset();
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
    std::shared_ptr<HostBlock> block_;
    size_t size_;
    uint8_t *host_;
    cl::Buffer pinned_;
};

} // namespace

std::shared_ptr<DeviceSide> DeviceSide::create(MemoryStrategy strategy,
                                               std::shared_ptr<HostBlock> block)
{
    if (strategy == MemoryStrategy::Shared)
        return std::make_shared<SharedSide>(std::move(block));
    return std::make_shared<DiscreteSide>(std::move(block));
}

} // namespace clvideo::opencl
