// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "blend/drawing.h"
#include "detection/detection.h"
#include "overlay/masks.h"

namespace clvideo::overlay {

// Adds shapes to a drawing, each on top of the last. All places count in the stored frame, and may
// lie anywhere.
class Sketch {
public:
    Sketch(blend::Drawing &drawing, const PixelFormat &format, const Geometry &frame);

    // These hide every chroma sample that an area touches.
    void cover(const std::vector<Polygon> &areas, const blend::Color &color);
    void pixelate(const std::vector<Polygon> &areas);

    // The rest draws only within the frame's picture.

    // Draws a line just inside the box. A turned outline gets that instead, and a line from its
    // centre to the middle of its top edge.
    void outline(const Rect &box, const std::optional<detection::Outline> &turned, int lineWidth,
                 const blend::Color &color);
    // Shows sprites side by side on a plate, at the top of a box.
    void caption(const Rect &box, const std::vector<std::shared_ptr<const blend::Sprite>> &words,
                 const blend::Color &color);
    // `x` and `y` are the first pixel of a chroma sample.
    void show(std::shared_ptr<const blend::Sprite> sprite, int x, int y, double opacity);

private:
    Rect boundsOf(const Polygon &area) const;
    void addPatch(const Rect &area, int paint);
    void addPolygon(const Polygon &area, int paint);
    void addLine(Point from, Point to, int width, int paint);

    blend::Drawing &drawing_;
    const PixelFormat &format_;
    const Rect stored_;
    const Rect picture_;
    // A mask is made of these. In interlaced video, two rows of chroma share four of luma.
    const Size cell_;
};

// Returns whether an area touches no pixel of a picture.
bool misses(const Polygon &area, Size picture);

// Returns a polygon around the box, and around its outline if that is turned.
Polygon polygonAround(const Rect &box, const std::optional<detection::Outline> &turned = {});

// Draws an analyzer's boxes, which count from the picture's corner, on the CPU. They are red, or
// white on a grey frame.
void drawBoxes(const HostImage &frame, const VideoType &type, const detection::Detections &boxes);

} // namespace clvideo::overlay
