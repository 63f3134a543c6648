// SPDX-License-Identifier: LGPL-2.1-or-later
// This file intercepts the calls for programs, kernels and launches.
#include "device-sim/imports.h"
#include "device-sim/instructions.h"
#include "device-sim/layer.h"
#include "device-sim/misconduct.h"

#include <glib.h>

#include <cstring>
#include <fstream>
#include <map>
#include <set>

using namespace clvideo::test;

namespace {

struct Program {
    std::string source; // This is empty for a binary that no simulated driver has produced.
    bool fromBinary = false;
    std::string options{};
};

struct Argument {
    size_t size;
    cl_mem buffer;
};

struct Kernel {
    std::string name;
    std::string label; // This holds the kernel's name and build options.
    std::string file;  // See saveSource().
    std::map<cl_uint, Argument> arguments;
};

// A reused handle gets a new entry.
struct State {
    std::mutex mutex;
    std::map<cl_program, Program> programs;
    std::map<cl_kernel, Kernel> kernels;
    // As in PoCL, a release waits for any build.
    std::mutex compiler;
};

State &state()
{
    static State &instance = *new State();
    return instance;
}

// A binary ends with its source, that source's length and a hash of all that. So the limits of a
// device also apply to a program that another process has compiled.
std::string trailerFor(std::string_view binary, const std::string &source)
{
    const auto bytesOf = [](size_t number) {
        return std::string(reinterpret_cast<const char *>(&number), sizeof number);
    };
    const size_t hash = std::hash<std::string_view>()(binary) ^ std::hash<std::string>()(source);
    return source + bytesOf(source.size()) + bytesOf(hash);
}

// Returns the source, which is empty if there is no sound trailer.
std::string takeTrailer(std::string_view &binary)
{
    constexpr size_t kNumbers = 2 * sizeof(size_t);
    size_t length = 0;
    if (binary.size() < kNumbers)
        return "";
    std::memcpy(&length, &binary[binary.size() - kNumbers], sizeof length);
    if (length > binary.size() - kNumbers)
        return "";
    const std::string_view own = binary.substr(0, binary.size() - kNumbers - length);
    std::string source(binary.substr(own.size(), length));
    if (binary.substr(own.size()) != trailerFor(own, source))
        return "";
    binary = own;
    return source;
}

cl_program remember(cl_program program, Program known)
{
    const std::lock_guard lock(state().mutex);
    state().programs[program] = std::move(known);
    return held(program);
}

// Saves a program's source in the folder CLVIDEO_SIM_KERNEL_LOG, and returns that file's name.
std::string saveSource(const std::string &source)
{
    const char *folder = g_getenv("CLVIDEO_SIM_KERNEL_LOG");
    if (!folder)
        return "";
    std::string file = std::to_string(std::hash<std::string>()(source)) + ".cl";
    g_file_set_contents((folder + ("/" + file)).c_str(), source.c_str(), -1, nullptr);
    return file;
}

// Adds a line to that folder's list, with the work-items, the file, the name and the options.
void logLaunch(const Kernel &kernel, size_t items)
{
    if (const char *folder = g_getenv("CLVIDEO_SIM_KERNEL_LOG")) {
        std::ofstream(folder + std::string("/launches"), std::ios::app)
            << items << " " << kernel.file << " " << kernel.label << "\n";
    }
}

// Returns true if the source contains the word outside comments.
bool mentions(const std::string &source, const std::string &word)
{
    const std::string pattern = "^((?!//).)*\\b" + word + "\\b";
    return g_regex_match_simple(pattern.c_str(), source.c_str(), G_REGEX_MULTILINE, {});
}

size_t groupLimit()
{
    const Identity *identity = driver().identity;
    return driver().maxWorkGroup != 0 ? driver().maxWorkGroup.load()
           : identity                 ? identity->kernelGroup
                                      : SIZE_MAX;
}

bool fits(const Identity &identity, cl_kernel kernel, const Program &program, const char *name)
{
    cl_ulong local = 0;
    REAL(clGetKernelWorkGroupInfo)
    (kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local, &local, nullptr);
    if (identity.instructions == 0 || program.source.empty())
        return local <= identity.localMemory;

    const int estimate = estimateInstructions(program.source, program.options, name);
    if (estimate > identity.instructions) {
        g_printerr("%s has about %d instructions with %s\n", name, estimate,
                   program.options.c_str());
        return false;
    }
    driver().mostInstructions = std::max<int>(driver().mostInstructions, estimate);
    return local <= identity.localMemory;
}

cl_int inspect(const Identity &identity, const Kernel &kernel, const size_t *global)
{
    if (identity.globalSize != 0 && std::max(global[0], global[1]) > identity.globalSize)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    std::set<cl_mem> seen;
    size_t bytes = 0;
    for (const auto &[index, argument] : kernel.arguments) {
        bytes += argument.size;
        if (!argument.buffer)
            continue;
        if (seen.insert(argument.buffer).second ? !admitToKernel(argument.buffer)
                                                : identity.distinctArguments)
            return CL_INVALID_KERNEL_ARGS;
    }
    return identity.argumentBytes != 0 && bytes > identity.argumentBytes ? CL_OUT_OF_RESOURCES
                                                                         : CL_SUCCESS;
}

// Waits for the kernel that began at `start`, then adds the simulated delay and returns it.
std::chrono::nanoseconds slowDown(cl_command_queue queue,
                                  std::chrono::steady_clock::time_point start)
{
    clFinish(queue);
    // Any time above this limit was spent in PoCL's compiler.
    const auto took = std::min<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start,
                                                         std::chrono::milliseconds(100));
    const auto rest =
        std::chrono::duration_cast<std::chrono::nanoseconds>(took * (driver().slowdown - 1));
    std::this_thread::sleep_for(rest);
    return rest;
}

} // namespace

