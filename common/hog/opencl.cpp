// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/opencl.h"

#include "hog/block_kernels.h"
#include "hog/vote_arguments.h"
#include "hog_cl.h"
#include "opencl/builder.h"
#include "opencl/error.h"
#include "opencl/growing_buffer.h"

namespace clvideo::hog {
namespace {

// A work-item of gradient_pairs computes this many rows.
constexpr int kPairRows = 4;

void requireAlignedFloats(const opencl::DeviceImage &out)
{
    if (out.offsets[0] % 8 != 0 || out.offsets[1] % 2 != 0)
        throw opencl::DeviceError("Downstream's buffer is not aligned for floats");
}

class BlockLauncher final : public Launcher {
public:
    BlockLauncher(const Plan &plan, opencl::Builder &builder)
        : kernels_(plan.in, BlockKernels::Source::Frame, builder)
    {
        kernels_.setPlan(plan);
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        requireAlignedFloats(out);
        kernels_.enqueue(queue, inputs[0], out);
    }

    std::string_view plan() const override { return "gradient -> cells -> blocks"; }

private:
    BlockKernels kernels_;
};

// Computes the gradient or the glyphs.
class KernelLauncher final : public Launcher {
public:
    KernelLauncher(Plan plan, opencl::Builder &builder)
        : plan_(std::move(plan)), floats_(floatTable(plan_)), shape_(builder.shape())
    {
        const Channels &in = plan_.in;
        const bool pairs = shape_.deviceClass == opencl::DeviceClass::LargeGpu && in.count == 1;
        opencl::BuildOptions options = voteOptions(in, plan_.output);
        options.define("PAIR_ROWS", pairs ? kPairRows : 0);
        if (pairs)
            options.flushDenormals();
        const auto add = [&](const char *name, opencl::Extent group) {
            kernels_.push_back(builder.kernel(kernels::hog, options, name, group));
        };

        if (plan_.output == Output::Gradient) {
            add("gradient", {64, 4});
            if (pairs)
                add("gradient_pairs", {64, 2});
        } else {
            add("count_cells", {32, 2});
            add("draw_glyphs", {32, 4});
        }
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        if (plan_.output == Output::Gradient) {
            requireAlignedFloats(out);
            uploadOnce(queue, floats_);
            paired_ = kernels_.size() > 1 && out.width % 2 == 0 && out.rowsAligned(0, 16) &&
                      out.rowsAligned(1, 4);
            launch(queue, paired_ ? 1 : 0, inputs[0], out, {0, 0, out.width, out.height},
                   paired_ ? ItemExtent{2, kPairRows} : ItemExtent{});
        } else {
            uploadOnce(queue, plan_.sprites);
            drawGlyphs(queue, inputs[0], out);
        }
    }

    std::string_view plan() const override
    {
        return plan_.output == Output::Glyphs ? "count_cells -> draw_glyphs"
               : paired_                      ? "gradient_pairs"
                                              : "gradient";
    }

private:
    // This is the part of the grid that one work-item computes, unless it loops along its row.
    struct ItemExtent {
        int columns = 1;
        int rows = 1;
    };

    template <typename Value>
    void uploadOnce(opencl::Queue &queue, const std::vector<Value> &values)
    {
        if (!table_.handle())
            table_.upload(queue, values);
    }

    void drawGlyphs(opencl::Queue &queue, const opencl::DeviceImage &in,
                    const opencl::DeviceImage &out)
    {
        const int size = plan_.cellSize;
        const int cellsX = divideUp(out.width, size);
        const int cellsY = divideUp(out.height, size);
        const int rowBytes = cellsX * (plan_.bins + 2) * static_cast<int>(sizeof(cl_int));
        const int stripRows = std::clamp(kStripBytes / rowBytes, 1, cellsY);
        sums_.reserve(queue, static_cast<size_t>(stripRows) * rowBytes);
        for (int top = 0; top < cellsY; top += stripRows) {
            launch(queue, 0, in, out, {0, top, cellsX, std::min(stripRows, cellsY - top)});
            launch(queue, 1, in, out,
                   {0, top * size, out.width, std::min(stripRows * size, out.height - top * size)});
        }
    }

    void launch(opencl::Queue &queue, size_t pass, const opencl::DeviceImage &in,
                const opencl::DeviceImage &out, Rect grid, ItemExtent item = {1, 1})
    {
        const VoteArguments votes(plan_);
        const int last = out.planeCount - 1;
        const PixelFormat *rgb = plan_.glyphFormat;

        sums_.reserve(queue, 0);
        kernels_[pass].setArguments(
            in.buffers[0], table_.handle(), sums_.handle(), out.buffers[0], out.buffers[last],
            frameArgument(in, plan_.in), votes.channels, votes.cells, votes.scales,
            votes.polynomial,
            cl_int4{
                {out.offsets[0], out.planes[0].stride, out.offsets[last], out.planes[last].stride}},
            cl_int4{{rgb ? rgb->pixelBytes() : 0, rgb && rgb->fillerFirst(), kGlyphKnee, 0}},
            cl_int4{{grid.x, grid.y, grid.width, grid.height}});
        queue.launch(kernels_[pass], {shape_.columns(grid.width, item.columns),
                                      static_cast<size_t>(divideUp(grid.height, item.rows))});
    }

    const Plan plan_;
    const std::vector<float> floats_;
    const opencl::Shape shape_;
    std::vector<opencl::Kernel> kernels_;
    opencl::GrowingBuffer table_;
    opencl::GrowingBuffer sums_;
    bool paired_ = false;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Plan &plan, opencl::Builder &builder)
{
    if (plan.output == Output::Blocks)
        return std::make_unique<BlockLauncher>(plan, builder);
    return std::make_unique<KernelLauncher>(plan, builder);
}

} // namespace clvideo::hog
