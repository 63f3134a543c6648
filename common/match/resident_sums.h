// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/device_sums.h"

namespace clvideo::match {

// On large GPUs, this class computes the sums of all patterns in one launch and keeps them on the
// device. Summing a few cells again would take as long as summing all of them, because most of the
// device would be idle. Its methods follow the same rules as those of DeviceSums.
class ResidentSums {
public:
    // It works on the frame and the patterns that `device` has loaded. `device` must outlive it.
    ResidentSums(const DeviceSums &device, opencl::Builder &builder);

    // Reads the cells' bounds into `bounds`, pattern after pattern. A cell's index there is its
    // slot. Returns false, and does nothing, if the patterns or their sums are too large.
    bool findBounds(opencl::Queue &queue, const std::vector<DeviceSums::Cells> &wanted,
                    float *bounds);
    // Reads the sums in these slots.
    void fetch(opencl::Queue &queue, const std::vector<int> &slots, uint32_t *sums);

private:
    // This must match the structure in kernels/match/resident.cl.
    struct Search {
        cl_int4 span;
        cl_int4 place;
        DeviceSums::Constants constants;
    };

    const DeviceSums &device_;
    const uint64_t room_;
    opencl::Kernel sumAndBound_;
    opencl::Kernel boundCells_;
    opencl::Kernel gather_;

    std::vector<Search> searches_;
    opencl::GrowingBuffer searchTable_;
    opencl::GrowingBuffer sums_;
    opencl::GrowingBuffer itemBounds_;
    opencl::GrowingBuffer cellBounds_;
    opencl::GrowingBuffer list_;
    opencl::GrowingBuffer gathered_;
};

} // namespace clvideo::match
