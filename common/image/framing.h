// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/transform.h"

#include <optional>

namespace clvideo {

// How a picture is fitted into an output of another shape.
enum class Fit {
    Stretch,
    // The shape is kept, and the picture's size is rounded down, as videoscale does. An output that
    // has the shape but for the rounding of one side gets no border.
    Borders,
    Letterbox, // The shape is kept, and the picture's size is rounded half to even.
    Cover,     // The shape is kept, and the picture's sides are cut off equally.
};

// A pixel's width divided by its height.
struct PixelAspect {
    int numerator = 1;
    int denominator = 1;
};

// The settings that decide which part of the input goes where in the output.
struct Framing {
    // This counts from the corner of the input's picture.
    std::optional<Rect> crop;
    Orientation orientation;
    Fit fit = Fit::Stretch;
    PixelAspect inAspect; // This is before the turn.
    PixelAspect outAspect;
    double coverFraction = 1; // Fit::Cover keeps only this central part of each side.

    // Returns whether `crop` is set and misses a picture of this size.
    bool cropMisses(const Rect &picture) const;
    // Returns the part of the stored frame that is left after the crop. Caps need a size, so a crop
    // that misses gives the whole picture here.
    Rect cropped(const Rect &picture) const;
    // `picture` is the input's picture within its stored frame. If the crop misses it, the result
    // is empty.
    Transform transform(const Rect &picture, int outWidth, int outHeight) const;
};

} // namespace clvideo
