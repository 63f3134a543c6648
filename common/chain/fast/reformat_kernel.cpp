// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/reformat.cl, which converts common frames as fast as a GPU's
// memory allows.
#include "chain/fast_paths.h"
#include "formats/kernel_formats.h"
#include "opencl/builder.h"
#include "reformat_cl.h"

#include <cstring>

namespace clvideo::chain {
namespace {

bool hasKernel(const PixelFormat &format)
{
    if (format.packing != Packing::Words || format.depth != 8)
        return false;
    return format.isPackedRgb() || (format.hasChroma() && !format.hasAlpha() &&
                                    format.chromaShiftX == 1 && format.chromaShiftY <= 1);
}

// The kernel copies chroma along a row, and copies, averages or repeats its rows.
bool keepsChromaSite(const Request &request)
{
    const VideoType &in = request.in;
    const VideoType &out = request.out;
    const bool cositedY = out.format->chromaShiftY != 0 && out.site.cositedY;
    return in.site.cositedX == out.site.cositedX &&
           (in.format->chromaShiftY == 0 || in.site.cositedY == cositedY);
}

int byteOf(const PixelFormat &format, int component)
{
    return format.components[component].shift / 8;
}

// Returns the input's byte for each byte of an RGB pixel. Byte 4 is 255.
int orderOf(const PixelFormat &in, const PixelFormat &out)
{
    int order = 0x4444;
    for (int component = 0; component < 4; component++) {
        if (in.has(component) && out.has(component))
            order ^= (4 ^ byteOf(in, component)) << 4 * byteOf(out, component);
    }
    return order;
}

opencl::BuildOptions buildOptions(const Request &request)
{
    const PixelFormat &in = *request.in.format;
    const PixelFormat &out = *request.out.format;
    opencl::BuildOptions options;
    options.define("IN_WORD", in.y().wordBytes)
        .define("IN_CHROMA_WORD", in.isRgb() ? 0 : in.u().wordBytes)
        .define("IN_0", byteOf(in, 0))
        .define("IN_1", byteOf(in, 1))
        .define("IN_2", byteOf(in, 2))
        .define("IN_HALVED", in.chromaShiftY)
        .define("PIXEL_BYTES", out.y().wordBytes)
        .define("OUT_CHROMA_WORD", out.isRgb() ? 0 : out.u().wordBytes)
        .define("OUT_0", byteOf(out, 0))
        .define("OUT_1", byteOf(out, 1))
        .define("OUT_2", byteOf(out, 2))
        .define("OUT_HALVED", out.chromaShiftY)
        .define("COSITED", request.out.site.cositedX)
        .define("ORDER", out.isRgb() ? orderOf(in, out) : 0);
    return options;
}

cl_int4 packFormula(const Formula &formula, const PixelFormat &in)
{
    std::array<int16_t, 4> weights{};
    for (int component = 0; component < 3; component++)
        weights[byteOf(in, component)] = formula.weights[component];
    cl_int4 packed{{0, 0, formula.bias, formula.shift}};
    std::memcpy(packed.s, weights.data(), sizeof weights);
    return packed;
}

bool hasKernel(const Request &request, const ColorConversion &color)
{
    const PixelFormat &in = *request.in.format;
    const PixelFormat &out = *request.out.format;
    if (!hasKernel(in) || !hasKernel(out) ||
        (out.chromaShiftY > in.chromaShiftY && request.out.site.cositedY))
        return false;
    if (in.isRgb())
        return !out.isRgb() || color.formulas[0].copies;
    return request.resampler == ChromaResampler::Nearest && keepsChromaSite(request) &&
           color.formulas[0].copies && color.formulas[1].copies && color.formulas[2].copies;
}

class ReformatKernel final : public FusedKernel {
public:
    ReformatKernel(const Request &request, const ColorConversion &color, opencl::Builder &builder)
        : in_(*request.in.format), out_(*request.out.format),
          kernel_(builder.kernel(kernels::reformat,
                                 buildOptions(request).define("STAGED", builder.forLargeGpu()),
                                 "reformat", {32, 4}))
    {
        for (int component = 0; component < 3 && in_.isRgb(); component++)
            formulas_[component] = packFormula(color.formulas[component].toBytes(), in_);
    }

    bool enqueue(opencl::Queue &queue, const PlanKey &key, DeviceColorMap & /*curves*/,
                 const opencl::DeviceImage &in, const opencl::DeviceImage &out) override
    {
        if (!key.keepsFrame() || key.interlaced || !inAlignedRuns(in_, in, kRunPixels) ||
            !inAlignedRuns(out_, out, kRunPixels))
            return false;
        const ComponentArguments from(in_, in);
        const ComponentArguments to(out_, out);
        kernel_.setArguments(from.buffers[0], from.buffers[1], from.buffers[2], to.buffers[0],
                             to.buffers[1], to.buffers[2], from.offsets, from.strides, to.offsets,
                             to.strides, formulas_[0], formulas_[1], formulas_[2],
                             cl_int2{{out.width, out.height}});
        queue.launch(kernel_, {static_cast<size_t>(out.width / kRunPixels),
                               static_cast<size_t>(out_.isRgb() ? out.height : out.height / 2)});
        return true;
    }

private:
    const PixelFormat &in_;
    const PixelFormat &out_;
    opencl::Kernel kernel_;
    std::array<cl_int4, 3> formulas_{};
};

} // namespace

std::unique_ptr<FusedKernel>
makeReformatKernel(const Request &request, const ColorConversion &color, opencl::Builder &builder)
{
    if (builder.shape().loops() || builder.needsShortKernels() || request.transposed ||
        !hasKernel(request, color))
        return nullptr;
    return std::make_unique<ReformatKernel>(request, color, builder);
}

} // namespace clvideo::chain
