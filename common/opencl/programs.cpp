// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/programs.h"

#include "base/background.h"
#include "opencl/first_launch.h"

namespace clvideo::opencl {
namespace {

void save(const cl::Program &program, const Device &device, const std::string &key, Cache &cache)
try {
    const FirstLaunch compiling(device.firstLaunchAllowance); // Asking for a binary is one too.
    const cl::Program::Binaries binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    if (binaries.size() == 1 && !binaries[0].empty())
        cache.store(key, {reinterpret_cast<const char *>(binaries[0].data()), binaries[0].size()});
} catch (const cl::Error &) {
    // The program runs all the same.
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

cl::Program Programs::fromBinary(const Recipe &recipe, const std::string &binary) const
try {
    cl::Program program(context_, {device_.handle}, {{binary.begin(), binary.end()}});
    program.build({device_.handle}, recipe.options.c_str());
    return program;
} catch (const cl::Error &) {
    return {}; // A driver can change and keep its version.
}

cl::Program Programs::get(const Recipe &recipe, Cache *cache, const CancelCheck &checkpoint)
{
    if (cl::Program program = known(recipe.key); program())
        return program;
    if (const std::optional<std::string> binary = cache ? cache->load(recipe.key) : std::nullopt) {
        if (const cl::Program program = fromBinary(recipe, *binary); program())
            return keep(recipe.key, program);
    }

    const std::unique_lock turn = lockOrGiveUp(compiler_, checkpoint);
    if (cl::Program program = known(recipe.key); program())
        return program;
    // The constructors that also build would ask for OpenCL C 2.0.
    const cl::Program program(context_, recipe.source, false);
    program.build({device_.handle}, recipe.options.c_str());
    if (cache)
        save(program, device_, recipe.key, *cache);
    // A compiler's static objects come with its first build.
    static std::once_flag first;
    std::call_once(first, background::guardHandlersSoFar);
    return keep(recipe.key, program);
}

} // namespace clvideo::opencl
