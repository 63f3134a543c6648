// SPDX-License-Identifier: LGPL-2.1-or-later
// The loops that demosaic on the CPU.
#pragma once

#include "debayer/arithmetic.h"
#include "debayer/split_rows.h"
#include "rows/source.h"

namespace clvideo::debayer {

// This is enough for defect correction, the directional method, a SplitRow and a YuvStore.
constexpr int kScratchRows = 34;

// Returns the type of the rows that the loops and the kernels make for this output. It is the
// output's own where they have code for that, and otherwise the smallest that loses nothing.
VideoType rowTypeFor(const VideoType &out);

// What the threads share during one frame.
struct FrameTask {
    const Parameters &parameters;
    const Coefficients &coefficients;
    const Geometry &in;
    const PixelFormat &format; // The rows get this format, from rowTypeFor().
    const YuvWeights &weights;
    int width; // This is the number of pixels in those rows.

    bool plainBytes() const { return coefficients.plainBytes(parameters); }
    bool plainRgb() const { return format.inRgbFamily() && coefficients.keepsColors(); }
    bool makesYuv() const { return !format.isRgb() && format.depth == 8; }
    bool plainYuv() const { return makesYuv() && coefficients.keepsColors(); }
    Color colorOf(int y) const { return coefficients.colorOf(y); }
    int parityOf(int y) const { return coefficients.parityOf(y); }
};

// Some rows of the demosaiced picture.
struct RowTask : FrameTask {
    chain::RowReader &raw;
    const HostImage &out;
    RowRange rows;  // The first is even.
    bool streaming; // See cpu/store_tuner.h.
    // It has kScratchRows rows of the stored frame's width.
    const RowScratch &scratch;
    bool continues; // The scratch rows are as the task for the rows above has left them.
};

struct Loop {
    const char *name;
    bool (*suits)(const FrameTask &task);
    void (*run)(const RowTask &task);
};

// Returns the quickest loop for a frame, with the best instruction set of this machine.
const Loop &loopFor(const FrameTask &task);

} // namespace clvideo::debayer
