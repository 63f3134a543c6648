// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/warp.cl.
#pragma once

#include "chain/kernel_settings.h"
#include "opencl/builder.h"
#include "opencl/constant_buffer.h"
#include "opencl/growing_buffer.h"

namespace clvideo::chain {

// The kernels that warp the input onto one grid of the output.
class WarpKernels {
    // This has the layout of Warping in the kernels.
    struct Constants {
        KernelSettings settings;
        cl_int4 mesh;
        cl_int4 limits;
        std::array<std::array<cl_int4, 3>, 2> lookups;
    };

public:
    // What the kernels need for one picture, on the host and on the device.
    class Tables {
    public:
        // The grid must stay valid while the tables are used. Both apply from the next enqueue().
        void setGrid(const OutputGrid &grid)
        {
            grid_ = &grid;
            uploaded_ = false;
        }
        void setTensor(const TensorEncoder &tensor)
        {
            elements_ = tensor.table();
            uploaded_ = false;
        }

    private:
        friend WarpKernels;

        const OutputGrid *grid_ = nullptr;
        TensorEncoder::Table elements_{};
        bool uploaded_ = false;
        opencl::ConstantBuffer<Constants> constants_;
        opencl::GrowingBuffer buffer_; // It has the elements, the tiles, and then their numbers.
    };

    // `out` is the format that the kernels write. Throws opencl::DeviceError.
    WarpKernels(const Request &request, const ColorConversion &color, const PixelFormat &out,
                int grid, opencl::Builder &builder);

    void enqueue(opencl::Queue &queue, Tables &tables, const KernelFrames &frames);

private:
    Constants constantsFor(const OutputGrid &grid, const KernelFrames &frames) const;
    bool suitsWideKernel(const OutputGrid &grid, const KernelFrames &frames) const;

    const PixelFormat &in_;
    const PixelFormat &out_;
    const opencl::Shape shape_;
    const int elementBytes_;
    const KernelSettings color_;
    std::vector<opencl::Kernel> passes_; // There is only one, unless kernels must be short.
    opencl::GrowingBuffer between_;
    std::optional<opencl::Kernel> wide_;
};

} // namespace clvideo::chain
