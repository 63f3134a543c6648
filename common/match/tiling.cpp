// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/tiling.h"

#include "fft/grid.h"

#include <cmath>

namespace clvideo::match {
namespace {

constexpr int kMinTransform = 32;
constexpr size_t kGroupPositions = size_t{16} << 20;
constexpr size_t kGroupSpectrumBytes = size_t{64} << 20;

int stepFor(int tileSide, int patternSide)
{
    return std::max(0, tileSide - patternSide + 1) / kCell * kCell;
}

Size cheapestTile(const Pattern &pattern, Size positions)
{
    Size best;
    double lowest = HUGE_VAL;
    for (int height = kMinTransform; height <= fft::kMaxSide; height *= 2) {
        for (int width = kMinTransform; width <= fft::kMaxSide; width *= 2) {
            const Size step{stepFor(width, pattern.width), stepFor(height, pattern.height)};
            if (step.area() == 0)
                continue;
            const int tiles =
                divideUp(positions.width, step.width) * divideUp(positions.height, step.height);
            // The cost of a point grows faster than its logarithm, as tiles outgrow the caches.
            const double points = width * height;
            const double cost = divideUp(tiles, 2) * std::pow(points, 1.2);
            if (cost < lowest) {
                lowest = cost;
                best = {width, height};
            }
        }
    }
    return best;
}

} // namespace

std::vector<Group> groupPatterns(const Query &query)
{
    std::vector<Group> groups;
    for (size_t index = 0; index < query.patterns->size(); index++) {
        const Pattern &pattern = (*query.patterns)[index];
        const Size positions = query.positions(pattern);
        if (positions.area() == 0)
            continue;
        const Size tile = cheapestTile(pattern, positions);
        auto group = std::find_if(groups.begin(), groups.end(), [&](const Group &each) {
            const size_t members = each.members.size() + 1;
            return each.tile == tile && members <= kGroupPositions / positions.area() &&
                   members <= kGroupSpectrumBytes / each.spectrumBytes(pattern.channels);
        });
        if (group == groups.end())
            group = groups.insert(group, {tile, tile, {}, {}});
        group->step = {std::min(group->step.width, stepFor(tile.width, pattern.width)),
                       std::min(group->step.height, stepFor(tile.height, pattern.height))};
        group->extent = {std::max(group->extent.width, positions.width),
                         std::max(group->extent.height, positions.height)};
        group->members.push_back(index);
    }
    return groups;
}

std::vector<CornerPair> cornersOf(const Pattern &pattern, int rowPitch)
{
    const auto counts = [&](int x, int y) -> int {
        return x >= 0 && y >= 0 && x < pattern.width && y < pattern.height && pattern.mask(y)[x];
    };
    std::vector<int> plus;
    std::vector<int> minus;
    for (int y = 0; y <= pattern.height; y++) {
        for (int x = 0; x <= pattern.width; x++) {
            const int weight =
                counts(x, y) + counts(x - 1, y - 1) - counts(x - 1, y) - counts(x, y - 1);
            std::vector<int> &list = weight > 0 ? plus : minus;
            list.insert(list.end(), std::abs(weight), y * rowPitch + x);
        }
    }
    std::vector<CornerPair> pairs(plus.size());
    for (size_t index = 0; index < pairs.size(); index++)
        pairs[index] = {plus[index], minus[index]};
    return pairs;
}

} // namespace clvideo::match
