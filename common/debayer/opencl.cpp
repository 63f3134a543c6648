// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/opencl.h"

#include "chain/device_chain.h"
#include "debayer/demosaicer.h"
#include "debayer/kernel_passes.h"
#include "debayer/raw_kernels.h"
#include "debayer_cl.h"
#include "debayer_strips_cl.h"
#include "debayer_wide_cl.h"
#include "formats/kernel_formats.h"
#include "opencl/constant_buffer.h"

namespace clvideo::debayer {
namespace {

// kernels/debayer/debayer.cl describes the steps and the planes, and has the same numbers.
enum StepBit {
    kLevel = 1,
    kDifferences = 2,
    kBlend = 4,
    kInterpolate = 8,
    kColor = 16,
    kStore = 32
};
constexpr int kPlaneCount = 5;
constexpr int kBinnedMethod = 3;

// kernels/debayer/strips.cl describes these. With more work-items, its local memory would be over
// 32 KiB.
constexpr int kStripItems = 128;
constexpr int kSideItems = 2;

// Short strips keep more of a GPU busy, but each one repeats the work on the rows before it. The
// directional method has twelve of those.
int stripRows(Method method, int height)
{
    return method == Method::Directional ? std::clamp(height / 98 * 2, 16, 88) : 16;
}

std::vector<Step> stepsOf(const Parameters &parameters)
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
    return {{kLevel}, {kInterpolate, 1, 3}, {kColor}, {kStore}};
}

// This has the layout of YuvWeights in the kernels.
struct KernelYuvWeights {
    explicit KernelYuvWeights(const YuvWeights &from)
        : y{{from.y[kRed], from.y[kGreen], from.y[kBlue], static_cast<cl_uint>(from.lumaOffset)}},
          u{{from.u[kRed], from.u[kGreen], from.u[kBlue], 0}}, v{{from.v[kRed], from.v[kGreen],
                                                                  from.v[kBlue], 0}}
    {
    }

    cl_uint4 y;
    cl_uint4 u;
    cl_uint4 v;
};

// This has the layout of Settings in kernels/debayer/colors.cl.
struct KernelSettings {
    KernelSettings(const Parameters &parameters, const Coefficients &from, const Rect &picture,
                   const YuvWeights &weights)
        : scales{{from.scales[kRed], from.scales[kGreen], from.scales[kBlue],
                  levelsArgument(from.levels)}},
          stages{{from.matrix ? from.matrix->shift : 0, from.gamma != nullptr,
                  from.contrast.has_value(), from.ceiling}},
          yuv(weights)
    {
        for (size_t color = 0; from.matrix && color < matrix.size(); color++) {
            const int32_t *row = &from.matrix->entries[3 * color];
            matrix[color] = {{row[0], row[1], row[2], from.matrix->bias(color)}};
        }
        if (from.contrast)
            contrast = {{from.contrast->cut, from.contrast->halfSlope, from.contrast->halfLift}};
        const int red = channelAt(from.pattern, picture.x, picture.y);
        sampling = {{parameters.binning, parameters.mono, red % 2, red / 2}};
        if (from.gamma && from.gamma->spline)
            setSpline(*from.gamma->spline);
    }

    void setSpline(const chain::GammaSpline &from)
    {
        const auto part = [](int value) { return static_cast<float>(value) / 65536; };
        spline = {{part(from.slope), part(from.bend)}};
        for (size_t knot = 0; knot < from.knots.size(); knot++) {
            knotScales.s[knot] = from.scales[knot];
            knotOffsets.s[knot] = part((from.knots[knot] - kFullScale) * from.scales[knot]);
        }
    }

