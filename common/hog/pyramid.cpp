// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/pyramid.h"

#include "hog/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace clvideo::hog {
namespace {

using chain::TapTable;

// OpenCV's pyramid has weights of 8 bits. With the same weights, nearly every pixel is the same.
constexpr int kWeightSteps = 256;

struct Span {
    int begin;
    int end;
};

// Halves go to the even neighbour, as in OpenCV.
int rounded(double value)
{
    return static_cast<int>(std::lrint(value));
}

// Returns the picture's pixels along one axis that a window covers. `start` and `length` count the
// level's pixels.
Span coveredSpan(int start, int length, double scale, int pictureLength)
{
    const int begin = rounded(start * scale);
    return {std::max(begin, 0), std::min(begin + rounded(length * scale), pictureLength)};
}

// Appends an entry whose second tap has this weight.
void appendTaps(TapTable &table, int first, int weight)
{
    const int count = weight == 0 ? 1 : 2;
    table.begin = table.entries.empty() ? first : std::min(table.begin, first);
    table.end = std::max(table.end, first + count);
    table.maxCount = 2;
    table.entries.push_back({first, count});
    table.weights.push_back(static_cast<int16_t>(chain::kWholeWeight - weight));
    table.weights.push_back(static_cast<int16_t>(weight));
}

TapTable bilinearTaps(int sourceBegin, int sourceLength, int length)
{
    TapTable table;
    for (int index = 0; index < length; index++) {
        const double at =
            std::clamp((index + 0.5) * sourceLength / length - 0.5, 0.0, sourceLength - 1.0);
        const int steps = rounded(at * kWeightSteps);
        appendTaps(table, sourceBegin + steps / kWeightSteps,
                   steps % kWeightSteps * (chain::kWholeWeight / kWeightSteps));
    }
    return table;
}

} // namespace

bool PyramidSettings::operator==(const PyramidSettings &other) const
{
    return std::tie(scaleStep, minHeight, maxHeight, padding, region) ==
           std::tie(other.scaleStep, other.minHeight, other.maxHeight, other.padding, other.region);
}

Pyramid::Pyramid(std::shared_ptr<const Model> model, const PyramidSettings &settings, Rect picture)
    : model_(std::move(model)), settings_(settings), picture_(picture)
{
    const double first = 1.0 * lowestHeight(*model_, settings) / model_->height;
    for (double scale = first;; scale *= settings.scaleStep) {
        const int width = rounded(picture.width / scale);
        const int height = rounded(picture.height / scale);
        // As in OpenCV, only the first level may need its padding to hold a window.
        const bool holdsWindow = width >= model_->width && height >= model_->height;
        const bool tooTall =
            settings.maxHeight != 0 && std::rint(model_->height * scale) > settings.maxHeight;
        if (tooTall || std::min(width, height) == 0 || (scale != first && !holdsWindow))
            return;
        addLevel(scale, width, height);
    }
}

void Pyramid::addLevel(double scale, int width, int height)
{
    const int size = model_->cellSize;
    const int padding = divideUp(settings_.padding, size);
    const auto windowsAlong = [&](int levelLength, int windowLength, int pictureLength,
                                  int regionStart, int64_t regionLength) {
        const auto allowed = [&](int window) {
            const Span box = coveredSpan(window * size, windowLength, scale, pictureLength);
            return box.begin < box.end && box.begin >= regionStart &&
                   box.end <= regionStart + regionLength;
        };
        Span windows{-padding, levelLength / size + padding - windowLength / size + 1};
        while (windows.begin < windows.end && !allowed(windows.begin))
            windows.begin++;
        while (windows.begin < windows.end && !allowed(windows.end - 1))
            windows.end--;
        return windows;
    };
    const Rect region = settings_.region.value_or(Rect{0, 0, picture_.width, picture_.height});
    const Span across = windowsAlong(width, model_->width, picture_.width, region.x, region.width);
    const Span down =
        windowsAlong(height, model_->height, picture_.height, region.y, region.height);
    const Rect windows{across.begin, down.begin, across.end - across.begin, down.end - down.begin};
    if (windows.empty())
        return;
    chain::Resampling resampling{0, bilinearTaps(picture_.x, picture_.width, width),
                                 bilinearTaps(picture_.y, picture_.height, height)};
    resampling.acrossFirst = resampling.down.comesSecond();
    levels_.push_back({scale, windows, std::move(resampling)});
}

bool Pyramid::isFor(const Model &model, const PyramidSettings &settings, Rect picture) const
{
    return &model == model_.get() && settings == settings_ && picture == picture_;
}

double Pyramid::cellCount() const
{
    double count = 0;
    for (const Level &level : levels_) {
        const Rect cells = cellsOf(level.windows);
        count += 1.0 * cells.width * cells.height;
    }
    return count;
}

Rect Pyramid::cellsOf(Rect windows) const
{
    return {windows.x, windows.y, windows.width + model_->blocksX(),
            windows.height + model_->blocksY()};
}

Rect Pyramid::boxOf(const Candidate &window) const
{
    const double scale = levels_[window.level].scale;
    const int size = model_->cellSize;
    const Span across = coveredSpan(window.x * size, model_->width, scale, picture_.width);
    const Span down = coveredSpan(window.y * size, model_->height, scale, picture_.height);
    return {across.begin, down.begin, across.end - across.begin, down.end - down.begin};
}

std::vector<Tile> Pyramid::tiles(int maxColumns, int maxRows) const
{
    std::vector<Tile> tiles;
    for (size_t level = 0; level < levels_.size(); level++) {
        const Rect &all = levels_[level].windows;
        const int columns = divideUp(all.width, divideUp(all.width, maxColumns));
        const int rows = divideUp(all.height, divideUp(all.height, maxRows));
        for (int y = 0; y < all.height; y += rows) {
            for (int x = 0; x < all.width; x += columns) {
                tiles.push_back({static_cast<int>(level),
                                 {all.x + x, all.y + y, std::min(columns, all.width - x),
                                  std::min(rows, all.height - y)}});
            }
        }
    }
    return tiles;
}

int lowestHeight(const Model &model, const PyramidSettings &settings)
{
    return settings.minHeight == 0 ? model.height
                                   : std::max(settings.minHeight, divideUp(model.height, 2));
}

TapTable reflectedTaps(const TapTable &taps, int first, int count)
{
    TapTable table;
    for (int pixel = first; pixel < first + count; pixel++) {
        const int index = reflect(pixel, taps.size());
        appendTaps(table, taps.entries[index].first, taps.weightsOf(index)[1]);
    }
    return table;
}

} // namespace clvideo::hog
