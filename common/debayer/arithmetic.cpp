// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/arithmetic.h"

#include <cmath>

namespace clvideo::debayer {

std::optional<Levels> levelsFor(const Settings &settings, int depth)
{
    const unsigned white = settings.whiteLevel != 0 ? settings.whiteLevel : (1U << depth) - 1;
    if (settings.blackLevel >= white)
        return std::nullopt;
    return Levels{static_cast<int>(settings.blackLevel),
                  static_cast<int>(white - settings.blackLevel)};
}

YuvWeights::YuvWeights(Colorimetry colorimetry)
    : lumaOffset((colorimetry.fullRange ? 0 : 16 * 256) + 128)
{
    const LumaWeights luma = lumaWeights(colorimetry.matrix);
    const auto scaled = [](double span, double red, double green, double blue) {
        const auto one = [&](double weight) {
            return static_cast<uint16_t>(std::lround(weight * span * 256 * 65536 / kFullScale));
        };
        return std::array{one(red), one(green), one(blue)};
    };
    const double chromaSpan = colorimetry.fullRange ? 255 : 224;
    y = scaled(colorimetry.fullRange ? 255 : 219, luma.red, luma.green(), luma.blue);
    u = scaled(chromaSpan / 2 / (1 - luma.blue), luma.red, luma.green(), 1 - luma.blue);
    v = scaled(chromaSpan / 2 / (1 - luma.red), 1 - luma.red, luma.green(), luma.blue);
}

bool needsExactGamma(const Parameters &parameters, const Settings &settings)
{
    // A fitted curve is off by up to 0.65 of an 8-bit code. More contrast would make that a whole
    // one.
    constexpr double kMaxContrast = 1.5;
    return parameters.out.format->depth > 8 || settings.contrast > kMaxContrast;
}

Coefficients coefficientsFor(const Parameters &parameters, const Settings &settings, Levels levels)
{
    Coefficients coefficients;
    coefficients.pattern = settings.pattern.value_or(parameters.pattern);
    coefficients.levels = levels;
    for (const Color color : {kRed, kGreen, kBlue}) {
        // The scale is rounded up, so that the white level reaches full scale.
        const double scale = std::ceil(settings.gains[color] * kFullScale * 65536 / levels.span);
        coefficients.scales[color] = static_cast<uint32_t>(std::min<double>(scale, UINT32_MAX));
    }

    const ColorMatrix saturation = chain::saturationMatrix(settings.saturation);
    const ColorMatrix matrix = chain::multiply(saturation, settings.matrix);
    if (!parameters.mono && (matrix != kIdentity || settings.offsets != ColorOffsets{}))
        coefficients.matrix.emplace(matrix, chain::multiply(saturation, settings.offsets));
    if (settings.contrast != 1)
        coefficients.contrast.emplace(settings.contrast);
    coefficients.gamma = chain::gammaCurve(settings.gamma, needsExactGamma(parameters, settings));
    return coefficients;
}

} // namespace clvideo::debayer
