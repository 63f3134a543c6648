// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/planes.h"

namespace clvideo::match {

// One method's way of answering queries on the CPU. It keeps its memory from frame to frame.
class Search {
public:
    virtual ~Search() = default;

    // `frame` holds the query's area. Appends to `findings`.
    virtual void run(const Query &query, const Planes &frame, cpu::RowBands &bands,
                     Findings &findings) = 0;
};

// Bounds every position through Fourier transforms, and sums the few that matter exactly.
std::unique_ptr<Search> makeCorrelationSearch();

// Rules out squares of positions by the frame's local extremes, and counts the rest exactly.
std::unique_ptr<Search> makeMismatchSearch();

} // namespace clvideo::match