// OpenCL's headers use other names for these parameters.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error)
{
    return remember(REAL(clCreateProgramWithSource)(context, count, strings, lengths, error),
                    {strings[0]});
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *error)
{
    std::string_view binary(reinterpret_cast<const char *>(binaries[0]), lengths[0]);
    const std::string source = takeTrailer(binary);
    driver().binaries++;
    driver().unknownBinaries += source.empty();
    const size_t length = binary.size();
    return remember(REAL(clCreateProgramWithBinary)(context, count, devices, &length, binaries,
                                                    statuses, error),
                    {source, true});
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value,
                        size_t *needed)
{
    const cl_int result = REAL(clGetProgramInfo)(program, name, size, value, needed);
    if (!value || result != CL_SUCCESS ||
        (name != CL_PROGRAM_BINARIES && name != CL_PROGRAM_BINARY_SIZES))
        return result;
    const std::lock_guard lock(state().mutex);
    const std::string &source = state().programs.at(program).source;
    if (name == CL_PROGRAM_BINARY_SIZES) {
        *static_cast<size_t *>(value) += trailerFor("", source).size();
        return result;
    }
    size_t length = 0;
    REAL(clGetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, sizeof length, &length, nullptr);
    char *binary = *static_cast<char **>(value);
    trailerFor({binary, length}, source).copy(binary + length, std::string::npos);
    return result;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data)
{
    std::unique_lock lock(state().mutex);
    state().programs.at(program).options = options;
    const Program known = state().programs.at(program);
    lock.unlock();

    std::string all = options + std::string(driver().strict ? " -cl-std=CL1.1 -Werror" : "");
    const std::lock_guard turn(state().compiler);
    driver().builds++;
    bool refused = !driver().admit(driver().onBuild);
    if (known.fromBinary) {
        const cl_int result =
            REAL(clBuildProgram)(program, count, devices, all.c_str(), notify, data);
        return refused ? CL_BUILD_PROGRAM_FAILURE : result;
    }

    misbehaveOnBuild(known.source, options);
    refused |= g_getenv("CLVIDEO_SIM_NO_COMPILER") != nullptr;
    if (const Identity *identity = driver().identity) {
        for (const char *word : identity->lacks)
            refused |= mentions(known.source, word);
    }
    dawdle(driver().buildMs);
    // The build really fails, so that there is a real build log.
    all += refused ? " -Dget_global_id=sabotaged" : "";
    return REAL(clBuildProgram)(program, count, devices, all.c_str(), notify, data);
}

