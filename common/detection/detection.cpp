// SPDX-License-Identifier: LGPL-2.1-or-later
#include "detection/detection.h"

#include <algorithm>
#include <cmath>

namespace clvideo::detection {
namespace {

// Returns the whole pixels nearest to the box's image, and at least one along each axis.
Rect movedBox(const Rect &box, const AffineMap &map)
{
    Point least{HUGE_VAL, HUGE_VAL};
    Point most{-HUGE_VAL, -HUGE_VAL};
    for (const Point &corner : Outline::of(box).corners()) {
        const auto [x, y] = map(corner.x, corner.y);
        least = {std::min(least.x, x), std::min(least.y, y)};
        most = {std::max(most.x, x), std::max(most.y, y)};
    }
    const auto whole = [](double value) {
        return static_cast<int>(std::lround(std::clamp<double>(value, -0x1p29, 0x1p29)));
    };
    const int left = whole(least.x);
    const int top = whole(least.y);
    return {left, top, std::max(whole(most.x) - left, 1), std::max(whole(most.y) - top, 1)};
}

} // namespace

Outline movedOutline(const Outline &outline, const AffineMap &map)
{
    const AffineMap linear{map.a, map.b, 0, map.d, map.e, 0};
    const auto [x, y] = map(outline.center.x, outline.center.y);
    const auto [rightX, rightY] = linear(std::cos(outline.angle), std::sin(outline.angle));
    const auto [upX, upY] = linear(std::sin(outline.angle), -std::cos(outline.angle));
    return {{x, y},
            outline.width * std::hypot(rightX, rightY),
            outline.height * std::hypot(upX, upY),
            std::atan2(upX, -upY)};
}

Detections moved(const Detections &detections, const AffineMap &map, const Rect &bounds)
{
    Detections kept;
    for (Detection each : detections) {
        each.box = intersection(movedBox(each.box, map), bounds);
        if (each.box.empty())
            continue;
        if (each.outline)
            each.outline = movedOutline(*each.outline, map);
        kept.push_back(std::move(each));
    }
    return kept;
}

Detections moved(const Detections &detections, const Rect &picture, const PictureMap &map)
{
    if (!map.warp) {
        const AffineMap stored = AffineMap::shift(picture.corner());
        return moved(detections, map.transform.toInput().inverse() * stored,
                     map.transform.destination);
    }
    Detections kept;
    for (const Detection &each : detections) {
        const auto [x, y, width, height] = each.box;
        if (const Rect box = map.toOutput({x + picture.x, y + picture.y, width, height});
            !box.empty())
            kept.push_back({each.label, box, each.confidence});
    }
    return kept;
}

} // namespace clvideo::detection
