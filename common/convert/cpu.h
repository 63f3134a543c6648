// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/arithmetic.h"
#include "pipeline/row_chain.h"

namespace clvideo::convert {

// A band needs a PixelRow, and one row whose halves hold the two chroma components.
constexpr int kScratchRows = pipeline::PixelRow::kRows + 1;

struct RowTask {
    const Plan &plan;
    const HostImage &in;
    pipeline::Output out;
    RowRange rows;                       // These are rows of the output.
    const pipeline::RowScratch &scratch; // It has kScratchRows rows of the stored frame's width.
};

// Converts a band of rows, with the best instruction set of this machine.
void convertRows(const RowTask &task);

} // namespace clvideo::convert
