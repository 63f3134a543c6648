// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/filter.h"

#include <glib.h>

#include <algorithm>
#include <sstream>

namespace clvideo::test {
namespace {

using Strings = std::vector<std::string>;

Strings patternsIn(const std::string &list)
{
    Strings patterns;
    std::istringstream stream(list);
    for (std::string pattern; std::getline(stream, pattern, ':');)
        patterns.push_back(pattern);
    return patterns;
}

bool matches(const Strings &patterns, const std::string &name)
{
    return std::any_of(patterns.begin(), patterns.end(), [&](const std::string &pattern) {
        return g_pattern_match_simple(pattern.c_str(), name.c_str());
    });
}

} // namespace

Strings idlePatterns(const std::string &filter, const Strings &names)
{
    const size_t dash = filter.find('-');
    const Strings wanted = patternsIn(dash == 0 ? "*" : filter.substr(0, dash));
    const Strings unwanted = patternsIn(dash == filter.npos ? "" : filter.substr(dash + 1));
    Strings running;
    Strings leftOut;
    for (const std::string &name : names) {
        if (matches(wanted, name))
            (matches(unwanted, name) ? leftOut : running).push_back(name);
    }

    Strings idle;
    const auto check = [&](const Strings &patterns, const Strings &tests) {
        for (const std::string &pattern : patterns) {
            if (std::none_of(tests.begin(), tests.end(),
                             [&](const std::string &name) { return matches({pattern}, name); }))
                idle.push_back(pattern);
        }
    };
    check(wanted, running);
    check(unwanted, leftOut);
    return idle;
}

} // namespace clvideo::test
