// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/store_tuner.h"

#include "cpu/simd.h"

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <algorithm>

namespace clvideo::cpu {
namespace {

constexpr int kLongestPeriod = 256;
// The gain must also pay for the next element's reading the frame from RAM.
constexpr double kNeededGain = 1.2;
constexpr size_t kSmallestFrame = size_t{2} << 20;

} // namespace

void flushStreamingStores()
{
    hwy::FlushStream();
}

bool StoreTuner::worthTuning(size_t bytes)
{
    // Only x86 has such stores; ARM cores detect streaming by themselves.
    return HWY_ARCH_X86 && bytes >= kSmallestFrame;
}

bool StoreTuner::streaming() const
{
    return frame_ >= kTrialFrames && (frame_ < 2 * kTrialFrames || chosen_);
}

void StoreTuner::record(Duration took)
{
    if (frame_ < 2 * kTrialFrames)
        (frame_ < kTrialFrames ? cached_ : streamed_)[frame_ % kSamples] = took;
    frame_++;

    if (frame_ == 2 * kTrialFrames) {
        // The shortest times are compared, because a disturbance can only add time.
        chosen_ = *std::min_element(streamed_.begin(), streamed_.end()) * kNeededGain <
                  *std::min_element(cached_.begin(), cached_.end());
    } else if (frame_ == period_) {
        frame_ = 0;
        period_ = std::min(2 * period_, kLongestPeriod);
    }
}

} // namespace clvideo::cpu
