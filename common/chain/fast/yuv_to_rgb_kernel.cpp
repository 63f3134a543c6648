// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/yuv_to_rgb.cl and its wide and turning twins.
#include "chain/fast/yuv_rows.h"
#include "formats/kernel_formats.h"
#include "opencl/builder.h"
#include "yuv_to_rgb_cl.h"
#include "yuv_to_rgb_turned_cl.h"
#include "yuv_to_rgb_wide_cl.h"

#include <optional>

namespace clvideo::chain {
namespace {

// Returns the numbers as floats. The products that are rounded count whole steps, and the other
// terms whole codes.
std::array<cl_float4, 2> inFloats(const KernelMatrix &matrix)
{
    const auto steps = [](int value) { return static_cast<float>(value) / (1 << kSampleBits); };
    const auto codes = [&](int value) { return steps(value) / (1 << kFractionBits); };
    const cl_int *gains = matrix.gains.s;
    const cl_int *biases = matrix.biases.s;
    return {cl_float4{{codes(gains[0]), steps(gains[1]), codes(gains[2]), codes(gains[3])}},
            cl_float4{{codes(biases[0]), codes(biases[1]), codes(biases[2]), steps(biases[3])}}};
}

// Returns how many pixels the general kernel converts at once. A DSP's vectors have 64 bits.
int lanesFor(opencl::DeviceClass deviceClass)
{
    if (deviceClass == opencl::DeviceClass::SmallGpu)
        return 1;
    return deviceClass == opencl::DeviceClass::RowLoop ? 16 : 8;
}

opencl::BuildOptions buildOptions(const YuvLayout &layout, int lanes)
{
    const PixelFormat &in = layout.in;
    opencl::BuildOptions options;
    options.define("LANES", lanes)
        .define("PLANES", in.planeCount)
        .define("DEPTH", in.depth)
        .define("LUMA_WORD", in.y().wordBytes)
        .define("LUMA_SHIFT", in.y().shift)
        .define("CHROMA_WORD", layout.a.wordBytes)
        .define("A_SHIFT", layout.a.shift)
        .define("B_SHIFT", layout.b.shift)
        .define("CHROMA_SHIFT_X", in.chromaShiftX)
        .define("CHROMA_SHIFT_Y", in.chromaShiftY)
        .define("LINEAR", layout.interpolates);
    defineOutput(options, layout.out);
    return options;
}

// Returns whether the rows consist of whole, aligned runs of 8 pixels.
bool inWholeRuns(const YuvLayout &layout, const Rect &picture, const opencl::DeviceImage &in,
                 const opencl::DeviceImage &out)
{
    const PixelFormat &format = layout.in;
    const int chromaBytes = std::max(1, layout.a.wordBytes * kRunPixels >> format.chromaShiftX);
    return (picture.x | picture.width) % kRunPixels == 0 && takesRuns(layout.out, out) &&
           in.rowsAligned(format.y().plane, format.y().wordBytes * kRunPixels) &&
           in.rowsAligned(layout.a.plane, chromaBytes) &&
           in.rowsAligned(layout.b.plane, chromaBytes);
}

// Sets the arguments that all these kernels begin with, and then the rest.
template <typename Numbers, typename... Rest>
void setArguments(opencl::Kernel &kernel, const YuvLayout &layout, const opencl::DeviceImage &in,
                  const opencl::DeviceImage &out, const Numbers &gains, const Numbers &biases,
                  const Rect &picture, const Rest &...rest)
{
    const int luma = layout.in.y().plane;
    const int a = layout.a.plane;
    const int b = layout.b.plane;
    kernel.setArguments(in.buffers[luma], in.buffers[a], in.buffers[b], out.buffers[0], gains,
                        biases,
                        cl_int4{{in.offsets[luma], in.offsets[a], in.offsets[b], out.offsets[0]}},
                        cl_int4{{in.planes[luma].stride, in.planes[a].stride, in.planes[b].stride,
                                 out.planes[0].stride}},
                        cl_int4{{picture.x, picture.y, picture.width, picture.height}}, rest...);
}

class YuvToRgbKernel final : public FusedKernel {
public:
    YuvToRgbKernel(const YuvLayout &layout, opencl::Builder &builder)
        : layout_(layout), shape_(builder.shape()), lanes_(lanesFor(shape_.deviceClass)),
          floats_(builder.forSmallGpu() && layout.in.depth == 8), matrix_(layout.matrix),
          wideMatrix_(layout.matrix, layout.in.depth), floatMatrix_(inFloats(wideMatrix_)),
          kernel_(build(builder, "yuv_to_rgb"))
    {
        if (hasWideKernel())
            wide_.emplace(build(builder, "yuv_to_rgb_wide"));
    }

