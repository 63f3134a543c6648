// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gtest/gtest.h>

#include <random>

namespace clvideo::test {

// Returns CLVIDEO_TEST_SEED.
std::string testSeed();

// The seed comes from CLVIDEO_TEST_SEED and the running test's name. A failure prints the seed.
class Random {
public:
    Random();

    int between(int low, int high) { return std::uniform_int_distribution(low, high)(engine_); }
    bool coin() { return between(0, 1) != 0; }
    void fill(uint8_t *bytes, size_t count);

    template <typename List>
    const auto &pick(const List &list)
    {
        return list[between(0, static_cast<int>(list.size()) - 1)];
    }

private:
    std::mt19937_64 engine_;
    testing::ScopedTrace trace_;
};

} // namespace clvideo::test
