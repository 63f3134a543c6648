// SPDX-License-Identifier: LGPL-2.1-or-later
// The settings of a warp. docs/clwarp.md describes the properties of the same names.
#pragma once

#include "image/framing.h"
#include "warp/lens.h"

#include <memory>

namespace clvideo::warp {

enum class Mount { Wall, Ceiling };
enum class Projection { Rectilinear, Equirectangular };

// What the settings say about the camera, for one size of frame. Pixel 0 spans 0 to 1.
struct Camera {
    Lens lens;
    Matrix3 fromRectified; // This turns the rays of the rectified picture into the lens's.
    Matrix3 projection;    // This is the rectified picture's camera matrix.
};

// These decide the camera, and how much of its view is shown.
struct LensParameters {
    std::shared_ptr<const Calibration> calibration;
    std::vector<double> cameraMatrix;
    std::vector<double> distortion;
    LensModel lens = LensModel::Unnamed;
    double lensFov = 0;
    double balance = -1;
    Projection projection = Projection::Rectilinear;

    bool hasLens() const { return calibration || !cameraMatrix.empty() || lensFov > 0; }
    bool operator==(const LensParameters &other) const;
    // There must be a lens for the rest.
    LensModel modelInUse() const;
    const std::vector<double> &distortionInUse() const;
    Camera cameraFor(const PictureShape &in) const;
};

// Angles are in degrees.
struct Parameters : LensParameters {
    double fov = 0;
    double pan = 0;
    std::optional<double> tilt;
    Mount mount = Mount::Wall;
    double angle = 0;
    std::vector<double> corners;
    std::vector<double> matrix;

    bool warps() const { return hasLens() || angle != 0 || !corners.empty() || !matrix.empty(); }
    // Returns whether the warped picture takes the size that downstream fixes.
    bool fillsOutput() const { return fov > 0 || !corners.empty() || !matrix.empty(); }
    double tiltInUse() const { return tilt.value_or(mount == Mount::Ceiling ? -45 : 0); }

    // Throws std::invalid_argument with the cause, unless they make sense together, and for this
    // picture if it is known.
    void check(const std::optional<PictureShape> &in) const;
};

constexpr double radians(double degrees)
{
    return degrees * kPi / 180;
}

inline Matrix3 cameraOf(double focal, PixelAspect aspect, Point centre)
{
    return {{{focal, 0, centre.x}, {0, focal * aspect.value(), centre.y}, {0, 0, 1}}};
}

inline Point centreOf(const PictureShape &shape)
{
    return {shape.width / 2.0, shape.height / 2.0};
}

// OpenCV puts pixel centres at whole numbers. This takes its points to ours.
inline constexpr Matrix3 kFromCentres = {{{1, 0, 0.5}, {0, 1, 0.5}, {0, 0, 1}}};

} // namespace clvideo::warp
