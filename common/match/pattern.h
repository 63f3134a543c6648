// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/controls.h"

namespace clvideo::match {

// A template in the frame's channels, with the sums that scores need.
class Pattern {
public:
    // Rows are padded to a multiple of this, with pixels that are left out.
    static constexpr int kRowStep = 32;

    Pattern(const Template &source, unsigned slot, const Parameters &parameters);

    // 1 for a pixel that counts, else 0.
    const uint8_t *mask(int y) const { return &bytes_[rowStart(y)]; }
    // 0 where the mask is.
    const uint8_t *row(int channel, int y) const
    {
        return mask(y) + ptrdiff_t{pitch_} * (1 + channel);
    }

    double mean(int channel) const
    {
        return static_cast<double>(sums[channel]) / static_cast<double>(count);
    }
    // The pattern cut into pieces of this size, less the empty ones. Those furthest from its mean
    // colour come first, since they rule out the most windows.
    std::vector<Rect> tellingAreas(Size piece) const;

    const std::string name;
    const unsigned index;
    const int width;
    const int height;
    const int channels;

    // Over the pixels that count.
    int64_t count = 0;
    std::array<int64_t, 3> sums{};
    int64_t squares = 0;
    int64_t spread = 0; // count² times the variance, over all channels.

private:
    int64_t contrast(Rect area) const;
    size_t rowStart(int y) const { return size_t{1} * y * pitch_ * (1 + channels); }

    const int pitch_;
    std::vector<uint8_t> bytes_;
};

using Patterns = std::vector<Pattern>;

Patterns makePatterns(const Templates &templates, const Parameters &parameters);

} // namespace clvideo::match
