// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/white_balance.h"

namespace clvideo::debayer {
namespace {

constexpr int kGridColumns = 64;
constexpr int kGridRows = 48;

} // namespace

std::optional<Balance> measureBalance(const HostImage &in, const RawFormat &format, Pattern pattern,
                                      Levels levels)
{
    const Rect &picture = in.picture;
    const int cellsX = picture.width / 2;
    const int cellsY = picture.height / 2;
    const int stepX = divideUp(cellsX, kGridColumns);
    const int stepY = divideUp(cellsY, kGridRows);
    const int redX = (static_cast<int>(pattern) ^ picture.x) & 1;
    const int redY = (static_cast<int>(pattern) >> 1 ^ picture.y) & 1;
    // Sensors saturate a little below their white level.
    const int clipped = levels.span - levels.span / 32;

    uint64_t red = 0;
    uint64_t greens = 0;
    uint64_t blue = 0;
    for (int cellY = stepY / 2, line = 0; cellY < cellsY; cellY += stepY, line++) {
        const uint8_t *redRow = in.row(0, picture.y + 2 * cellY + redY);
        const uint8_t *blueRow = in.row(0, picture.y + 2 * cellY + 1 - redY);
        // The grid is staggered, so that it does not miss vertical stripes between its columns.
        for (int cellX = line % stepX; cellX < cellsX; cellX += stepX) {
            const auto at = [&](const uint8_t *row, int column) {
                return levels.above(format.sample(row, picture.x + 2 * cellX + column));
            };
            const std::array cell = {at(redRow, redX), at(redRow, 1 - redX), at(blueRow, redX),
                                     at(blueRow, 1 - redX)};
            if (*std::max_element(cell.begin(), cell.end()) >= clipped)
                continue;
            red += cell[0];
            greens += cell[1] + cell[2];
            blue += cell[3];
        }
    }
    if (red == 0 || greens == 0 || blue == 0)
        return std::nullopt;
    const double green = static_cast<double>(greens) / 2;
    return Balance{green / static_cast<double>(red), green / static_cast<double>(blue)};
}

} // namespace clvideo::debayer
