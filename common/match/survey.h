// SPDX-License-Identifier: LGPL-2.1-or-later
// Upper bounds for the merit of every position, from Fourier transforms in single precision.
#pragma once

#include "match/planes.h"
#include "match/tiling.h"

namespace clvideo::match {

// A grid of complex numbers is stored as strips of kStripWidth columns. Each row of a strip has
// its real parts and then its imaginary ones, so a transform down the columns shuffles nothing.
constexpr int kStripWidth = 8;
constexpr int kStripRow = 2 * kStripWidth;

// The spare row keeps neighbouring strips out of each other's cache sets.
constexpr ptrdiff_t stripPitch(int rows)
{
    return ptrdiff_t{kStripRow} * (rows + 1);
}

// The floats in a grid of this size, or in its transpose.
inline size_t gridLength(Size size)
{
    return 2 * (size.area() + std::max(size.width, size.height));
}

// Each channel's sums, then those of squares, then of squares over 256. All wrap at 2^32.
struct Integrals {
    static int planePitch(Size tile) { return tile.width + kCell; }
    static int rowPitch(Size tile, int channels) { return planePitch(tile) * (channels + 2); }
};

// What the survey needs of one pattern, and where it leaves the bounds.
struct Subject {
    const Pattern *pattern = nullptr;
    std::vector<CornerPair> corners;
    float *spectra = nullptr; // A grid for each channel.

    Size cells;
    float *cellBounds = nullptr;
    float *bounds = nullptr; // kCellPositions for each cell, in raster order.
};

// One thread's.
struct SurveyWorkspace {
    cpu::Scratch<float> grid;
    cpu::Scratch<float> spectra;
    cpu::Scratch<float> strip;
    std::array<cpu::Scratch<uint32_t>, 2> integrals;
};

// Fills subject.spectra.
void transformPattern(const Subject &subject, Size tile, SurveyWorkspace &workspace);

// Two tiles go through one transform, as its real and imaginary parts.
struct SurveyJob {
    Method method;
    const Planes &frame;
    const Group &group;
    const std::vector<Subject> &subjects;
    int pair;
    SurveyWorkspace &workspace;
};
int tilePairs(const Group &group);
void surveyTiles(const SurveyJob &job);

} // namespace clvideo::match
