// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/opencl.h"

#include "convert_cl.h"
#include "convert_wide_cl.h"
#include "opencl/builder.h"
#include "pipeline/constant_buffer.h"
#include "pipeline/kernel_store.h"

#include <optional>

namespace clvideo::convert {
namespace {

// This has the layout of Settings in kernels/convert.cl.
struct KernelSettings {
    explicit KernelSettings(const pipeline::YuvToRgb &matrix)
        : gains{{matrix.firstGain, matrix.greenGainA, matrix.greenGainB, matrix.lastGain}},
          biases{{matrix.firstBias, matrix.greenBias, matrix.lastBias, matrix.lumaGain}}
    {
    }

    cl_int4 gains;
    cl_int4 biases;
};

// Returns how many pixels a work-item converts at once. A DSP's vectors have 64 bits.
int lanesFor(opencl::DeviceClass deviceClass)
{
    if (deviceClass == opencl::DeviceClass::SmallGpu)
        return 1;
    return deviceClass == opencl::DeviceClass::RowLoop ? 16 : 8;
}

opencl::BuildOptions buildOptions(const Plan &plan, int lanes)
{
    const PixelFormat &in = *plan.parameters.in;
    opencl::BuildOptions options;
    options.define("LANES", lanes)
        .define("PLANES", in.planeCount)
        .define("DEPTH", in.depth)
        .define("LUMA_WORD", in.y().wordBytes)
        .define("LUMA_SHIFT", in.y().shift)
        .define("CHROMA_WORD", plan.a.wordBytes)
        .define("A_SHIFT", plan.a.shift)
        .define("B_SHIFT", plan.b.shift)
        .define("CHROMA_SHIFT_X", in.chromaShiftX)
        .define("CHROMA_SHIFT_Y", in.chromaShiftY)
        .define("LINEAR", plan.parameters.interpolates());
    pipeline::defineOutput(options, *plan.parameters.out);
    return options;
}

class KernelLauncher final : public Launcher {
public:
    KernelLauncher(const Plan &plan, opencl::Builder &builder)
        : plan_(plan), shape_(builder.shape()), lanes_(lanesFor(shape_.deviceClass)),
          kernel_(build(builder, "yuv_to_rgb"))
    {
        if (hasWideKernel())
            wide_.emplace(build(builder, "yuv_to_rgb_wide"));
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        const opencl::DeviceImage &in = inputs[0];
        const PixelFormat &format = *plan_.parameters.in;
        const ChromaSite site = plan_.parameters.site;
        const int luma = format.y().plane;
        const int a = plan_.a.plane;
        const int b = plan_.b.plane;
        const Rect &picture = in.picture;

        // Vectors load and store whole words, and start on a chroma sample.
        const bool vectors = in.rowsAligned(std::max(format.y().wordBytes, plan_.a.wordBytes)) &&
                             out.rowsAligned(4) && picture.x % (1 << format.chromaShiftX) == 0;

        opencl::Kernel &kernel = wide_ && inWholeRuns(in, out) ? *wide_ : kernel_;
        kernel.setArguments(
            in.buffers[luma], in.buffers[a], in.buffers[b], out.buffers[0],
            settings_.update(queue, KernelSettings(plan_.matrix)),
            cl_int4{{in.offsets[luma], in.offsets[a], in.offsets[b], out.offsets[0]}},
            cl_int4{{in.planes[luma].stride, in.planes[a].stride, in.planes[b].stride,
                     out.planes[0].stride}},
            cl_int4{{picture.x, picture.y, picture.width, picture.height}},
            cl_int4{{format.chromaWidth(in.width) - 1, in.planes[a].rows - 1, site.cositedX,
                     site.cositedY}},
            cl_int{in.interlaced}, cl_int{vectors});

        queue.launch(kernel,
                     {shape_.columns(picture.width, lanes_), static_cast<size_t>(picture.height)});
    }

private:
    bool hasWideKernel() const
    {
        return shape_.deviceClass == opencl::DeviceClass::LargeGpu &&
               !plan_.parameters.interpolates();
    }

    opencl::Kernel build(opencl::Builder &builder, const char *name) const
    {
        return builder.kernel(hasWideKernel() ? kernels::convert_wide : kernels::convert,
                              buildOptions(plan_, lanes_), name, {32, lanes_ == 1 ? 2U : 4U});
    }

    // The wide kernel needs rows that consist of whole, aligned runs of 8 pixels.
    bool inWholeRuns(const opencl::DeviceImage &in, const opencl::DeviceImage &out) const
    {
        const PixelFormat &format = *plan_.parameters.in;
        const int chromaBytes = std::max(1, plan_.a.wordBytes * lanes_ >> format.chromaShiftX);
        return in.picture.x % lanes_ == 0 && in.picture.width % lanes_ == 0 && out.rowsAligned(8) &&
               in.rowsAligned(format.y().plane, format.y().wordBytes * lanes_) &&
               in.rowsAligned(plan_.a.plane, chromaBytes) &&
               in.rowsAligned(plan_.b.plane, chromaBytes);
    }

    const Plan plan_;
    const opencl::Shape shape_;
    const int lanes_;
    opencl::Kernel kernel_;
    std::optional<opencl::Kernel> wide_;
    pipeline::ConstantBuffer<KernelSettings> settings_;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Plan &plan, opencl::Builder &builder)
{
    return std::make_unique<KernelLauncher>(plan, builder);
}

} // namespace clvideo::convert
