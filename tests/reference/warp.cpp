// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/warp.h"

#include <cmath>

namespace clvideo::reference {
namespace {

constexpr double kDegree = kPi / 180;

struct Ray {
    double x;
    double y;
    double z;
};

// Turns `first` towards `second`.
void rotate(double &first, double &second, double angle)
{
    const double old = first;
    first = old * std::cos(angle) - second * std::sin(angle);
    second = old * std::sin(angle) + second * std::cos(angle);
}

double coefficient(const Warping &warping, size_t index)
{
    return index < warping.distortion.size() ? warping.distortion[index] : 0;
}

double radialGain(const Warping &warping, double radius)
{
    const auto term = [&](size_t index, int power) {
        return coefficient(warping, index) * std::pow(radius, power);
    };
    if (warping.fisheye)
        return 1 + term(0, 2) + term(1, 4) + term(2, 6) + term(3, 8);
    return (1 + term(0, 2) + term(1, 4) + term(4, 6)) / (1 + term(5, 2) + term(6, 4) + term(7, 6));
}

bool turnsBackBefore(const Warping &warping, double radius)
{
    constexpr int kSteps = 64;
    for (int step = 1; step <= kSteps; step++) {
        const double at =
            warping.fisheye ? radius * step / kSteps : std::tan(std::atan(radius) * step / kSteps);
        const double further = at * (1 + 1e-6);
        if (further * radialGain(warping, further) < at * radialGain(warping, at))
            return true;
    }
    return false;
}

std::optional<Ray> rayOf(const Warping &warping, Point corrected)
{
    const double down = (corrected.y - warping.view.cy) / warping.view.fy;
    const double across =
        (corrected.x - warping.view.cx - warping.view.skew * down) / warping.view.fx;
    Ray ray{across, down, 1};
    if (warping.equirectangular) {
        const double latitude = warping.tilt * kDegree - down;
        if (std::abs(latitude) > kPi / 2)
            return std::nullopt;
        ray = {0, -std::sin(latitude), std::cos(latitude)};
        rotate(ray.z, ray.x, across);
    } else {
        rotate(ray.y, ray.z, warping.tilt * kDegree);
    }
    rotate(ray.z, ray.x, warping.pan * kDegree);
    if (warping.onCeiling)
        rotate(ray.y, ray.z, kPi / 2);
    // A rotation's inverse is its transpose.
    const Nine &r = warping.rectification;
    return Ray{r[0] * ray.x + r[3] * ray.y + r[6] * ray.z,
               r[1] * ray.x + r[4] * ray.y + r[7] * ray.z,
               r[2] * ray.x + r[5] * ray.y + r[8] * ray.z};
}

// Adds a pinhole's tangential and prism terms, and its sensor's tilt.
Point decentred(const Warping &warping, Point ideal, Point bent)
{
    const auto k = [&](size_t index) { return coefficient(warping, index); };
    const auto [x, y] = ideal;
    const double r2 = x * x + y * y;
    Ray ray{bent.x + 2 * k(2) * x * y + k(3) * (r2 + 2 * x * x) + k(8) * r2 + k(9) * r2 * r2,
            bent.y + k(2) * (r2 + 2 * y * y) + 2 * k(3) * x * y + k(10) * r2 + k(11) * r2 * r2, 1};
    Ray axis{0, 0, 1};
    for (Ray *each : {&ray, &axis}) {
        rotate(each->z, each->y, k(12));
        rotate(each->x, each->z, k(13));
    }
    return {ray.x / ray.z * axis.z - axis.x, ray.y / ray.z * axis.z - axis.y};
}

} // namespace

std::optional<Point> inputOf(const Warping &warping, Point output)
{
    Point offset = output - warping.centre;
    rotate(offset.y, offset.x, warping.angle * kDegree);
    const auto [u, v] = offset + warping.centre;
    const Nine &h = warping.homography;
    const double depth = h[6] * u + h[7] * v + h[8];
    if (depth <= 0)
        return std::nullopt;
    const Point corrected{(h[0] * u + h[1] * v + h[2]) / depth,
                          (h[3] * u + h[4] * v + h[5]) / depth};
    if (!warping.camera)
        return corrected;

    const std::optional<Ray> ray = rayOf(warping, corrected);
    if (!ray || (!warping.fisheye && ray->z <= 0))
        return std::nullopt;
    const double aside = std::hypot(ray->x, ray->y);
    const double radius = warping.fisheye ? std::atan2(aside, ray->z) : aside / ray->z;
    if (turnsBackBefore(warping, radius))
        return std::nullopt;
    const Point ideal = (aside > 0 ? radius / aside : 0) * Point{ray->x, ray->y};
    Point bent = radialGain(warping, radius) * ideal;
    if (!warping.fisheye)
        bent = decentred(warping, ideal, bent);
    const Intrinsics &camera = *warping.camera;
    return Point{camera.fx * bent.x + camera.skew * bent.y + camera.cx,
                 camera.fy * bent.y + camera.cy};
}

} // namespace clvideo::reference
