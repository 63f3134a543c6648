// SPDX-License-Identifier: LGPL-2.1-or-later
// This file simulates cl_khr_external_memory_dma_buf and cl_arm_import_memory_dma_buf as specified.
// Any use that the specifications leave undefined counts as a violation.
#include "device-sim/imports.h"

#include "device-sim/layer.h"

#include <glib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>

using namespace clvideo::test;

namespace {

constexpr cl_int kInvalidProperty = -64;
constexpr cl_mem_flags kHostPointerFlags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

enum class Kind { External, Arm, Uncached };

struct Alias {
    Kind kind;
    uint8_t *bytes;
    bool writable;
    std::vector<uint8_t> seen; // These are the bytes that the device last saw.
    int descriptor = -1;
    ino_t inode = 0;
    bool acquired = false;
};

struct Aliases {
    std::mutex mutex;
    std::map<cl_mem, Alias> all;
};

Aliases &aliases()
{
    static Aliases &instance = *new Aliases();
    return instance;
}

void add(cl_mem buffer, Alias alias)
{
    const std::lock_guard lock(aliases().mutex);
    aliases().all.emplace(buffer, std::move(alias));
}

Alias *aliasOf(cl_mem buffer)
{
    const std::lock_guard lock(aliases().mutex);
    const auto found = aliases().all.find(buffer);
    return found == aliases().all.end() ? nullptr : &found->second;
}

bool require(bool kept, const char *rule)
{
    if (!kept) {
        g_printerr("The simulated device says: %s\n", rule);
        driver().violations++;
    }
    return kept;
}

ino_t inodeOf(int descriptor)
{
    struct stat facts {};
    return fstat(descriptor, &facts) == 0 ? facts.st_ino : 0;
}

bool descriptorIsIntact(const Alias &alias)
{
    return require(alias.kind == Kind::Uncached || inodeOf(alias.descriptor) == alias.inode,
                   "an imported descriptor was closed");
}

cl_int copyIn(cl_command_queue queue, cl_mem buffer, Alias &alias, cl_event *event)
{
    std::copy_n(alias.bytes, alias.seen.size(), alias.seen.begin());
    return REAL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, alias.seen.size(),
                                      alias.seen.data(), 0, nullptr, event);
}

// Copies only the bytes that the device wrote, because another import may hold other planes of the
// dmabuf.
cl_int copyOut(cl_command_queue queue, cl_mem buffer, const Alias &alias, cl_event *event)
{
    std::vector<uint8_t> now(alias.seen.size());
    const cl_int result = REAL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, now.size(),
                                                    now.data(), 0, nullptr, event);
    if (now == alias.seen || !require(alias.writable, "a read-only import was written to"))
        return result;
    for (size_t at = 0; at < now.size(); at++) {
        if (now[at] != alias.seen[at])
            alias.bytes[at] = now[at];
    }
    return result;
}

cl_mem import(Kind kind, cl_context context, cl_mem_flags flags, int descriptor, size_t size,
              cl_int *error)
{
    if (!driver().admit(driver().onImport))
        return refuse<cl_mem>(failureOr(CL_OUT_OF_RESOURCES), error);
    const bool writable = !(flags & CL_MEM_READ_ONLY);
    const bool fits = static_cast<off_t>(size) <= lseek(descriptor, 0, SEEK_END);
    void *bytes =
        mmap(nullptr, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, descriptor, 0);
    if (!require(fits && bytes != MAP_FAILED, "the dmabuf has not this size, or these rights"))
        return refuse<cl_mem>(CL_INVALID_VALUE, error);

    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, error);
    if (!buffer) {
        munmap(bytes, size);
        return nullptr;
    }
    driver().imports++;
    add(buffer, {kind, static_cast<uint8_t *>(bytes), writable, std::vector<uint8_t>(size),
                 descriptor, inodeOf(descriptor)});
    return buffer;
}

