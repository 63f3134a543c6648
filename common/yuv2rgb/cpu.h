// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "yuv2rgb/arithmetic.h"

namespace clvideo::yuv2rgb {

// Scratch holds a row of each chroma component, with this much room on either side.
constexpr int kScratchMargin = 32;

// The elements of scratch that one thread needs for a stored frame of this width.
constexpr size_t scratchLength(int width)
{
    return size_t{2} * (roundUp(width / 2, kScratchMargin) + 2 * kScratchMargin);
}

struct RowTask {
    const Plan &plan;
    const HostImage &in;
    const HostImage &out;
    int begin; // Rows of the output.
    int end;
    int16_t *scratch;
    bool streaming; // See cpu/store_tuner.h.
};

// Uses the best instruction set of this machine.
void convertRows(const RowTask &task);

} // namespace clvideo::yuv2rgb
