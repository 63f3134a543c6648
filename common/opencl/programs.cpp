// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/programs.h"

#include "base/log.h"
#include "opencl/driver_guard.h"
#include "opencl/first_launch.h"

namespace clvideo::opencl {
namespace {

std::string binaryOf(const cl::Program &program, const Device &device)
try {
    // PoCL also compiles when it is asked for a binary.
    const FirstLaunch compiling(device.firstLaunchAllowance);
    const cl::Program::Binaries binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    return binaries.size() == 1 ? std::string(binaries[0].begin(), binaries[0].end()) : "";
} catch (const cl::Error &) {
    return ""; // The program runs all the same.
}

// Some drivers link a kernel only now. One that the device refuses may never be needed, so that is
// no error here.
void createKernels(cl::Program &program)
try {
    std::vector<cl::Kernel> kernels;
    program.createKernels(&kernels);
} catch (const cl::Error &) {
    return;
}

} // namespace

cl::Program Programs::known(const std::string &key)
{
    const std::lock_guard lock(mutex_);
    const auto found = programs_.find(key);
    return found == programs_.end() ? cl::Program() : found->second;
}

cl::Program Programs::keep(const std::string &key, const cl::Program &program)
{
    const std::lock_guard lock(mutex_);
    return programs_.emplace(key, program).first->second;
}

// Builds from the source if there is no binary.
cl::Program Programs::build(const Recipe &recipe, const std::string *binary) const
try {
    // The constructors that also build would ask for OpenCL C 2.0.
    cl::Program program =
        binary ? cl::Program(context_, {device_.handle}, {{binary->begin(), binary->end()}})
               : cl::Program(context_, recipe.source, false);
    program.build({device_.handle}, recipe.options.c_str());
    return program;
} catch (const cl::BuildError &error) {
    std::string message = describeFailure(error.what(), error.err());
    for (const auto &[handle, log] : error.getBuildLog())
        message += "\n" + log;
    throw DeviceError(message);
} catch (const cl::Error &error) {
    throw DeviceError(describeFailure(error.what(), error.err()));
}

cl::Program Programs::load(const Recipe &recipe, const std::string &binary,
                           const CancelCheck &cancelled)
{
    const std::unique_lock turn = lockUnlessCancelled(loader_, cancelled);
    if (cl::Program program = known(recipe.key); program() || !turn)
        return program;
    CLVIDEO_LOG(Kernels, "loading a binary: %s", recipe.options.c_str());
    const auto guard = DriverGuard::forBinaries(device_);
    return keep(recipe.key, build(recipe, &binary));
}

cl::Program Programs::compile(const Recipe &recipe, Cache *cache, const CancelCheck &cancelled)
{
    const std::unique_lock turn = lockUnlessCancelled(compiler_, cancelled);
    if (cl::Program program = known(recipe.key); program() || !turn)
        return program;
    CLVIDEO_LOG(Kernels, "compiling in this process: %s", recipe.options.c_str());
    const DriverGuard guard;
    cl::Program program = build(recipe, nullptr);
    createKernels(program);
    if (const std::string binary = cache ? binaryOf(program, device_) : ""; !binary.empty())
        cache->store(recipe.key, binary);
    return keep(recipe.key, program);
}

cl::Program Programs::get(const Recipe &recipe, const Sources &sources,
                          const CancelCheck &cancelled)
{
    if (cancelled())
        return {};
    if (cl::Program program = known(recipe.key); program())
        return program;
    Cache *cache = sources.cache;
    try {
        if (const std::optional<std::string> binary =
                cache ? cache->load(recipe.key) : std::nullopt)
            return load(recipe, *binary, cancelled);
    } catch (const DeviceError &error) {
        // A driver can change and keep its version.
        CLVIDEO_LOG(Kernels, "the cached binary is refused: %s", error.what());
    }

    if (cache && sources.helperTimeout && ownContext_) {
        const std::string binary = buildInHelper(
            {recipe, device_.name, device_.identity, cache->directory(), *sources.helperTimeout},
            cancelled);
        if (!binary.empty())
            return load(recipe, binary, cancelled);
    }
    return compile(recipe, cache, cancelled);
}

std::string Programs::rehearse(const Recipe &recipe) const
{
    cl::Program program = build(recipe, nullptr);
    std::string binary = binaryOf(program, device_);
    try {
        if (!binary.empty())
            program = build(recipe, &binary);
    } catch (const DeviceError &) {
        binary.clear();
    }
    createKernels(program);
    return binary;
}

} // namespace clvideo::opencl
