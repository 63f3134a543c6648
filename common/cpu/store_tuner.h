// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <chrono>
#include <cstddef>

namespace clvideo::cpu {

// Decides whether output should bypass the cache. That halves the time to write a frame that is
// not in the cache anyway, and slows the next element down if it would have been. Which is so
// depends on the whole pipeline, so both ways are timed now and then.
class StoreTuner {
public:
    using Duration = std::chrono::steady_clock::duration;

    // Calls work(bool streaming) for one frame of `bytes` of output.
    template <typename Work>
    void run(size_t bytes, const Work &work)
    {
        if (!worthTuning(bytes)) {
            work(false);
            return;
        }
        const auto start = std::chrono::steady_clock::now();
        work(streaming());
        record(std::chrono::steady_clock::now() - start);
    }

    // For the next frame, and the time that it took.
    bool streaming() const;
    void record(Duration took);

private:
    static constexpr int kSamples = 3;

    static bool worthTuning(size_t bytes);

    int frame_ = 0;
    int period_ = 32;
    bool chosen_ = false;
    std::array<Duration, kSamples> cached_{};
    std::array<Duration, kSamples> streamed_{};
};

} // namespace clvideo::cpu
