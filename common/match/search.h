// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/planes.h"

namespace clvideo::match {

// A Search answers queries on the CPU for one kind of method. It keeps its memory between frames.
class Search {
public:
    virtual ~Search() = default;

    // `frame` holds the query's area. The hits are appended to `findings`.
    virtual void run(const Query &query, const Planes &frame, cpu::RowBands &bands,
                     Findings &findings) = 0;
};

// This search bounds every position's score with FFTs, and computes exact sums for the few that
// matter.
std::unique_ptr<Search> makeCorrelationSearch();

// This search rules out squares of positions with the frame's local minima and maxima, and counts
// the mismatches of the other positions exactly.
std::unique_ptr<Search> makeMismatchSearch();

} // namespace clvideo::match
