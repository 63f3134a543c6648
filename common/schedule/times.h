// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <chrono>

namespace clvideo {

using Clock = std::chrono::steady_clock;

// Between the frames of a source that does not tell its own.
constexpr double kUsualPeriodMs = 1000.0 / 30;

// Every time in the scheduler is a double of milliseconds.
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

// It reorders the values.
template <typename Iterator>
double medianOf(Iterator begin, Iterator end)
{
    const Iterator middle = begin + (end - begin) / 2;
    std::nth_element(begin, middle, end);
    return *middle;
}

// What a frame takes on a device.
struct DeviceTimes {
    double kernel = 0;   // With any copies of memory that is not ours.
    double upload = 0;   // More, if our input memory is on the host.
    double download = 0; // More, if someone maps our output memory.
};

} // namespace clvideo
