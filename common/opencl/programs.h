// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cache.h"
#include "base/cancel.h"
#include "opencl/device.h"

namespace clvideo::opencl {

// A context's programs: from memory, else from the cache, else from the compiler. Thread-safe.
class Programs {
public:
    struct Recipe {
        const char *source;
        std::string options;
        std::string key; // Of those two and the device.
    };

    Programs(const cl::Context &context, const Device &device) : context_(context), device_(device)
    {
    }

    // Waits its turn at the compiler, and so joins a build of the same program. The cache may be
    // null. Throws cl::Error.
    cl::Program get(const Recipe &recipe, Cache *cache, const CancelCheck &checkpoint);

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
