// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <chrono>
#include <set>

namespace clvideo::opencl {

// PoCL compiles during a kernel's first launch, and holds up every launch of the process meanwhile.
// While one of these lives, for up to `allowance`, a lack of progress does not count as a hang.
class FirstLaunch {
public:
    using Time = std::chrono::steady_clock::time_point;

    explicit FirstLaunch(std::chrono::milliseconds allowance);
    FirstLaunch(const FirstLaunch &) = delete;
    FirstLaunch &operator=(const FirstLaunch &) = delete;
    ~FirstLaunch();

    // Returns the last moment, up to now, at which a stall was allowed.
    static Time lastAllowedStall();

private:
    const std::chrono::milliseconds allowance_;
    std::multiset<Time>::iterator end_;
};

} // namespace clvideo::opencl
