// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/pose.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>

namespace clvideo::reference {
namespace {

using Place = std::complex<double>;

uint8_t byteOf(double value)
{
    return static_cast<uint8_t>(std::clamp(value + 0.5, 0.0, 255.0));
}

double between(double low, double high, std::mt19937 &random)
{
    return std::uniform_real_distribution(low, high)(random);
}

Place turnOf(Pose pose)
{
    return std::polar(pose.scale, pose.angle * M_PI / 180);
}

// inside(x, y) takes coordinates from -1 to 1. Each pixel is the mean of 4x4 samples.
Grey drawn(int side, const std::function<bool(double, double)> &inside)
{
    Grey part = plainGrey(side, side, 0);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            int count = 0;
            for (const double down : {0.125, 0.375, 0.625, 0.875}) {
                for (const double across : {0.125, 0.375, 0.625, 0.875})
                    count += inside(2 * (x + across) / side - 1, 2 * (y + down) / side - 1) ? 1 : 0;
            }
            part.pixels[y * side + x] = 50 + 9 * count;
        }
    }
    return part;
}

double catmullRom(double distance)
{
    const double d = std::abs(distance);
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
}

double triangle(double distance)
{
    return std::max(0.0, 1 - std::abs(distance));
}

double interpolate(const Grey &picture, Place place, double (*weight)(double))
{
    const double x = place.real() - 0.5;
    const double y = place.imag() - 0.5;
    const auto left = static_cast<int>(std::floor(x));
    const auto top = static_cast<int>(std::floor(y));
    double sum = 0;
    for (int row = top - 1; row <= top + 2; row++) {
        for (int column = left - 1; column <= left + 2; column++)
            sum += weight(x - column) * weight(y - row) * picture.at(column, row);
    }
    return sum;
}

// The first of each pair is the part's, and the second the frame's.
struct Moments {
    std::array<double, 2> variances{};
    double covariance = 0;
};

Moments momentsAt(const Grey &frame, const Grey &part, Pose pose)
{
    double count = 0;
    double products = 0;
    std::array<double, 2> sums{};
    std::array<double, 2> squares{};
    for (int y = 0; y < part.height; y++) {
        for (int x = 0; x < part.width; x++) {
            if (!part.shows(x, y))
                continue;
            const Place offset(x + 0.5 - part.width / 2.0, y + 0.5 - part.height / 2.0);
            const std::array pair = {
                part.at(x, y),
                interpolate(frame, Place(pose.x, pose.y) + turnOf(pose) * offset, triangle)};
            count++;
            products += pair[0] * pair[1];
            for (size_t side = 0; side < pair.size(); side++) {
                sums[side] += pair[side];
                squares[side] += pair[side] * pair[side];
            }
        }
    }
    const auto central = [&](double sum, int a, int b) {
        return (sum - sums[a] * sums[b] / count) / count;
    };
    return {{central(squares[0], 0, 0), central(squares[1], 1, 1)}, central(products, 0, 1)};
}

} // namespace

