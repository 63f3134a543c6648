// SPDX-License-Identifier: LGPL-2.1-or-later
#include "warp/parameters.h"

#include <cmath>
#include <stdexcept>
#include <tuple>

namespace clvideo::warp {
namespace {

void require(bool condition, const char *cause)
{
    if (!condition)
        throw std::invalid_argument(cause);
}

bool areUsable(const std::vector<double> &numbers)
{
    return std::all_of(numbers.begin(), numbers.end(),
                       [](double number) { return std::abs(number) <= 1e12; });
}

bool hasNoneOr(size_t count, const std::vector<double> &numbers)
{
    return numbers.empty() || (numbers.size() == count && areUsable(numbers));
}

// The outline turns the same way at each corner. A mirrored picture turns the other way.
bool isConvex(const std::vector<double> &corners)
{
    const auto at = [&](size_t index) {
        return Point{corners[2 * index % 8], corners[2 * index % 8 + 1]};
    };
    int turns = 0;
    for (size_t index = 0; index < 4; index++) {
        const Point before = at(index + 1) - at(index);
        const Point after = at(index + 2) - at(index + 1);
        const double turn = before.x * after.y - before.y * after.x;
        turns += turn > 0 ? 1 : turn < 0 ? -1 : 0;
    }
    return std::abs(turns) == 4;
}

void checkShape(Size size, const PictureShape &in)
{
    if (std::abs(1.0 * in.width * size.height / size.width / in.height - 1) > 0.01) {
        using std::to_string;
        throw std::invalid_argument("The calibration is for " + to_string(size.width) + "x" +
                                    to_string(size.height) + ", but a frame of " +
                                    to_string(in.width) + "x" + to_string(in.height) +
                                    " has another shape");
    }
}

} // namespace

bool LensParameters::operator==(const LensParameters &other) const
{
    const auto fields = [](const LensParameters &each) {
        return std::tie(each.calibration, each.cameraMatrix, each.distortion, each.lens,
                        each.lensFov, each.balance, each.projection);
    };
    return fields(*this) == fields(other);
}

LensModel LensParameters::modelInUse() const
{
    if (!calibration && cameraMatrix.empty())
        return LensModel::Fisheye;
    return lens == LensModel::Unnamed && calibration ? calibration->model : lens;
}

const std::vector<double> &LensParameters::distortionInUse() const
{
    return distortion.empty() && calibration ? calibration->distortion : distortion;
}

Camera LensParameters::cameraFor(const PictureShape &in) const
{
    if (!calibration && cameraMatrix.empty()) {
        const Matrix3 own = cameraOf(in.width / radians(lensFov), in.aspect, centreOf(in));
        return {{modelInUse(), own, distortion}, kIdentity, own};
    }

    Calibration known = calibration ? *calibration : Calibration();
    if (!cameraMatrix.empty()) {
        known.camera = cameraMatrixOf(cameraMatrix);
        known.size.reset();
        known.projection.reset();
    }
    const Size size = known.size.value_or(Size{in.width, in.height});
    const Matrix3 scale =
        diagonal({1.0 * in.width / size.width, 1.0 * in.height / size.height, 1}) * kFromCentres;
    return {{modelInUse(), scale * known.camera, distortionInUse()},
            inverse(known.rectification.value_or(kIdentity)),
            scale * known.projection.value_or(known.camera)};
}

void Parameters::check(const std::optional<PictureShape> &in) const
{
    require(hasNoneOr(4, cameraMatrix) &&
                (cameraMatrix.empty() || std::min(cameraMatrix[0], cameraMatrix[1]) > 0),
            "camera-matrix takes four numbers, <fx,fy,cx,cy>, with fx and fy above 0");
    require(areUsable(distortion), "distortion takes only numbers");
    require(hasNoneOr(8, corners), "corners takes eight numbers, <x,y,x,y,x,y,x,y>");
    require(
        corners.empty() || isConvex(corners),
        "The corners cross, or their outline has a dent. Give them clockwise from the top left");
    require(hasNoneOr(9, matrix), "matrix takes nine numbers, row by row");
    require(matrix.empty() || std::isnormal(determinant(matrixOf(matrix))),
            "The matrix has no inverse, so it would show only a line or a point");
    require(corners.empty() || matrix.empty(), "Set either corners or matrix, and not both");
    require(
        projection != Projection::Rectilinear || fov < 180,
        "A rectilinear fov must be under 180 degrees. For more, set projection=equirectangular");
    if (!hasLens()) {
        require(pan == 0 && tilt.value_or(0) == 0 && fov == 0 &&
                    projection == Projection::Rectilinear && distortion.empty(),
                "pan, tilt, fov, projection and distortion need a lens. Set calibration, "
                "camera-matrix or lens-fov");
        return;
    }
    if (in && calibration && calibration->size && cameraMatrix.empty())
        checkShape(*calibration->size, *in);
    Lens::checkCount(modelInUse(), distortionInUse());
}

} // namespace clvideo::warp
