// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of wide.cl, strips.cl and quads.cl in kernels/debayer. They write 8 bits, on
// GPUs.
#include "debayer/demosaic_kernel.h"
#include "debayer/raw_kernels.h"
#include "debayer_quads_cl.h"
#include "debayer_strips_cl.h"
#include "debayer_wide_cl.h"
#include "opencl/constant_buffer.h"

namespace clvideo::debayer {
namespace {

bool interpolatesToBytes(const KernelTarget &target)
{
    return target.parameters.interpolates() && target.out.depth == 8;
}

// Returns whether the picture consists of whole pairs of cells, which store_quads.cl can store.
bool inWholeQuads(const KernelTarget &target, const DemosaicJob &job)
{
    const Rect &picture = job.in.picture;
    return (picture.x | picture.width) % 4 == 0 && picture.height % 2 == 0 &&
           job.out.rowsAligned(target.out.pixelBytes() == 4 ? 16 : 4);
}

// Of a pair of rows, one starts with red or blue. The kernels take that one first.
struct RowOrder {
    explicit RowOrder(const DemosaicJob &job)
        : blue(firstChannel(job) % 2), first(blue ^ firstChannel(job) / 2)
    {
    }

    int blue;
    int first;
};

KernelSettings settingsInOrder(const KernelTarget &target, const DemosaicJob &job)
{
    KernelSettings settings(target, job);
    if (RowOrder(job).blue)
        settings.swapRedAndBlue();
    return settings;
}

class WideKernel final : public DemosaicKernel {
public:
    WideKernel(const KernelTarget &target, opencl::Builder &builder)
        : target_(target),
          kernel_(builder.kernel(kernels::debayer_wide,
                                 target.options(kStore).define("STAGED", builder.forLargeGpu()),
                                 "bilinear_wide", {32, 4}))
    {
    }

    bool enqueue(const DemosaicJob &job) override
    {
        const opencl::DeviceImage &in = job.in;
        const Rect &picture = in.picture;
        if (!job.coefficients.plainBytes(target_.parameters) || !job.coefficients.keepsColors() ||
            (in.width | picture.x | picture.width) % 8 != 0 || !in.rowsAligned(8) ||
            !chain::takesRuns(target_.out, job.out))
            return false;
        const RowOrder order(job);
        kernel_.setArguments(
            in.buffers[0], job.out.buffers[0],
            cl_int4{{in.offsets[0], in.planes[0].stride, in.width / 8 - 1, in.height - 1}},
            cl_int4{{picture.x / 8, picture.y, picture.width, picture.height}},
            cl_int4{{job.out.offsets[0], job.out.planes[0].stride, order.first,
                     (order.blue != 0) == target_.out.blueFirst()}});
        job.queue.launch(kernel_, {static_cast<size_t>(picture.width / 8),
                                   static_cast<size_t>(divideUp(picture.height, 2))});
        return true;
    }

private:
    const KernelTarget &target_;
    opencl::Kernel kernel_;
};

class StripsKernel final : public DemosaicKernel {
public:
    StripsKernel(const KernelTarget &target, opencl::Builder &builder)
        : target_(target), kernel_(build(target, builder))
    {
    }

    bool enqueue(const DemosaicJob &job) override
    {
        const size_t items = kernel_.group().x;
        const int quads = static_cast<int>(items) - 2 * kSideItems;
        if (quads <= 0 || !inWholeQuads(target_, job))
            return false;
        const opencl::DeviceImage &out = job.out;
        const chain::ComponentArguments output(target_.out, out);
        // Short strips keep more of a GPU busy, but each one repeats the work on the rows before
        // it. The directional method has twelve of those.
        const int rows = target_.parameters.method == Method::Directional
                             ? std::clamp(out.height / 98 * 2, 16, 88)
                             : 16;
        kernel_.setArguments(job.in.buffers[0], job.gamma, output.buffers[0], output.buffers[1],
                             output.buffers[2], settingsInOrder(target_, job),
                             sourceArgument(job.in),
                             cl_int4{{job.in.picture.x, job.in.picture.y, out.width, out.height}},
                             output.offsets, output.strides, cl_int{rows});
        job.queue.launch(kernel_, {items * divideUp(out.width, 4 * quads),
                                   static_cast<size_t>(divideUp(out.height, rows))});
        return true;
    }

private:
    static opencl::Kernel build(const KernelTarget &target, opencl::Builder &builder)
    {
        opencl::BuildOptions options = target.options(kLevel | kInterpolate | kStore);
        options.define("MAX_ITEMS", kItems).define("SIDE_ITEMS", kSideItems);
        options.define("SETTINGS_BY_VALUE", 1).define("QUAD_BYTES", target.in.rowBytes(4));
        // The builder may double the size that is asked for.
        const size_t items =
            kItems / (builder.shape().group == opencl::Shape::Group::Double ? 2 : 1);
        return builder.kernel(kernels::debayer_strips, options, "debayer_strips", {items});
    }

