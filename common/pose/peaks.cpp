// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/peaks.h"

#include <string_view>
#include <tuple>

namespace clvideo::pose {
namespace {

// Of equal neighbours, the first in raster order is the peak.
bool isPeak(const KeyMap &map, int x, int y)
{
    const int32_t value = map.at(x, y);
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, map.height - 1); row++) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, map.width - 1); column++) {
            const int32_t other = map.at(column, row);
            if (other > value || (other == value && std::pair(row, column) < std::pair(y, x)))
                return false;
        }
    }
    return true;
}

struct Peak {
    int32_t key;
    int x;
    int y;

    // The better peak comes first, and equal ones are in raster order.
    bool operator<(const Peak &other) const
    {
        return std::tie(other.key, y, x) < std::tie(key, other.y, other.x);
    }
};

std::vector<Peak> peaksOf(const KeyMap &map, int32_t least)
{
    std::vector<Peak> peaks;
    const int width = map.width;
    std::vector<int32_t> highest(width + 2);
    std::vector<char> passes(width);
    for (int y = 0; y < map.height; y++) {
        // This test has no branches, and passes few positions besides the peaks.
        const int32_t *above = map.row(std::max(y - 1, 0));
        const int32_t *keys = map.row(y);
        const int32_t *below = map.row(std::min(y + 1, map.height - 1));
        int32_t *columns = highest.data();
        char *passed = passes.data();
        for (int x = 0; x < width; x++)
            columns[x + 1] = std::max(std::max(least, above[x]), std::max(keys[x], below[x]));
        for (int x = 0; x < width; x++)
            passed[x] =
                keys[x] >= std::max(std::max(columns[x], columns[x + 1]), columns[x + 2]) ? 1 : 0;

        const std::string_view row(passed, width);
        for (size_t at = row.find(1); at != std::string_view::npos; at = row.find(1, at + 1)) {
            if (const auto x = static_cast<int>(at); isPeak(map, x, y))
                peaks.push_back({keys[x], x, y});
        }
    }
    return peaks;
}

// Adds the places at which a ridge crosses every third row or column.
void addRidges(const KeyMap &map, int32_t least, std::vector<Peak> &peaks)
{
    constexpr int kSpacing = 3;
    for (int y = 1; y + 1 < map.height; y++) {
        for (int x = 1; x + 1 < map.width; x++) {
            const int32_t value = map.at(x, y);
            if (value < least)
                continue;
            const auto tops = [&](int dx, int dy) {
                return value > map.at(x - dx, y - dy) && value >= map.at(x + dx, y + dy);
            };
            if (((x % kSpacing == 0 && tops(0, 1)) || (y % kSpacing == 0 && tops(1, 0))) &&
                !isPeak(map, x, y))
                peaks.push_back({value, x, y});
        }
    }
}

} // namespace

void addPeaks(Backend &backend, const Stencils &stencils, const PeakLimits &limits,
              Candidates &candidates)
{
    const KeyMap map = backend.rank(stencils);
    if (backend.cancelled())
        return;
    std::vector<Peak> peaks = peaksOf(map, key::lowestWith(limits.leastScore));
    if (limits.leastRidgeScore)
        addRidges(map, key::lowestWith(*limits.leastRidgeScore), peaks);
    const auto end = peaks.begin() + static_cast<ptrdiff_t>(std::min(limits.most, peaks.size()));
    std::nth_element(peaks.begin(), end, peaks.end());
    peaks.erase(end, peaks.end());
    std::sort(peaks.begin(), peaks.end());

    const double pixel = 1 << stencils.level;
    for (const Peak &peak : peaks) {
        // A faulty driver may name a stencil that does not exist.
        if (key::stencilOf(peak.key) >= stencils.count())
            continue;
        Pose pose = stencils.poses[key::stencilOf(peak.key)];
        pose.center = {(peak.x + 0.5) * pixel, (peak.y + 0.5) * pixel};
        candidates.push_back({pose, key::scoreOf(peak.key)});
    }
}

} // namespace clvideo::pose
