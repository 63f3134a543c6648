// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <string>

namespace clvideo {

namespace opencl {
class Context;
}

// Where an element is told to run, and to keep its kernels. Empty is the default of each.
struct DeviceConfig {
    std::string device;
    std::string cacheDirectory;
    std::shared_ptr<opencl::Context> context{}; // An application's own, in place of `device`.
};

} // namespace clvideo