    bool takesAnyFrame() const override { return true; }

    bool enqueue(opencl::Queue &queue, const PlanKey &key, DeviceColorMap & /*curves*/,
                 const opencl::DeviceImage &in, const opencl::DeviceImage &out) override
    {
        const PixelFormat &format = layout_.in;
        const ChromaSite site = layout_.site;
        const Rect &picture = key.transform.source;

        // Vectors load and store whole words, and start on a chroma sample.
        const bool vectors = in.rowsAligned(std::max(format.y().wordBytes, layout_.a.wordBytes)) &&
                             out.rowsAligned(4) && picture.x % (1 << format.chromaShiftX) == 0;

        const auto launch = [&](opencl::Kernel &kernel, int pixels, const auto &gains,
                                const auto &biases) {
            setArguments(
                kernel, layout_, in, out, gains, biases, picture,
                cl_int4{{format.chromaWidth(in.width) - 1, in.planes[layout_.a.plane].rows - 1,
                         site.cositedX, site.cositedY}},
                cl_int{in.interlaced}, cl_int{vectors});
            queue.launch(kernel, {shape_.columns(picture.width, pixels),
                                  static_cast<size_t>(picture.height)});
        };
        if (!wide_ || !inWholeRuns(layout_, picture, in, out))
            launch(kernel_, lanes_, matrix_.gains, matrix_.biases);
        else if (floats_)
            launch(*wide_, kRunPixels, floatMatrix_[0], floatMatrix_[1]);
        else
            launch(*wide_, kRunPixels, wideMatrix_.gains, wideMatrix_.biases);
        return true;
    }

private:
    bool hasWideKernel() const { return !shape_.loops() && !layout_.interpolates; }

    opencl::Kernel build(opencl::Builder &builder, const char *name) const
    {
        opencl::BuildOptions options = buildOptions(layout_, lanes_);
        if (hasWideKernel())
            options.define("STAGED", builder.forLargeGpu()).define("FLOATS", floats_);
        return builder.kernel(hasWideKernel() ? kernels::yuv_to_rgb_wide : kernels::yuv_to_rgb,
                              options, name, {32, lanes_ == 1 ? 2U : 4U});
    }

    const YuvLayout layout_;
    const opencl::Shape shape_;
    const int lanes_;
    const bool floats_;
    const KernelMatrix matrix_;
    const KernelMatrix wideMatrix_;
    const std::array<cl_float4, 2> floatMatrix_;
    opencl::Kernel kernel_;
    std::optional<opencl::Kernel> wide_;
};

// The layout describes the rows as they are stored.
class TurningKernel final : public FusedKernel {
public:
    TurningKernel(const YuvLayout &layout, opencl::Builder &builder)
        : layout_(layout), matrix_(layout.matrix, layout.in.depth),
          kernel_(builder.kernel(
              kernels::yuv_to_rgb_turned,
              buildOptions(layout, kRunPixels).define("STAGED", 0).define("FLOATS", 0),
              "yuv_to_rgb_turned", {8, 16}))
    {
    }

    bool enqueue(opencl::Queue &queue, const PlanKey &key, DeviceColorMap & /*curves*/,
                 const opencl::DeviceImage &in, const opencl::DeviceImage &out) override
    {
        constexpr int kRows = 4;
        const Rect &picture = key.transform.source;
        if (!inWholeRuns(layout_, picture, in, out) || picture.height % kRows != 0 ||
            picture.y % (1 << layout_.in.chromaShiftY) != 0)
            return false;
        const Orientation &orientation = key.transform.orientation;
        setArguments(kernel_, layout_, in, out, matrix_.gains, matrix_.biases, picture,
                     cl_int2{{orientation.flipX, orientation.flipY}});
        queue.launch(kernel_, {static_cast<size_t>(picture.height / kRows),
                               static_cast<size_t>(picture.width / kRunPixels)});
        return true;
    }

private:
    const YuvLayout layout_;
    const KernelMatrix matrix_;
    opencl::Kernel kernel_;
};

} // namespace

std::unique_ptr<FusedKernel>
makeYuvToRgbKernel(const Request &request, const ColorConversion &color, opencl::Builder &builder)
{
    Request asStored = request;
    asStored.transposed = false;
    const std::optional<YuvLayout> layout = YuvLayout::of(asStored, color);
    if (!layout || request.in.format->packing != Packing::Words)
        return nullptr;
    if (!request.transposed)
        return std::make_unique<YuvToRgbKernel>(*layout, builder);
    if (builder.forLargeGpu() && !layout->interpolates && layout->out.pixelBytes() == 4)
        return std::make_unique<TurningKernel>(*layout, builder);
    return nullptr;
}

} // namespace clvideo::chain
