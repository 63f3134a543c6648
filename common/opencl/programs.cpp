// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/programs.h"

#include "base/log.h"
#include "opencl/first_launch.h"

namespace clvideo::opencl {
namespace {

void save(const cl::Program &program, const Device &device, const std::string &key, Cache &cache)
try {
    // PoCL also compiles when it is asked for a binary.
    const FirstLaunch compiling(device.firstLaunchAllowance);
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

cl::Program Programs::get(const Recipe &recipe, Cache *cache, const CancelCheck &cancelled)
{
    if (cancelled())
        return {};
    if (cl::Program program = known(recipe.key); program())
        return program;
    if (const std::optional<std::string> binary = cache ? cache->load(recipe.key) : std::nullopt) {
        if (const cl::Program program = fromBinary(recipe, *binary); program()) {
            CLVIDEO_LOG(Kernels, "loaded from the cache: %s", recipe.options.c_str());
            return keep(recipe.key, program);
        }
    }

    const std::unique_lock turn = lockUnlessCancelled(compiler_, cancelled);
    if (!turn)
        return {};
    if (cl::Program program = known(recipe.key); program())
        return program;
    CLVIDEO_LOG(Kernels, "compiling: %s", recipe.options.c_str());
    // The constructors that also build would ask for OpenCL C 2.0.
    const cl::Program program(context_, recipe.source, false);
    program.build({device_.handle}, recipe.options.c_str());
    if (cache)
        save(program, device_, recipe.key, *cache);
    return keep(recipe.key, program);
}

} // namespace clvideo::opencl
