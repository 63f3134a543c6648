// SPDX-License-Identifier: LGPL-2.1-or-later
// A drawing is a list of rectangles, each with a paint. Every backend paints the same list.
#pragma once

#include "blend/arithmetic.h"
#include "image/size.h"
#include "image/transform.h"
#include "image/video_type.h"

#include <memory>
#include <vector>

namespace clvideo::blend {

// The stored codes of a frame's components.
using Color = std::array<uint16_t, 4>;

// Returns an ARGB colour of sRGB.
Color colorOf(uint32_t argb, const VideoType &type);

// Returns the pixels of all the chroma samples that an area touches. It must not start before the
// frame.
inline Rect inWholeSamples(const Rect &area, const PixelFormat &format)
{
    const int across = 1 << format.chromaShiftX;
    const int down = 1 << format.chromaShiftY;
    const int x = area.x - area.x % across;
    const int y = area.y - area.y % down;
    return {x, y, roundUp(area.x + area.width, across) - x,
            roundUp(area.y + area.height, down) - y};
}

// A small picture in layerFormatFor() the frame's format. Once it is drawn, it must not change.
struct Sprite {
    explicit Sprite(const Geometry &geometry);
    Sprite(const Sprite &) = delete;
    Sprite &operator=(const Sprite &) = delete;

    std::vector<uint8_t> bytes;
    HostImage image;
};

struct Paint {
    enum class Kind {
        Solid,
        Checker, // The blocks take the two colours in turn.
        Mosaic,  // Each block has a mean of the frame, as it was before any patch was painted.
        Sprite,
    };

    static Paint solid(const Color &color) { return {Kind::Solid, {color}}; }
    Size blocks() const { return Size{area.width, area.height}.inUnitsOf(side); }
    Rect block(int column, int row) const
    {
        return intersection({area.x + column * side, area.y + row * side, side, side}, area);
    }

    // Returns the pixels whose mean a block takes. A thin block at the area's edge would show too
    // much, so it reaches back over its neighbour.
    Rect averaged(int column, int row) const
    {
        const Rect own = block(column, row);
        return intersection({own.x + own.width - side, own.y + own.height - side, side, side},
                            area);
    }

    Kind kind;
    std::array<Color, 2> colors{};
    // The blocks or the sprite fill this. It starts on a chroma sample, and the paint's patches lie
    // in it. Blocks lie in the frame too, and their side is whole chroma samples.
    Rect area{};
    int side = 0;
    std::shared_ptr<const Sprite> sprite{};
    double opacity = 1;
};

// Each sample that covers a pixel of the area is painted.
struct Patch {
    Rect area; // It lies in the stored frame, and is not empty.
    int paint;
};

struct Drawing {
    void clear()
    {
        paints.clear();
        patches.clear();
    }

    // Returns the paint's index.
    int add(Paint paint)
    {
        paints.push_back(std::move(paint));
        return static_cast<int>(paints.size()) - 1;
    }

    std::vector<Paint> paints;
    std::vector<Patch> patches; // Later ones lie on top.
};

} // namespace clvideo::blend
