// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/frame_setup.h"

#include <cmath>

namespace clvideo::debayer {
namespace {

// White balance moves this part of the way to its target in each frame, and 99% in 21 frames.
constexpr double kBalanceSpeed = 0.2;
// The digital gain's logarithm moves this part of the way. So a step of 8 times takes 9 frames to
// come within 10%.
constexpr double kExposureSpeed = 0.3;
// A black frame would ask for an infinite exposure.
constexpr double kMaxExposureFactor = 64;

using Gains = std::array<double, 3>;

// A gain of 0 says nothing about the light, so it counts as a small one.
tuning::WhitePoint whitePointOf(const Gains &gains)
{
    const auto gain = [&](Color color) { return std::max(gains[color], 1e-3); };
    return {gain(kGreen) / gain(kRed), gain(kGreen) / gain(kBlue)};
}

Gains balanceFor(tuning::WhitePoint white)
{
    return {1 / white.red, 1, 1 / white.blue};
}

} // namespace

FrameSetup::FrameSetup(const Geometry &in, const Settings &settings, Levels levels,
                       const InUse &last, std::shared_ptr<const ShadingTable> shading)
    : in_(in), settings_(settings), levels_(levels), last_(last), shading_(std::move(shading))
{
}

void FrameSetup::complete(const Parameters &parameters, const GridSamples &samples)
{
    const auto measured = [&] {
        return measure(grid(), samples, settings_.pattern.value_or(parameters.pattern), levels_,
                       shading_.get());
    };
    inUse_ = last_;
    updateShading(parameters);
    if (settings_.blank) {
        makeBlankCoefficients();
        complete_ = true;
        return;
    }
    inUse_.stride = std::abs(in_.planes[0].stride);
    Measurement measurement = measured();
    chooseLight(parameters, measurement);

    // Shading depends on the light, and the measurement on the shading. Later frames refine both,
    // but the first one may be the only one.
    const std::shared_ptr<const ShadingTable> guessed = shading_;
    updateShading(parameters);
    if (isFirstFrame() && shading_ != guessed) {
        measurement = measured();
        chooseLight(parameters, measurement);
    }
    expose(measurement);
    makeCoefficients(parameters);
    complete_ = true;
}

// Sets the gains and the colour temperature.
void FrameSetup::chooseLight(const Parameters &parameters, const Measurement &measurement)
{
    const tuning::Tuning *tuning = parameters.tuning.get();
    Gains &gains = inUse_.gains = settings_.gains;
    const auto relativeToGreen = [&](double ratio) {
        return std::min(ratio * settings_.gains[kGreen], kMaxGain);
    };
    inUse_.temperature.reset();
    balanced_ = !parameters.mono && settings_.autoWhiteBalance;

    if (parameters.mono) {
        gains.fill(settings_.gains[kGreen]);
    } else if (settings_.autoWhiteBalance) {
        std::optional<Gains> balance = measurement.balance;
        if (balance && tuning)
            balance = balanceFor(tuning->nearestPlausible(whitePointOf(*balance)));
        const double speed = isFirstFrame() ? 1 : kBalanceSpeed;
        for (const Color color : {kRed, kBlue}) {
            gains[color] = last_.gains[color];
            if (balance)
                gains[color] += speed * (relativeToGreen((*balance)[color]) - gains[color]);
        }
    } else if (tuning && !tuning->whitePoints.empty()) {
        const Gains daylight = balanceFor(tuning->whitePointAt(tuning::kDefaultTemperature));
        for (const Color color : {kRed, kBlue}) {
            if (!settings_.chosen.gains[color])
                gains[color] = relativeToGreen(daylight[color]);
        }
        balanced_ = !settings_.chosen.gains[kRed] && !settings_.chosen.gains[kBlue];
    }
    if (tuning) {
        inUse_.temperature = parameters.mono ? tuning::kDefaultTemperature
                                             : tuning->temperatureOf(whitePointOf(gains));
    }
}

void FrameSetup::updateShading(const Parameters &parameters)
{
    if (!parameters.correctsShading())
        return;
    ShadingTable::Key key{in_.width, in_.height, std::nullopt,
                          inUse_.temperature.value_or(tuning::kDefaultTemperature),
                          settings_.sensorCrop};
    if (!parameters.mono)
        key.pattern = settings_.pattern.value_or(parameters.pattern);
    if (!shading_ || !shading_->serves(key))
        shading_ = std::make_shared<ShadingTable>(parameters.tuning->shading, key);
}

// A clipped sample of a colour with less gain than green could not reach white. So a white balance
// that the user did not choose raises all three colours alike.
Gains FrameSetup::raisedGains() const
{
    Gains gains = inUse_.gains;
    const double green = gains[kGreen];
    const double lowest = std::max(std::min(gains[kRed], gains[kBlue]), green / kMaxGain);
    if (balanced_ && lowest < green) {
        for (double &gain : gains)
            gain = gain / lowest * green;
    }
    return gains;
}

void FrameSetup::expose(const Measurement &measurement)
{
    const Gains gains = raisedGains();
    const auto level = [&](Color color) { return measurement.means[color] * gains[color]; };
    inUse_.level = (level(kRed) + 2 * level(kGreen) + level(kBlue)) / 4;
    inUse_.clipped = measurement.clipped;
    inUse_.exposureFactor = inUse_.level > 0
                                ? std::clamp(settings_.exposureTarget / inUse_.level,
                                             1 / kMaxExposureFactor, kMaxExposureFactor)
                                : kMaxExposureFactor;
    inUse_.digitalGain = 1;
    if (settings_.autoExposure) {
        const double wanted = std::clamp(inUse_.exposureFactor, 1.0, kMaxGain);
        const double speed = isFirstFrame() ? 1 : kExposureSpeed;
        inUse_.digitalGain = wanted * std::pow(last_.digitalGain / wanted, 1 - speed);
    }
}

void FrameSetup::makeCoefficients(const Parameters &parameters)
{
    const tuning::Tuning *tuning = parameters.tuning.get();
    Settings settings = settings_;
    settings.gains = raisedGains();
    for (double &gain : settings.gains)
        gain *= inUse_.digitalGain;
    if (tuning && !tuning->corrections.empty() && !settings.chosen.matrix) {
        const tuning::ColorCorrection correction =
            tuning->correctionAt(inUse_.temperature.value_or(0));
        settings.matrix = correction.matrix;
        settings.offsets = correction.offsets;
    }

    coefficients_ = coefficientsFor(parameters, settings, levels_);
    coefficients_.shading = shading_;
    if (tuning && !tuning->gamma.empty() && !settings.chosen.gamma)
        coefficients_.gamma = &tuning->gamma[needsExactGamma(parameters, settings) ? 1 : 0];

    // With a gain below 1, that colour cannot reach full scale. The others must stop at the same
    // value, or highlights get a tint.
    const double lowest = *std::min_element(settings.gains.begin(), settings.gains.end());
    if (balanced_ && lowest < 1)
        coefficients_.ceiling = static_cast<int>(lowest * kFullScale);
}

// Scales of 0 give black through the same kernels, so nothing is compiled.
void FrameSetup::makeBlankCoefficients()
{
    coefficients_ = {};
    coefficients_.levels = levels_;
    coefficients_.shading = shading_;
}

Settings withTunedDefaults(Settings settings, const tuning::Tuning *tuning)
{
    if (!tuning)
        return settings;
    const auto &chosen = settings.chosen;
    if (tuning->gamma.empty() && !chosen.gamma)
        settings.gamma = Gamma::Srgb;
    if (tuning->whitePoints.empty() && !chosen.autoWhiteBalance)
        settings.autoWhiteBalance = !chosen.gains[kRed] && !chosen.gains[kBlue];
    return settings;
}

Settings withTunedLevels(Settings settings, const Parameters &parameters)
{
    const tuning::Tuning *tuning = parameters.tuning.get();
    if (!tuning)
        return settings;
    const RawFormat &in = *parameters.in;
    if (tuning->whiteLevel && !settings.chosen.whiteLevel) {
        const int bits = in.depth == 16 ? tuning->bitsInWord : in.depth;
        settings.whiteLevel = static_cast<unsigned>(std::ldexp(*tuning->whiteLevel, bits - 16));
    }
    if (tuning->blackLevel && !settings.chosen.blackLevel) {
        const int bits = in.sensorBits(settings.whiteLevel);
        settings.blackLevel =
            static_cast<unsigned>(std::lround(std::ldexp(*tuning->blackLevel, bits - 16)));
    }
    return settings;
}

} // namespace clvideo::debayer
