// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/demosaicer.h"

#include "debayer/cpu.h"
#include "debayer/opencl.h"
#include "debayer/white_balance.h"
#include "schedule/frame.h"

namespace clvideo::debayer {
namespace {

// White balance moves this part of the way to its target in each frame, and 99% in 21 frames.
constexpr double kBalanceSpeed = 0.2;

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

void Demosaicer::balance(Frame &in, Levels levels, Settings &settings) const
{
    const Controls::InUse last = controls_->inUse();
    const std::optional<Balance> wanted = measureBalance(
        in.map(), *parameters_.in, settings.pattern.value_or(parameters_.pattern), levels);
    // The first frame is balanced at once, because it may be the only one.
    const double speed = last.stride == 0 ? 1 : kBalanceSpeed;

    for (const Color color : {kRed, kBlue}) {
        double &gain = settings.gains[color];
        gain = last.gains[color];
        if (wanted) {
            const double ratio = color == kRed ? wanted->red : wanted->blue;
            gain += speed * (std::min(ratio * settings.gains[kGreen], kMaxGain) - gain);
        }
    }
}

bool Demosaicer::beginFrame(Frame &in, const Warn &warn)
{
    Settings settings = controls_->settings();
    const Levels levels = usableLevels(settings, warn);
    if (settings.autoWhiteBalance)
        balance(in, levels, settings);
    coefficients_ = coefficientsFor(parameters_, settings, levels);
    controls_->setInUse({settings.gains, std::abs(in.geometry().planes[0].stride)});
    return true;
}

void Demosaicer::runOnCpu(const HostImage &in, const HostImage &out, cpu::RowBands &bands)
{
    // These tables are indexed by Method.
    constexpr std::array kPixelCost = {5, 8, 24};
    constexpr std::array kRadius = {1, 2, 6};
    const auto method = static_cast<size_t>(parameters_.method);

    pipeline::BandPlan work;
    work.transform = Transform::between(in, out);
    work.footprint = {kRadius[method], kRadius[method]};
    work.rowCost = size_t{1} * out.width * kPixelCost[method];
    // Each band repeats the work on its footprint, so a larger radius needs longer bands.
    work.uncachedRows = 32 * std::min(kRadius[method], 2);
    work.streamableBytes = static_cast<size_t>(out.planes[0].span());
    driver_.run(
        bands, in, work,
        [&](auto &scratch) { pipeline::RowAllocator::reserve(scratch, kScratchRows, in.width); },
        [&](const pipeline::BandTask &band, auto &scratch) {
            demosaicRows({parameters_,
                          coefficients_,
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
    constexpr int kHeight = 13;
    Settings allStages;
    allStages.pattern = Pattern::Bggr;
    allStages.blackLevel = 9;
    allStages.gains = {1.7, 1, 1.3};
    allStages.matrix = {1.5, -0.3, -0.2, -0.25, 1.4, -0.15, 0.05, -0.45, 1.4};
    allStages.gamma = Gamma::Srgb;

    std::vector<SelfCheck> checks;
    for (const int width : kSelfCheckWidths) {
        const auto controls = std::make_shared<Controls>();
        if (width == kSelfCheckWidths.back())
            controls->change([&](Settings &settings) { settings = allStages; });
        checks.push_back({std::make_shared<Demosaicer>(parameters_, controls),
                          tightGeometry(parameters_.in->rowBytes(width), width, kHeight),
                          tightGeometry(*parameters_.out, width, kHeight)});
    }
    return checks;
}

std::string Demosaicer::kind() const
{
    return "debayer " + std::to_string(static_cast<int>(parameters_.method)) + " " +
           parameters_.in->suffix + " " + parameters_.out->name;
}

std::unique_ptr<Operation> Demosaicer::snapshot() const
{
    auto copy = std::make_unique<Demosaicer>(parameters_, controls_);
    copy->coefficients_ = coefficients_;
    return copy;
}

} // namespace clvideo::debayer
