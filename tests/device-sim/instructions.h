// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace clvideo::test {

// Estimates a kernel's size on a small GPU whose compiler we do not have. The estimate is the
// number of scalar PTX instructions from clang and libclc, plus a margin. The process ends if those
// tools are missing.
int estimateInstructions(const std::string &source, const std::string &options,
                         const std::string &kernel);

} // namespace clvideo::test
