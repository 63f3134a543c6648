// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "resample/taps.h"

#include <array>
#include <cstddef>

namespace clvideo::chain {

// Four rows of the input. They end one row of the output, and start the next.
struct FourRows {
    std::array<const uint8_t *, 4> in;
    ptrdiff_t ahead; // The next four lie this many bytes further.
    const TapTable &across;
    int channels;
    int32_t *started; // Each byte of the output has the sum of the rows that start it.
    uint8_t *out;
    ptrdiff_t outStride;
};

} // namespace clvideo::chain
