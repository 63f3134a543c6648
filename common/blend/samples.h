// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads and changes single samples where they lie, in any packing but External.
#pragma once

#include "image/pixel_format.h"

#include <utility>

namespace clvideo::blend {

// Says how one component of a format is stored.
struct SampleLayout {
    SampleLayout(const PixelFormat &format, int component)
        : own(format.components[component]),
          shiftX(format.isSubsampled(component) ? format.chromaShiftX : 0),
          shiftY(format.isSubsampled(component) ? format.chromaShiftY : 0),
          bits(format.depth >= 8 ? format.depth
               : own.shift == 5  ? 6
                                 : 5),
          bit(own.shift % (bits == 8 ? 8 : 16)), byte((own.shift - bit) / 8)
    {
    }

    // Returns the samples that cover an area of pixels, which must not start before the frame.
    Rect covering(const Rect &area) const
    {
        const int x = area.x >> shiftX;
        const int y = area.y >> shiftY;
        return {x, y, ((area.x + area.width - 1) >> shiftX) + 1 - x,
                ((area.y + area.height - 1) >> shiftY) + 1 - y};
    }

    Component own;
    int shiftX;
    int shiftY;
    int bits;
    // In a word of an expanded row, a sample starts at this bit from this byte on.
    int bit;
    int byte;
};

// x and y count the component's own samples. The image must outlive this object.
class Samples : public SampleLayout {
public:
    Samples(const PixelFormat &format, const HostImage &image, int component)
        : SampleLayout(format, component), image_(image), packing_(format.packing),
          tile_(format.tiles[own.plane != 0]), swapped_(format.bigEndian)
    {
    }

    int at(int x, int y) const
    {
        const auto [bytes, shift] = locate(x, y);
        return bits == 8 ? *bytes : wordAt(bytes) >> shift & ((1 << bits) - 1);
    }

    // Spare bits beside the sample become 0.
    void set(int x, int y, int code) const
    {
        const auto [bytes, shift] = locate(x, y);
        if (bits == 8) {
            *bytes = static_cast<uint8_t>(code);
            return;
        }
        const bool sharesWord = bits < 8 || packing_ != Packing::Words;
        const int word =
            code << shift | (sharesWord ? wordAt(bytes) & ~(((1 << bits) - 1) << shift) : 0);
        bytes[swapped_] = static_cast<uint8_t>(word);
        bytes[!swapped_] = static_cast<uint8_t>(word >> 8);
    }

private:
    struct Location {
        uint8_t *bytes;
        int shift;
    };

    int wordAt(const uint8_t *bytes) const { return bytes[swapped_] | bytes[!swapped_] << 8; }

    Location locate(int x, int y) const
    {
        const int expanded = x * own.wordBytes + byte;
        if (packing_ == Packing::Words)
            return {image_.row(own.plane, y) + expanded, bit};
        if (packing_ == Packing::Tiles) {
            const int inside = (expanded & -tile_.width) * tile_.height +
                               (y & (tile_.height - 1)) * tile_.width +
                               (expanded & (tile_.width - 1));
            return {image_.row(own.plane, y / tile_.height) + inside, 0};
        }
        // v210 counts luma and chroma together, and leaves two bits after every third sample.
        const bool v210 = packing_ == Packing::V210;
        const int index = v210 ? expanded + (own.plane == 0 ? 1 : 0) : expanded / 2;
        const int position = 10 * index + (v210 ? 2 * (index / 3) : 0);
        return {image_.row(v210 ? 0 : own.plane, y) + position / 8, position % 8};
    }

    const HostImage &image_;
    Packing packing_;
    TileShape tile_;
    bool swapped_;
};

// Calls visit(component) for each component that the format has. Alpha comes last, because the
// colours need its old value.
template <typename Visit>
void forEachComponent(const PixelFormat &format, const Visit &visit)
{
    for (int component = 0; component < 4; component++) {
        if (format.has(component))
            visit(component);
    }
}

// Does the same for only the first component of each plane.
template <typename Visit>
void forEachPlane(const PixelFormat &format, const Visit &visit)
{
    int seen = 0;
    forEachComponent(format, [&](int component) {
        const int plane = 1 << format.components[component].plane;
        if ((std::exchange(seen, seen | plane) & plane) == 0)
            visit(component);
    });
}

} // namespace clvideo::blend
