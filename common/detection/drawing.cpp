// SPDX-License-Identifier: LGPL-2.1-or-later
#include "detection/drawing.h"

#include <algorithm>

namespace clvideo::detection {
namespace {

constexpr int kThickness = 2;
constexpr uint8_t kRed = 255;
constexpr uint8_t kGreenAndBlue = 32;

// Calls fill(Rect) for the four edges of each box, in the coordinates of the stored frame.
template <typename Fill>
void eachEdge(const Rect &picture, const Detections &detections, const Fill &fill)
{
    for (const Detection &detection : detections) {
        const Rect box{picture.x + detection.box.x, picture.y + detection.box.y,
                       detection.box.width, detection.box.height};
        const int across = std::min(kThickness, box.width);
        const int down = std::min(kThickness, box.height);
        fill({box.x, box.y, box.width, down});
        fill({box.x, box.y + box.height - down, box.width, down});
        fill({box.x, box.y, across, box.height});
        fill({box.x + box.width - across, box.y, across, box.height});
    }
}

void fillSamples(const HostImage &frame, const Component &component, int shiftX, int shiftY,
                 Rect area, uint8_t value)
{
    for (int y = area.y >> shiftY; y <= (area.y + area.height - 1) >> shiftY; y++) {
        uint8_t *row = frame.row(component.plane, y) + component.shift / 8;
        for (ptrdiff_t x = area.x >> shiftX; x <= (area.x + area.width - 1) >> shiftX; x++)
            row[x * component.wordBytes] = value;
    }
}

void drawRgbBoxes(const HostImage &frame, const PixelFormat &format, const Detections &detections)
{
    const uint8_t first = format.blueFirst() ? kGreenAndBlue : kRed;
    const uint8_t last = format.blueFirst() ? kRed : kGreenAndBlue;
    eachEdge(frame.picture, detections, [&](Rect edge) {
        for (int y = edge.y; y < edge.y + edge.height; y++) {
            uint8_t *pixel = frame.row(0, y) + ptrdiff_t{edge.x} * format.pixelBytes();
            for (int x = 0; x < edge.width; x++)
                pixel = format.store(first, kGreenAndBlue, last, pixel);
        }
    });
}

} // namespace

void drawBoxes(const HostImage &frame, const PixelFormat &format, Colorimetry colorimetry,
               const Detections &detections)
{
    if (format.isRgb()) {
        drawRgbBoxes(frame, format, detections);
        return;
    }
    const uint8_t others = format.hasChroma() ? kGreenAndBlue : 255;
    const std::array<uint8_t, 3> colour = ycbcrOf(kRed, others, others, colorimetry);
    eachEdge(frame.picture, detections, [&](Rect edge) {
        fillSamples(frame, format.y(), 0, 0, edge, colour[0]);
        if (!format.hasChroma())
            return;
        fillSamples(frame, format.u(), format.chromaShiftX, format.chromaShiftY, edge, colour[1]);
        fillSamples(frame, format.v(), format.chromaShiftX, format.chromaShiftY, edge, colour[2]);
    });
}

} // namespace clvideo::detection
