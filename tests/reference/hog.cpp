// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/hog.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace clvideo::reference {
namespace {

double norm(const std::vector<double> &values)
{
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

// OpenCV rounds each product to a float before it adds them. `volatile` prevents a fused operation.
float squaredLength(float dx, float dy)
{
    const volatile float across = dx * dx;
    const volatile float down = dy * dy;
    return across + down;
}

} // namespace

// An error in the angle moves that share of a vote, times the bins, to the next bin. Noise spreads
// its votes over the four cells, so no value is more than half of the norm. The magnitude's error
// enters once in the value and once in the norm.
double blockTolerance(const hog::Settings &settings)
{
    return 0.5 * kAngleError * settings.bins + 2 * kMagnitudeError;
}

float floatAt(const HostImage &image, int index, int y)
{
    float value = 0;
    std::memcpy(&value, image.row(0, y) + index * sizeof(float), sizeof(float));
    return value;
}

std::vector<double> spreadVotes(const HostImage &gradient, int x, int y, int bins)
{
    const uint8_t *pair = gradient.row(1, y) + 2 * x;
    if (pair[0] >= bins || pair[1] != (pair[0] + 1) % bins)
        return {};
    std::vector<double> votes(bins);
    votes[pair[0]] = floatAt(gradient, 2 * x, y);
    votes[pair[1]] = floatAt(gradient, 2 * x + 1, y);
    return votes;
}

Hog::Hog(const HostImage &image, const std::string &format, const hog::Settings &settings)
    : settings_(settings), width_(image.picture.width), height_(image.picture.height)
{
    const GstVideoFormatInfo info = formatInfo(format);
    const auto value = [&](int component, int x, int y) {
        const int stored = sample(image, info, component, image.picture.x + x, image.picture.y + y);
        return static_cast<float>(settings.gamma ? std::sqrt(stored) : stored);
    };
    const auto pixelAt = [&](int x, int y) {
        Pixel best;
        std::vector<float> squares = {-1};
        // Blue comes first, and so wins a tie.
        for (int c = GST_VIDEO_FORMAT_INFO_IS_RGB(&info) ? 2 : 0; c >= 0; c--) {
            const float dx =
                x == 0 || x == width_ - 1 ? 0 : value(c, x + 1, y) - value(c, x - 1, y);
            const float dy =
                y == 0 || y == height_ - 1 ? 0 : value(c, x, y + 1) - value(c, x, y - 1);
            const float square = squaredLength(dx, dy);
            if (square > squares.back()) {
                const double angle =
                    std::fmod(std::atan2(double{dy}, double{dx}) + 2 * M_PI, 2 * M_PI);
                best = {std::hypot(double{dx}, double{dy}),
                        angle * settings.bins / (settings.isSigned ? 2 * M_PI : M_PI) - 0.5};
            }
            squares.insert(std::upper_bound(squares.begin(), squares.end(), square), square);
        }
        if (const double most = squares.back(); most > 0)
            smallestLead_ = std::min(smallestLead_, 1 - squares[squares.size() - 2] / most);
        return best;
    };
    for (int y = 0; y < height_; y++) {
        for (int x = 0; x < width_; x++)
            pixels_.push_back(pixelAt(x, y));
    }
}

template <typename Add>
void Hog::castVotes(int x, int y, const Add &add) const
{
    const Pixel &pixel = pixels_[y * width_ + x];
    const int below = static_cast<int>(std::floor(pixel.position));
    const double share = pixel.position - below;
    add((below + settings_.bins) % settings_.bins, pixel.magnitude * (1 - share));
    add((below + 1) % settings_.bins, pixel.magnitude * share);
}

std::vector<double> Hog::votes(int x, int y) const
{
    std::vector<double> votes(settings_.bins);
    castVotes(x, y, [&](int bin, double vote) { votes[bin] += vote; });
    return votes;
}

std::vector<double> Hog::block(int x, int y) const
{
    const int size = settings_.cellSize;
    const double sigma = settings_.sigma > 0 ? settings_.sigma : 2 * size / 4.0;
    const auto share = [&](int index, int cell) {
        return std::max(0.0, 1 - std::abs(index + 0.5 - (cell + 0.5) * size) / size);
    };
    std::vector<double> values(size_t{4} * settings_.bins);
    for (int row = 0; row < 2 * size; row++) {
        for (int column = 0; column < 2 * size; column++) {
            const int distance = (row - size) * (row - size) + (column - size) * (column - size);
            const double weight = std::exp(-distance / (2 * sigma * sigma));
            castVotes(x * size + column, y * size + row, [&](int bin, double vote) {
                for (int cell = 0; cell < 4; cell++) {
                    values[cell * settings_.bins + bin] +=
                        vote * weight * share(column, cell / 2) * share(row, cell % 2);
                }
            });
        }
    }

    const double first = norm(values) + 0.1 * static_cast<double>(values.size());
    for (double &value : values)
        value = std::min(value / first, double{settings_.clip});
    const double second = norm(values) + 0.001;
    for (double &value : values)
        value /= second;
    return values;
}

std::string Hog::gradientMismatch(const HostImage &gradient, double angleError) const
{
    for (int y = 0; y < height_; y++) {
        for (int x = 0; x < width_; x++) {
            const std::vector<double> found = spreadVotes(gradient, x, y, settings_.bins);
            if (found.empty())
                return "impossible bins at " + positionText(x, y);
            const std::vector<double> expected = votes(x, y);
            double error = 0;
            for (int bin = 0; bin < settings_.bins; bin++)
                error += std::abs(found[bin] - expected[bin]);
            // The share that an error in the angle moves is missing in one bin, and extra in the
            // other. With 64 bins, this is 0.0017.
            const double share = 2 * angleError * settings_.bins + kMagnitudeError;
            if (!(error <= share * pixels_[y * width_ + x].magnitude))
                return "votes are off by " + std::to_string(error) + " at " + positionText(x, y);
        }
    }
    return "";
}

std::string Hog::blockMismatch(const HostImage &blocks) const
{
    if (blocks.width != width_ / settings_.cellSize - 1 ||
        blocks.height != height_ / settings_.cellSize - 1)
        return "the wrong number of blocks";
    for (int y = 0; y < blocks.height; y++) {
        for (int x = 0; x < blocks.width; x++) {
            int index = x * 4 * settings_.bins;
            for (const double expected : block(x, y)) {
                const float found = floatAt(blocks, index++, y);
                if (!(std::abs(found - expected) <= blockTolerance(settings_))) {
                    return std::to_string(found) + " for " + std::to_string(expected) +
                           " in block " + positionText(x, y);
                }
            }
        }
    }
    return "";
}

} // namespace clvideo::reference
