// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/opencl.h"

#include "debayer/demosaicer.h"
#include "debayer_cl.h"
#include "debayer_wide_cl.h"
#include "pipeline/constant_buffer.h"
#include "pipeline/kernel_passes.h"
#include "pipeline/kernel_store.h"

namespace clvideo::debayer {
namespace {

using pipeline::Pass;

// kernels/debayer.cl describes the steps and the planes, and has the same numbers.
enum StepBit {
    kLevel = 1,
    kDifferences = 2,
    kBlend = 4,
    kInterpolate = 8,
    kColor = 16,
    kStore = 32
};
constexpr int kPlaneCount = 5;

std::vector<pipeline::Step> stepsOf(Method method)
{
    const bool directional = method == Method::Directional;
    std::vector<pipeline::Step> steps = {{kLevel, 0, 1, directional}};
    if (directional)
        steps.insert(steps.end(), {{kDifferences, 1, 2, true}, {kBlend, 2, 2, true}});
    steps.insert(steps.end(), {{kInterpolate, 1, 3}, {kColor}, {kStore}});
    return steps;
}

// This has the layout of Settings in kernels/debayer.cl.
struct KernelSettings {
    KernelSettings(const Coefficients &from, const pipeline::YuvWeights &weights)
        : scales{{from.scales[kRed], from.scales[kGreen], from.scales[kBlue],
                  static_cast<cl_uint>(from.levels.span) << 16 | from.levels.black}},
          stages{{from.matrix ? from.matrix->shift : 0, from.gamma != nullptr}}, yuv(weights)
    {
        for (size_t entry = 0; from.matrix && entry < from.matrix->entries.size(); entry++)
            matrix[entry / 3].s[entry % 3] = from.matrix->entries[entry];
    }

    cl_uint4 scales;
    cl_int4 stages;
    std::array<cl_int4, 3> matrix{};
    pipeline::KernelYuvWeights yuv;
};

// The options name only what the pass depends on, so that formats can share programs.
opencl::BuildOptions buildOptions(const Parameters &parameters, const Pass &pass)
{
    opencl::BuildOptions options;
    if (pass.steps & kLevel) {
        const RawFormat &in = *parameters.in;
        int high = 0;
        int low = 0;
        int leftShift = 0;
        for (int index = 0; index < in.groupSamples; index++) {
            high |= in.fields[index].highByte << 4 * index;
            low |= in.fields[index].lowByte << 4 * index;
            leftShift |= in.fields[index].leftShift << 4 * index;
        }
        options.define("DEPTH", in.depth)
            .define("GROUP_SAMPLES", in.groupSamples)
            .define("GROUP_BYTES", in.groupBytes)
            .define("HIGH_BYTES", high)
            .define("LOW_BYTES", low)
            .define("LEFT_SHIFTS", leftShift)
            .define("SPLIT", in.fields[0].split);
    }
    if (pass.steps & kInterpolate)
        options.define("METHOD", static_cast<int>(parameters.method));
    if (pass.steps & kStore) {
        pipeline::defineOutput(options, *parameters.out);
        options.define("BLUE_FIRST", parameters.out->isRgb() && parameters.out->blueFirst());
    }
    return options;
}

class PassLauncher final : public Launcher {
public:
    PassLauncher(const Parameters &parameters, opencl::Builder &builder)
        : parameters_(parameters), shape_(builder.shape()), weights_(parameters.colorimetry),
          passes_(builder, kernels::debayer, "debayer", stepsOf(parameters.method), kPlaneCount,
                  [&](const Pass &pass) { return buildOptions(parameters, pass); })
    {
        if (shape_.deviceClass == opencl::DeviceClass::LargeGpu &&
            parameters.method == Method::Bilinear && parameters.in->depth == 8 &&
            coefficients_.plainOutput(parameters)) {
            wide_.emplace(builder.kernel(kernels::debayer_wide, buildOptions(parameters, {kStore}),
                                         "bilinear_wide", {32, 4}));
        }
    }

    void update(const Operation &operation) override
    {
        coefficients_ = dynamic_cast<const Demosaicer &>(operation).coefficients();
    }

    void enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                 const opencl::DeviceImage &out) override
    {
        if (wide_ && coefficients_.plainBytes(parameters_) &&
            coefficients_.plainOutput(parameters_) &&
            (in.width | in.picture.x | in.picture.width) % 8 == 0 && in.rowsAligned(8) &&
            out.rowsAligned(8)) {
            launchWide(queue, in, out);
            return;
        }
        if (coefficients_.gamma && coefficients_.gamma != uploadedGamma_) {
            gamma_.upload(queue, coefficients_.gamma->table);
            uploadedGamma_ = coefficients_.gamma;
        }
        gamma_.reserve(queue, 0);
        cl_mem settings = settings_.update(queue, KernelSettings(coefficients_, weights_));
        const pipeline::OutputArguments output(out);
        const Rect &picture = in.picture;

        passes_.enqueue(
            queue, out, coefficients_.keepsColors() ? kColor : 0,
            [&](opencl::Kernel &kernel, const Pass &pass, const pipeline::Strip &strip) {
                kernel.setArguments(
                    in.buffers[0], strip.planes, gamma_.handle(), output.buffers[0],
                    output.buffers[1], output.buffers[2], settings,
                    cl_int4{{in.offsets[0], in.planes[0].stride, in.width - 1, in.height - 1}},
                    cl_int4{{picture.x, picture.y, picture.width, picture.height}}, strip.grid,
                    mirroring(picture, strip), output.offsets, output.strides, cl_int{pass.margin});
            });
    }

private:
    void launchWide(opencl::Queue &queue, const opencl::DeviceImage &in,
                    const opencl::DeviceImage &out)
    {
        const Rect &picture = in.picture;
        const bool ownFirst =
            (coefficients_.colorOf(picture.y) == kBlue) == parameters_.out->blueFirst();
        wide_->setArguments(
            in.buffers[0], out.buffers[0],
            cl_int4{{in.offsets[0], in.planes[0].stride, in.width / 8 - 1, in.height - 1}},
            cl_int4{{picture.x / 8, picture.y, picture.width, picture.height}},
            cl_int4{{out.offsets[0], out.planes[0].stride, coefficients_.parityOf(picture.y),
                     ownFirst}});
        queue.launch(*wide_, {shape_.columns(picture.width, 8),
                              static_cast<size_t>(divideUp(picture.height, 2))});
    }

    // Returns the kernel's argument `mapping`, which mirrors the strip so that its cells are RGGB.
    cl_int4 mirroring(const Rect &picture, const pipeline::Strip &strip) const
    {
        const int pattern = static_cast<int>(coefficients_.pattern);
        const bool flipX = ((pattern ^ picture.x) & 1) != 0;
        const bool flipY = ((pattern >> 1 ^ picture.y) & 1) != 0;
        return {{flipX ? 2 * strip.grid.s[0] - 1 : 0,
                 2 * strip.top + (flipY ? 2 * strip.grid.s[1] - 1 : 0), flipX ? -1 : 1,
                 flipY ? -1 : 1}};
    }

    const Parameters parameters_;
    const opencl::Shape shape_;
    const pipeline::YuvWeights weights_;
    pipeline::KernelPasses passes_;
    std::optional<opencl::Kernel> wide_;

    Coefficients coefficients_;
    pipeline::ConstantBuffer<KernelSettings> settings_;
    opencl::GrowingBuffer gamma_;
    const pipeline::GammaCurve *uploadedGamma_ = nullptr;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Parameters &parameters, opencl::Builder &builder)
{
    return std::make_unique<PassLauncher>(parameters, builder);
}

} // namespace clvideo::debayer
