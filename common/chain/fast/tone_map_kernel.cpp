// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/tone_map.cl, which takes a decoder's HDR frames to an encoder's.
#include "chain/fast_paths.h"
#include "color/device_color_map.h"
#include "formats/kernel_formats.h"
#include "opencl/builder.h"
#include "tone_map_cl.h"

namespace clvideo::chain {
namespace {

constexpr int kColumns = 4;
// Pixels that lie close together look up entries that do, so a group is nearly square.
constexpr opencl::Extent kGroup{8, 16};

opencl::BuildOptions buildOptions(const Request &request, const ColorConversion &color)
{
    const PixelFormat &in = *request.in.format;
    const PixelFormat &out = *request.out.format;
    opencl::BuildOptions options;
    options.define("IN_SHIFT", in.y().shift)
        .define("IN_PAIRS", in.planeCount == 2)
        .define("OUT_PAIRS", out.planeCount == 2)
        .define("V_FIRST", out.v().shift < out.u().shift)
        .define("COSITED_X", request.out.site.cositedX)
        .define("COSITED_Y", request.out.site.cositedY);
    defineColorMap(options, color.map);
    return options;
}

class ToneMapKernel final : public FusedKernel {
public:
    ToneMapKernel(const Request &request, const ColorConversion &color, opencl::Builder &builder)
        : in_(*request.in.format), out_(*request.out.format), map_(color.map.value()),
          kernel_(
              builder.kernel(kernels::tone_map, buildOptions(request, color), "tone_map", kGroup))
    {
        for (int component = 0; component < 3; component++) {
            const auto [weights, bias, shift, copies] = color.formulas[component].toBytes();
            formulas_[component] = {{weights[0], weights[1], weights[2], bias}};
            shifts_.s[component] = shift;
        }
    }

    bool enqueue(opencl::Queue &queue, const PlanKey &key, DeviceColorMap &curves,
                 const opencl::DeviceImage &in, const opencl::DeviceImage &out) override
    {
        if (!key.keepsFrame() || key.interlaced || !inAlignedRuns(in_, in, kColumns) ||
            !inAlignedRuns(out_, out, kColumns))
            return false;
        const ComponentArguments from(in_, in);
        const ComponentArguments to(out_, out);
        const cl_int2 items{{out.width / kColumns, out.height / 2}};
        kernel_.setArguments(from.buffers[0], from.buffers[1], from.buffers[2], to.buffers[0],
                             to.buffers[1], to.buffers[2], curves.update(queue, map_, key.peak),
                             from.offsets, from.strides, to.offsets, to.strides, formulas_[0],
                             formulas_[1], formulas_[2], shifts_, items);
        queue.launch(kernel_, {static_cast<size_t>(items.s[0]), static_cast<size_t>(items.s[1])});
        return true;
    }

private:
    const PixelFormat &in_;
    const PixelFormat &out_;
    const ColorMap &map_;
    opencl::Kernel kernel_;
    std::array<cl_int4, 3> formulas_{};
    cl_int4 shifts_{};
};

} // namespace

std::unique_ptr<FusedKernel> makeToneMapKernel(const Request &request, const ColorConversion &color,
                                               opencl::Builder &builder)
{
    if (builder.shape().loops() || builder.needsShortKernels() || request.transposed)
        return nullptr;
    return std::make_unique<ToneMapKernel>(request, color, builder);
}

} // namespace clvideo::chain
