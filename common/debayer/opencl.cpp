// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/opencl.h"

#include "debayer/demosaicer.h"
#include "debayer_cl.h"
#include "debayer_wide_cl.h"
#include "opencl/builder.h"
#include "opencl/growing_buffer.h"

namespace clvideo::debayer {
namespace {

// kernels/debayer.cl says what these are, and has the same numbers.
enum Step { kLevel = 1, kDifferences = 2, kBlend = 4, kInterpolate = 8, kColour = 16, kStore = 32 };
constexpr int kPlaneCount = 5;
constexpr int kPlaneMargin = 4; // In cells.
constexpr int kAllParts = -1;

struct Pass {
    int steps;
    int margin = 0; // How many cells around the picture a later pass needs.
    int part = kAllParts;
};

std::vector<Pass> passesFor(Method method, opencl::DeviceClass shape)
{
    constexpr int kRest = kInterpolate | kColour | kStore;
    const bool directional = method == Method::Directional;
    if (shape != opencl::DeviceClass::SmallGpu) {
        if (!directional)
            return {{kLevel | kRest}};
        return {{kLevel, kPlaneMargin}, {kDifferences, 3}, {kBlend, 1}, {kRest}};
    }

    // Vivante's GC2000 holds 512 instructions, so each pass does little.
    std::vector<Pass> passes = {{kLevel, 1}};
    if (directional) {
        passes = {{kLevel, kPlaneMargin},
                  {kDifferences, 3, 0},
                  {kDifferences, 3, 1},
                  {kBlend, 1, 0},
                  {kBlend, 1, 1}};
    }
    for (const Colour colour : {kRed, kGreen, kBlue})
        passes.push_back({kInterpolate, 0, colour});
    passes.push_back({kColour});
    passes.push_back({kStore});
    return passes;
}

// Only what the pass depends on, so that formats share programs.
opencl::BuildOptions buildOptions(const Parameters &parameters, const Pass &pass)
{
    opencl::BuildOptions options;
    options.define("STEPS", pass.steps).define("PART", pass.part);
    if (pass.steps & kLevel) {
        const RawFormat &in = *parameters.in;
        int high = 0;
        int low = 0;
        int lift = 0;
        for (int index = 0; index < in.groupSamples; index++) {
            high |= in.fields[index].highByte << 4 * index;
            low |= in.fields[index].lowByte << 4 * index;
            lift |= in.fields[index].lift << 4 * index;
        }
        options.define("DEPTH", in.depth)
            .define("GROUP_SAMPLES", in.groupSamples)
            .define("GROUP_BYTES", in.groupBytes)
            .define("HIGH_BYTES", high)
            .define("LOW_BYTES", low)
            .define("LIFTS", lift)
            .define("SPLIT", in.fields[0].split);
    }
    if (pass.steps & kInterpolate)
        options.define("METHOD", static_cast<int>(parameters.method));
    if ((pass.steps & kStore) && parameters.out->isRgb()) {
        options.define("PIXEL_BYTES", parameters.out->pixelBytes())
            .define("BLUE_FIRST", parameters.out->blueFirst())
            .define("FILLER_FIRST", parameters.out->fillerFirst());
    } else if (pass.steps & kStore) {
        options.define("YUV_PLANES", parameters.out->planeCount);
    }
    return options;
}

class PassLauncher final : public Launcher {
public:
    PassLauncher(const Parameters &parameters, opencl::Builder &builder)
        : parameters_(parameters), shape_(builder.shape()),
          stripCells_(shape_.deviceClass == opencl::DeviceClass::LargeGpu ? 1 << 22 : 1 << 18),
          passes_(passesFor(parameters.method, shape_.deviceClass))
    {
        for (const Pass &pass : passes_) {
            kernels_.push_back(builder.kernel(kernels::debayer, buildOptions(parameters, pass),
                                              "debayer", {32, 4}));
        }
        if (shape_.deviceClass == opencl::DeviceClass::LargeGpu &&
            parameters.method == Method::Bilinear && parameters.in->depth == 8 &&
            tuning_.plainOutput(parameters)) {
            wide_.emplace(builder.kernel(kernels::debayer_wide, buildOptions(parameters, {kStore}),
                                         "bilinear_wide", {32, 4}));
        }
        const YuvWeights w(parameters.colorimetry);
        weights_ = {{w.y[0], w.y[1], w.y[2], static_cast<cl_ushort>(w.lumaOffset), w.u[0], w.u[1],
                     w.u[2], 0, w.v[0], w.v[1], w.v[2], 0}};
    }

    void update(const Operation &operation) override
    {
        tuning_ = static_cast<const Demosaicer &>(operation).tuning();
    }

