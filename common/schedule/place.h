// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace clvideo {

// Where an element is told to run, and to keep its kernels. Empty is the default of each.
struct Place {
    std::string device;
    std::string cacheDirectory;
};

} // namespace clvideo
