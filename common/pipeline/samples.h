// SPDX-License-Identifier: LGPL-2.1-or-later
// The working samples of the resampler and of the steps around it. A row holds one component, in
// the order of its pixels. The SIMD code and the kernels do exactly what is defined here.
//
// A code of fewer than 16 bits is scaled to 15 bits, so that a difference of two fits in 16. A code
// of 16 bits has 32768 subtracted.
#pragma once

#include "image/pixel_format.h"

#include <algorithm>

namespace clvideo::pipeline {

using Sample = int16_t;
// These have a row for each component, or for each channel of a word. Unused ones are null.
using SampleRows = std::array<Sample *, 4>;
using ConstSampleRows = std::array<const Sample *, 4>;

// Vectors may read and write this many samples past the end of a row.
constexpr int kRowSpare = 64;
// This rounds to the highest code at every depth.
constexpr Sample kOpaque = INT16_MAX;

// RGB16 is widened to 8 bits.
inline int sampleDepth(const PixelFormat &format)
{
    return std::max(format.depth, 8);
}

constexpr Sample lowestSample(int depth)
{
    return depth == 16 ? INT16_MIN : 0;
}

constexpr int sampleShift(int depth)
{
    return depth == 16 ? 0 : 15 - depth;
}

constexpr Sample toSample(int code, int depth)
{
    return static_cast<Sample>((code << sampleShift(depth)) + lowestSample(depth));
}

constexpr int toCode(int sample, int depth)
{
    const int shift = sampleShift(depth);
    return std::min((sample - lowestSample(depth) + (1 << shift >> 1)) >> shift, (1 << depth) - 1);
}

// Each step's result is clamped in this way.
constexpr Sample clampSample(int64_t value, Sample lowest)
{
    return static_cast<Sample>(std::clamp<int64_t>(value, lowest, INT16_MAX));
}

// RGB16's channels of 5 and 6 bits are multiplied by these, and shifted right by their number of
// bits. White then has the sample of the code 255.
constexpr int kFiveBitScale = 33693;
constexpr int kSixBitScale = 33159;

// Describes a row of words, which each have one sample for every channel.
struct WordLayout {
    int channels = 1;
    // At 8 a channel is a byte, and above that two bytes. At 6 the word is a pixel of RGB16, with
    // blue in its first channel.
    int depth = 8;
    int shift = 0; // This is the position of a sample's lowest bit in its two bytes.
    bool bigEndian = false;

    // Returns the layout of `wordBytes` that hold this component.
    static WordLayout of(const PixelFormat &format, const Component &component, int wordBytes)
    {
        if (format.depth <= 8)
            return {format.depth < 8 ? 3 : wordBytes, format.depth};
        return {wordBytes / 2, format.depth, component.shift % 16, format.bigEndian};
    }

    int channelBytes() const { return depth > 8 ? 2 : 1; }
    int bytes() const { return depth < 8 ? 2 : channels * channelBytes(); }
    int channelOf(const Component &component) const
    {
        return depth < 8 ? component.shift / 5 : component.shift / (8 * channelBytes()) % channels;
    }
};

} // namespace clvideo::pipeline
