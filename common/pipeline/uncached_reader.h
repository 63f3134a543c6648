// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/scratch.h"
#include "image/transform.h"

namespace clvideo::pipeline {

// The input that an operation reads for a band, beyond the rows that its Transform names.
struct Footprint {
    int above = 0; // The number of extra rows of the first plane above the band.
    int below = 0;
    int planes = 1;       // Later planes are not read.
    int chromaShiftY = 0; // The other planes have one row for 2^shift rows of the first.
};

// Copies rows of an uncached frame into cached memory, for one thread. Every read of uncached
// memory goes to RAM, so this class reads each byte once and in order.
class UncachedReader {
public:
    // Starts a frame, and allocates room for reads of up to `maxRows` rows. The image must stay
    // valid until the frame's last read.
    void begin(const HostImage &in, const Footprint &footprint, int maxRows);

    // Returns an image that holds these rows of the stored frame and their footprint. It is valid
    // until the next call. Within a frame, calls must go from top to bottom.
    const HostImage &read(RowRange rows);

private:
    const HostImage *in_ = nullptr;
    Footprint footprint_;
    // Each plane of the copy holds the rows from copy_.firstRow up to endRow_.
    HostImage copy_;
    std::array<int, kMaxPlanes> endRow_{};
    std::array<cpu::Scratch<uint8_t>, kMaxPlanes> bytes_;
};

} // namespace clvideo::pipeline
