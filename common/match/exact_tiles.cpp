// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/exact_tiles.h"

#include "fft/precise.h"
#include "match/score.h"

#include <cmath>

namespace clvideo::match {
namespace {

// Transforming one point of a tile takes as long as summing this many samples.
constexpr int64_t kSamplesPerPoint = 256;

// Two channels become one complex grid. The real part of its correlation is then the sum of the two
// channels' correlations.
template <typename RowOf>
void fill(std::vector<double> &grid, Size tile, Size size, int channels, const RowOf &rowOf)
{
    grid.assign(2 * tile.area(), 0);
    for (int y = 0; y < size.height; y++) {
        for (int part = 0; part < std::min(channels, 2); part++)
            std::copy_n(rowOf(part, y), size.width, &grid[(size_t{2} * y + part) * tile.width]);
    }
}

} // namespace

ExactTiles::ExactTiles(Method method, const Planes &frame, const Pattern &pattern,
                       const Group &group)
    : method_(method), frame_(frame), pattern_(pattern), tile_(group.tile), step_(group.step),
      across_(divideUp(group.extent.width, step_.width)),
      count_(size_t{1} * across_ * divideUp(group.extent.height, step_.height))
{
}

const double *ExactTiles::scores(int x, int y) const
{
    if (done_ == 0 || tiles_[indexOf(x, y)].scores.empty())
        return nullptr;
    return &tiles_[indexOf(x, y)].scores[y % step_.height * step_.width + x % step_.width];
}

void ExactTiles::recordWindow(int x, int y)
{
    tiles_.resize(count_);
    Tile &tile = tiles_[indexOf(x, y)];
    tile.samplesSummed +=
        int64_t{roundUp(pattern_.width, kCell)} * pattern_.height * pattern_.channels;
    // Where one tile is full of ties, the others are likely to be.
    if (tile.samplesSummed << std::min(done_, 8) <
        kSamplesPerPoint * static_cast<int64_t>(tile_.area()))
        return;

    const int left = x - x % step_.width;
    const int top = y - y % step_.height;
    const Rect area{left, top, std::min(tile_.width, frame_.size().width - left),
                    std::min(tile_.height, frame_.size().height - top)};
    correlate(area);
    if (done_++ == 0)
        corners_ = cornersOf(pattern_, tile_.width + 1);
    scoreTile(area, tile.scores);
}

void ExactTiles::correlate(Rect area)
{
    total_.assign(2 * tile_.area(), 0);
    spectrum_.resize(total_.size());
    for (int first = 0; first < pattern_.channels; first += 2) {
        const int channels = pattern_.channels - first;
        if (done_ == 0) {
            fill(grid_, tile_, {pattern_.width, pattern_.height}, channels,
                 [&](int part, int y) { return pattern_.row(first + part, y); });
            fft::transformPrecisely(grid_.data(), tile_,
                                    spectra_.emplace_back(total_.size()).data());
        }
        fill(grid_, tile_, {area.width, area.height}, channels,
             [&](int part, int y) { return frame_.row(first + part, area.y + y) + area.x; });
        fft::transformPrecisely(grid_.data(), tile_, spectrum_.data());
        fft::addCorrelation(spectrum_.data(), spectra_[first / 2].data(), tile_, total_.data());
    }
    fft::invertPrecisely(total_.data(), tile_, grid_.data());
}

void ExactTiles::scoreTile(Rect area, std::vector<double> &scores) const
{
    // These are each channel's sum, and then the sum of all squares.
    using Moments = std::array<int64_t, 4>;
    const size_t pitch = tile_.width + 1;
    std::vector<Moments> integrals(pitch * (area.height + 1));
    for (int y = 0; y < area.height; y++) {
        Moments row{};
        for (int x = 0; x < area.width; x++) {
            for (int channel = 0; channel < pattern_.channels; channel++) {
                const int64_t sample = frame_.row(channel, area.y + y)[area.x + x];
                row[channel] += sample;
                row[3] += sample * sample;
            }
            for (size_t index = 0; index < row.size(); index++)
                integrals[(y + 1) * pitch + x + 1][index] =
                    integrals[y * pitch + x + 1][index] + row[index];
        }
    }

    scores.resize(step_.area());
    const double scale = 1 / static_cast<double>(tile_.area());
    for (int y = 0; y < std::min(step_.height, area.height - pattern_.height + 1); y++) {
        for (int x = 0; x < std::min(step_.width, area.width - pattern_.width + 1); x++) {
            const Moments *origin = &integrals[y * pitch + x];
            Moments sums{};
            for (const CornerPair &pair : corners_) {
                for (size_t index = 0; index < sums.size(); index++)
                    sums[index] += origin[pair.plus][index] - origin[pair.minus][index];
            }
            const int64_t products = std::llround(grid_[size_t{2} * y * tile_.width + x] * scale);
            scores[y * step_.width + x] =
                scoreOf(method_, pattern_, {products, sums[3], {sums[0], sums[1], sums[2]}});
        }
    }
}

} // namespace clvideo::match
