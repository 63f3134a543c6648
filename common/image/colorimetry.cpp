// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/colorimetry.h"

#include <algorithm>
#include <cmath>

namespace clvideo {

LumaWeights lumaWeights(Matrix matrix)
{
    switch (matrix) {
    case Matrix::Bt709:
        return {0.2126, 0.0722};
    case Matrix::Bt2020:
        return {0.2627, 0.0593};
    case Matrix::Smpte240m:
        return {0.212, 0.087};
    case Matrix::Fcc:
        return {0.30, 0.11};
    case Matrix::Bt601:
        break;
    }
    return {0.299, 0.114};
}

std::array<uint8_t, 3> ycbcrOf(uint8_t red, uint8_t green, uint8_t blue, Colorimetry colorimetry)
{
    const LumaWeights weights = lumaWeights(colorimetry.matrix);
    const double luma = weights.red * red + weights.green() * green + weights.blue * blue;
    const double chromaScale = colorimetry.fullRange ? 0.5 : 112.0 / 255;
    const auto byte = [](double value) {
        return static_cast<uint8_t>(std::min(std::lround(value), 255L));
    };
    return {byte(colorimetry.fullRange ? luma : 16 + luma * 219 / 255),
            byte(128 + chromaScale * (blue - luma) / (1 - weights.blue)),
            byte(128 + chromaScale * (red - luma) / (1 - weights.red))};
}

} // namespace clvideo