cl_int clRetainProgram(cl_program program)
{
    return REAL(clRetainProgram)(held(program));
}

cl_int clReleaseProgram(cl_program program)
{
    cl_uint holders = 0;
    REAL(clGetProgramInfo)(program, CL_PROGRAM_REFERENCE_COUNT, sizeof holders, &holders, nullptr);
    std::unique_lock turn(state().compiler, std::defer_lock);
    if (holders == 1)
        turn.lock();
    const cl_int result = REAL(clReleaseProgram)(program);
    driver().references--;
    return result;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    cl_kernel kernel = REAL(clCreateKernel)(program, name, error);
    std::unique_lock lock(state().mutex);
    const Program built = state().programs.at(program);
    state().kernels[kernel] = {name, name + (" " + built.options), saveSource(built.source), {}};
    lock.unlock();

    const Identity *identity = driver().identity;
    if (!kernel || !identity || fits(*identity, kernel, built, name))
        return held(kernel);
    REAL(clReleaseKernel)(kernel);
    return refuse<cl_kernel>(CL_OUT_OF_RESOURCES, error);
}

// The product only releases these kernels again.
cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *kernels,
                                cl_uint *count)
{
    const cl_int result = REAL(clCreateKernelsInProgram)(program, capacity, kernels, count);
    if (result == CL_SUCCESS && kernels)
        driver().references += static_cast<int>(capacity);
    return result;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *needed)
{
    const cl_int result = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, size, value, needed);
    if (name == CL_KERNEL_WORK_GROUP_SIZE && value)
        *static_cast<size_t *>(value) = std::min(*static_cast<size_t *>(value), groupLimit());
    return result;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    // Our kernels take their buffers first, and the next argument never has the size of a cl_mem.
    const std::lock_guard lock(state().mutex);
    std::map<cl_uint, Argument> &arguments = state().kernels.at(kernel).arguments;
    const bool buffer = size == sizeof(cl_mem) && (index == 0 || arguments[index - 1].size == size);
    arguments[index] = {size, buffer ? *static_cast<const cl_mem *>(value) : nullptr};
    return REAL(clSetKernelArg)(kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *waitList, cl_event *event)
{
    misbehaveOnLaunch();
    if (!driver().admit(driver().onLaunch))
        return failureOr(CL_OUT_OF_RESOURCES);
    if (local[0] * local[1] > groupLimit())
        return CL_INVALID_WORK_GROUP_SIZE;

    std::array<size_t, 2> items = {global[0], global[1]};
    std::chrono::nanoseconds delay = std::chrono::milliseconds(driver().launchMs);
    std::set<cl_mem> buffers;
    std::string name;
    {
        const std::lock_guard lock(state().mutex);
        const Kernel &known = state().kernels.at(kernel);
        const Identity *identity = driver().identity;
        if (const cl_int refusal = identity ? inspect(*identity, known, global) : CL_SUCCESS)
            return refusal;
        const char *wrong = driver().wrongWhen;
        if (wrong && known.label.find(wrong) != std::string::npos && items[1] > local[1])
            items[1] -= local[1];
        if (const char *slow = driver().slowWhen;
            slow && known.label.find(slow) == std::string::npos)
            delay = {};
        for (const auto &[index, argument] : known.arguments)
            buffers.insert(argument.buffer);
        logLaunch(known, global[0] * global[1]);
        name = known.name;
    }
    for (cl_mem buffer : buffers) {
        if (!imports::beforeKernel(queue, buffer))
            return CL_INVALID_OPERATION;
    }
    std::this_thread::sleep_for(delay);
    driver().countLaunch(name);
    const auto start = std::chrono::steady_clock::now();
    const cl_int result = REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset,
                                                       items.data(), local, waits, waitList, event);
    if (driver().slowdown > 1)
        delay += slowDown(queue, start);
    for (cl_mem buffer : buffers)
        imports::afterKernel(queue, buffer);
    return enqueued(result, event, delay);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
