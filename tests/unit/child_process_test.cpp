// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/child_process.h"

#include <gtest/gtest.h>
#include <poll.h>

#include <array>

namespace clvideo::test {
namespace {

TEST(ChildProcess, OneThatCrashesLeavesNoChildrenBehind)
{
    // The grandchild inherits the pipe, which so stays open for as long as it lives.
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const Descriptor reader(ends[0]);
    ChildProcess child({"/bin/sh", "-c", "sleep 100 & echo started; kill -KILL $$"});
    close(ends[1]);

    auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    EXPECT_EQ(child.readLine(deadline), "started");
    EXPECT_EQ(child.readLine(deadline), std::nullopt);
    pollfd hangUp{reader.get(), POLLIN, 0};
    EXPECT_EQ(poll(&hangUp, 1, 0), 0);

    EXPECT_NE(child.stop().find("signal"), std::string::npos);
    EXPECT_FALSE(child.endedByItself());
    EXPECT_EQ(poll(&hangUp, 1, 30000), 1);
}

// This runs in its own process, which its child stops for longer than the limit.
TEST(ChildProcess, TheTimeForWhichWeAreStoppedDoesNotCount)
{
    const auto waits = [] {
        ChildProcess child(
            {"/bin/sh", "-c",
             "sleep 0.3; kill -STOP $PPID; sleep 4; kill -CONT $PPID; sleep 0.3; echo late"});
        auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(4);
        return child.readLine(deadline) == "late";
    };
    EXPECT_EXIT(std::_Exit(waits() ? 0 : 1), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace clvideo::test