    void enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                 const opencl::DeviceImage &out) override
    {
        if (wide_ && tuning_.plainBytes(parameters_) && tuning_.plainOutput(parameters_) &&
            (in.width | in.picture.x | in.picture.width) % 8 == 0 && in.rowsAligned(8) &&
            out.rowsAligned(8)) {
            launchWide(queue, in, out);
            return;
        }
        if (tuning_.gamma && tuning_.gamma != uploadedGamma_) {
            gamma_.upload(queue, tuning_.gamma->table);
            uploadedGamma_ = tuning_.gamma;
        }

        // Strips bound the planes between passes, whatever the size of the frame.
        const int cellsX = divideUp(out.width, 2);
        const int cellsY = divideUp(out.height, 2);
        const int stripRows = passes_.size() == 1 ? cellsY : std::min(cellsY, stripCells_ / cellsX);
        const int pitch = 2 * (cellsX + 2 * kPlaneMargin);
        const int planeSize = passes_.size() == 1 ? 0 : pitch * 2 * (stripRows + 2 * kPlaneMargin);
        planes_.reserve(queue, sizeof(uint16_t) * kPlaneCount * planeSize);
        gamma_.reserve(queue, 0);

        for (int top = 0; top < cellsY; top += stripRows) {
            const cl_int4 grid{{cellsX, std::min(stripRows, cellsY - top), pitch, planeSize}};
            for (size_t index = 0; index < passes_.size(); index++) {
                if (passes_[index].steps != kColour || tuning_.mixes || tuning_.gamma)
                    launch(queue, index, in, out, grid, top);
            }
        }
    }

private:
    void launchWide(opencl::Queue &queue, const opencl::DeviceImage &in,
                    const opencl::DeviceImage &out)
    {
        const Rect &picture = in.picture;
        const bool ownFirst =
            (tuning_.colourOf(picture.y) == kBlue) == parameters_.out->blueFirst();
        wide_->setArguments(
            in.buffers[0], out.buffers[0],
            cl_int4{{in.offsets[0], in.planes[0].stride, in.width / 8 - 1, in.height - 1}},
            cl_int4{{picture.x / 8, picture.y, picture.width, picture.height}},
            cl_int4{{out.offsets[0], out.planes[0].stride, tuning_.parityOf(picture.y), ownFirst}});
        queue.launch(*wide_, {shape_.columns(picture.width, 8),
                              static_cast<size_t>(divideUp(picture.height, 2))});
    }

    void launch(opencl::Queue &queue, size_t index, const opencl::DeviceImage &in,
                const opencl::DeviceImage &out, cl_int4 grid, int top)
    {
        const Rect &picture = in.picture;
        const int pattern = static_cast<int>(tuning_.pattern);
        const bool flipX = ((pattern ^ picture.x) & 1) != 0;
        const bool flipY = ((pattern >> 1 ^ picture.y) & 1) != 0;
        const cl_int4 mapping{{flipX ? 2 * grid.s[0] - 1 : 0,
                               2 * top + (flipY ? 2 * grid.s[1] - 1 : 0), flipX ? -1 : 1,
                               flipY ? -1 : 1}};

        const int last = out.planeCount - 1;
        const int u = std::min(1, last);
        const int margin = passes_[index].margin;
        const auto &m = tuning_.matrix;
        kernels_[index].setArguments(
            in.buffers[0], planes_.handle(), gamma_.handle(), out.buffers[0], out.buffers[u],
            out.buffers[last],
            cl_int4{{in.offsets[0], in.planes[0].stride, in.width - 1, in.height - 1}},
            cl_int4{{picture.x, picture.y, picture.width, picture.height}}, grid, mapping,
            cl_uint4{{tuning_.scales[kRed], tuning_.scales[kGreen], tuning_.scales[kBlue],
                      static_cast<cl_uint>(tuning_.levels.span) << 16 | tuning_.levels.black}},
            cl_int4{{m[0], m[1], m[2], tuning_.mixes ? tuning_.matrixShift : 0}},
            cl_int4{{m[3], m[4], m[5], tuning_.gamma != nullptr}},
            cl_int4{{m[6], m[7], m[8], margin}},
            cl_int4{{out.offsets[0], out.offsets[u], out.offsets[last], out.rowsAligned(4)}},
            cl_int4{{out.planes[0].stride, out.planes[u].stride, out.planes[last].stride, 0}},
            weights_);
        queue.launch(kernels_[index], {shape_.columns(grid.s[0] + 2 * margin),
                                       static_cast<size_t>(grid.s[1] + 2 * margin)});
    }

    const Parameters parameters_;
    const opencl::Shape shape_;
    const int stripCells_;
    const std::vector<Pass> passes_;
    std::vector<opencl::Kernel> kernels_;
    std::optional<opencl::Kernel> wide_;
    cl_ushort16 weights_{};

    Tuning tuning_;
    opencl::GrowingBuffer planes_;
    opencl::GrowingBuffer gamma_;
    const GammaCurve *uploadedGamma_ = nullptr;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Parameters &parameters, opencl::Builder &builder)
{
    return std::make_unique<PassLauncher>(parameters, builder);
}

} // namespace clvideo::debayer
