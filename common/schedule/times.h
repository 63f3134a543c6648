// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <chrono>

namespace clvideo {

using Clock = std::chrono::steady_clock;

// This frame period is assumed for a source that names no frame rate.
constexpr double kUsualPeriodMs = 1000.0 / 30;

// Every time in the scheduler is a double, in milliseconds.
inline double millisecondsSince(Clock::time_point start)
{
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

template <typename Step>
double timeOf(const Step &step)
{
    const Clock::time_point start = Clock::now();
    step();
    return millisecondsSince(start);
}

// This reorders the values.
template <typename Iterator>
double medianOf(Iterator begin, Iterator end)
{
    const Iterator middle = begin + (end - begin) / 2;
    std::nth_element(begin, middle, end);
    return *middle;
}

// The time that a frame takes on a device.
struct DeviceTimes {
    double kernel = 0;   // This includes any copies of memory that is not ours.
    double upload = 0;   // This is added if all our input memories are on the host.
    double download = 0; // This is added if someone maps our output memory.
    // If this is true, the trial was cancelled for being too slow, and a frame takes longer.
    bool lowerBound = false;
};

} // namespace clvideo
