// SPDX-License-Identifier: LGPL-2.1-or-later
// Lens shading in fixed point. The gains are interpolated along the rows once, when the table is
// made. For each frame, the backends only interpolate between two lines of the table.
#pragma once

#include "debayer/parameters.h"

namespace clvideo::debayer {

class ShadingTable {
public:
    // Gains have this many fractional bits, and are below 8 so that they fit a signed word.
    static constexpr int kShift = 12;
    static_assert(tuning::kMaxShadingGain * (1 << kShift) == INT16_MAX + 1);

    // What a table is made for. The size is that of the stored frame.
    struct Key {
        int width;
        int height;
        std::optional<Pattern> pattern; // A mono sensor has none.
        double temperature;
        std::optional<SensorCrop> sensorCrop{};
    };

    // The gains of a row are above + ((below - above) * weight + 2^14 >> 15). Like a scratch row,
    // a line has the even pixels first, and whole vectors can be read from it.
    struct Row {
        const int16_t *above;
        const int16_t *below;
        int16_t weight;
    };

    ShadingTable(const tuning::Shading &shading, const Key &key);

    // Returns whether a table for this key would hardly differ.
    bool serves(const Key &key) const;

    Row row(int y) const
    {
        const int16_t *above = &lines_[2 * half_ * (rows_[y] >> 16)];
        return {above, above + 4 * half_, static_cast<int16_t>(rows_[y] & 0xffff)};
    }
    int gain(int x, int y) const
    {
        const Row gains = row(y);
        const ptrdiff_t at = (x & 1) * half_ + (x >> 1);
        return gains.above[at] +
               (((gains.below[at] - gains.above[at]) * gains.weight + 16384) >> 15);
    }

    // Returns the distance from a line's even pixels to its odd pixels.
    ptrdiff_t half() const { return half_; }
    // Each row of nodes has two lines, for the even and the odd rows of the frame.
    const std::vector<int16_t> &lines() const { return lines_; }
    // Each row of the frame has the line above it in the high half, and the weight in the low half.
    const std::vector<uint32_t> &rows() const { return rows_; }

private:
    Key key_;
    bool followsTemperature_;
    ptrdiff_t half_;
    std::vector<int16_t> lines_;
    std::vector<uint32_t> rows_;
};

} // namespace clvideo::debayer
