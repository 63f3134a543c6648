// SPDX-License-Identifier: LGPL-2.1-or-later
#include "warp/view.h"

#include <cmath>

namespace clvideo::warp {
namespace {

// `balance` shows at most this much of a rectilinear view.
constexpr double kWidestBalance = radians(150);
// On a ceiling, the lens looks down, and the top of its frame lies ahead.
constexpr Matrix3 kOnCeiling = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};

// Returns nothing for a point beyond the horizon.
std::optional<Point> projected(const Matrix3 &homography, Point point)
{
    const auto [x, y, depth] = homography * Vector3{point.x, point.y, 1};
    return depth > 0 ? std::optional(Point{x / depth, y / depth}) : std::nullopt;
}

std::array<Point, 4> pointsOf(const std::vector<double> &corners)
{
    return {{{corners[0], corners[1]},
             {corners[2], corners[3]},
             {corners[4], corners[5]},
             {corners[6], corners[7]}}};
}

PictureShape shapeBetween(const std::array<Point, 4> &corners, PixelAspect aspect)
{
    const auto meanOf = [](Point first, Point second) {
        const double mean = (std::hypot(first.x, first.y) + std::hypot(second.x, second.y)) / 2;
        return static_cast<int>(std::lround(std::clamp<double>(mean, 1, kMaxDimension)));
    };
    return {meanOf(corners[1] - corners[0], corners[2] - corners[3]),
            meanOf(corners[3] - corners[0], corners[2] - corners[1]), aspect};
}

// Returns the homography that takes a picture's corners to these.
Matrix3 spanning(const std::array<Point, 4> &corners, const PictureShape &shape)
{
    // Three corners are weighted so that they add up to the fourth. The unit square's have 1, 1,
    // -1.
    const auto [origin, right, opposite, down] = corners;
    const Matrix3 three = {{{right.x, down.x, origin.x}, {right.y, down.y, origin.y}, {1, 1, 1}}};
    const Matrix3 fromSquare = {{{1, 0, 0}, {0, 1, 0}, {1, 1, -1}}};
    return three * diagonal(inverse(three) * Vector3{opposite.x, opposite.y, 1}) * fromSquare *
           diagonal({1.0 / shape.width, 1.0 / shape.height, 1});
}

// A matrix means the same with either sign, but for the side of the horizon that is shown. This
// takes the side on which more of the output lands in the corrected picture.
Matrix3 givenAs(const std::vector<double> &numbers, const PictureShape &shape,
                const PictureShape &corrected)
{
    constexpr int kSteps = 16;
    const Matrix3 matrix = kFromCentres * matrixOf(numbers) * inverse(kFromCentres);
    double votes = 0;
    for (int row = 0; row < kSteps; row++) {
        for (int column = 0; column < kSteps; column++) {
            const auto [x, y, depth] = matrix * Vector3{shape.width * (column + 0.5) / kSteps,
                                                        shape.height * (row + 0.5) / kSteps, 1};
            const bool lands = std::abs(x / depth / corrected.width - 0.5) < 0.5 &&
                               std::abs(y / depth / corrected.height - 0.5) < 0.5;
            // The other points only break a tie.
            votes += std::copysign(lands ? 1 : 0.5 / (kSteps * kSteps), depth);
        }
    }
    const double sign = votes < 0 ? -1 : 1;
    return diagonal({sign, sign, sign}) * matrix;
}

Matrix3 unrotated(double angle, const PictureShape &shape)
{
    const Matrix3 onScreen = cameraOf(1, shape.aspect, centreOf(shape));
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    return onScreen * Matrix3{{{cosine, sine, 0}, {-sine, cosine, 0}, {0, 0, 1}}} *
           inverse(onScreen);
}

} // namespace

View::View(const Parameters &parameters, const PictureShape &in,
           const std::optional<PictureShape> &fixed, const View *previous)
    : optics_(parameters), in_(in), tilt_(radians(parameters.tiltInUse())),
      hasHomography_(!parameters.corners.empty() || !parameters.matrix.empty())
{
    PictureShape corrected = in;
    Matrix3 view = kIdentity;
    if (parameters.hasLens()) {
        const bool known = previous && previous->optics_ == optics_ && previous->in_ == in;
        camera_ = known ? previous->camera_ : parameters.cameraFor(in);
        view = usualView_ = known                 ? previous->usualView_
                            : optics_.balance < 0 ? camera_->projection
                                                  : balanced();
        if (optics_.balance >= 0 || parameters.fov > 0)
            corrected.aspect = {};

        const bool flat = optics_.projection == Projection::Rectilinear;
        if (const double fov = radians(parameters.fov); fov > 0) {
            corrected = hasHomography_ ? corrected : fixed.value_or(corrected);
            view = cameraOf(corrected.width / (flat ? 2 * std::tan(fov / 2) : fov),
                            corrected.aspect, centreOf(corrected));
        }
        toLens_ = camera_->fromRectified *
                  (parameters.mount == Mount::Ceiling ? kOnCeiling : kIdentity) *
                  turnedRight(radians(parameters.pan)) * turnedUp(flat ? tilt_ : 0);
        fromLens_ = inverse(toLens_);
    }

    shape_ = hasHomography_ ? fixed.value_or(corrected) : corrected;
    toPlane_ = inverse(view);
    if (!parameters.corners.empty()) {
        const std::array<Point, 4> corners = pointsOf(parameters.corners);
        shape_ = fixed.value_or(shapeBetween(corners, corrected.aspect));
        toPlane_ = toPlane_ * spanning(corners, shape_);
    } else if (!parameters.matrix.empty()) {
        toPlane_ = toPlane_ * givenAs(parameters.matrix, shape_, corrected);
    }
    if (parameters.angle != 0)
        toPlane_ = toPlane_ * unrotated(radians(parameters.angle), shape_);
    fromPlane_ = inverse(toPlane_);
}

