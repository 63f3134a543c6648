// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/channels.h"
#include "image/colorimetry.h"

#include <limits>
#include <optional>

namespace clvideo::match {

constexpr size_t kMaxTemplates = 64;
constexpr int kMaxTemplateSide = 1024;
constexpr size_t kMaxHits = 65536;
constexpr double kNoThreshold = -std::numeric_limits<double>::max();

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

// The first six methods have the same numbers as in OpenCV.
enum class Method { Sqdiff, SqdiffNormed, Ccorr, CcorrNormed, Ccoeff, CcoeffNormed, Mismatch };

constexpr bool lowerIsBetter(Method method)
{
    return method == Method::Sqdiff || method == Method::Mismatch;
}

// These values are fixed for the life of a Matcher.
struct Parameters {
    Channels in;
    Colorimetry colorimetry;
    Method method = Method::CcorrNormed;
};

// These values may change from one frame to the next.
struct Settings {
    int tolerance = 16;
    double threshold = kNoThreshold;
    unsigned maxMatches = 1; // 0 means no limit.
    double maxOverlap = 0.3;
    std::optional<Rect> region;
};

} // namespace clvideo::match
