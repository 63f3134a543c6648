// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/opencl.h"

#include "chain/device_chain.h"
#include "debayer/demosaic_kernel.h"
#include "debayer/demosaicer.h"
#include "debayer/raw_kernels.h"

namespace clvideo::debayer {
namespace {

// The first one that takes a frame is used. The names appear in the plan.
constexpr std::array<std::pair<const char *, MakeDemosaicKernel *>, 4> kKernels = {{
    {"wide", makeWideKernel},
    {"strips", makeStripsKernel},
    {"quads", makeQuadsKernel},
    {"passes", makeGeneralKernel},
}};

// The gamma table on the device.
class CurveTable {
public:
    // With `oneCurve`, this moves the contrast into the gamma curve.
    cl_mem update(opencl::Queue &queue, Coefficients &coefficients, bool oneCurve)
    {
        const chain::GammaCurve *gamma = coefficients.gamma;
        std::optional<chain::Contrast> contrast;
        if (oneCurve && coefficients.contrast) {
            contrast.swap(coefficients.contrast);
            coefficients.gamma = &joined_;
        }
        if (coefficients.gamma && !(uploaded_ == Key(gamma, contrast))) {
            uploaded_.reset(); // The upload may throw.
            joined_.table.resize(contrast ? kFullScale + 1 : 0);
            for (size_t x = 0; x < joined_.table.size(); x++)
                joined_.table[x] = contrast->at(gamma ? gamma->table[x] : x);
            buffer_.upload(queue, coefficients.gamma->table);
            uploaded_.emplace(gamma, contrast);
        }
        return buffer_.reserve(queue, 0)();
    }

private:
    using Key = std::pair<const chain::GammaCurve *, std::optional<chain::Contrast>>;

    chain::GammaCurve joined_;
    std::optional<Key> uploaded_;
    opencl::GrowingBuffer buffer_;
};

class DemosaicLauncher final : public Launcher {
public:
    DemosaicLauncher(Parameters parameters, const chain::Request &request, opencl::Builder &builder)
        : parameters_(std::move(parameters)), chain_(request, builder),
          gatherer_(*parameters_.in, builder),
          corrector_(parameters_, builder), target_{parameters_, corrector_.outputFormat(),
                                                    *request.in.format,
                                                    YuvWeights(request.in.colorimetry),
                                                    builder.forSmallGpu()}
    {
        for (size_t index = 0; index < kKernels.size(); index++)
            kernels_[index] = kKernels[index].second(target_, builder);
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
        const Geometry geometry = pictureOf(inputs[0], parameters_.binning, target_.out);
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
        Coefficients coefficients = setup_.coefficients();
        opencl::DeviceImage in = raw;
        corrector_.enqueue(queue, in, coefficients);
        cl_mem gamma = gamma_.update(queue, coefficients, target_.oneCurve);
        size_t index = 0;
        while (!kernels_[index] || !kernels_[index]->enqueue({queue, in, out, coefficients, gamma}))
            index++;
        return kKernels[index].first;
    }

    const Parameters parameters_;
    chain::DeviceChain chain_;
    SampleGatherer gatherer_;
    MosaicCorrector corrector_;
    const KernelTarget target_;
    std::array<std::unique_ptr<DemosaicKernel>, kKernels.size()> kernels_;

    FrameSetup setup_;
    chain::Settings chainSettings_;
    opencl::ScratchImage scratch_;
    std::string plan_;
    bool measures_ = false;
    CurveTable gamma_;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Parameters &parameters, const chain::Request &request,
                                       opencl::Builder &builder)
{
    return std::make_unique<DemosaicLauncher>(parameters, request, builder);
}

} // namespace clvideo::debayer
