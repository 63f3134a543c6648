// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads a camera's calibration, as OpenCV, ROS and Kalibr write it. docs/calibration.md lists the
// keys.
#pragma once

#include "files/document.h"
#include "image/matrix3.h"
#include "image/size.h"

#include <array>
#include <optional>

namespace clvideo::warp {

// The numbers are those of the `lens` property.
enum class LensModel { Unnamed, Pinhole, Fisheye };

// Its matrices put pixel centres at whole numbers, as OpenCV does.
struct Calibration {
    LensModel model = LensModel::Unnamed;
    // This is {fx, skew, cx, 0, fy, cy, 0, 0, 1}, with positive focal lengths.
    Matrix3 camera{};
    // These are in OpenCV's order, as many as the file has. Lens checks their number.
    std::vector<double> distortion;
    std::optional<Size> size;
    // This rotation takes the camera's rays to those of the rectified picture.
    std::optional<Matrix3> rectification;
    // This is the rectified picture's camera, in the same form as `camera`.
    std::optional<Matrix3> projection;
};

// Takes fx, fy, cx and cy.
inline Matrix3 cameraMatrixOf(const std::vector<double> &numbers)
{
    return {{{numbers[0], 0, numbers[2]}, {0, numbers[1], numbers[3]}, {0, 0, 1}}};
}

// Its functions throw std::runtime_error with a message that names the file and the cause.
class CalibrationFile {
public:
    explicit CalibrationFile(const std::string &path);
    // Here `path` only serves the messages.
    CalibrationFile(std::string path, std::string_view text);

    // A fault in one camera does not concern the others.
    Calibration camera(unsigned index) const;

private:
    std::string path_;
    files::Node root_;
};

} // namespace clvideo::warp
