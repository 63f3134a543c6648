// SPDX-License-Identifier: LGPL-2.1-or-later
// This file intercepts the calls for buffers. A simulated device keeps a separate copy of the
// bytes, which is synchronised only where OpenCL guarantees it. So a missing map, unmap or transfer
// gives wrong pixels.
#include "device-sim/imports.h"
#include "device-sim/layer.h"

#include <cstring>
#include <map>

using namespace clvideo::test;

namespace {

constexpr uint8_t kRubbish = 0xcd;
constexpr size_t kCacheLine = 64;

struct Mapping {
    size_t offset;
    size_t size;
    bool writes;
    std::vector<uint8_t> bytes; // This is empty if the mapping is the user's own memory.
};

struct Buffer {
    const Identity *identity;
    size_t size;
    uint8_t *host;
    int references = 1;
    std::multimap<void *, Mapping> mappings{};
};

struct Buffers {
    std::mutex mutex;
    std::map<cl_mem, Buffer> all;
    size_t bytes = 0;
};

Buffers &buffers()
{
    static Buffers &instance = *new Buffers();
    return instance;
}

Buffer &bufferOf(cl_mem handle)
{
    const std::lock_guard lock(buffers().mutex);
    return buffers().all.at(handle);
}

bool reserve(size_t size, const Identity *identity)
{
    const size_t cap = driver().memoryCap != 0 ? driver().memoryCap.load()
                       : identity              ? identity->memory
                                               : SIZE_MAX;
    const std::lock_guard lock(buffers().mutex);
    if (buffers().bytes + size > cap)
        return false;
    buffers().bytes += size;
    return true;
}

// A transfer between a buffer and its host pointer moves nothing if the device uses it in place.
bool movesNothing(cl_mem buffer, size_t offset, const void *pointer)
{
    const Buffer &state = bufferOf(buffer);
    return state.host && pointer == state.host + offset &&
           (!state.identity || state.identity->hostPointer == Identity::HostPointer::UsedIfAligned);
}

bool admitRead(size_t bytes)
{
    if (!driver().admit(driver().onRead))
        return false;
    dawdle(driver().transferMs);
    driver().reads++;
    driver().bytesToHost += bytes;
    return true;
}

} // namespace

bool clvideo::test::admitToKernel(cl_mem buffer)
{
    const std::lock_guard lock(buffers().mutex);
    const auto found = buffers().all.find(buffer);
    if (found == buffers().all.end() || !found->second.identity)
        return true;
    const Buffer &state = found->second;
    const bool aligned = (reinterpret_cast<uintptr_t>(state.host) | state.size) % kCacheLine == 0;
    if (state.host && (state.identity->hostPointer == Identity::HostPointer::Copied || !aligned))
        driver().bytesToDevice += state.size;
    return std::none_of(state.mappings.begin(), state.mappings.end(),
                        [](const auto &each) { return each.second.writes; });
}

// OpenCL's headers use other names for these parameters.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *error)
{
    const Identity *identity = driver().identity;
    const bool uncached = (flags & imports::kUncachedHostMemory) != 0;
    if (uncached && (!host || !identity || identity->imports != Identity::Imports::Uncached))
        return refuse<cl_mem>(CL_INVALID_VALUE, error);
    driver().buffers++;
    if (!driver().admit(driver().onAllocate) || !reserve(size, identity))
        return refuse<cl_mem>(failureOr(CL_MEM_OBJECT_ALLOCATION_FAILURE), error);
    if (flags & CL_MEM_COPY_HOST_PTR)
        driver().bytesToDevice += size;

    std::vector<uint8_t> rubbish(identity && !host ? size : 0, kRubbish);
    cl_mem buffer = identity ? REAL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, size,
                                                    host ? host : rubbish.data(), error)
                             : REAL(clCreateBuffer)(context, flags, size, host, error);
    const std::lock_guard lock(buffers().mutex);
    if (!buffer) {
        buffers().bytes -= size;
        return nullptr;
    }
    uint8_t *wrapped = flags & CL_MEM_USE_HOST_PTR ? static_cast<uint8_t *>(host) : nullptr;
    buffers().all.emplace(buffer, Buffer{identity, size, wrapped});
    if (uncached)
        imports::addUncached(buffer, host, size, flags);
    return held(buffer);
}

