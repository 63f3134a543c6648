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

bool needsExactGamma(const Parameters &parameters, const Settings &settings)
{
    // A fitted curve is off by up to 0.65 of an 8-bit code. More contrast would make that a whole
    // one.
    constexpr double kMaxContrast = 1.5;
    return parameters.out->depth > 8 || settings.contrast > kMaxContrast;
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

    const ColorMatrix saturation = pipeline::saturationMatrix(settings.saturation);
    const ColorMatrix matrix = pipeline::multiply(saturation, settings.matrix);
    if (!parameters.mono && (matrix != kIdentity || settings.offsets != ColorOffsets{}))
        coefficients.matrix.emplace(matrix, pipeline::multiply(saturation, settings.offsets));
    if (settings.contrast != 1)
        coefficients.contrast.emplace(settings.contrast);
    coefficients.gamma =
        pipeline::gammaCurve(settings.gamma, needsExactGamma(parameters, settings));
    return coefficients;
}

} // namespace clvideo::debayer
