// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions compute an upper bound of every position's score, with FFTs in single precision.
#pragma once

#include "fft/grid.h"
#include "match/planes.h"
#include "match/tiling.h"

namespace clvideo::match {

// A tile has an integral image for each channel, then one of the squares, and then one of the
// squares divided by 256. All of them wrap at 2^32.
struct Integrals {
    static int planePitch(Size tile) { return tile.width + kCell; }
    static int rowPitch(Size tile, int channels) { return planePitch(tile) * (channels + 2); }
};

// This holds one pattern's spectrum, and points to where its bounds go. It owns none of the arrays.
struct PatternSpectrum {
    const Pattern *pattern = nullptr;
    std::vector<CornerPair> corners;
    float *grids = nullptr; // There is one grid for each channel.

    Size cells;
    float *cellBounds = nullptr;
    float *bounds = nullptr; // There are kCellPositions bounds for each cell, in raster order.
};

// This is the scratch memory for one thread.
struct FftWorkspace {
    cpu::Scratch<float> grid;
    cpu::Scratch<float> spectra;
    cpu::Scratch<float> strip;
    std::array<cpu::Scratch<uint32_t>, 2> integrals;
};

// Transforms the pattern, and writes the result to spectrum.grids.
void transformPattern(const PatternSpectrum &spectrum, Size tile, FftWorkspace &workspace);

// Two tiles go through one transform, as its real and imaginary parts.
struct FftBoundsJob {
    Method method;
    const Planes &frame;
    const Group &group;
    const std::vector<PatternSpectrum> &patternSpectra;
    int pair;
    FftWorkspace &workspace;
};
int tilePairs(const Group &group);
void boundTilePair(const FftBoundsJob &job);

} // namespace clvideo::match