template <bool Acquire>
cl_int handOver(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_uint /*waits*/,
                const cl_event * /*waitList*/, cl_event *event)
{
    Alias *alias = count == 1 ? aliasOf(buffers[0]) : nullptr;
    if (!alias || alias->kind != Kind::External)
        return CL_INVALID_MEM_OBJECT;
    require(std::exchange(alias->acquired, Acquire) != Acquire,
            "acquire and release must alternate");
    if (driver().lost)
        return CL_DEVICE_NOT_AVAILABLE;
    return enqueued(Acquire ? copyIn(queue, buffers[0], *alias, event)
                            : copyOut(queue, buffers[0], *alias, event),
                    event);
}

cl_mem importArm(cl_context context, cl_mem_flags flags, const intptr_t *properties, void *memory,
                 size_t size, cl_int *error)
{
    // This imitates a driver that is older than the property for cache maintenance.
    if (!properties || properties[0] != 0x40B2 || properties[1] != 0x40B4 || properties[2] != 0)
        return refuse<cl_mem>(kInvalidProperty, error);
    if (!memory || (flags & (CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return refuse<cl_mem>(CL_INVALID_VALUE, error);
    return import(Kind::Arm, context, flags, *static_cast<int *>(memory), size, error);
}

} // namespace

void imports::addUncached(cl_mem buffer, void *host, size_t size, cl_mem_flags flags)
{
    driver().imports++;
    add(buffer, {Kind::Uncached, static_cast<uint8_t *>(host), !(flags & CL_MEM_READ_ONLY),
                 std::vector<uint8_t>(size)});
}

bool imports::admitToTransfer(cl_mem buffer)
{
    const Alias *alias = aliasOf(buffer);
    return require(!alias || alias->kind == Kind::Uncached || alias->acquired,
                   "an import was mapped, read or written, and not acquired");
}

bool imports::beforeKernel(cl_command_queue queue, cl_mem buffer)
{
    Alias *alias = aliasOf(buffer);
    if (alias && alias->kind == Kind::External)
        return require(alias->acquired, "a kernel got external memory that was not acquired");
    return !alias ||
           (descriptorIsIntact(*alias) && copyIn(queue, buffer, *alias, nullptr) == CL_SUCCESS);
}

void imports::afterKernel(cl_command_queue queue, cl_mem buffer)
{
    if (const Alias *alias = aliasOf(buffer); alias && alias->kind != Kind::External)
        copyOut(queue, buffer, *alias, nullptr);
}

void imports::forget(cl_mem buffer)
{
    std::unique_lock lock(aliases().mutex);
    const auto node = aliases().all.extract(buffer);
    lock.unlock();
    if (!node || node.mapped().kind == Kind::Uncached)
        return;
    const Alias &alias = node.mapped();
    require(!alias.acquired, "external memory was never released");
    munmap(alias.bytes, alias.seen.size());
    if (descriptorIsIntact(alias) && alias.kind == Kind::External)
        close(alias.descriptor);
}

// These two functions are newer than the headers that we use.
extern "C" cl_mem clCreateBufferWithProperties(cl_context context, const cl_ulong *properties,
                                               cl_mem_flags flags, size_t size, void *host,
                                               cl_int *error)
{
    if (!driver().identity)
        return REAL(clCreateBufferWithProperties)(context, properties, flags, size, host, error);
    if (!properties || properties[0] != 0x2067 || properties[2] != 0)
        return refuse<cl_mem>(kInvalidProperty, error);
    if (host || (flags & kHostPointerFlags))
        return refuse<cl_mem>(host ? CL_INVALID_HOST_PTR : CL_INVALID_VALUE, error);
    return import(Kind::External, context, flags, static_cast<int>(properties[1]), size, error);
}

extern "C" void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    if (!driver().identity)
        return REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
    if (g_str_equal(name, "clEnqueueAcquireExternalMemObjectsKHR"))
        return reinterpret_cast<void *>(handOver<true>);
    if (g_str_equal(name, "clEnqueueReleaseExternalMemObjectsKHR"))
        return reinterpret_cast<void *>(handOver<false>);
    return g_str_equal(name, "clImportMemoryARM") ? reinterpret_cast<void *>(importArm) : nullptr;
}
