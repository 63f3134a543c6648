// SPDX-License-Identifier: LGPL-2.1-or-later
#include "warp/lens.h"

#include "image/transform.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace clvideo::warp {
namespace {

// These name a pinhole's coefficients. A fisheye has only the first four, which are all radial.
enum Coefficient { K1, K2, P1, P2, K3, K4, K5, K6, S1, S2, S3, S4, TauX, TauY };

constexpr std::array<size_t, 5> kPinholeCounts = {4, 5, 8, 12, 14};

bool isZero(double value)
{
    return value == 0;
}

// Projects the image plane onto a sensor that is not parallel to it.
Matrix3 tiltOf(double aboutX, double aboutY)
{
    const Matrix3 turn = turnedRight(-aboutY) * turnedUp(-aboutX);
    return Matrix3{{{turn[2][2], 0, -turn[0][2]}, {0, turn[2][2], -turn[1][2]}, {0, 0, 1}}} * turn;
}

} // namespace

Matrix3 turnedRight(double angle)
{
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    return {{{cosine, 0, sine}, {0, 1, 0}, {-sine, 0, cosine}}};
}

Matrix3 turnedUp(double angle)
{
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    return {{{1, 0, 0}, {0, cosine, -sine}, {0, sine, cosine}}};
}

void Lens::checkCount(LensModel model, const std::vector<double> &distortion)
{
    const size_t count = distortion.size();
    if (model == LensModel::Unnamed && count == 4) {
        throw std::invalid_argument("Four distortion coefficients suit both a pinhole lens and a "
                                    "fisheye. Set lens=pinhole or lens=fisheye");
    }
    const bool fisheye = model == LensModel::Fisheye;
    const auto suits = [&](size_t wanted) {
        return wanted <= count && (!fisheye || wanted == 4) &&
               std::all_of(distortion.data() + wanted, distortion.data() + count, isZero);
    };
    if (count != 0 && std::none_of(kPinholeCounts.begin(), kPinholeCounts.end(), suits)) {
        throw std::invalid_argument(
            std::string(fisheye ? "A fisheye lens has 4" : "A pinhole lens has 4, 5, 8, 12 or 14") +
            " distortion coefficients, but this one has " + std::to_string(count));
    }
}

Lens::Lens(LensModel model, const Matrix3 &camera, std::vector<double> distortion)
    : fisheye_(model == LensModel::Fisheye), camera_(camera), fromPixels_(inverse(camera))
{
    distortion.resize(coefficients_.size());
    std::copy(distortion.begin(), distortion.end(), coefficients_.begin());
    if (coefficients_[TauX] != 0 || coefficients_[TauY] != 0)
        sensorTilt_ = tiltOf(coefficients_[TauX], coefficients_[TauY]);
    limit_ = turningRadius();
}

bool Lens::isIdeal() const
{
    return !fisheye_ && std::all_of(coefficients_.begin(), coefficients_.end(), isZero);
}

double Lens::gainAt(double square) const
{
    const auto &k = coefficients_;
    if (fisheye_)
        return 1 + square * (k[0] + square * (k[1] + square * (k[2] + square * k[3])));
    return (1 + square * (k[K1] + square * (k[K2] + square * k[K3]))) /
           (1 + square * (k[K4] + square * (k[K5] + square * k[K6])));
}

Point Lens::distorted(Point ideal) const
{
    const auto &k = coefficients_;
    const auto [x, y] = ideal;
    const double square = x * x + y * y;
    const Point bent = gainAt(square) * ideal;
    if (fisheye_)
        return bent;
    const Point moved =
        bent +
        Point{2 * k[P1] * x * y + k[P2] * (square + 2 * x * x) + square * (k[S1] + square * k[S2]),
              k[P1] * (square + 2 * y * y) + 2 * k[P2] * x * y + square * (k[S3] + square * k[S4])};
    if (!sensorTilt_)
        return moved;
    const Vector3 tilted = *sensorTilt_ * Vector3{moved.x, moved.y, 1};
    return {tilted[0] / tilted[2], tilted[1] / tilted[2]};
}

double Lens::turningRadius() const
{
    constexpr int kSteps = 512;
    const auto radiusAt = [&](double step) {
        return fisheye_ ? kPi * step / kSteps : step / (kSteps + 0.01 - step);
    };
    // The other terms of a pinhole fold its picture too, and sooner on some sides.
    const int sides = fisheye_ ? 1 : 12;
    double limit = kSteps;
    for (int side = 0; side < sides; side++) {
        const Point unit{std::cos(2 * kPi * side / sides), std::sin(2 * kPi * side / sides)};
        const auto reach = [&](double step) {
            const Point point = distorted(radiusAt(step) * unit);
            return point.x * unit.x + point.y * unit.y;
        };
        double before = 0;
        for (int step = 1; step < limit + 2 && step <= kSteps; step++) {
            const double now = reach(step);
            if (!(now > std::exchange(before, now))) {
                limit = std::min(limit, peakOf(reach, std::max(step - 2, 0), step, 20));
                break;
            }
        }
    }
    return radiusAt(limit);
}

std::optional<Point> Lens::project(const Vector3 &ray) const
{
    const auto [x, y, z] = ray;
    const double square = x * x + y * y;
    double scale = 1 / z;
    if (fisheye_) {
        const double aside = std::sqrt(square);
        // This takes half the time of atan2.
        const double angle = z > 0 ? std::atan(aside * scale) : std::atan2(aside, z);
        if (angle > limit_ || (aside == 0 && z <= 0))
            return std::nullopt;
        scale = aside > 0 ? angle / aside : scale;
    } else if (!(z > 0 && square * scale * scale <= limit_ * limit_)) {
        return std::nullopt;
    }
    const Point point = distorted(scale * Point{x, y});
    return Point{camera_[0][0] * point.x + camera_[0][1] * point.y + camera_[0][2],
                 camera_[1][1] * point.y + camera_[1][2]};
}

Vector3 Lens::rayOf(Point point) const
{
    const Vector3 normal = fromPixels_ * Vector3{point.x, point.y, 1};
    const Point target{normal[0], normal[1]};
    const double wanted = std::hypot(target.x, target.y);
    if (wanted == 0)
        return {0, 0, 1};

    // The radial part rises, so halving finds a start from which Newton's method is safe.
    double low = 0;
    double high = (1 - 1e-9) * limit_;
    for (int step = 0; step < 40 && high - low > 0.01 * high; step++) {
        const double middle = std::min((low + high) / 2, 2 * std::max(low, wanted));
        (distorted(middle) < wanted ? low : high) = middle;
    }
    Point ideal = high / wanted * target;
    for (int step = 0; step < 8 && distorted(limit_) > wanted; step++) {
        constexpr double kNudge = 1e-7;
        const Point now = distorted(ideal);
        const Point right = 1 / kNudge * (distorted(ideal + Point{kNudge, 0}) - now);
        const Point down = 1 / kNudge * (distorted(ideal + Point{0, kNudge}) - now);
        const Point move =
            AffineMap{right.x, down.x, 0, right.y, down.y, 0}.inverse()(target - now);
        const Point next = ideal + move;
        if (!(next.x * next.x + next.y * next.y <= limit_ * limit_))
            break;
        ideal = next;
        if (std::abs(move.x) + std::abs(move.y) < 1e-6)
            break;
    }
    if (!fisheye_)
        return {ideal.x, ideal.y, 1};
    const double angle = std::hypot(ideal.x, ideal.y);
    const Point aside = std::sin(angle) / angle * ideal;
    return {aside.x, aside.y, std::cos(angle)};
}

} // namespace clvideo::warp
