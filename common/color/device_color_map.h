// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/color_map.cl.
#pragma once

#include "color/color_map.h"
#include "opencl/growing_buffer.h"

#include <optional>

namespace clvideo::chain {

// Adds the macros for a map, or for having none.
void defineColorMap(opencl::BuildOptions &options, const std::optional<ColorMap> &map);

// Holds a ColorMap's numbers and curves on the device.
class DeviceColorMap {
public:
    // The map must be the same in every call. The peak is in cd/m², and may change only once the
    // queue has finished. This object owns the buffer.
    cl_mem update(opencl::Queue &queue, const ColorMap &map, double peak);

private:
    std::optional<double> peak_;
    std::vector<cl_ushort> tables_;
    size_t drops_ = 0; // Only the table that starts here depends on the peak.
    opencl::GrowingBuffer buffer_;
};

} // namespace clvideo::chain
