// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/demosaicer.h"

#include "debayer/cpu.h"
#include "debayer/opencl.h"
#include "opencl/external_memory.h"
#include "schedule/frame.h"
#include "schedule/pool_memory.h"

namespace clvideo::debayer {
namespace {

// Returns the rows that a band reads above and below its own.
int radiusOf(const Parameters &parameters)
{
    constexpr std::array kMethodRadius = {1, 2, 6};
    // At the frame's edge, defect correction reads one row more than elsewhere.
    return (parameters.interpolates() ? kMethodRadius[static_cast<size_t>(parameters.method)] : 0) +
           (parameters.correctsDefects ? 3 : 0);
}

// Returns the time for an output pixel, as the number of bytes that could be copied meanwhile.
int pixelCostOf(const Parameters &parameters)
{
    constexpr std::array kMethodCost = {5, 8, 24};
    return parameters.interpolates() ? kMethodCost[static_cast<size_t>(parameters.method)]
                                     : 4 + parameters.binning * parameters.binning;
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
    const HostImage &in = inputs[0];
    if (!setup_.isComplete())
        measureOnHost(in);

    const int radius = radiusOf(parameters_);
    pipeline::BandPlan work;
    work.transform = Transform::between(in, out);
    work.transform.source.height = out.height * parameters_.binning;
    work.footprint = {radius, radius};
    work.rowCost = size_t{1} * out.width * pixelCostOf(parameters_);
    // Each band repeats the work on its footprint, so a larger radius needs longer bands.
    work.uncachedRows = (radius > 1 ? 64 : 32) / parameters_.binning;
    work.streamableBytes = static_cast<size_t>(out.planes[0].span());
    driver_.run(
        bands, in, work,
        [&](auto &scratch) { pipeline::RowAllocator::reserve(scratch, kScratchRows, in.width); },
        [&](const pipeline::BandTask &band, auto &scratch) {
            demosaicRows({parameters_,
                          setup_.coefficients(),
                          band.in,
                          {*parameters_.out, out, band.streaming},
                          band.rows,
                          scratch});
        });
}

std::unique_ptr<Launcher> Demosaicer::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(parameters_, builder);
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
    for (const int width : kSelfCheckWidths) {
        const auto controls = std::make_shared<Controls>();
        const auto demosaicer = std::make_shared<Demosaicer>(parameters_, controls);
        const bool plain = width == kSelfCheckWidths.front();
        controls->edit([&](Settings &settings) { settings = plain ? noStage : allStages; });
        demosaicer->leavesMeasuringToBackend_ = !plain;
        const int binning = parameters_.binning;
        // Only frames of an even height reach every kernel of a large GPU.
        const int height = width % 2 == 0 ? 14 : 13;
        checks.push_back({demosaicer,
                          {tightGeometry(parameters_.in->rowBytes(width), width, height)},
                          tightGeometry(*parameters_.out, width / binning, height / binning)});
    }
    return checks;
}

std::string Demosaicer::kind() const
{
    std::string kind = "debayer " + std::to_string(static_cast<int>(parameters_.method)) + " " +
                       parameters_.in->suffix + " " + parameters_.out->name;
    if (parameters_.binning > 1)
        kind += " binning " + std::to_string(parameters_.binning);
    return kind + (parameters_.mono ? " mono" : "") +
           (parameters_.correctsDefects ? " defects" : "") +
           (parameters_.correctsShading() ? " shading" : "");
}

// The copy has its own Controls, so that what it measures does not reach the stream.
std::unique_ptr<Operation> Demosaicer::snapshot() const
{
    auto copy = std::make_unique<Demosaicer>(parameters_, std::make_shared<Controls>());
    copy->setup_ = setup_;
    return copy;
}

} // namespace clvideo::debayer
