// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/debayer/debayer.cl and colors.cl.
#include "debayer/demosaic_kernel.h"

#include "debayer/raw_kernels.h"
#include "debayer_cl.h"
#include "opencl/constant_buffer.h"

namespace clvideo::debayer {
namespace {

// kernels/debayer/debayer.cl has the same numbers.
constexpr int kPlaneCount = 5;
constexpr int kBinnedMethod = 3;

std::vector<Step> stepsOf(const Parameters &parameters, bool smallGpu)
{
    if (!parameters.interpolates())
        return {{kLevel | kInterpolate}, {kColor}, {kStore}};
    if (parameters.method == Method::Directional) {
        return {{kLevel, 0, 1, true},
                {kDifferences, 1, 2, true},
                {kBlend, 2, 2, true},
                {kInterpolate, 1, 3},
                {kColor},
                {kStore}};
    }
    // A small GPU cannot hold all the samples that it would level for one cell.
    return {{kLevel, 0, 1, smallGpu}, {kInterpolate, 1, 3}, {kColor}, {kStore}};
}

class GeneralKernel final : public DemosaicKernel {
public:
    GeneralKernel(const KernelTarget &target, opencl::Builder &builder)
        : target_(target), shape_(builder.shape()),
          passes_(builder, kernels::debayer, "debayer",
                  stepsOf(target.parameters, builder.forSmallGpu()), kPlaneCount,
                  [&](const Pass &pass) { return target.options(pass.steps); })
    {
    }

    bool enqueue(const DemosaicJob &job) override
    {
        const Rect &picture = job.in.picture;
        cl_mem settings = settings_.update(job.queue, KernelSettings(target_, job));
        // The place of alpha's offset says whether whole words can be stored.
        chain::ComponentArguments output(target_.out, job.out);
        output.offsets.s[PixelFormat::kAlpha] = job.out.rowsAligned(4);
        passes_.forEach(
            job.queue, job.out, job.coefficients.keepsColors() ? kColor : 0,
            [&](opencl::Kernel &kernel, const Pass &pass, const Strip &strip) {
                kernel.setArguments(
                    job.in.buffers[0], strip.planes, job.gamma, output.buffers[0],
                    output.buffers[1], output.buffers[2], settings, sourceArgument(job.in),
                    cl_int4{{picture.x, picture.y, job.out.width, job.out.height}}, strip.grid,
                    mirroring(job, strip), output.offsets, output.strides, cl_int{pass.margin});
                job.queue.launch(kernel, {shape_.columns(strip.grid.s[0] + 2 * pass.margin),
                                          static_cast<size_t>(strip.grid.s[1] + 2 * pass.margin)});
            });
        return true;
    }

private:
    // Returns the kernel's argument `mapping`, which mirrors the strip so that its cells are RGGB.
    cl_int4 mirroring(const DemosaicJob &job, const Strip &strip) const
    {
        const int red = target_.parameters.interpolates() ? firstChannel(job) : 0;
        const bool flipX = red % 2 != 0;
        const bool flipY = red / 2 != 0;
        return {{flipX ? 2 * strip.grid.s[0] - 1 : 0,
                 2 * strip.top + (flipY ? 2 * strip.grid.s[1] - 1 : 0), flipX ? -1 : 1,
                 flipY ? -1 : 1}};
    }

    const KernelTarget &target_;
    const opencl::Shape shape_;
    KernelPasses passes_;
    opencl::ConstantBuffer<KernelSettings> settings_;
};

} // namespace

opencl::BuildOptions KernelTarget::options(int steps) const
{
    opencl::BuildOptions options;
    options.define("ONE_CURVE", oneCurve);
    if (steps & kLevel)
        defineRawFormat(options, in);
    if (steps & kInterpolate) {
        options.define("METHOD", parameters.interpolates() ? static_cast<int>(parameters.method)
                                                           : kBinnedMethod);
    }
    if (steps & kStore) {
        if (!out.isRgb() && out.depth == 16) {
            options.define("PIXEL_BYTES", 2).define("GREY_RED", kGreyRed);
            options.define("GREY_BLUE", kGreyBlue);
        } else {
            chain::defineOutput(options, out);
        }
        options.define("BLUE_FIRST", out.isRgb() && out.blueFirst());
    }
    return options;
}

KernelSettings::KernelSettings(const KernelTarget &target, const DemosaicJob &job)
{
    const Coefficients &from = job.coefficients;
    scales = {
        {from.scales[kRed], from.scales[kGreen], from.scales[kBlue], levelsArgument(from.levels)}};
    stages = {{from.matrix ? from.matrix->shift : 0, from.gamma != nullptr,
               from.contrast.has_value(), from.ceiling}};
    for (size_t color = 0; from.matrix && color < matrix.size(); color++) {
        const int32_t *row = &from.matrix->entries[3 * color];
        matrix[color] = {{row[0], row[1], row[2], from.matrix->bias(color)}};
    }
    if (from.contrast)
        contrast = {{from.contrast->cut, from.contrast->halfSlope, from.contrast->halfLift}};
    const int red = firstChannel(job);
    sampling = {{target.parameters.binning, target.parameters.mono, red % 2, red / 2}};

    if (from.gamma && from.gamma->spline) {
        const chain::GammaSpline &curve = *from.gamma->spline;
        const auto part = [](int value) { return static_cast<float>(value) / 65536; };
        spline = {{part(curve.slope), part(curve.bend)}};
        for (size_t knot = 0; knot < curve.knots.size(); knot++) {
            knotScales.s[knot] = curve.scales[knot];
            knotOffsets.s[knot] = part((curve.knots[knot] - kFullScale) * curve.scales[knot]);
        }
    }

    const YuvWeights &weights = target.weights;
    std::copy(weights.y.begin(), weights.y.end(), yuv[0].s);
    std::copy(weights.u.begin(), weights.u.end(), yuv[1].s);
    std::copy(weights.v.begin(), weights.v.end(), yuv[2].s);
    yuv[0].s[3] = weights.lumaOffset;
}

void KernelSettings::swapRedAndBlue()
{
    std::swap(scales.s[kRed], scales.s[kBlue]);
    for (cl_int4 &row : matrix)
        std::swap(row.s[kRed], row.s[kBlue]);
}

std::unique_ptr<DemosaicKernel> makeGeneralKernel(const KernelTarget &target,
                                                  opencl::Builder &builder)
{
    return std::make_unique<GeneralKernel>(target, builder);
}

} // namespace clvideo::debayer