    cl_uint4 scales;
    cl_int4 stages;
    std::array<cl_int4, 3> matrix{};
    cl_int4 contrast{};
    cl_int4 sampling{};
    cl_float4 spline{};
    cl_float4 knotScales{};
    cl_float4 knotOffsets{};
    KernelYuvWeights yuv;
};

// The options name only what the steps depend on, so that formats can share programs.
opencl::BuildOptions buildOptions(const Parameters &parameters, const RawFormat &in,
                                  const PixelFormat &out, int steps)
{
    opencl::BuildOptions options;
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

class PassLauncher final : public Launcher {
public:
    PassLauncher(const Parameters &parameters, const chain::Request &request,
                 opencl::Builder &builder)
        : parameters_(parameters), format_(*request.in.format), shape_(builder.shape()),
          weights_(request.in.colorimetry), chain_(request, builder),
          gatherer_(*parameters.in, builder), corrector_(parameters, builder),
          passes_(builder, kernels::debayer, "debayer", stepsOf(parameters), kPlaneCount,
                  [&](const Pass &pass) { return optionsFor(pass.steps); })
    {
        if (shape_.deviceClass != opencl::DeviceClass::LargeGpu || !parameters.interpolates() ||
            format_.depth != 8)
            return;
        opencl::BuildOptions options = optionsFor(kLevel | kInterpolate | kStore);
        options.define("MAX_ITEMS", kStripItems).define("SIDE_ITEMS", kSideItems);
        options.define("SETTINGS_BY_VALUE", 1);
        options.define("QUAD_BYTES", corrector_.outputFormat().rowBytes(4));
        // The builder may double the size that is asked for.
        const size_t items = kStripItems / (shape_.group == opencl::Shape::Group::Double ? 2 : 1);
        strips_.emplace(
            builder.kernel(kernels::debayer_strips, options, "debayer_strips", {items}));
        if (parameters.method == Method::Bilinear && corrector_.outputFormat().depth == 8 &&
            format_.inRgbFamily()) {
            wide_.emplace(builder.kernel(kernels::debayer_wide, optionsFor(kStore), "bilinear_wide",
                                         {32, 4}));
        }
    }

    void update(const Operation &operation) override
    {
        const auto &demosaicer = dynamic_cast<const Demosaicer &>(operation);
        setup_ = demosaicer.setup();
        chainSettings_ = demosaicer.chainSettings();
        measures_ = !setup_.isComplete();
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        // The rows are aligned for the kernels that store whole vectors.
        constexpr int kAlignment = 16;
        const Geometry geometry = pictureOf(inputs[0], parameters_.binning, format_);
        const opencl::DeviceImage picture = chain_.isDirect(chainSettings_, geometry, out)
                                                ? out
                                                : scratch_.reserve(queue, geometry, kAlignment);
        plan_.assign("bayer ").append(demosaic(queue, inputs[0], picture)).append(" -> ");
        plan_.append(chain_.enqueue(queue, picture, chainSettings_, out));
    }

    void collect(Operation &operation) override
    {
        if (measures_ && setup_.isComplete())
            dynamic_cast<Demosaicer &>(operation).adopt(setup_);
    }

    std::string_view plan() const override { return plan_; }

private:
    // Returns the name of the kernel.
    const char *demosaic(opencl::Queue &queue, const opencl::DeviceImage &raw,
                         const opencl::DeviceImage &out)
    {
        if (!setup_.isComplete())
            setup_.complete(parameters_, gatherer_.gather(queue, raw, setup_.grid()));
        coefficients_ = setup_.coefficients();
        opencl::DeviceImage in = raw;
        corrector_.enqueue(queue, in, coefficients_);

        const Rect &picture = in.picture;
        if (wide_ && coefficients_.plainBytes(parameters_) && coefficients_.keepsColors() &&
            (in.width | picture.x | picture.width) % 8 == 0 && in.rowsAligned(8) &&
            out.rowsAligned(8)) {
            launchWide(queue, in, out);
            return "wide";
        }
        if (coefficients_.gamma && coefficients_.gamma != uploadedGamma_) {
            gamma_.upload(queue, coefficients_.gamma->table);
            uploadedGamma_ = coefficients_.gamma;
        }
        gamma_.reserve(queue, 0);
        const KernelSettings settings(parameters_, coefficients_, picture, weights_);
        const bool fourBytes = format_.pixelBytes() == 4;
        if (strips_ && strips_->group().x > size_t{2} * kSideItems &&
            (picture.x | picture.width) % 4 == 0 && picture.height % 2 == 0 &&
            out.rowsAligned(fourBytes ? 16 : 4)) {
            launchStrips(queue, in, out, settings);
            return "strips";
        }
        launchPasses(queue, in, out, settings_.update(queue, settings));
        return "passes";
    }

    opencl::BuildOptions optionsFor(int steps) const
    {
        return buildOptions(parameters_, corrector_.outputFormat(), format_, steps);
    }

    // The place of alpha's offset says whether whole words can be stored.
    chain::ComponentArguments argumentsFor(const opencl::DeviceImage &out) const
    {
        chain::ComponentArguments arguments(format_, out);
        arguments.offsets.s[PixelFormat::kAlpha] = out.rowsAligned(4);
        return arguments;
    }

    void launchPasses(opencl::Queue &queue, const opencl::DeviceImage &in,
                      const opencl::DeviceImage &out, cl_mem settings)
    {
        const chain::ComponentArguments output = argumentsFor(out);
        passes_.enqueue(queue, out, coefficients_.keepsColors() ? kColor : 0,
                        [&](opencl::Kernel &kernel, const Pass &pass, const Strip &strip) {
                            kernel.setArguments(
                                in.buffers[0], strip.planes, gamma_.handle(), output.buffers[0],
                                output.buffers[1], output.buffers[2], settings, sourceArgument(in),
                                cl_int4{{in.picture.x, in.picture.y, out.width, out.height}},
                                strip.grid, mirroring(in.picture, strip), output.offsets,
                                output.strides, cl_int{pass.margin});
                        });
    }

    void launchStrips(opencl::Queue &queue, const opencl::DeviceImage &in,
                      const opencl::DeviceImage &out, const KernelSettings &settings)
    {
        const chain::ComponentArguments output = argumentsFor(out);
        const int rows = stripRows(parameters_.method, out.height);
        strips_->setArguments(in.buffers[0], gamma_.handle(), output.buffers[0], output.buffers[1],
                              output.buffers[2], settings, sourceArgument(in),
                              cl_int4{{in.picture.x, in.picture.y, out.width, out.height}},
                              output.offsets, output.strides, cl_int{rows});
        const size_t items = strips_->group().x;
        const int quads = static_cast<int>(items) - 2 * kSideItems;
        queue.launch(*strips_, {items * divideUp(out.width, 4 * quads),
                                static_cast<size_t>(divideUp(out.height, rows))});
    }

    void launchWide(opencl::Queue &queue, const opencl::DeviceImage &in,
                    const opencl::DeviceImage &out)
    {
        const Rect &picture = in.picture;
        const bool ownFirst = (coefficients_.colorOf(picture.y) == kBlue) == format_.blueFirst();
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
    cl_int4 mirroring(const Rect &picture, const Strip &strip) const
    {
        const int red =
            parameters_.interpolates() ? channelAt(coefficients_.pattern, picture.x, picture.y) : 0;
        const bool flipX = red % 2 != 0;
        const bool flipY = red / 2 != 0;
        return {{flipX ? 2 * strip.grid.s[0] - 1 : 0,
                 2 * strip.top + (flipY ? 2 * strip.grid.s[1] - 1 : 0), flipX ? -1 : 1,
                 flipY ? -1 : 1}};
    }

    const Parameters parameters_;
    const PixelFormat &format_; // This is the format that the kernels here write.
    const opencl::Shape shape_;
    const YuvWeights weights_;
    chain::DeviceChain chain_;
    SampleGatherer gatherer_;
    MosaicCorrector corrector_;
    KernelPasses passes_;
    std::optional<opencl::Kernel> strips_;
    std::optional<opencl::Kernel> wide_;

    FrameSetup setup_;
    chain::Settings chainSettings_;
    opencl::ScratchImage scratch_;
    std::string plan_;
    bool measures_ = false;
    Coefficients coefficients_; // These are what is left to do after the corrections.
    opencl::ConstantBuffer<KernelSettings> settings_;
    opencl::GrowingBuffer gamma_;
    const chain::GammaCurve *uploadedGamma_ = nullptr;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Parameters &parameters, const chain::Request &request,
                                       opencl::Builder &builder)
{
    return std::make_unique<PassLauncher>(parameters, request, builder);
}

} // namespace clvideo::debayer
