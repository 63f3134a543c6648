// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/store_tuner.h"

#include <gtest/gtest.h>

namespace clvideo::test {
namespace {

// Returns how many of 1000 frames are streamed. The two times are for one frame, in microseconds.
int streamedFrames(cpu::StoreTuner &tuner, int cached, int streamed)
{
    int count = 0;
    for (int frame = 0; frame < 1000; frame++) {
        count += tuner.streaming() ? 1 : 0;
        tuner.record(std::chrono::microseconds(tuner.streaming() ? streamed : cached));
    }
    return count;
}

TEST(StoreTuner, StreamsOnlyWhileThatGainsMuch)
{
    cpu::StoreTuner tuner;
    EXPECT_LT(streamedFrames(tuner, 270, 250), 60);
    EXPECT_GT(streamedFrames(tuner, 530, 280), 700);
    streamedFrames(tuner, 270, 250);
    EXPECT_LT(streamedFrames(tuner, 270, 250), 60);
}

} // namespace
} // namespace clvideo::test