    // With more work-items, the kernel's local memory would be over 32 KiB.
    static constexpr int kItems = 128;
    static constexpr int kSideItems = 2;

    const KernelTarget &target_;
    opencl::Kernel kernel_;
};

class QuadsKernel final : public DemosaicKernel {
public:
    QuadsKernel(const KernelTarget &target, opencl::Builder &builder)
        : target_(target), short_(builder.needsShortKernels()),
          passes_(builder, kernels::debayer_quads, "debayer_quads",
                  {{kLevel, 0, 1, true}, {kInterpolate, 1}, {kColor | kStore}}, short_ ? 4 : 1,
                  [&](const Pass &pass) {
                      opencl::BuildOptions options = target.options(pass.steps);
                      if (pass.steps & kLevel)
                          options.define("QUAD_BYTES", target.in.rowBytes(4));
                      if (!short_)
                          options.define("SETTINGS_BY_VALUE", 1).define("HALVING_ADD", 1);
                      return options;
                  })
    {
    }

    bool enqueue(const DemosaicJob &job) override
    {
        // A row's last word must be whole, and one reflection must reach two rows into the frame.
        const opencl::DeviceImage &in = job.in;
        if (!inWholeQuads(target_, job) || (in.width | target_.in.rowBytes(in.width)) % 4 != 0 ||
            !in.rowsAligned(target_.in.rowBytes(4) == 8 ? 8 : 4) || in.height < 3)
            return false;
        const KernelSettings settings = settingsInOrder(target_, job);
        if (short_)
            launch(job, settings_.update(job.queue, settings));
        else
            launch(job, settings);
        return true;
    }

private:
    template <typename Settings>
    void launch(const DemosaicJob &job, const Settings &settings)
    {
        const chain::ComponentArguments output(target_.out, job.out);
        const RowOrder order(job);
        const int step = 1 - 2 * order.first;
        passes_.forEach(job.queue, job.out, 0,
                        [&](opencl::Kernel &kernel, const Pass &pass, const Strip &strip) {
                            // Here the margin counts quads across, and pairs of rows down.
                            const auto [cells, rows, pitch, planeSize] = strip.grid.s;
                            const int x = -4 * pass.margin;
                            const int y = order.first - 2 * pass.margin;
                            const Rect origin = pass.steps & kLevel ? job.in.picture : Rect{};
                            const cl_int4 work{{cells / 2 + 2 * pass.margin, rows + 2 * pass.margin,
                                                origin.x + x, origin.y + 2 * strip.top + y}};
                            constexpr int kCorner = 2 * KernelPasses::kPlaneMargin;
                            const cl_int4 layout{{2 * ((kCorner + y) * pitch + kCorner + x),
                                                  4 * pitch, 2 * pitch * step, 2 * planeSize}};
                            kernel.setArguments(job.in.buffers[0], strip.planes, job.gamma,
                                                output.buffers[0], output.buffers[1],
                                                output.buffers[2], settings, sourceArgument(job.in),
                                                work, layout, output.offsets, output.strides,
                                                cl_int2{{step, order.blue}});
                            job.queue.launch(kernel, {static_cast<size_t>(work.s[0]),
                                                      static_cast<size_t>(work.s[1])});
                        });
    }

    const KernelTarget &target_;
    const bool short_;
    KernelPasses passes_;
    opencl::ConstantBuffer<KernelSettings> settings_;
};

} // namespace

std::unique_ptr<DemosaicKernel> makeWideKernel(const KernelTarget &target, opencl::Builder &builder)
{
    if (builder.shape().loops() || !interpolatesToBytes(target) ||
        target.parameters.method != Method::Bilinear || target.in.depth != 8 ||
        !target.out.inRgbFamily())
        return nullptr;
    return std::make_unique<WideKernel>(target, builder);
}

std::unique_ptr<DemosaicKernel> makeStripsKernel(const KernelTarget &target,
                                                 opencl::Builder &builder)
{
    if (!builder.forLargeGpu() || !interpolatesToBytes(target))
        return nullptr;
    return std::make_unique<StripsKernel>(target, builder);
}

std::unique_ptr<DemosaicKernel> makeQuadsKernel(const KernelTarget &target,
                                                opencl::Builder &builder)
{
    const Method method = target.parameters.method;
    const bool fits =
        method == Method::Bilinear || (method == Method::Malvar && !builder.needsShortKernels());
    if (!builder.forSmallGpu() || !interpolatesToBytes(target) || !fits)
        return nullptr;
    return std::make_unique<QuadsKernel>(target, builder);
}

} // namespace clvideo::debayer
