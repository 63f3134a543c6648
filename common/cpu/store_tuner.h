// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace clvideo::cpu {

// Makes this thread's streaming stores visible to other threads.
void flushStreamingStores();

// Decides whether output is written with streaming stores, which bypass the cache. They halve the
// time to write a frame that is not in the cache anyway, but they slow down the next element if the
// frame would have stayed there. That depends on the whole pipeline, so both ways are timed now and
// then.
class StoreTuner {
public:
    using Duration = std::chrono::steady_clock::duration;

    // Each period starts with this many frames through the cache, and then as many streamed ones.
    // Only the last frames of such a trial count, because the cache needs some frames to settle.
    static constexpr int kTrialFrames = 8;

    // Calls work(bool streaming) once, for a frame with `bytes` of output.
    template <typename Work>
    void run(size_t bytes, const Work &work)
    {
        if (!worthTuning(bytes)) {
            work(false);
            return;
        }
        const auto start = std::chrono::steady_clock::now();
        work(streaming());
        streamedFrames_ += streaming() ? 1 : 0;
        record(std::chrono::steady_clock::now() - start);
    }

    // Returns whether the next frame is to be streamed.
    bool streaming() const;
    // Notes the time that this frame took, and moves on to the next.
    void record(Duration took);

    // Returns how often run() has asked for streaming stores.
    uint64_t streamedFrames() const { return streamedFrames_; }

private:
    static constexpr int kSamples = 3;

    static bool worthTuning(size_t bytes);

    uint64_t streamedFrames_ = 0;
    int frame_ = 0;
    int period_ = 32;
    bool chosen_ = false;
    std::array<Duration, kSamples> cached_{};
    std::array<Duration, kSamples> streamed_{};
};

} // namespace clvideo::cpu
