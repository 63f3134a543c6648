// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/scale.cl and its wide twin, which do the general steps.
#pragma once

#include "chain/grids.h"
#include "opencl/builder.h"
#include "opencl/constant_buffer.h"
#include "opencl/growing_buffer.h"

namespace clvideo::chain {

// The kernels that write one grid of the output.
class GridKernels {
    // These are the values of the macro GATHER.
    enum class Gather { TwoTaps, FewTaps, TwoPasses };

    struct Variant {
        Gather gather;
        opencl::Kernel scale;
        opencl::Kernel firstPass; // Only TwoPasses has this.
        std::optional<opencl::Kernel> wide{};
    };

    // This has the layout of Settings in the kernels.
    struct Constants {
        cl_int4 picture;
        cl_int4 size;
        std::array<cl_int4, 2> tables;
        std::array<cl_int4, 4> weights;
        cl_int4 biases;
        cl_int4 shifts;
        cl_int4 background;
    };

public:
    // What the kernels need for one picture, on the host and on the device. Changes take effect in
    // the next enqueue().
    class Tables {
    public:
        void setTensor(const TensorEncoder &tensor);

    private:
        friend GridKernels;

        int append(const TapTable &table, int before, int total);
        // Returns the part of an input's first pass that these rows of the grid need.
        Rect firstPassArea(int from, int top, int bottom) const;

        const OutputGrid *grid_ = nullptr;
        Variant *variant_ = nullptr;
        Constants constants_{};
        opencl::ConstantBuffer<Constants> constantBuffer_;
        std::vector<cl_int> numbers_; // The elements of a tensor come first, and then the taps.
        bool changed_ = true;
        opencl::GrowingBuffer buffer_;
    };

    // `out` is the format that the kernels write. Throws opencl::DeviceError.
    GridKernels(const Request &request, const ColorConversion &color, const PixelFormat &out,
                int grid, opencl::Builder &builder);

    // The grid must stay valid while the tables are used.
    void prepare(Tables &tables, const OutputGrid &grid, bool scales);
    void enqueue(opencl::Queue &queue, Tables &tables, const std::array<Sample, 4> &background,
                 const opencl::DeviceImage &in, const opencl::DeviceImage &out);

private:
    Gather gatherForTwoTaps(bool transposed, int grid, bool shortKernels) const;
    opencl::BuildOptions buildOptions(const Request &request, const ColorConversion &color,
                                      int grid, Gather gather) const;
    void setColor(const ColorConversion &color);
    int stripEnd(const Tables &tables, int top) const;
    bool inWholeWords(const OutputGrid &grid, const opencl::DeviceImage &in,
                      const opencl::DeviceImage &out) const;
    void enqueueRows(opencl::Queue &queue, Tables &tables, int top, int end,
                     const opencl::DeviceImage &in, const opencl::DeviceImage &out);

    const PixelFormat &in_;
    const PixelFormat &out_;
    const opencl::Shape shape_;
    const size_t tensorEntries_;
    const int elementBytes_;
    int wideRows_ = 0; // A work-item of the wide kernel takes this many rows.
    // The last one takes any picture. One before it is for those that need only two taps.
    std::vector<Variant> variants_;
    Constants color_{};
    opencl::GrowingBuffer between_;
};

} // namespace clvideo::chain
