// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/scale.cl.
#pragma once

#include "convert/scale_plan.h"
#include "opencl/builder.h"
#include "opencl/growing_buffer.h"
#include "pipeline/constant_buffer.h"

namespace clvideo::convert {

// The kernels that write one grid of the output, and their tables on the device.
class GridKernels {
public:
    // `out` is the format that the kernels write. Throws opencl::DeviceError.
    GridKernels(const ScaleParameters &parameters, const pipeline::ColorConversion &color,
                const PixelFormat &out, int grid, opencl::Builder &builder);

    // These take effect in the next enqueue(). The grid must stay valid until the next setGrid().
    void setGrid(const OutputGrid &grid);
    void setTensor(const pipeline::TensorEncoder &tensor);
    void setBackground(const std::array<pipeline::Sample, 4> &color);

    void enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                 const opencl::DeviceImage &out);

private:
    // These are the values of the macro GATHER.
    enum class Gather { TwoTaps, FewTaps, TwoPasses };

    // This has the layout of Settings in the kernels.
    struct Settings {
        cl_int4 picture;
        cl_int4 size;
        std::array<cl_int4, 2> tables;
        std::array<cl_int4, 4> weights;
        cl_int4 biases;
        cl_int4 shifts;
        cl_int4 background;
    };

    Gather chooseGather(const ScaleParameters &parameters, int grid) const;
    opencl::BuildOptions buildOptions(const ScaleParameters &parameters,
                                      const pipeline::ColorConversion &color, int grid) const;
    void setColor(const pipeline::ColorConversion &color);
    int appendTable(const pipeline::TapTable &table);
    // Returns the part of an input's first pass that these rows of the grid need.
    Rect firstPassArea(int from, int top, int bottom) const;
    int stripEnd(int top) const;

    const PixelFormat &in_;
    const PixelFormat &out_;
    const opencl::Shape shape_;
    const Gather gather_;
    std::optional<opencl::Kernel> firstPass_;
    std::optional<opencl::Kernel> scale_;

    const OutputGrid *grid_ = nullptr;
    Settings settings_{};
    pipeline::ConstantBuffer<Settings> constants_;
    // The elements of a tensor come first, and then the taps.
    std::vector<cl_int> tables_;
    size_t tensorEntries_;
    bool tablesChanged_ = true;
    opencl::GrowingBuffer tableBuffer_;
    opencl::GrowingBuffer between_;
};

} // namespace clvideo::convert
