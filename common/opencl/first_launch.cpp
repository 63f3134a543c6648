// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/first_launch.h"

#include <algorithm>
#include <mutex>

namespace clvideo::opencl {
namespace {

struct StallAllowances {
    std::mutex mutex;
    std::multiset<FirstLaunch::Time> ends;
    FirstLaunch::Time past;
};

// Never destroyed, since a background thread may outlive main().
StallAllowances &excuses()
{
    static auto &all = *new StallAllowances;
    return all;
}

} // namespace

FirstLaunch::FirstLaunch(std::chrono::milliseconds allowance) : allowance_(allowance)
{
    const std::lock_guard lock(excuses().mutex);
    if (allowance_.count() > 0)
        end_ = excuses().ends.insert(Time::clock::now() + allowance);
}

FirstLaunch::~FirstLaunch()
{
    if (allowance_.count() == 0)
        return;
    StallAllowances &all = excuses();
    const std::lock_guard lock(all.mutex);
    all.past = std::max(all.past, std::min(*end_, Time::clock::now()));
    all.ends.erase(end_);
}

FirstLaunch::Time FirstLaunch::lastExcuse()
{
    StallAllowances &all = excuses();
    const std::lock_guard lock(all.mutex);
    return all.ends.empty() ? all.past
                            : std::max(all.past, std::min(*all.ends.rbegin(), Time::clock::now()));
}

} // namespace clvideo::opencl
