// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cache.h"
#include "base/cancel.h"
#include "opencl/device.h"

namespace clvideo::opencl {

// A context's programs. They come from memory, or else the cache, or else the compiler. Any thread
// may use it.
class Programs {
public:
    struct Recipe {
        const char *source;
        std::string options;
        std::string key; // This is a digest of the source, the options and the device.
    };

    Programs(const cl::Context &context, const Device &device) : context_(context), device_(device)
    {
    }

    // Builds take turns, so two callers that want one program compile it once. The cache may be
    // null. Returns a null program if it is cancelled. Throws cl::Error.
    cl::Program get(const Recipe &recipe, Cache *cache, const CancelCheck &cancelled);

private:
    cl::Program known(const std::string &key);
    cl::Program keep(const std::string &key, const cl::Program &program);
    cl::Program fromBinary(const Recipe &recipe, const std::string &binary) const;

    const cl::Context &context_;
    const Device &device_;
    std::mutex compiler_;
    std::mutex mutex_;
    std::map<std::string, cl::Program> programs_;
};

} // namespace clvideo::opencl
