// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

namespace clvideo {

struct Size {
    int width = 0;
    int height = 0;

    size_t area() const { return size_t{1} * width * height; }
    Size inUnitsOf(int side) const { return {divideUp(width, side), divideUp(height, side)}; }
    bool operator==(const Size &other) const
    {
        return width == other.width && height == other.height;
    }
};

} // namespace clvideo
