// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <string>

namespace clvideo {

// The rows from `begin` up to, but not including, `end`.
struct RowRange {
    int begin = 0;
    int end = 0;
};

// Maps a rectangle of the stored input frame onto a rectangle of the output frame.
struct Transform {
    Rect source;
    Rect destination;

    // Returns the transform that maps the input's picture onto the whole output.
    static Transform between(const Geometry &in, const Geometry &out)
    {
        return {in.picture, {0, 0, out.width, out.height}};
    }

    bool keepsSize() const
    {
        return source.width == destination.width && source.height == destination.height;
    }

    // Returns the rows of the stored input that lie under these rows of the output. A filter's taps
    // may read further. The destination must not be empty.
    RowRange sourceRows(RowRange rows) const
    {
        const int64_t from = source.height;
        const int64_t to = destination.height;
        return {source.y + static_cast<int>((rows.begin - destination.y) * from / to),
                source.y + static_cast<int>(divideUp((rows.end - destination.y) * from, to))};
    }

    // Returns a text such as "1920x1080" or "1920x1080 to 640x360". Transforms with the same text
    // take the same time, so they can share the results of tuning.
    std::string sizeKey() const
    {
        const auto size = [](const Rect &rect) {
            return std::to_string(rect.width) + "x" + std::to_string(rect.height);
        };
        return keepsSize() ? size(source) : size(source) + " to " + size(destination);
    }
};

} // namespace clvideo
