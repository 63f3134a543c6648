// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"
#include "resample/taps.h"

#include <algorithm>

namespace clvideo::chain {

// The samples of one field along an axis. Progressive video has a single field. Positions are in
// pixels of the frame, where pixel 0 spans 0 to 1.
struct Field {
    Field(const Sampling &sampling, bool interlaced, int wanted)
        : step(interlaced ? 2 : 1), parity(interlaced && sampling.count > 1 ? wanted & 1 : 0),
          factor(1 << sampling.shift), count(divideUp(sampling.count - parity, step)),
          origin(sampling.cosited ? parity + 0.5 : (parity + 0.5) * factor)
    {
    }

    int spacing() const { return step * factor; }
    int stored(int sample) const { return parity + step * sample; }
    int firstPixel(int sample) const { return parity + spacing() * sample; }
    int covering(int pixel) const { return std::clamp(pixel / spacing(), 0, count - 1); }
    // Returns the first and the last sample that belong to a span of pixels.
    std::pair<int, int> limits(int begin, int length) const
    {
        const int end = begin + length - 1;
        const int first = covering(begin + ((parity - begin) & (step - 1)));
        return {first, std::max(covering(end - ((end - parity) & (step - 1))), first)};
    }
    double position(int sample) const { return origin + spacing() * sample; }
    double sampleAt(double position) const { return (position - origin) / spacing(); }

    int step;
    int parity;
    int factor;
    int count;
    double origin;
};

} // namespace clvideo::chain
