// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cache.h"
#include "opencl/device.h"
#include "opencl/helper_builds.h"

namespace clvideo::opencl {

// A context's programs. They come from memory, or else the cache, or else the helper, or else the
// compiler in this process. Any thread may use it. Failures are thrown as DeviceError.
class Programs {
public:
    // Where a caller's programs are kept and built.
    struct Sources {
        Cache *cache = nullptr;
        // If this and the cache are set, the helper builds them. See ProbeRun::setTimeout().
        std::optional<Timeout> helperTimeout{};
    };

    // The helper cannot know what an application has done to its own context.
    Programs(const cl::Context &context, const Device &device, bool ownContext)
        : context_(context), device_(device), ownContext_(ownContext)
    {
    }

    // Two callers that want one program build it once. Returns a null program if it is cancelled.
    cl::Program get(const Recipe &recipe, const Sources &sources, const CancelCheck &cancelled);

    // This is the helper's part. It compiles the source, loads the binary again, and creates the
    // kernels. Returns the binary, which is empty if the driver has none that it can load.
    std::string rehearse(const Recipe &recipe) const;

private:
    cl::Program known(const std::string &key);
    cl::Program keep(const std::string &key, const cl::Program &program);
    cl::Program load(const Recipe &recipe, const std::string &binary, const CancelCheck &cancelled);
    cl::Program compile(const Recipe &recipe, Cache *cache, const CancelCheck &cancelled);
    cl::Program build(const Recipe &recipe, const std::string *binary) const;

    const cl::Context &context_;
    const Device &device_;
    const bool ownContext_;
    // Loading does not wait for a compiler.
    std::mutex loader_;
    std::mutex compiler_;
    std::mutex mutex_;
    std::map<std::string, cl::Program> programs_;
};

} // namespace clvideo::opencl