double Grey::at(int x, int y) const
{
    return pixels[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
}

Grey Grey::cut(int left, int top, int cutWidth, int cutHeight) const
{
    Grey part{cutWidth, cutHeight, {}};
    for (int y = top; y < top + cutHeight; y++) {
        for (int x = left; x < left + cutWidth; x++)
            part.pixels.push_back(byteOf(at(x, y)));
    }
    return part;
}

std::shared_ptr<match::Template> Grey::asTemplate() const
{
    auto made = std::make_shared<match::Template>();
    made->width = width;
    made->height = height;
    for (int index = 0; index < width * height; index++) {
        made->rgba.insert(made->rgba.end(), 3, pixels[index]);
        made->rgba.push_back(shows(index % width, index / width) ? 255 : 0);
    }
    return made;
}

Grey plainGrey(int width, int height, uint8_t value)
{
    return {width, height, std::vector<uint8_t>(size_t{1} * width * height, value)};
}

Grey clutter(int width, int height, std::mt19937 &random)
{
    Grey picture = plainGrey(width, height, 128);
    for (int shapes = width * height / 60; shapes > 0; shapes--) {
        const Place center(between(0, width, random), between(0, height, random));
        const auto radius = static_cast<int>(std::exp(between(1, 2.8, random)));
        const Place stretch = std::polar(between(0, 3, random), between(0, M_PI, random));
        const double value = between(30, 220, random);
        const auto left = static_cast<int>(center.real()) - radius;
        const auto top = static_cast<int>(center.imag()) - radius;
        for (int y = std::max(top, 0); y < std::min(top + 2 * radius + 2, height); y++) {
            for (int x = std::max(left, 0); x < std::min(left + 2 * radius + 2, width); x++) {
                const Place offset = Place(x, y) - center;
                const double across =
                    offset.real() * stretch.real() + offset.imag() * stretch.imag();
                const double cover =
                    std::clamp(radius - std::sqrt(std::norm(offset) + across * across), 0.0, 1.0);
                uint8_t &pixel = picture.pixels[y * width + x];
                pixel = byteOf(pixel + cover * (value - pixel));
            }
        }
    }
    return picture;
}

Grey washer(int side, bool notched)
{
    return drawn(side, [=](double x, double y) {
        const double radius = std::hypot(x, y);
        return radius > 0.4 && radius < 0.85 && !(notched && x > 0.65 && std::abs(y) < 0.1);
    });
}

Grey bracket(int side)
{
    return drawn(side, [](double x, double y) {
        const auto bar = [&](double left, double top, double right, double bottom) {
            return x > left && x < right && y > top && y < bottom;
        };
        return bar(-0.7, -0.85, -0.64, 0.8) || bar(-0.7, 0.74, 0.8, 0.8) ||
               bar(-0.7, -0.85, -0.2, -0.79);
    });
}

Grey lettering(int side)
{
    // These letters of 3x5 dots spell "PART", "No 7" and "X42F". Each octal digit is a row.
    constexpr std::array kLetters = {065644, 025755, 065655, 072222, 075555, 000757,
                                     0,      071222, 055255, 055711, 071747, 074644};
    return drawn(side, [&](double x, double y) {
        const auto column = static_cast<int>((x + 1) * 9.5) - 2;
        const auto row = static_cast<int>((y + 1) * 11.5) - 2;
        if (column < 0 || column >= 16 || row < 0 || row >= 21 || column % 4 == 3 || row % 7 >= 5)
            return false;
        return (kLetters.at(row / 7 * 4 + column / 4) >> (14 - row % 7 * 3 - column % 4) & 1) != 0;
    });
}

Grey cross(int side)
{
    return drawn(side, [](double x, double y) {
        return std::max(std::abs(x), std::abs(y)) < 0.8 && std::min(std::abs(x), std::abs(y)) < 0.2;
    });
}

Grey masked(Grey part)
{
    for (int y = 0; y < part.height; y++) {
        for (int x = 0; x < part.width; x++) {
            const double radius = std::hypot(2 * x + 1 - part.width, 2 * y + 1 - part.height);
            part.mask.push_back(radius < std::min(part.width, part.height) ? 1 : 0);
        }
    }
    return part;
}

Grey trimmed(Grey part, int margin)
{
    for (int y = 0; y < part.height; y++) {
        for (int x = 0; x < part.width; x++) {
            const Grey around = part.cut(x - margin, y - margin, 2 * margin + 1, 2 * margin + 1);
            part.mask.push_back(
                *std::max_element(around.pixels.begin(), around.pixels.end()) > 128 ? 1 : 0);
        }
    }
    return part;
}

void paste(Grey &frame, const Grey &part, Pose pose, double gain, double offset)
{
    const Place back = 1.0 / turnOf(pose);
    const double reach = pose.scale * std::hypot(part.width, part.height) / 2 + 1;
    for (int y = std::max(0, static_cast<int>(pose.y - reach));
         y < frame.height && y < pose.y + reach; y++) {
        for (int x = std::max(0, static_cast<int>(pose.x - reach));
             x < frame.width && x < pose.x + reach; x++) {
            const Place place = back * Place(x + 0.5 - pose.x, y + 0.5 - pose.y) +
                                Place(part.width, part.height) / 2.0;
            if (place.real() < 0 || place.imag() < 0 || place.real() >= part.width ||
                place.imag() >= part.height ||
                !part.shows(static_cast<int>(place.real()), static_cast<int>(place.imag())))
                continue;
            frame.pixels[y * frame.width + x] =
                byteOf(gain * interpolate(part, place, catmullRom) + offset);
        }
    }
}

void addNoise(Grey &frame, double deviation, std::mt19937 &random)
{
    // The sum of four random bytes is nearly normal, and far quicker to draw.
    const double factor = deviation / std::sqrt(4 * (256 * 256 - 1) / 12.0);
    for (uint8_t &pixel : frame.pixels) {
        const auto bits = static_cast<uint32_t>(random());
        const int sum =
            static_cast<int>((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24));
        pixel = byteOf(pixel + factor * (sum - 510));
    }
}

Grey blurred(const Grey &picture, int radius)
{
    Grey result = picture;
    for (const auto &[across, down] : {std::pair(1, 0), {0, 1}}) {
        const Grey source = result;
        for (int y = 0; y < source.height; y++) {
            for (int x = 0; x < source.width; x++) {
                double sum = 0;
                for (int step = -radius; step <= radius; step++)
                    sum += source.at(x + step * across, y + step * down);
                result.pixels[y * source.width + x] = byteOf(sum / (2 * radius + 1));
            }
        }
    }
    return result;
}

std::vector<Pose> scatter(Grey &frame, const Grey &part, int count, double scaleRange,
                          std::mt19937 &random)
{
    const double reach = (1 + scaleRange) * std::hypot(part.width, part.height) / 2;
    std::vector<Pose> poses;
    for (int tries = 0; static_cast<int>(poses.size()) < count; tries++) {
        // The poses so far may have left no room.
        if (tries % 1000 == 0)
            poses.clear();
        const Pose pose{between(reach, frame.width - reach, random),
                        between(reach, frame.height - reach, random), between(-180, 180, random),
                        1 + scaleRange * between(-1, 1, random)};
        if (std::none_of(poses.begin(), poses.end(), [&](const Pose &other) {
                return std::hypot(other.x - pose.x, other.y - pose.y) < 2 * reach;
            }))
            poses.push_back(pose);
    }
    for (const Pose &pose : poses) {
        const double gain = between(0.6, 1.1, random);
        paste(frame, part, pose, gain, between(-10, 25, random));
    }
    addNoise(frame, 3, random);
    return poses;
}

double scoreAt(const Grey &frame, const Grey &part, Pose pose)
{
    const Moments moments = momentsAt(frame, part, pose);
    return moments.covariance / std::sqrt(moments.variances[0] * moments.variances[1]);
}

double contrastAt(const Grey &frame, const Grey &part, Pose pose)
{
    return std::sqrt(momentsAt(frame, part, pose).variances[1]);
}

void PoseErrors::add(const std::vector<Pose> &truths, const std::vector<Pose> &hits)
{
    parts_ += static_cast<int>(truths.size());
    falseHits_ += static_cast<int>(hits.size());
    for (const Pose &truth : truths) {
        for (const Pose &hit : hits) {
            const double pixels = std::hypot(hit.x - truth.x, hit.y - truth.y);
            const double degrees = std::remainder(hit.angle - truth.angle, 360);
            if (pixels > 2 || std::abs(degrees) > 2)
                continue;
            found_++;
            falseHits_--;
            pixelSquares_ += pixels * pixels;
            degreeSquares_ += degrees * degrees;
            scaleSquares_ += std::pow(hit.scale / truth.scale - 1, 2);
            break;
        }
    }
}

double PoseErrors::pixels() const
{
    return std::sqrt(pixelSquares_ / found_);
}

double PoseErrors::degrees() const
{
    return std::sqrt(degreeSquares_ / found_);
}

double PoseErrors::scale() const
{
    return std::sqrt(scaleSquares_ / found_);
}

} // namespace clvideo::reference
