// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <string>

namespace clvideo::opencl {

// Decides the shape of a kernel. The arithmetic is the same for all.
enum class DeviceClass {
    SmallGpu, // Short kernels and few registers.
    LargeGpu, // Many work-items, with wide accesses side by side.
    RowLoop,  // A few cores that each loop over rows.
    Dsp,      // The same, with output gathered in local memory for DMA.
};

// One way to run an operation's kernels. Every shape gives the same result, on any device that
// can hold it.
struct Shape {
    // Changes to the work-group that each kernel asks for. Row loops always have one work-item.
    enum class Group { Usual, Half, Double, Flat };

    DeviceClass deviceClass = DeviceClass::RowLoop;
    Group group = Group::Usual;

    bool loops() const
    {
        return deviceClass == DeviceClass::RowLoop || deviceClass == DeviceClass::Dsp;
    }
    // The work-items across a row of so many units, if one that does not loop takes `each`.
    size_t columns(int units, int each = 1) const
    {
        return divideUp(units, loops() ? span() : each);
    }
    // The most units that a work-item loops over: a row, or what fits in local memory.
    int span() const { return deviceClass == DeviceClass::Dsp ? 512 : 2 * kMaxDimension; }

    std::string name() const
    {
        constexpr std::array kClasses = {"small-gpu", "large-gpu", "row-loop", "dsp"};
        constexpr std::array kGroups = {"", ", half groups", ", double groups", ", flat groups"};
        return std::string(kClasses.at(static_cast<size_t>(deviceClass))) +
               kGroups.at(static_cast<size_t>(group));
    }
};

} // namespace clvideo::opencl
