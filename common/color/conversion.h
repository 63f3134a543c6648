// SPDX-License-Identifier: LGPL-2.1-or-later
// The fixed-point arithmetic that takes working samples from one colour model, range and depth to
// another. The SIMD code and the kernels do exactly what is defined here.
#pragma once

#include "color/color_map.h"
#include "color/yuv_to_rgb.h"
#include "image/video_type.h"
#include "rows/row.h"

#include <optional>

namespace clvideo::chain {

// A component of the output is (bias + the sum of weight * input) >> shift, clamped.
struct Formula {
    // Returns the components of the input that it reads, as bits.
    int inputs() const;
    // Returns a formula whose result is an 8-bit code, rounded as its sample would be.
    Formula toBytes() const
    {
        constexpr int kMore = sampleShift(8);
        return {weights, bias + (1 << (shift + kMore - 1)), shift + kMore, false};
    }

    std::array<int16_t, 4> weights{};
    int32_t bias = 0;
    int shift = 0;
    bool copies = false; // The result is the same component of the input, unchanged.
};

// Returns whether the pixels need a ColorMap.
bool changesColorSpace(const VideoType &source, const VideoType &target);

class ColorConversion {
public:
    ColorConversion(const VideoType &source, const VideoType &target);

    // Returns the components of the input that these components of the output need. Both are bits.
    int inputsFor(int outputs) const;
    // Returns an ARGB colour of sRGB as samples of the output.
    std::array<Sample, 4> colorOf(uint32_t argb) const;

    // If the colour space changes, this comes first, and the formulas start from its R', G' and B'.
    std::optional<ColorMap> map;
    std::array<Formula, 4> formulas;
    // If this is set, it replaces the first three formulas. It takes Y, V and U to bytes of red,
    // green and blue, as clyuv2rgb does.
    std::optional<YuvToRgb> toRgb;
    // The luma's weights are whole 256ths, so that it can be computed in 8-bit lanes.
    bool coarseLuma = false;

private:
    const VideoType to_;
    const int colorsIn_; // These are the bits of the input's components, but for alpha.
};

} // namespace clvideo::chain
