// SPDX-License-Identifier: LGPL-2.1-or-later
// Exact sums and counts for single windows of the frame.
#pragma once

#include "match/planes.h"
#include "match/score.h"

namespace clvideo::match {

WindowSums sumWindow(const Planes &frame, const Pattern &pattern, int x, int y);

// Some neighbouring pixels of a pattern, as the range of values that each accepts.
struct Stretch {
    static constexpr int kPixels = Pattern::kRowStep;
    // A count is looked at after so many stretches, and a list holds a multiple of them.
    static constexpr size_t kBatch = 4;

    std::array<std::array<uint8_t, kPixels>, 3> least;
    std::array<std::array<uint8_t, kPixels>, 3> most;
    int x;
    int y;
};

// The most telling first.
std::vector<Stretch> stretchesOf(const Pattern &pattern, int tolerance);

// Fills rows of `wide` with each channel's largest values and then its smallest, in squares of
// `side` pixels. `narrow` is the frame if `from` is 1, else the same for squares of side `from`.
void findExtremes(const Planes &narrow, int from, const Planes &wide, int side, cpu::Band rows);

// For each of `count` windows from (x, y) on, `step` apart: its mismatches, or any number past
// `ceiling`. On planes of extremes, that is a lower bound for a square of windows.
struct MismatchJob {
    const Planes &planes;
    int channels;
    const std::vector<Stretch> &stretches;
    int ceiling;
};
void countMismatches(const MismatchJob &job, int x, int y, int step, int count, int *mismatches);

} // namespace clvideo::match
