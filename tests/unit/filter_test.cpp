// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/filter.h"

#include <gtest/gtest.h>

namespace clvideo::test {
namespace {

TEST(TestFilter, EachPatternMustChangeWhatRuns)
{
    using Strings = std::vector<std::string>;
    const Strings names = {"Scale.Up", "Scale.Down", "On/Match.Finds/Cpu"};
    for (const auto &[filter, idle] :
         std::vector<std::pair<std::string, Strings>>{{"*", {}},
                                                      {"-*/Cpu", {}},
                                                      {"Scale.??:Scale.*-*Down", {}},
                                                      {"Scale.*:Match.*", {"Match.*"}},
                                                      {"-*Up:*Sideways", {"*Sideways"}},
                                                      {"*Up:*Down-*Down", {"*Down"}},
                                                      {"Scale.*-*/Cpu", {"*/Cpu"}}})
        EXPECT_EQ(idlePatterns(filter, names), idle) << filter;
}

} // namespace
} // namespace clvideo::test
