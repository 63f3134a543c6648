// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/imports.h"

#include <algorithm>

namespace clvideo::opencl {
namespace {

// This is CL_MEM_USE_UNCACHED_HOST_MEMORY_VIV. Other vendors have other meanings for these bits.
constexpr cl_mem_flags kVivanteUncached = 1 << 28;

cl_mem_flags accessTo(const ImportSource &source)
{
    return source.dmabuf && !source.dmabuf->writable() ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
}

uint8_t *addressOf(const ImportSource &source)
{
    return source.dmabuf ? source.dmabuf->bytes() : source.address;
}

// The device bypasses the CPU's caches. Whoever wrote with the CPU has flushed them already.
class DirectImport : public Import {
public:
    DirectImport(ImportSource source, cl::Buffer buffer)
        : source_(std::move(source)), buffer_(std::move(buffer))
    {
    }

    BufferHandle buffer() const override { return buffer_(); }
    // OpenCL knows nothing of a dmabuf's fences.
    void acquire(Queue & /*queue*/, const Use &use) override
    {
        source_.dmabuf->awaitFences(use.access);
    }
    void giveBack(Queue & /*queue*/, const Use & /*use*/) override {}
    void release(Queue & /*queue*/) override { buffer_ = cl::Buffer(); }

protected:
    const ImportSource source_; // Its descriptor and mapping must outlive the buffer.
    cl::Buffer buffer_;
};

class ExternalImport final : public DirectImport {
public:
    ExternalImport(const ImportSource &source, cl::Buffer buffer, const ImportCalls &calls)
        : DirectImport(source, std::move(buffer)), calls_(calls)
    {
    }

    void acquire(Queue &queue, const Use &use) override
    {
        DirectImport::acquire(queue, use);
        queue.handOver("clEnqueueAcquireExternalMemObjectsKHR", calls_.acquire, buffer_);
    }
    void giveBack(Queue &queue, const Use & /*use*/) override
    {
        queue.handOver("clEnqueueReleaseExternalMemObjectsKHR", calls_.release, buffer_);
    }

private:
    const ImportCalls calls_;
};

// The memory's owner uses it without mapping the buffer. So a transfer between the buffer and its
// own host pointer tells the driver who has the latest bytes, as OpenCL provides. Nothing moves.
class HostPointerImport final : public DirectImport {
public:
    using DirectImport::DirectImport;

    void acquire(Queue &queue, const Use &use) override
    {
        if (source_.dmabuf)
            source_.dmabuf->beginCpuAccess(use.access);
        if (use.access != Access::Write)
            queue.write(buffer_, use.size, addressOf(source_) + use.offset, use.offset);
    }

    void giveBack(Queue &queue, const Use &use) override
    {
        if (use.access != Access::Read)
            queue.read(buffer_, use.size, addressOf(source_) + use.offset, use.offset);
        if (source_.dmabuf) {
            queue.finish();
            source_.dmabuf->endCpuAccess(use.access);
        }
    }
};

using ImportPointer = std::shared_ptr<Import>;

ImportPointer importExternal(const cl::Context &context, const Device &device,
                             const ImportSource &source)
{
    Descriptor given = source.dmabuf->duplicate();
    const std::array<cl_ulong, 3> properties = {ImportCalls::kDmabufHandle,
                                                static_cast<cl_ulong>(given.get()), 0};
    const cl::Buffer buffer(device.imports.createWithProperties(
        context(), properties.data(), accessTo(source), source.size, nullptr, nullptr));
    if (!buffer())
        return nullptr;
    given.release(); // The driver owns the descriptor now.
    return std::make_shared<ExternalImport>(source, buffer, device.imports);
}

ImportPointer importArm(const cl::Context &context, const Device &device,
                        const ImportSource &source)
{
    const std::array<intptr_t, 3> properties = {ImportCalls::kArmImportType,
                                                ImportCalls::kArmDmabuf, 0};
    int descriptor = source.dmabuf->descriptor();
    const cl::Buffer buffer(device.imports.importArm(context(), accessTo(source), properties.data(),
                                                     &descriptor, source.size, nullptr));
    return buffer() ? std::make_shared<DirectImport>(source, buffer) : nullptr;
}

template <typename Kind, cl_mem_flags Flags>
ImportPointer wrap(const cl::Context &context, const Device & /*device*/,
                   const ImportSource &source)
{
    const cl::Buffer buffer(clCreateBuffer(context(),
                                           accessTo(source) | CL_MEM_USE_HOST_PTR | Flags,
                                           source.size, addressOf(source), nullptr));
    return buffer() ? std::make_shared<Kind>(source, buffer) : nullptr;
}

bool isDmabuf(const ImportSource &source)
{
    return source.dmabuf != nullptr;
}

struct Method {
    Route route;
    bool (*offered)(const Device &);
    bool (*suits)(const ImportSource &);
    ImportPointer (*make)(const cl::Context &, const Device &, const ImportSource &);
};

constexpr std::array<Method, 4> kMethods = {{
    {Route::ExternalMemory,
     [](const Device &device) { return device.imports.createWithProperties != nullptr; }, isDmabuf,
     importExternal},
    {Route::ArmImport, [](const Device &device) { return device.imports.importArm != nullptr; },
     isDmabuf, importArm},
    {Route::VivanteWrap, [](const Device &device) { return device.profile->wrapsUncached; },
     [](const ImportSource &source) {
         return isDmabuf(source) && source.dmabuf->uncached() && addressOf(source);
     },
     wrap<DirectImport, kVivanteUncached>},
    // Other drivers would copy the memory, and tell nobody. Some copy it onto itself.
    {Route::HostPointer,
     [](const Device &device) {
         return device.sharesRam && device.memory == MemoryStrategy::Shared;
     },
     [](const ImportSource &source) {
         return accessTo(source) == CL_MEM_READ_WRITE && addressOf(source);
     },
     wrap<HostPointerImport, 0>},
}};

bool applies(const Method &method, const Device &device, const ImportSource &source)
{
    return source.size <= std::min(device.maxAllocation, kFrameByteLimit) &&
           method.offered(device) && method.suits(source);
}

} // namespace

std::vector<Route> importRoutes(const Device &device)
{
    std::vector<Route> routes;
    for (const Method &method : kMethods) {
        if (method.offered(device))
            routes.push_back(method.route);
    }
    return routes;
}

bool mayImport(const Device &device, const ImportSource &source)
{
    return std::any_of(kMethods.begin(), kMethods.end(),
                       [&](const Method &method) { return applies(method, device, source); });
}

std::shared_ptr<Import> importMemory(Queue &queue, const Device &device, const ImportSource &source)
{
    for (const Method &method : kMethods) {
        if (!applies(method, device, source))
            continue;
        if (ImportPointer import = method.make(queue.context(), device, source)) {
            import->route = method.route;
            return import;
        }
    }
    return nullptr;
}

} // namespace clvideo::opencl
