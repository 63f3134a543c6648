// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <string>

namespace clvideo {

namespace opencl {
class Context;
}

// Which device an element is told to use, and where it keeps its kernels. An empty text means the
// default.
struct DeviceConfig {
    std::string device;
    std::string cacheDirectory;
    // An application's own context takes the place of `device`.
    std::shared_ptr<opencl::Context> context{};
};

} // namespace clvideo
