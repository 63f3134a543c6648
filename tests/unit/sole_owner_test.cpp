// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/sole_owner.h"

#include <gtest/gtest.h>

#include <thread>

namespace clvideo::test {
namespace {

// Only the count of owners orders the write before the read, so ThreadSanitizer checks that order.
TEST(SoleOwner, SeesWhatAnotherThreadsOwnerWrote)
{
    const auto number = std::make_shared<int>(0);
    std::shared_ptr<int> second = number;
    EXPECT_FALSE(isSoleOwner(number));
    std::thread other([owned = std::move(second)]() mutable {
        *owned = 7;
        owned.reset();
    });
    while (!isSoleOwner(number))
        std::this_thread::yield();
    EXPECT_EQ(*number, 7);
    other.join();
    EXPECT_FALSE(isSoleOwner(std::shared_ptr<int>()));
}

} // namespace
} // namespace clvideo::test
