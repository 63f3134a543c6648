// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/transform.h"

#include <algorithm>
#include <memory>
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

    double value() const { return 1.0 * std::max(numerator, 1) / std::max(denominator, 1); }
};

struct PictureShape {
    int width = 0;
    int height = 0;
    PixelAspect aspect{};

    Rect whole() const { return {0, 0, width, height}; }
    PictureShape transposed() const
    {
        return {height, width, {aspect.denominator, aspect.numerator}};
    }
    bool operator==(const PictureShape &other) const
    {
        return whole() == other.whole() && aspect.value() == other.aspect.value();
    }
};

class Warp;

// The settings that decide which part of the input goes where in the output.
struct Framing {
    // This counts from the corner of the input's picture, or of the warped one.
    std::optional<Rect> crop;
    Orientation orientation;
    Fit fit = Fit::Stretch;
    PixelAspect inAspect; // This is after the warp, and before the turn.
    PixelAspect outAspect;
    double coverFraction = 1; // Fit::Cover keeps only this central part of each side.
    // A caps query has no sizes to make a warp for, and so sets only the first of these.
    bool warps = false;
    std::shared_ptr<const Warp> warp{};
    // If this is set, the picture is stretched to it, whatever `fit` says. It may reach beyond the
    // output, but must not miss it, and there must be no warp.
    std::optional<Rect> destination{};

    bool isUpright() const { return orientation.isIdentity() && !warps; }
    // Returns the input's picture, or else the warped one, which then stands for the stored frame
    // in the results below.
    Rect framed(const Rect &picture) const;
    // Returns whether `crop` is set and misses a picture of this size.
    bool cropMisses(const Rect &picture) const;
    // Returns the part of the stored frame that is left after the crop. Caps need a size, so a crop
    // that misses gives the whole picture here.
    Rect cropped(const Rect &picture) const;
    // Returns the shape of that part after the turn.
    PictureShape shown(const Rect &picture) const;
    // `picture` is the input's picture within its stored frame. If the crop misses it, the result
    // is empty.
    Transform transform(const Rect &picture, int outWidth, int outHeight) const;
};

} // namespace clvideo
