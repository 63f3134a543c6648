// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/fast/rgb_to_yuv.h"

namespace clvideo::chain {

// Rewrites the chroma of a pair of rows where its pixels differ in alpha, as alpha_weights.h
// defines it. The weights of such a sample are so round that its sums fit 32 bits.
struct WeightedChroma {
    WeightedChroma(const ColorConversion &color, const PixelFormat &in, bool vFirst, bool cositedX);

    void correct(const RgbRowPair &rows) const;
    // Takes the sample that starts at column x.
    void correctOne(const RgbRowPair &rows, int x) const;

    static constexpr int kShift = 21;

    std::array<int, 4> bytes{}; // These are the places of the colours and the alpha in a pixel.
    // These are for the two components in their stored order. They make codes from working samples.
    std::array<std::array<int16_t, 3>, 2> weights{};
    std::array<int32_t, 2> biases{};
    bool cosited;
};

} // namespace clvideo::chain
