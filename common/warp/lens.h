// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenCV's two models of a lens.
#pragma once

#include "image/point.h"
#include "warp/calibration.h"

namespace clvideo::warp {

// Rays have x to the right, y down, and z along the axis. They may have any length.
class Lens {
public:
    // Throws std::invalid_argument if the number of coefficients suits no model, or both.
    static void checkCount(LensModel model, const std::vector<double> &distortion);
    // In `camera`, pixel 0 spans 0 to 1.
    Lens(LensModel model, const Matrix3 &camera, std::vector<double> distortion);

    const Matrix3 &camera() const { return camera_; }
    // Returns whether straight lines stay straight.
    bool isIdeal() const;

    // Returns nothing for a ray behind a pinhole, or beyond the angle at which the polynomial turns
    // back.
    std::optional<Point> project(const Vector3 &ray) const;
    // For a point that no ray reaches, this returns the outermost ray on its side.
    Vector3 rayOf(Point point) const;

private:
    // A *radius* is the angle from the axis in a fisheye, and its tangent in a pinhole.
    double gainAt(double square) const;
    double distorted(double radius) const { return radius * gainAt(radius * radius); }
    Point distorted(Point ideal) const;
    double turningRadius() const;

    bool fisheye_ = false;
    Matrix3 camera_;
    Matrix3 fromPixels_;
    std::array<double, 14> coefficients_{};
    std::optional<Matrix3> sensorTilt_;
    double limit_ = 0; // This is the largest radius.
};

// These return rotations by angles in radians. A positive one turns the axis right, or up.
Matrix3 turnedRight(double angle);
Matrix3 turnedUp(double angle);

// Returns the place of a peak between `low` and `high`.
template <typename Function>
double peakOf(const Function &function, double low, double high, int steps)
{
    for (int step = 0; step < steps; step++) {
        const double middle = (low + high) / 2;
        const double nudge = (high - low) / 64;
        if (function(middle - nudge) < function(middle + nudge))
            low = middle - nudge;
        else
            high = middle + nudge;
    }
    return low;
}

} // namespace clvideo::warp
