// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions compute exact sums and counts for single windows of the frame.
#pragma once

#include "match/planes.h"
#include "match/score.h"

namespace clvideo::match {

WindowSums sumWindow(const Planes &frame, const Pattern &pattern, int x, int y);

// This is a horizontal run of a pattern's pixels, stored as the range of values that each accepts.
struct PixelRun {
    static constexpr int kPixels = Pattern::kRowStep;
    // The count is compared with its limit after this many runs. A list holds a multiple of this
    // number.
    static constexpr size_t kBatch = 4;

    std::array<std::array<uint8_t, kPixels>, 3> least;
    std::array<std::array<uint8_t, kPixels>, 3> most;
    int x;
    int y;
};

// Returns the pattern's runs, with the most distinctive first.
std::vector<PixelRun> pixelRunsOf(const Pattern &pattern, int tolerance);

// Fills rows of `wide` with each channel's maxima and then its minima, over squares of `side`
// pixels. `narrow` is the frame if `from` is 1. Otherwise it holds the extremes for squares of side
// `from`.
void findExtremes(const Planes &narrow, int from, const Planes &wide, int side, cpu::Band rows);

// countMismatches() handles `count` windows that start at (x, y) and are `step` pixels apart. For
// each it writes the number of mismatches, or any number above `limit` if there are more. On planes
// of extremes, the number is a lower bound for a square of windows.
struct MismatchJob {
    const Planes &planes;
    int channels;
    const std::vector<PixelRun> &runs;
    int limit;
};
void countMismatches(const MismatchJob &job, int x, int y, int step, int count, int *mismatches);

} // namespace clvideo::match
