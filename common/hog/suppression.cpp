// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/suppression.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace clvideo::hog {
namespace {

// The kept boxes, listed in each square of a grid that they touch. A new box then meets only those
// that are near it.
class BoxGrid {
public:
    BoxGrid(int side, double maxOverlap) : side_(side), maxOverlap_(maxOverlap) {}

    // Adds the box and returns true, unless it overlaps an earlier one too much.
    bool tryToAdd(const Rect &box)
    {
        if (maxOverlap_ >= 1)
            return true;
        const auto overlaps = [&](const Rect &other) { return overlapsTooMuch(box, other); };
        if (anySquare(box, [&](const Boxes &boxes) {
                return std::any_of(boxes.begin(), boxes.end(), overlaps);
            }))
            return false;
        anySquare(box, [&](Boxes &boxes) {
            boxes.push_back(box);
            return false;
        });
        return true;
    }

private:
    using Boxes = std::vector<Rect>;

    bool overlapsTooMuch(const Rect &a, const Rect &b) const
    {
        const int width = std::min(a.x + a.width, b.x + b.width) - std::max(a.x, b.x);
        const int height = std::min(a.y + a.height, b.y + b.height) - std::max(a.y, b.y);
        return width > 0 &&
               width * height > maxOverlap_ * std::min(a.width * a.height, b.width * b.height);
    }

    // Calls visit(Boxes &) for the squares that the box touches, until a call returns true.
    template <typename Visit>
    bool anySquare(const Rect &box, const Visit &visit)
    {
        for (int y = box.y / side_; y * side_ < box.y + box.height; y++) {
            for (int x = box.x / side_; x * side_ < box.x + box.width; x++) {
                if (visit(squares_[y * kMaxDimension + x]))
                    return true;
            }
        }
        return false;
    }

    const int side_;
    const double maxOverlap_;
    std::unordered_map<int, Boxes> squares_;
};

} // namespace

Findings suppressOverlaps(const Pyramid &pyramid, std::vector<Candidate> &candidates,
                          const SuppressionSettings &settings)
{
    const auto worse = [](const Candidate &a, const Candidate &b) {
        return std::tie(a.score, b.level, b.y, b.x) < std::tie(b.score, a.level, a.y, a.x);
    };
    // A low threshold lets every window through. With a heap, only those that are used get sorted.
    std::make_heap(candidates.begin(), candidates.end(), worse);

    const size_t limit = settings.maxDetections != 0 ? settings.maxDetections : kMaxDetections;
    BoxGrid kept(lowestHeight(pyramid.model(), pyramid.settings()), settings.maxOverlap);
    Findings findings;
    for (auto end = candidates.end(); end != candidates.begin() && findings.boxes.size() <= limit;
         --end) {
        const ScoredBox best{pyramid.boxOf(candidates.front()), candidates.front().score};
        std::pop_heap(candidates.begin(), end, worse);
        if (kept.tryToAdd(best.box))
            findings.boxes.push_back(best);
    }
    findings.truncated = findings.boxes.size() > limit;
    if (findings.truncated)
        findings.boxes.pop_back();
    return findings;
}

} // namespace clvideo::hog
