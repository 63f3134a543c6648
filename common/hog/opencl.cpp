// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/opencl.h"

#include "hog_cl.h"
#include "opencl/builder.h"
#include "opencl/error.h"
#include "opencl/growing_buffer.h"

namespace clvideo::hog {
namespace {

// The frame is cut into strips, so that the sums between two passes fit in this many bytes.
constexpr int kStripBytes = 4 << 20;
// A work-item of gradient_pairs computes this many rows.
constexpr int kPairRows = 4;

// Returns the table for gradients and blocks: the samples' values, and then the blocks' weights.
std::vector<float> floatTable(const Plan &plan)
{
    std::vector<float> table(plan.values.begin(), plan.values.end());
    for (const std::array<float, 4> &weights : plan.weights)
        table.insert(table.end(), weights.begin(), weights.end());
    return table;
}

class KernelLauncher final : public Launcher {
public:
    KernelLauncher(Plan plan, opencl::Builder &builder)
        : plan_(std::move(plan)), floats_(floatTable(plan_)), shape_(builder.shape()),
          small_(shape_.deviceClass == opencl::DeviceClass::SmallGpu)
    {
        const Channels &in = plan_.in;
        const bool pairs = shape_.deviceClass == opencl::DeviceClass::LargeGpu && in.count == 1;
        opencl::BuildOptions options;
        options.define("OUTPUT", static_cast<int>(plan_.output))
            .define("PAIR_ROWS", pairs ? kPairRows : 0)
            .define("SMALL_GPU", small_)
            .define("CHANNELS", in.count)
            .define("PIXEL_BYTES", in.pixelBytes);
        if (pairs)
            options.flushDenormals();
        const auto add = [&](const char *name, opencl::Extent group) {
            kernels_.push_back(builder.kernel(kernels::hog, options, name, group));
        };

        if (plan_.output == Output::Gradient) {
            add("gradient", {64, 4});
            if (pairs)
                add("gradient_pairs", {64, 2});
        } else if (plan_.output == Output::Blocks) {
            add("sum_blocks", {32, 2});
            if (small_)
                add("finish_blocks", {32, 2});
        } else {
            add("count_cells", {32, 2});
            add("draw_glyphs", {32, 4});
        }
    }

    void enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                 const opencl::DeviceImage &out) override
    {
        if (plan_.output != Output::Glyphs && (out.offsets[0] % 8 != 0 || out.offsets[1] % 2 != 0))
            throw opencl::DeviceError("Downstream's buffer is not aligned for floats");

        if (plan_.output == Output::Gradient) {
            uploadOnce(queue, floats_);
            const bool pairs = kernels_.size() > 1 && out.width % 2 == 0 &&
                               out.rowsAligned(0, 16) && out.rowsAligned(1, 4);
            launch(queue, pairs ? 1 : 0, in, out, {0, 0, out.width, out.height},
                   pairs ? ItemExtent{2, kPairRows} : ItemExtent{});
        } else if (plan_.output == Output::Blocks) {
            uploadOnce(queue, floats_);
            sumBlocks(queue, in, out);
        } else {
            uploadOnce(queue, plan_.sprites);
            drawGlyphs(queue, in, out);
        }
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

    // Allocates the sums for one strip, and returns how many rows a strip has.
    int reserveStrip(opencl::Queue &queue, int columns, int rows, int entryBytes)
    {
        const int rowBytes = columns * (plan_.bins + 2) * entryBytes;
        const int stripRows = std::clamp(kStripBytes / rowBytes, 1, rows);
        sums_.reserve(queue, static_cast<size_t>(stripRows) * rowBytes);
        return stripRows;
    }

    void sumBlocks(opencl::Queue &queue, const opencl::DeviceImage &in,
                   const opencl::DeviceImage &out)
    {
        const int stripRows =
            small_ ? reserveStrip(queue, out.width, out.height, sizeof(cl_float4)) : out.height;
        for (int top = 0; top < out.height; top += stripRows) {
            for (size_t pass = 0; pass < kernels_.size(); pass++)
                launch(queue, pass, in, out,
                       {0, top, out.width, std::min(stripRows, out.height - top)});
        }
    }

    void drawGlyphs(opencl::Queue &queue, const opencl::DeviceImage &in,
                    const opencl::DeviceImage &out)
    {
        const int size = plan_.cellSize;
        const int cellsX = divideUp(out.width, size);
        const int cellsY = divideUp(out.height, size);
        const int stripRows = reserveStrip(queue, cellsX, cellsY, sizeof(cl_int));
        for (int top = 0; top < cellsY; top += stripRows) {
            launch(queue, 0, in, out, {0, top, cellsX, std::min(stripRows, cellsY - top)});
            launch(queue, 1, in, out,
                   {0, top * size, out.width, std::min(stripRows * size, out.height - top * size)});
        }
    }

    void launch(opencl::Queue &queue, size_t pass, const opencl::DeviceImage &in,
                const opencl::DeviceImage &out, Rect grid, ItemExtent item = {1, 1})
    {
        const Rect &picture = in.picture;
        const int origin =
            in.offsets[0] + picture.y * in.planes[0].stride + picture.x * plan_.in.pixelBytes;
        const auto &channel = plan_.in.offsets;
        const FixedPointScale fixedPoint = fixedPointScale(plan_.gamma);
        const auto &p = kAnglePolynomial;
        const int last = out.planeCount - 1;
        const PixelFormat *rgb = plan_.glyphFormat;

        sums_.reserve(queue, 0);
        kernels_[pass].setArguments(
            in.buffers[0], table_.handle(), sums_.handle(), out.buffers[0], out.buffers[last],
            cl_int4{{origin, in.planes[0].stride, picture.width - 1, picture.height - 1}},
            cl_int4{{channel[0], channel[1], channel[2], plan_.gamma}},
            cl_int4{{plan_.bins, plan_.isSigned, plan_.cellSize, plan_.spriteLength}},
            cl_float4{{fixedPoint.scale, fixedPoint.offset, plan_.angleScale(), 0}},
            cl_float4{{p[0], p[1], p[2], p[3]}},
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
    const bool small_;
    std::vector<opencl::Kernel> kernels_;
    opencl::GrowingBuffer table_;
    opencl::GrowingBuffer sums_;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Plan &plan, opencl::Builder &builder)
{
    return std::make_unique<KernelLauncher>(plan, builder);
}

} // namespace clvideo::hog
