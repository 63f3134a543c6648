// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

namespace clvideo::test {

// Returns the patterns of a GoogleTest filter that are in vain among the tests with these names: a
// positive one that runs none of them, or a negative one that leaves none out.
std::vector<std::string> idlePatterns(const std::string &filter,
                                      const std::vector<std::string> &names);

} // namespace clvideo::test
