// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace clvideo::test {

// An estimate of a kernel's size on a small GPU, whose own compiler we do not have: its scalar PTX
// instructions, from clang and libclc, and a margin. Ends the process if those are missing.
int estimateInstructions(const std::string &source, const std::string &options,
                         const std::string &kernel);

} // namespace clvideo::test
