// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/demosaicer.h"

#include "debayer/opencl.h"
#include "opencl/external_memory.h"
#include "schedule/frame.h"
#include "schedule/pool_memory.h"

namespace clvideo::debayer {
namespace {

chain::Request requestFor(const Parameters &parameters)
{
    chain::Request request = chain::Request::unscaled(rowTypeFor(parameters.out), parameters.out);
    request.method = chain::ScaleMethod::Auto;
    request.scales = parameters.scales;
    request.computesRows = true;
    return request;
}

// Mapping would download a frame that only a device has. For a dmabuf, it would synchronize the
// CPU's caches, which a device that imports the frame does not need.
bool isCheapToMap(Frame &frame)
{
    if (PoolMemory *memory = frame.residence(0).memory)
        return memory->storage().onHost();
    const opencl::ExternalMemory *external = frame.external(0);
    return !external || !external->source().dmabuf;
}

} // namespace

Demosaicer::Demosaicer(Parameters parameters, std::shared_ptr<Controls> controls)
    : parameters_(std::move(parameters)), controls_(std::move(controls)), source_(parameters_),
      chain_(requestFor(parameters_))
{
}

void Demosaicer::setFraming(const Framing &framing)
{
    chainSettings_.framing = {std::nullopt, {}, framing.fit, framing.inAspect, framing.outAspect};
}

Transform Demosaicer::transform(const Geometry &in, const Geometry &out) const
{
    const int binning = parameters_.binning;
    Transform result = chainSettings_.framing.transform(
        {0, 0, in.picture.width / binning, in.picture.height / binning}, out.width, out.height);
    const Rect &shown = result.source;
    result.source = {in.picture.x + shown.x * binning, in.picture.y + shown.y * binning,
                     shown.width * binning, shown.height * binning};
    return result;
}

Levels Demosaicer::usableLevels(const Settings &settings, const Warn &warn)
{
    const int depth = parameters_.in->depth;
    const std::optional<Levels> levels = levelsFor(settings, depth);
    // This is no error, because an application can only set the two levels one after the other.
    if (!levels && !levelsWereBad_) {
        warn("black-level " + std::to_string(settings.blackLevel) +
             " is not below the white level of this " + std::to_string(depth) +
             "-bit input, so both levels are ignored");
    }
    levelsWereBad_ = !levels;
    return levels.value_or(Levels{0, (1 << depth) - 1});
}

bool Demosaicer::beginFrame(FrameList inputs, const Warn &warn)
{
    Frame &in = *inputs[0];
    const Settings settings =
        withTunedLevels(withTunedDefaults(controls_->get(), parameters_.tuning.get()), parameters_);
    setup_ = {in.geometry(), settings, usableLevels(settings, warn), controls_->inUse(), shading_};
    if (!leavesMeasuringToBackend_ && isCheapToMap(in))
        measureOnHost(in.map());
    return true;
}

void Demosaicer::measureOnHost(const HostImage &in)
{
    FrameSetup setup = setup_;
    gatherSamples(in, *parameters_.in, setup.grid(), samples_);
    setup.complete(parameters_, samples_);
    adopt(setup);
}

void Demosaicer::adopt(const FrameSetup &complete)
{
    setup_ = complete;
    shading_ = setup_.coefficients().shading;
    controls_->setInUse(setup_.inUse());
}

void Demosaicer::runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands)
{
    if (!setup_.isComplete())
        measureOnHost(inputs[0]);
    source_.setFrame(inputs[0], setup_.coefficients());
    const std::string &steps =
        chain_.run(chain::CpuChain::Picture{&source_, &chainSettings_, out}, bands);
    plan_.assign("bayer ").append(source_.loopName()).append(" -> ").append(steps);
}

std::unique_ptr<Launcher> Demosaicer::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(parameters_, requestFor(parameters_), builder);
    return nullptr;
}

std::vector<SelfCheck> Demosaicer::selfChecks() const
{
    // This overrules a tuning, whose stages would keep the kernel for plain bytes from running.
    Settings noStage;
    noStage.chosen = {true, true, {true, true, true}, true, true, true};

    Settings allStages;
    allStages.pattern = Pattern::Bggr;
    allStages.blackLevel = 9;
    allStages.gains = {1.7, 1, 1.3};
    allStages.matrix = {1.5, -0.3, -0.2, -0.25, 1.4, -0.15, 0.05, -0.45, 1.4};
    allStages.offsets = {0.02, -0.01, 0.03};
    allStages.gamma = Gamma::Srgb;
    allStages.contrast = 1.2;
    allStages.autoWhiteBalance = true;

    std::vector<SelfCheck> checks;
    const auto add = [&](int width, int height, bool plain, int outWidth, int outHeight) {
        const auto controls = std::make_shared<Controls>();
        const auto demosaicer = std::make_shared<Demosaicer>(parameters_, controls);
        controls->edit([&](Settings &settings) { settings = plain ? noStage : allStages; });
        demosaicer->leavesMeasuringToBackend_ = !plain;
        checks.push_back({demosaicer,
                          {tightGeometry(parameters_.in->rowBytes(width), width, height)},
                          tightGeometry(*parameters_.out.format, outWidth, outHeight)});
    };
    const int binning = parameters_.binning;
    // Only frames of an even height reach every kernel of a GPU.
    add(kSelfCheckWidths[0], 14, true, kSelfCheckWidths[0] / binning, 14 / binning);
    for (const int width : kSelfCheckWidths) {
        const int height = width % 2 == 0 ? 14 : 13;
        add(width, height, false, width / binning, height / binning);
    }
    // A small reduction and a large one take different kernels.
    if (parameters_.scales) {
        add(40 * binning, 12 * binning, false, 32, 9);
        add(40 * binning, 12 * binning, false, 11, 5);
    }
    return checks;
}

std::string Demosaicer::kind() const
{
    std::string kind = "debayer " + std::to_string(static_cast<int>(parameters_.method)) + " " +
                       parameters_.in->suffix + " " + parameters_.out.format->name;
    if (parameters_.binning > 1)
        kind += " binning " + std::to_string(parameters_.binning);
    return kind + (parameters_.mono ? " mono" : "") + (parameters_.scales ? " scales" : "") +
           (parameters_.out.format->isSubsampled(1) && parameters_.out.site.cositedX ? " cosited"
                                                                                     : "") +
           (parameters_.correctsDefects ? " defects" : "") +
           (parameters_.correctsShading() ? " shading" : "");
}

// The copy has its own Controls, so that what it measures does not reach the stream.
std::unique_ptr<Operation> Demosaicer::snapshot() const
{
    auto copy = std::make_unique<Demosaicer>(parameters_, std::make_shared<Controls>());
    copy->setup_ = setup_;
    copy->chainSettings_ = chainSettings_;
    return copy;
}

} // namespace clvideo::debayer
