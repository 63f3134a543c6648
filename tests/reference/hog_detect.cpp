// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/hog_detect.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace clvideo::reference {
namespace {

int rounded(double value)
{
    return static_cast<int>(std::lrint(value));
}

Rect sharedPart(const Rect &a, const Rect &b)
{
    const int x = std::max(a.x, b.x);
    const int y = std::max(a.y, b.y);
    return {x, y, std::max(std::min(a.x + a.width, b.x + b.width) - x, 0),
            std::max(std::min(a.y + a.height, b.y + b.height) - y, 0)};
}

double area(const Rect &box)
{
    return 1.0 * box.width * box.height;
}

struct Taps {
    int first;
    int second;
    double weight; // This is the second tap's, in steps of 1/256.
};

Taps tapsOf(int pixel, int length, int sourceLength)
{
    while (length > 1 && (pixel < 0 || pixel >= length))
        pixel = pixel < 0 ? -pixel : 2 * (length - 1) - pixel;
    pixel = std::clamp(pixel, 0, length - 1);
    const double at =
        std::clamp((pixel + 0.5) * sourceLength / length - 0.5, 0.0, sourceLength - 1.0);
    const int first = static_cast<int>(at);
    return {first, std::min(first + 1, sourceLength - 1), std::rint((at - first) * 256) / 256};
}

// Each of the two passes rounds to 1/128, with halves going up.
double blend(double first, double second, double weight)
{
    return std::floor((first * (1 - weight) + second * weight) * 128 + 0.5) / 128;
}

// Returns the gradients of a level that has a margin of this many pixels on each side.
Hog levelOf(const HostImage &image, const std::string &format, const hog::Model &model, int width,
            int height, int margin)
{
    const GstVideoFormatInfo info = formatInfo(format);
    const int channels = GST_VIDEO_FORMAT_INFO_IS_RGB(&info) ? 3 : 1;
    const int columns = width + 2 * margin;
    const int rows = height + 2 * margin;
    std::vector<uint8_t> bytes;
    for (int y = 0; y < rows; y++) {
        const Taps down = tapsOf(y - margin, height, image.picture.height);
        for (int index = 0; index < columns * channels; index++) {
            const Taps across = tapsOf(index / channels - margin, width, image.picture.width);
            const auto at = [&](int x, int row) {
                return sample(image, info, index % channels, image.picture.x + x,
                              image.picture.y + row);
            };
            const auto inRow = [&](int row) {
                return blend(at(across.first, row), at(across.second, row), across.weight);
            };
            const auto inColumn = [&](int x) {
                return blend(at(x, down.first), at(x, down.second), down.weight);
            };
            const double value =
                height > image.picture.height
                    ? blend(inRow(down.first), inRow(down.second), down.weight)
                    : blend(inColumn(across.first), inColumn(across.second), across.weight);
            bytes.push_back(static_cast<uint8_t>(std::lround(value)));
        }
    }
    const PlaneShape plane{columns * channels, columns * channels, rows};
    const HostImage level{{columns, rows, {0, 0, columns, rows}, false, 1, {plane}},
                          {bytes.data()}};
    return {level, channels == 3 ? "RGB" : "GRAY8", model};
}

void scoreLevel(const HostImage &image, const std::string &format,
                const hog::DetectorSettings &settings, double scale,
                std::vector<ScoredWindow> &windows)
{
    const hog::Model &model = *settings.model;
    const Rect picture{0, 0, image.picture.width, image.picture.height};
    const int width = rounded(picture.width / scale);
    const int height = rounded(picture.height / scale);
    const int size = model.cellSize;
    const int padding = roundUp(settings.padding, size);
    // One more cell gives the outermost pixels their neighbours.
    const Hog level = levelOf(image, format, model, width, height, padding + size);
    const int columns = (width + 2 * padding) / size - 1;
    std::vector<std::vector<double>> blocks;
    for (int y = 0; y < (height + 2 * padding) / size - 1; y++) {
        for (int x = 0; x < columns; x++)
            blocks.push_back(level.block(x + 1, y + 1));
    }

    for (int y = -padding; y + model.height <= height + padding; y += size) {
        for (int x = -padding; x + model.width <= width + padding; x += size) {
            const Rect box =
                sharedPart(picture, {rounded(x * scale), rounded(y * scale),
                                     rounded(model.width * scale), rounded(model.height * scale)});
            if (box.empty() || !(sharedPart(box, settings.region.value_or(picture)) == box))
                continue;
            double score = model.bias;
            auto weight = model.weights.begin();
            for (int column = 0; column < model.blocksX(); column++) {
                for (int row = 0; row < model.blocksY(); row++, weight += model.blockLength()) {
                    const std::vector<double> &block = blocks.at(
                        ((y + padding) / size + row) * columns + (x + padding) / size + column);
                    score = std::inner_product(block.begin(), block.end(), weight, score);
                }
            }
            windows.push_back({box, score});
        }
    }
}

} // namespace

std::vector<ScoredWindow> scoreWindows(const HostImage &image, const std::string &format,
                                       const hog::DetectorSettings &settings)
{
    const hog::Model &model = *settings.model;
    std::vector<ScoredWindow> windows;
    double scale = settings.minHeight == 0 ? 1 : 1.0 * settings.minHeight / model.height;
    while (settings.maxHeight == 0 || rounded(model.height * scale) <= settings.maxHeight) {
        scoreLevel(image, format, settings, scale, windows);
        scale *= settings.scaleStep;
        if (rounded(image.picture.width / scale) < model.width ||
            rounded(image.picture.height / scale) < model.height)
            break;
    }
    return windows;
}

// The levels have the same bytes, so a score's error is a sum of weights times small errors of
// either sign. If none of those is above e, then by Hoeffding's inequality the sum passes 7 e times
// the weights' norm in one window of 10^10. A block's value has its own error, and the CPU rounds
// it to 2^-14. The CPU also rounds the weights, to 2^-17 of the sum of the norms of a row of
// blocks.
double scoreTolerance(const hog::Model &model)
{
    const std::vector<float> &weights = model.weights;
    const double norm =
        std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0,
                                     std::plus<double>(), std::multiplies<double>()));
    return 7 * (blockTolerance(model) + 0x1p-15 + 0x1p-18 * model.blocksX()) * norm;
}

std::vector<ScoredWindow> withoutOverlaps(std::vector<ScoredWindow> windows, double maxOverlap)
{
    std::stable_sort(
        windows.begin(), windows.end(),
        [](const ScoredWindow &a, const ScoredWindow &b) { return a.score > b.score; });
    std::vector<ScoredWindow> kept;
    for (const ScoredWindow &window : windows) {
        if (std::none_of(kept.begin(), kept.end(), [&](const ScoredWindow &better) {
                return area(sharedPart(window.box, better.box)) >
                       maxOverlap * std::min(area(window.box), area(better.box));
            }))
            kept.push_back(window);
    }
    return kept;
}

double intersectionOverUnion(const Rect &a, const Rect &b)
{
    const double shared = area(sharedPart(a, b));
    return shared / (area(a) + area(b) - shared);
}

int countMatched(const std::vector<ScoredWindow> &windows, const std::vector<ScoredWindow> &others)
{
    return static_cast<int>(
        std::count_if(windows.begin(), windows.end(), [&](const ScoredWindow &window) {
            return std::any_of(others.begin(), others.end(), [&](const ScoredWindow &other) {
                return intersectionOverUnion(window.box, other.box) >= 0.7;
            });
        }));
}

} // namespace clvideo::reference
