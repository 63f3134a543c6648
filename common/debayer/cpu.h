// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/arithmetic.h"
#include "debayer/rows.h"

namespace clvideo::debayer {

struct RowTask {
    const Parameters &parameters;
    const Tuning &tuning;
    const HostImage &in;
    const HostImage &out;
    int begin; // Rows of the output. The first is even.
    int end;
    uint16_t *scratch; // scratchLength(in.width) elements.
    bool streaming;    // See cpu/store_tuner.h.

    // Whether the input is 8-bit, with no levels or gains to apply.
    bool plainBytes() const
    {
        constexpr uint32_t kScale = 257 << 16;
        return parameters.in->depth == 8 && tuning.levels.black == 0 && tuning.levels.span == 255 &&
               tuning.scales == std::array{kScale, kScale, kScale};
    }

    // Whether demosaiced pixels need only be rounded to bytes and stored.
    bool plainOutput() const
    {
        return parameters.rgb && parameters.rgb->inRgbFamily() && !tuning.mixes && !tuning.gamma;
    }

    // Of a row of the stored frame: its colour besides green, and the parity of that one's columns.
    Colour colourOf(int y) const
    {
        return (y ^ static_cast<int>(tuning.pattern) >> 1) & 1 ? kBlue : kRed;
    }
    int parityOf(int y) const
    {
        return (static_cast<int>(tuning.pattern) & 1) ^ (colourOf(y) == kBlue ? 1 : 0);
    }
};

// Uses the best instruction set of this machine.
void developRows(const RowTask &task);

} // namespace clvideo::debayer
