// SPDX-License-Identifier: LGPL-2.1-or-later
#include "unit/warp_case.h"

#include <cmath>

namespace clvideo::test {
namespace {

Matrix3 asMatrix(const reference::Intrinsics &camera)
{
    return {{{camera.fx, camera.skew, camera.cx}, {0, camera.fy, camera.cy}, {0, 0, 1}}};
}

reference::Intrinsics randomCamera(const PictureShape &in, Random &random)
{
    const double focal = std::max(in.width, in.height) * random.real(0.25, 1);
    return {focal, focal * random.real(0.9, 1.1), in.width * random.real(0.4, 0.6),
            in.height * random.real(0.4, 0.6),
            random.coin() ? 0 : focal * random.real(-0.02, 0.02)};
}

void addLens(WarpCase &work, Random &random)
{
    reference::Warping &expected = work.expected;
    const reference::Intrinsics camera = expected.camera.emplace(randomCamera(work.in, random));
    expected.fisheye = random.coin();
    expected.distortion.resize(expected.fisheye ? 4 : random.pick(std::array{4, 5, 8, 12, 14}));
    // These are of the size that real lenses have. A denominator has no zero.
    constexpr std::array<std::array<double, 2>, 14> kRanges = {{{-0.3, 0.1},
                                                                {-0.03, 0.08},
                                                                {-0.005, 0.005},
                                                                {-0.002, 0.002},
                                                                {-0.01, 0.01},
                                                                {0, 0.2},
                                                                {0, 0.05},
                                                                {0, 0.01},
                                                                {-0.002, 0.002},
                                                                {-2e-4, 2e-4},
                                                                {-0.002, 0.002},
                                                                {-2e-4, 2e-4},
                                                                {-0.01, 0.01},
                                                                {-0.01, 0.01}}};
    for (size_t index = 0; index < expected.distortion.size(); index++)
        expected.distortion[index] =
            random.real(kRanges[index][0], kRanges[index][1]) / (expected.fisheye ? 4 : 1);

    warp::Calibration file{expected.fisheye ? warp::LensModel::Fisheye : warp::LensModel::Pinhole,
                           asMatrix(camera),
                           expected.distortion,
                           {},
                           {},
                           {}};
    expected.view = camera;
    if (random.coin()) {
        const double roll = random.real(-0.2, 0.2);
        const double yaw = random.real(-0.2, 0.2);
        expected.rectification = {std::cos(roll) * std::cos(yaw),
                                  -std::sin(roll),
                                  std::cos(roll) * std::sin(yaw),
                                  std::sin(roll) * std::cos(yaw),
                                  std::cos(roll),
                                  std::sin(roll) * std::sin(yaw),
                                  -std::sin(yaw),
                                  0,
                                  std::cos(yaw)};
        file.rectification = matrixOf(expected.rectification);
        file.projection = asMatrix(expected.view = randomCamera(work.in, random));
    }
    warp::Parameters &parameters = work.parameters;
    parameters.calibration = std::make_shared<warp::Calibration>(file);
    if (random.coin())
        return;

    expected.equirectangular = random.between(0, 2) == 0;
    expected.onCeiling = random.between(0, 2) == 0;
    parameters.projection = expected.equirectangular ? warp::Projection::Equirectangular
                                                     : warp::Projection::Rectilinear;
    parameters.mount = expected.onCeiling ? warp::Mount::Ceiling : warp::Mount::Wall;
    parameters.pan = expected.pan = random.real(-70, 70);
    parameters.tilt = expected.tilt = random.real(-40, 40) - (expected.onCeiling ? 60 : 0);
    parameters.fov = random.real(30, expected.equirectangular ? 360 : 150);
    const double half = parameters.fov * kPi / 360;
    const double focal = work.in.width / 2.0 / (expected.equirectangular ? half : std::tan(half));
    expected.view = {focal, focal, expected.centre.x, expected.centre.y};
}

} // namespace

WarpCase WarpCase::random(const PictureShape &in, bool affine, Random &random)
{
    WarpCase work{in, {}, {}};
    const Point centre = work.expected.centre = {(in.width - 1) / 2.0, (in.height - 1) / 2.0};
    if (!affine && random.between(0, 3) != 0)
        addLens(work, random);
    if (!work.parameters.hasLens() || random.between(0, 3) == 0) {
        // The centre stays near its place, and a horizon may come into view. A panorama would
        // repeat without end there, in copies that are smaller than a pixel.
        const double slant = (affine                          ? 0
                              : work.expected.equirectangular ? 0.5
                                                              : 2.5) /
                             std::max(in.width, in.height);
        const Matrix3 around = {
            {{random.real(0.6, 1.5), random.real(-0.2, 0.2), random.real(-3, 3)},
             {random.real(-0.2, 0.2), random.real(0.6, 1.5), random.real(-3, 3)},
             {random.real(-slant, slant), random.real(-slant, slant), 1}}};
        const Matrix3 shift = asMatrix({1, 1, centre.x, centre.y});
        for (const Vector3 &row : shift *around *inverse(shift))
            work.parameters.matrix.insert(work.parameters.matrix.end(), row.begin(), row.end());
        std::copy_n(work.parameters.matrix.begin(), 9, work.expected.homography.begin());
    }
    if (random.between(0, 2) == 0)
        work.parameters.angle = work.expected.angle = random.real(-180, 180);
    return work;
}

std::ostream &operator<<(std::ostream &stream, const WarpCase &work)
{
    const warp::Parameters &own = work.parameters;
    stream << "\n  warp of " << work.in.width << "x" << work.in.height << ", angle " << own.angle
           << ", matrix " << testing::PrintToString(own.matrix);
    if (own.calibration) {
        stream << (work.expected.fisheye ? ", fisheye " : ", pinhole ")
               << testing::PrintToString(own.calibration->camera)
               << testing::PrintToString(own.calibration->distortion) << ", fov " << own.fov
               << ", pan " << own.pan << ", tilt " << own.tiltInUse()
               << (work.expected.equirectangular ? ", equirectangular" : "")
               << (work.expected.onCeiling ? ", ceiling" : "");
    }
    return stream;
}

} // namespace clvideo::test
