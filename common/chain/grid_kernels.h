// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/scale.cl and its companions, which do the general steps.
#pragma once

#include "chain/kernel_settings.h"
#include "opencl/builder.h"
#include "opencl/constant_buffer.h"
#include "opencl/growing_buffer.h"

#include <deque>

namespace clvideo::chain {

// The kernels that write one grid of the output.
class GridKernels {
    // These are the values of the macro GATHER.
    enum class Gather { TwoTaps, FewTaps, TwoPasses, WeightedByAlpha };

    struct Variant {
        Gather gather;
        opencl::Kernel scale;
        // The last two gathers have a first pass, and WeightedByAlpha a search before that.
        std::optional<opencl::Kernel> firstPass{};
        std::optional<opencl::Kernel> search{};
        // These replace `scale` and `firstPass` for aligned rows.
        std::optional<opencl::Kernel> wide{};
        std::optional<opencl::Kernel> wideFirstPass{};
        std::optional<opencl::Kernel> tall{}; // This replaces `scale` in a reduction.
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
        int appendByTap(const TapTable &table);
        // Returns how many numbers the first pass keeps for each position of an input.
        int keptFor(int from) const;
        // Returns the part of an input's first pass that these rows of the grid need.
        Rect firstPassArea(int from, int top, int bottom) const;

        const OutputGrid *grid_ = nullptr;
        const PlanKey *key_ = nullptr;
        Variant *variant_ = nullptr;
        KernelSettings constants_;
        opencl::ConstantBuffer<KernelSettings> constantBuffer_;
        std::vector<cl_int> numbers_; // The elements of a tensor come first, and then the taps.
        bool changed_ = true;
        opencl::GrowingBuffer buffer_;
    };

    enum class Job {
        Resample,
        WeightByAlpha, // This comes afterwards, and rewrites the mixed samples of alpha_weights.h.
    };

    // `out` is the format that the kernels write. Throws opencl::DeviceError.
    GridKernels(const Request &request, const ColorConversion &color, const PixelFormat &out,
                int grid, Job job, opencl::Builder &builder);

    // The grids and the key must stay valid while the tables are used.
    void prepare(Tables &tables, const Grids &grids, const PlanKey &key);
    void enqueue(opencl::Queue &queue, Tables &tables, const KernelFrames &frames);

private:
    // These are the parts of each input that a first pass makes.
    using Areas = std::array<Rect, 2>;

    void build(const Request &request, const ColorConversion &color, Gather gather,
               opencl::Builder &builder);
    Gather gatherForTwoTaps(bool transposed, const ColorConversion &color, bool shortKernels) const;
    // A work-item of a large GPU takes several samples of a row, which share the row's taps.
    size_t samplesPerItem() const
    {
        return shape_.deviceClass == opencl::DeviceClass::LargeGpu ? 4 : 1;
    }
    bool storesByTap(Gather gather) const;
    opencl::BuildOptions buildOptions(const Request &request, const ColorConversion &color,
                                      Gather gather) const;
    int stripRows(const Tables &tables) const;
    bool filtersWords(const Tables &tables, int from, const opencl::DeviceImage &in) const;
    void launch(opencl::Queue &queue, opencl::Kernel &kernel, Tables &tables,
                const KernelFrames &frames, const Areas &areas, cl_int4 work, opencl::Extent item);
    void reserveBetween(opencl::Queue &queue, const Tables &tables, const Areas &areas);
    void enqueueWide(opencl::Queue &queue, const Tables &tables, const KernelFrames &frames);
    void enqueueSearch(opencl::Queue &queue, Tables &tables, const KernelFrames &frames);
    void enqueueRows(opencl::Queue &queue, Tables &tables, RowRange rows,
                     const KernelFrames &frames);

    const PixelFormat &in_;
    const PixelFormat &out_;
    const int grid_;
    const opencl::Shape shape_;
    const size_t tensorEntries_;
    const int elementBytes_;
    int wideRows_ = 0; // A work-item of the wide kernel takes this many rows.
    // The last one takes any picture. One before it is for those that need only two taps.
    std::deque<Variant> variants_;
    const KernelSettings color_;
    opencl::GrowingBuffer between_;
};

} // namespace clvideo::chain
