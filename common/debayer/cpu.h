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

    bool plainBytes() const { return tuning.plainBytes(parameters); }
    bool plainOutput() const { return tuning.plainOutput(parameters); }
    Colour colourOf(int y) const { return tuning.colourOf(y); }
    int parityOf(int y) const { return tuning.parityOf(y); }
};

// Uses the best instruction set of this machine.
void developRows(const RowTask &task);

} // namespace clvideo::debayer
