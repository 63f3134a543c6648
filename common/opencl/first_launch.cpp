// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/first_launch.h"

#include "base/process.h"

#include <algorithm>
#include <mutex>

namespace clvideo::opencl {
namespace {

struct StallAllowances {
    std::mutex mutex;
    std::multiset<FirstLaunch::Time> ends;
    FirstLaunch::Time past;
};

} // namespace

FirstLaunch::FirstLaunch(std::chrono::milliseconds allowance) : allowance_(allowance)
{
    auto &all = processWide<StallAllowances>();
    const std::lock_guard lock(all.mutex);
    if (allowance_.count() > 0)
        end_ = all.ends.insert(Time::clock::now() + allowance);
}

FirstLaunch::~FirstLaunch()
{
    if (allowance_.count() == 0)
        return;
    auto &all = processWide<StallAllowances>();
    const std::lock_guard lock(all.mutex);
    all.past = std::max(all.past, std::min(*end_, Time::clock::now()));
    all.ends.erase(end_);
}

FirstLaunch::Time FirstLaunch::lastAllowedStall()
{
    auto &all = processWide<StallAllowances>();
    const std::lock_guard lock(all.mutex);
    return all.ends.empty() ? all.past
                            : std::max(all.past, std::min(*all.ends.rbegin(), Time::clock::now()));
}

} // namespace clvideo::opencl
