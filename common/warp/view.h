// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/warp.h"
#include "warp/parameters.h"

namespace clvideo::warp {

// The warp that the settings describe. The lens and the direction of view make a *corrected
// picture*, and a homography takes that to the warped one.
class View final : public Warp {
public:
    // The parameters must have passed their check. `fixed` is the shape that downstream has fixed,
    // before the turn. The optional `previous` saves work.
    View(const Parameters &parameters, const PictureShape &in,
         const std::optional<PictureShape> &fixed, const View *previous = nullptr);

    PictureShape shape() const override { return shape_; }
    std::optional<Point> toInput(Point warped) const override;
    std::optional<Point> fromInput(Point input) const override;
    std::optional<AffineMap> affine() const override;

    // Returns fx, fy, cx and cy of the output, with pixel centres at whole numbers, if that is the
    // picture of a pinhole camera.
    std::optional<std::array<double, 4>> cameraMatrix(const Transform &transform) const;

private:
    // The *plane* has a ray's two tangents, or its longitude and the angle below the tilt.
    std::optional<Point> planeOf(const Vector3 &ray, double tilt) const;
    Matrix3 balanced() const;

    const LensParameters optics_;
    const PictureShape in_;
    std::optional<Camera> camera_;
    Matrix3 usualView_{}; // This is the corrected picture's camera matrix, if there is no `fov`.
    PictureShape shape_;
    double tilt_ = 0;
    bool hasHomography_ = false;
    // With no lens, the input's picture stands for the plane.
    Matrix3 toPlane_{};
    Matrix3 fromPlane_{};
    Matrix3 toLens_{};
    Matrix3 fromLens_{};
};

} // namespace clvideo::warp
