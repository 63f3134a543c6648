// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gtest/gtest.h>

#include <random>

namespace clvideo::test {

// Returns CLVIDEO_TEST_SEED. The running test then counts as random.
std::string testSeed();

// If CLVIDEO_TEST_RANDOM_LOG names a file, each test that uses the seed will append a line to it,
// with its name and the milliseconds that it took.
void logRandomTests();

// The seed comes from CLVIDEO_TEST_SEED and the running test's name. A failure prints the seed.
class Random {
public:
    Random();

    int between(int low, int high);
    double real(double low, double high)
    {
        return low + (high - low) * between(0, 1 << 20) / (1 << 20);
    }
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
