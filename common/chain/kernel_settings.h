// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/convert.cl, which the kernels that scale and that warp share.
#pragma once

#include "chain/grids.h"
#include "opencl/kernel.h"

namespace clvideo::chain {

// This has the layout of Settings in the kernels.
struct KernelSettings {
    KernelSettings() = default;
    explicit KernelSettings(const ColorConversion &color);

    void setBackground(const std::array<Sample, 4> &color, const PixelFormat &out);

    cl_int4 picture{};
    cl_int4 size{};
    std::array<cl_int4, 2> tables{};
    std::array<cl_int4, 4> weights{};
    cl_int4 biases{};
    cl_int4 shifts{};
    cl_int4 background{};
    cl_int4 frame{};
};

// What the kernels of all grids get for one picture.
struct KernelFrames {
    const opencl::DeviceImage &in;
    const opencl::DeviceImage &out;
    const std::array<Sample, 4> &background;
    cl_mem curves; // This is null without a ColorMap.
};

// These add the macros of load.cl and store.cl, and those of convert.cl for one grid. `out` is the
// format that the kernels write.
void defineFormats(opencl::BuildOptions &options, const Request &request, const PixelFormat &out);
void defineConversion(opencl::BuildOptions &options, const Request &request,
                      const ColorConversion &color, const PixelFormat &out, int grid);

// Packed 4:2:2 has luma for a whole number of pairs.
inline int columnsToWrite(const PixelFormat &out, const OutputGrid &grid)
{
    return out.planeCount == 1 && out.hasChroma() && grid.components == 1 ? roundUp(grid.width, 2)
                                                                          : grid.width;
}

// A wide kernel takes this many columns, and loads and stores whole words.
constexpr int kWideColumns = 4;

bool hasWideKernel(const PixelFormat &in, const PixelFormat &out);
// Returns whether the frames are aligned for it. A tensor has `elementBytes` for each code.
bool inWholeWords(const PixelFormat &in, const PixelFormat &out, int elementBytes,
                  const OutputGrid &grid, const KernelFrames &frames);

} // namespace clvideo::chain
