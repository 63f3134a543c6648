// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/blend.h"

#include "blend/byte_loops.h"
#include "blend/samples.h"

namespace clvideo::blend {
namespace {

constexpr int kAlpha = PixelFormat::kAlpha;

// Gives the covers of one component's samples.
class Covers {
public:
    Covers(const PixelFormat &format, const HostImage &image, const SampleLayout &grid,
           uint32_t full)
        : alphas_(format, image, kAlpha), image_(image), grid_(grid),
          constant_(format.hasAlpha() ? 0 : full)
    {
    }

    uint32_t at(int x, int y) const
    {
        if (constant_ != 0)
            return constant_;
        if (grid_.shiftX + grid_.shiftY == 0)
            return 4 * alphas_.at(x, y);
        const int left = x << grid_.shiftX;
        const int top = y << grid_.shiftY;
        const int right = std::min(left + (1 << grid_.shiftX), image_.width) - 1;
        const int bottom = std::min(top + (1 << grid_.shiftY), image_.height) - 1;
        return alphas_.at(left, top) + alphas_.at(right, top) + alphas_.at(left, bottom) +
               alphas_.at(right, bottom);
    }

private:
    const Samples alphas_;
    const HostImage &image_;
    const SampleLayout &grid_;
    const uint32_t constant_;
};

void blendComponent(const Layer &layer, const Rect &area, const PixelFormat &format,
                    const HostImage &frame, int component)
{
    const Blending blending = layer.blending;
    const Samples to(format, frame, component);
    const Samples from(layer.format, layer.image, component);
    const Covers over(layer.format, layer.image, to, blending.fullCover());
    const Covers under(format, frame, to, blending.fullCover());
    const Rect samples = to.covering(area);
    const int left = layer.x >> to.shiftX;
    for (int y = samples.y; y < samples.y + samples.height; y++) {
        const int row = y - (layer.y >> to.shiftY);
        for (int x = samples.x; x < samples.x + samples.width; x++) {
            const uint32_t cover = over.at(x - left, row);
            if (component == kAlpha)
                to.set(x, y, blending.alphaOf(cover, to.at(x, y)));
            else if (const uint32_t weight = blending.colorWeight(cover, under.at(x, y)))
                to.set(x, y,
                       mix(to.at(x, y), from.at(x - left, row) >> (from.bits - to.bits), weight));
        }
    }
}

ByteRows rowsOf(const HostImage &image, int plane, int byte, int y)
{
    return {image.row(plane, y) + byte, image.planes[plane].stride};
}

// Returns the words of one plane that cover the area, in the frame and in the layer.
ByteBlend wordsOf(const Layer &layer, const Rect &area, const HostImage &frame,
                  const SampleLayout &layout)
{
    const int plane = layout.own.plane;
    const int word = layout.own.wordBytes;
    const Rect to = layout.covering(area);
    const Rect from = layout.covering({area.x - layer.x, area.y - layer.y, 1, 1});
    return {rowsOf(frame, plane, to.x * word, to.y),
            rowsOf(layer.image, plane, from.x * word, from.y), to.width * word, to.height,
            layer.blending};
}

void blendPlaneOfBytes(const Layer &layer, Rect area, const PixelFormat &format,
                       const HostImage &frame, int component)
{
    const SampleLayout layout(format, component);
    const int plane = layout.own.plane;
    const auto blendPlainly = [&](const Rect &part) {
        forEachComponent(format, [&](int each) {
            if (format.components[each].plane == plane)
                blendComponent(layer, part, format, frame, each);
        });
    };
    if (layout.shiftX > 1 || (layout.shiftX == 0 && layout.own.wordBytes > 1))
        return blendPlainly(area);
    // The loops need the alphas of all the pixels under a sample.
    if (area.width % (1 << layout.shiftX) != 0) {
        area.width--;
        blendPlainly({area.x + area.width, area.y, 1, area.height});
    }
    if (area.height % (1 << layout.shiftY) != 0) {
        area.height--;
        blendPlainly({area.x, area.y + area.height, area.width, 1});
    }
    if (area.empty())
        return;
    blendPlane(wordsOf(layer, area, frame, layout),
               {rowsOf(layer.image, layer.format.alpha().plane, area.x - layer.x, area.y - layer.y),
                layout.shiftX, layout.shiftY, layout.own.wordBytes});
}

} // namespace

void blendLayer(const Layer &layer, const Rect &area, const PixelFormat &format,
                const HostImage &frame)
{
    const bool inBytes = format.depth == 8 && format.packing == Packing::Words;
    const bool overOpaque = !format.hasAlpha() && layer.blending.op != Operator::Source;
    const bool cutsPair = format.packsPixelPairs() && area.width % 2 != 0;
    if (format.inRgbFamily() && format.pixelBytes() == 4 && layer.format.hasAlpha()) {
        blendPixels(wordsOf(layer, area, frame, {format, 0}), layer.format.alpha().shift / 8,
                    format.hasAlpha());
    } else if (inBytes && overOpaque && !layer.format.hasAlpha() && !cutsPair) {
        forEachPlane(format, [&](int component) {
            blendEvenly(wordsOf(layer, area, frame, {format, component}));
        });
    } else if (inBytes && overOpaque && layer.format.planeCount == format.planeCount + 1) {
        forEachPlane(format, [&](int component) {
            blendPlaneOfBytes(layer, area, format, frame, component);
        });
    } else {
        forEachComponent(
            format, [&](int component) { blendComponent(layer, area, format, frame, component); });
    }
}

} // namespace clvideo::blend
