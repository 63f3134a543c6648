// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <string>

namespace clvideo::opencl {

// Each class of device gets its own variant of a kernel. The arithmetic is the same in all.
enum class DeviceClass {
    SmallGpu, // It has few registers, slow loads, and no local memory that is faster than RAM.
    LargeGpu, // It runs many work-items, whose wide accesses lie side by side.
    RowLoop,  // It has a few cores, and each loops over rows.
    Dsp,      // It loops too, and gathers its output in local memory for DMA.
};

// A kernel variant and a work-group size, which `stats` calls the kernel shape. Every shape gives
// the same result, on any device that can run it.
struct Shape {
    // These change the work-group size that a kernel asks for. Row loops always have one work-item.
    enum class Group { Usual, Half, Double, Flat };

    DeviceClass deviceClass = DeviceClass::RowLoop;
    Group group = Group::Usual;

    bool loops() const
    {
        return deviceClass == DeviceClass::RowLoop || deviceClass == DeviceClass::Dsp;
    }
    // Returns the work-items for a row of `units` pixels or cells. A work-item that does not loop
    // takes `each` of them.
    size_t columns(int units, int each = 1) const
    {
        return divideUp(units, loops() ? span() : each);
    }
    // Returns the most units that a work-item loops over: a row, or what fits in local memory.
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
