// SPDX-License-Identifier: LGPL-2.1-or-later
// This file intercepts the calls for platforms, devices, contexts, queues and events.
#include "device-sim/layer.h"
#include "device-sim/misconduct.h"

#include <cstring>
#include <map>
#include <optional>

using namespace clvideo::test;

namespace {

struct Answer {
    size_t size;
    void *value;
    size_t *needed;

    cl_int bytes(const void *from, size_t length) const
    {
        if (value && size < length)
            return CL_INVALID_VALUE;
        if (value)
            std::memcpy(value, from, length);
        if (needed)
            *needed = length;
        return CL_SUCCESS;
    }

    cl_int text(const std::string &words) const { return bytes(words.c_str(), words.size() + 1); }

    template <typename Number>
    cl_int number(Number figure) const
    {
        return bytes(&figure, sizeof figure);
    }
};

// Returns no value if the real device should answer the query.
std::optional<cl_int> describe(const Identity &identity, cl_device_info name, const Answer &answer)
{
    switch (name) {
    case CL_DEVICE_NAME:
        return answer.text(identity.name);
    case CL_DEVICE_VENDOR:
        return answer.text(identity.vendor);
    case CL_DEVICE_PROFILE:
        return answer.text(identity.profile);
    case CL_DEVICE_VERSION:
        return answer.text("OpenCL 1.1 simulated");
    case CL_DEVICE_EXTENSIONS:
        return answer.text(
            identity.imports == Identity::Imports::Arm
                ? "cl_khr_byte_addressable_store cl_arm_import_memory cl_arm_import_memory_dma_buf"
                : "cl_khr_byte_addressable_store");
    case 0x204F: // This queries cl_khr_external_memory's handle types. NVIDIA lists opaque ones.
        return answer.number<cl_uint>(identity.imports == Identity::Imports::External ? 0x2067
                                                                                      : 0x2060);
    case CL_DEVICE_TYPE:
        return answer.number(identity.type);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer.number(identity.computeUnits);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return answer.number<cl_bool>(identity.sharesRam);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return answer.number<cl_ulong>(identity.memory);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return answer.number<cl_ulong>(identity.memory / 2);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer.number<cl_ulong>(identity.localMemory);
    default:
        return std::nullopt;
    }
}

struct StartingUp {
    StartingUp() { driver().references++; }
    ~StartingUp() { driver().references--; }
};

// A reused handle gets a new entry.
struct Delays {
    std::mutex mutex;
    std::map<cl_event, cl_ulong> nanoseconds;
};

Delays &delays()
{
    static Delays &instance = *new Delays();
    return instance;
}

} // namespace

cl_int clvideo::test::enqueued(cl_int result, const cl_event *event, std::chrono::nanoseconds extra)
{
    if (result != CL_SUCCESS || !event)
        return result;
    driver().references++;
    const std::lock_guard lock(delays().mutex);
    if (extra.count() == 0)
        delays().nanoseconds.erase(*event);
    else
        delays().nanoseconds[*event] = extra.count();
    return result;
}

// OpenCL's headers use other names for these parameters.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    const StartingUp counted;
    driver().platformQueries++;
    misbehaveOnStart();
    driver().admit(driver().onStart);
    if (driver().onStart == Fault::Fail)
        return CL_OUT_OF_HOST_MEMORY;
    return driver().hidePlatforms ? CL_PLATFORM_NOT_FOUND_KHR
                                  : REAL(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count)
{
    const StartingUp counted;
    const Identity *identity = driver().identity;
    if (identity && identity->rusticl && !std::getenv("RUSTICL_ENABLE"))
        return CL_DEVICE_NOT_FOUND;
    const bool asReal = identity && (type & identity->type) != 0;
    return REAL(clGetDeviceIDs)(platform, asReal ? CL_DEVICE_TYPE_ALL : type, capacity, devices,
                                count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                         size_t *needed)
{
    const Identity *identity = driver().identity;
    if (identity && identity->rusticl && name == CL_PLATFORM_NAME)
        return Answer{size, value, needed}.text("rusticl");
    return REAL(clGetPlatformInfo)(platform, name, size, value, needed);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *needed)
{
    const Answer answer{size, value, needed};
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && driver().maxAllocation != 0)
        return answer.number<cl_ulong>(driver().maxAllocation);
    if (name == CL_DRIVER_VERSION && driver().driverRelease != 0)
        return answer.text("release " + std::to_string(driver().driverRelease));
    if (const Identity *identity = driver().identity) {
        if (const std::optional<cl_int> result = describe(*identity, name, answer))
            return *result;
    }
    return REAL(clGetDeviceInfo)(device, name, size, value, needed);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *error)
{
    const StartingUp counted;
    if (driver().lost)
        return refuse<cl_context>(CL_DEVICE_NOT_AVAILABLE, error);
    // PoCL unloads its compiler with the last context, and takes a second to load it again.
    [[maybe_unused]] static cl_context kept =
        REAL(clCreateContext)(properties, count, devices, nullptr, nullptr, nullptr);
    return held(REAL(clCreateContext)(properties, count, devices, notify, data, error));
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error)
{
    if (driver().lost)
        return refuse<cl_command_queue>(CL_DEVICE_NOT_AVAILABLE, error);
    driver().profiledQueues += (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    return held(REAL(clCreateCommandQueue)(context, device, properties, error));
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *needed)
{
    driver().profileQueries++;
    const cl_int result = REAL(clGetEventProfilingInfo)(event, name, size, value, needed);
    cl_ulong &time = *static_cast<cl_ulong *>(value);
    const std::lock_guard lock(delays().mutex);
    if (const auto delay = delays().nanoseconds.find(event);
        delay != delays().nanoseconds.end() && name == CL_PROFILING_COMMAND_END)
        time += delay->second;
    // The array is indexed by EventClock.
    time = std::array<cl_ulong, 5>{time, 0, time / 1000, time * 1000, ~time}.at(
        static_cast<size_t>(driver().eventClock.load()));
    return result;
}

#define COUNTED(Object, Handle)                                                                    \
    cl_int clRetain##Object(Handle object)                                                         \
    {                                                                                              \
        return REAL(clRetain##Object)(held(object));                                               \
    }                                                                                              \
    cl_int clRelease##Object(Handle object)                                                        \
    {                                                                                              \
        const cl_int result = REAL(clRelease##Object)(object);                                     \
        driver().references--;                                                                     \
        return result;                                                                             \
    }

COUNTED(Context, cl_context)
COUNTED(CommandQueue, cl_command_queue)
COUNTED(Event, cl_event)
COUNTED(Kernel, cl_kernel)

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
