// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/device_sums.h"

namespace clvideo::match {

// For large GPUs: the sums of all patterns in one launch, kept on the device. A few cells alone
// would leave such a device idle for as long as all of them take. Methods run as DeviceSums' do.
class ResidentSums {
public:
    // It works on the frame and the patterns that `device` has loaded.
    ResidentSums(const DeviceSums &device, opencl::Builder &builder);

    // Reads the cells' bounds, one pattern's after another's. A cell's place there is its slot.
    // Returns false, and does nothing, if the patterns or their sums are too large.
    bool survey(opencl::Queue &queue, const std::vector<DeviceSums::Cells> &wanted, float *bounds);
    // Reads the sums in these slots.
    void fetch(opencl::Queue &queue, const std::vector<int> &slots, uint32_t *sums);

private:
    // As in kernels/match_resident.cl.
    struct Search {
        cl_int4 span;
        cl_int4 place;
        DeviceSums::Constants constants;
    };

    const DeviceSums &device_;
    const uint64_t room_;
    opencl::Kernel survey_;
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