cl_int clRetainMemObject(cl_mem buffer)
{
    const std::lock_guard lock(buffers().mutex);
    buffers().all.at(buffer).references++;
    return REAL(clRetainMemObject)(held(buffer));
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    {
        const std::lock_guard lock(buffers().mutex);
        if (Buffer &state = buffers().all.at(buffer); --state.references == 0) {
            buffers().bytes -= state.size;
            buffers().all.erase(buffer);
            imports::forget(buffer);
        }
    }
    const cl_int result = REAL(clReleaseMemObject)(buffer);
    driver().references--;
    return result;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                         const cl_event *waitList, cl_event *event, cl_int *error)
{
    if (driver().lost)
        return refuse<void *>(CL_DEVICE_NOT_AVAILABLE, error);
    if (!imports::admitToTransfer(buffer))
        return refuse<void *>(CL_INVALID_OPERATION, error);
    Buffer &state = bufferOf(buffer);
    if (!state.identity) {
        void *pointer = REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size,
                                                 waits, waitList, event, error);
        enqueued(*error, event);
        return pointer;
    }

    Mapping mapping{offset, size, (flags & CL_MAP_WRITE) != 0, std::vector<uint8_t>(size)};
    *error = enqueued(REAL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, offset, size,
                                                mapping.bytes.data(), waits, waitList, event),
                      event);
    uint8_t *pointer = state.host ? state.host + offset : mapping.bytes.data();
    // Unchanged bytes are not written, because other threads may be reading them.
    if (std::memcmp(pointer, mapping.bytes.data(), size) != 0)
        std::memcpy(pointer, mapping.bytes.data(), size);
    if (state.host)
        mapping.bytes = std::vector<uint8_t>();
    const std::lock_guard lock(buffers().mutex);
    state.mappings.emplace(pointer, std::move(mapping));
    return pointer;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *pointer, cl_uint waits,
                               const cl_event *waitList, cl_event *event)
{
    if (driver().lost)
        return CL_DEVICE_NOT_AVAILABLE;
    Buffer &state = bufferOf(buffer);
    if (!state.identity) {
        return enqueued(
            REAL(clEnqueueUnmapMemObject)(queue, buffer, pointer, waits, waitList, event), event);
    }

    std::unique_lock lock(buffers().mutex);
    const auto node = state.mappings.extract(pointer);
    lock.unlock();
    if (!node)
        return CL_INVALID_VALUE;
    Mapping &mapping = node.mapped();
    const cl_int result =
        mapping.writes ? REAL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, mapping.offset,
                                                    mapping.size, pointer, waits, waitList, event)
                       : REAL(clEnqueueMarker)(queue, event);
    std::fill(mapping.bytes.begin(), mapping.bytes.end(), kRubbish);
    return enqueued(result, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *from, cl_uint waits, const cl_event *waitList,
                            cl_event *event)
{
    if (driver().lost)
        return CL_DEVICE_NOT_AVAILABLE;
    if (!imports::admitToTransfer(buffer))
        return CL_INVALID_OPERATION;
    if (!movesNothing(buffer, offset, from)) {
        dawdle(driver().transferMs);
        driver().writes++;
        driver().bytesToDevice += size;
    }
    return enqueued(REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, from, waits,
                                               waitList, event),
                    event);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *origin, const size_t *hostOrigin,
                                const size_t *region, size_t pitch, size_t slice, size_t hostPitch,
                                size_t hostSlice, const void *from, cl_uint waits,
                                const cl_event *waitList, cl_event *event)
{
    if (driver().lost)
        return CL_DEVICE_NOT_AVAILABLE;
    if (!imports::admitToTransfer(buffer))
        return CL_INVALID_OPERATION;
    driver().writes++;
    driver().bytesToDevice += region[0] * region[1] * region[2];
    return enqueued(REAL(clEnqueueWriteBufferRect)(queue, buffer, blocking, origin, hostOrigin,
                                                   region, pitch, slice, hostPitch, hostSlice, from,
                                                   waits, waitList, event),
                    event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *to, cl_uint waits, const cl_event *waitList,
                           cl_event *event)
{
    if (!imports::admitToTransfer(buffer))
        return CL_INVALID_OPERATION;
    if (!admitRead(movesNothing(buffer, offset, to) ? 0 : size))
        return failureOr(CL_OUT_OF_RESOURCES);
    return enqueued(REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, waits,
                                              waitList, event),
                    event);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *origin, const size_t *hostOrigin, const size_t *region,
                               size_t pitch, size_t slice, size_t hostPitch, size_t hostSlice,
                               void *to, cl_uint waits, const cl_event *waitList, cl_event *event)
{
    if (!imports::admitToTransfer(buffer))
        return CL_INVALID_OPERATION;
    if (!admitRead(region[0] * region[1] * region[2]))
        return failureOr(CL_OUT_OF_RESOURCES);
    return enqueued(REAL(clEnqueueReadBufferRect)(queue, buffer, blocking, origin, hostOrigin,
                                                  region, pitch, slice, hostPitch, hostSlice, to,
                                                  waits, waitList, event),
                    event);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
