// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/channels.h"
#include "image/colorimetry.h"
#include "image/size.h"

#include <limits>
#include <optional>
#include <vector>

namespace clvideo::match {

constexpr size_t kMaxTemplates = 64;
constexpr int kMaxTemplateSide = 1024;
constexpr size_t kMaxHits = 65536;
constexpr double kNoThreshold = -std::numeric_limits<double>::max();

// The first six methods have the same numbers as in OpenCV.
enum class Method {
    Sqdiff,
    SqdiffNormed,
    Ccorr,
    CcorrNormed,
    Ccoeff,
    CcoeffNormed,
    Mismatch,
    Pose
};

constexpr bool lowerIsBetter(Method method)
{
    return method == Method::Sqdiff || method == Method::Mismatch;
}

// The results of these methods are at most 1, so those of different templates can be compared.
constexpr bool isNormed(Method method)
{
    return method == Method::SqdiffNormed || method == Method::CcorrNormed ||
           method == Method::CcoeffNormed || method == Method::Pose;
}

// This says which hits a better hit can drop.
enum class OverlapScope { Template, All };

// These values are fixed for the life of a Finder.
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
    std::vector<double> thresholds; // These replace `threshold` for the first templates.
    OverlapScope overlapScope = OverlapScope::Template;
    double angleRange = 180; // This is in degrees.
    double scaleRange = 0;

    double thresholdOf(unsigned index) const
    {
        return index < thresholds.size() ? thresholds[index] : threshold;
    }
};

} // namespace clvideo::match