std::optional<Point> View::planeOf(const Vector3 &ray, double tilt) const
{
    const auto [x, y, z] = ray;
    if (optics_.projection == Projection::Equirectangular)
        return Point{std::atan2(x, z), tilt + std::atan2(y, std::hypot(x, z))};
    return z > 0 ? std::optional(Point{x / z, y / z}) : std::nullopt;
}

// The zoom is about the principal point, and does not depend on the direction of view.
Matrix3 View::balanced() const
{
    const Camera &camera = camera_.value();
    const Point size{1.0 * in_.width, 1.0 * in_.height};
    const Point centre{std::clamp(camera.projection[0][2], size.x / 8, size.x * 7 / 8),
                       std::clamp(camera.projection[1][2], size.y / 8, size.y * 7 / 8)};
    const Matrix3 toRectified = inverse(camera.fromRectified);
    // Returns the focal length that puts a point of the input's edge on the output's. Each side
    // counts as 1.
    const auto focalAt = [&](double around) {
        const auto ramp = [&](double start) {
            return std::clamp(1.5 - std::abs(std::remainder(around - start, 4)), 0.0, 1.0);
        };
        const std::optional<Point> place =
            planeOf(toRectified * camera.lens.rayOf({size.x * ramp(1.5), size.y * ramp(2.5)}), 0);
        if (!place)
            return 0.0;
        return std::min((place->x < 0 ? centre.x : size.x - centre.x) / std::abs(place->x),
                        (place->y < 0 ? centre.y : size.y - centre.y) / std::abs(place->y));
    };

    constexpr double kStep = 1.0 / 16;
    std::array<double, 64> focals{};
    for (size_t index = 0; index < focals.size(); index++)
        focals[index] = focalAt(kStep * static_cast<double>(index));
    // Returns the highest focal length for a sign of 1, and the lowest for -1.
    const auto extreme = [&](double sign) {
        double best = -HUGE_VAL;
        for (size_t index = 0; index < focals.size(); index++) {
            const auto near = [&](size_t ahead) {
                return sign * focals[(index + ahead) % focals.size()];
            };
            best = std::max(best, near(1));
            if (near(1) <= near(0) || near(1) < near(2))
                continue;
            const auto height = [&](double around) { return sign * focalAt(around); };
            const double start = kStep * static_cast<double>(index);
            best = std::max(best, height(peakOf(height, start, start + 2 * kStep, 14)));
        }
        return sign * best;
    };

    const double tangent = std::tan(kWidestBalance);
    const double root =
        std::sqrt(size.x * size.x + 4 * tangent * tangent * centre.x * (size.x - centre.x));
    const double shortest = optics_.projection == Projection::Rectilinear
                                ? (size.x - root) / (2 * tangent)
                                : size.x / (2 * kPi);
    return cameraOf((1 - optics_.balance) * std::max(extreme(1), shortest) +
                        optics_.balance * std::max(extreme(-1), shortest),
                    {}, centre);
}

std::optional<Point> View::toInput(Point warped) const
{
    if (!camera_)
        return projected(toPlane_, warped);
    Vector3 ray = toPlane_ * Vector3{warped.x, warped.y, 1};
    if (!(ray[2] > 0))
        return std::nullopt;
    if (optics_.projection == Projection::Equirectangular) {
        const double longitude = ray[0] / ray[2];
        const double latitude = tilt_ - ray[1] / ray[2];
        if (std::abs(latitude) > kPi / 2 + 1e-9)
            return std::nullopt;
        const double level = std::cos(latitude);
        ray = {level * std::sin(longitude), -std::sin(latitude), level * std::cos(longitude)};
    }
    return camera_->lens.project(toLens_ * ray);
}

std::optional<Point> View::fromInput(Point input) const
{
    const std::optional<Point> place =
        camera_ ? planeOf(fromLens_ * camera_->lens.rayOf(input), tilt_) : input;
    return place ? projected(fromPlane_, *place) : place;
}

std::optional<AffineMap> View::affine() const
{
    if (camera_ && !(camera_->lens.isIdeal() && optics_.projection == Projection::Rectilinear))
        return std::nullopt;
    const auto [x, y, depth] = camera_ ? camera_->lens.camera() * toLens_ * toPlane_ : toPlane_;
    // Over the largest picture, such a slant moves no point by a thousandth of a pixel.
    if (!(std::abs(depth[0]) + std::abs(depth[1]) < 1e-12 * depth[2]))
        return std::nullopt;
    const double scale = 1 / depth[2];
    return AffineMap{scale * x[0], scale * x[1], scale * x[2],
                     scale * y[0], scale * y[1], scale * y[2]};
}

std::optional<std::array<double, 4>> View::cameraMatrix(const Transform &transform) const
{
    if (!camera_ || optics_.projection != Projection::Rectilinear || hasHomography_ ||
        transform.destination.empty())
        return std::nullopt;
    const auto &[x, y, depth] = fromPlane_;
    const AffineMap map =
        transform.toInput().inverse() * AffineMap{x[0], x[1], x[2], y[0], y[1], y[2]};
    // A camera may be rolled, but four numbers cannot mirror or skew its picture.
    const double across = std::hypot(map.a, map.b);
    const double down = std::hypot(map.d, map.e);
    if (!((map.a * map.e - map.b * map.d) / (across * down) > 1 - 1e-9))
        return std::nullopt;
    return std::array{across, down, map.c - 0.5, map.f - 0.5};
}

} // namespace clvideo::warp
