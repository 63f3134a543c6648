// SPDX-License-Identifier: LGPL-2.1-or-later
// Pixel formats as data, so that SIMD code, kernels and caps all follow one table.
#pragma once

#include "image/image.h"

#include <string_view>
#include <vector>

namespace clvideo {

enum class ColorModel { Gray, Yuv, Rgb };

// Where one component's samples lie. A row of its plane is a run of little-endian words, and each
// word holds one sample of this component.
struct Component {
    int plane = 0;
    int wordBytes = 0; // This is 0 if the format lacks the component.
    int shift = 0;     // The position of the sample's lowest bit in the word.
};

// How a format stores its rows. With any packing but Words, a row is first expanded to words, and
// the format's components describe that expanded row.
enum class Packing {
    Words,
    Tiles,    // A plane is cut into tiles, and a "row" of its PlaneShape is a row of tiles.
    V210,     // Six pixels take 16 bytes. They expand to a row of luma and a row of chroma pairs.
    TenBits,  // Four samples take five bytes. They expand to the layout of P010_10LE.
    External, // A RowCodec reads and writes the rows.
};

struct TileShape {
    int width = 0; // This is in bytes.
    int height = 0;
};

class RowCodec;

struct PixelFormat {
    static constexpr int kAlpha = 3;

    const char *name; // The name is GStreamer's.
    ColorModel model;
    int depth; // The bits in a sample of the deepest component.
    int planeCount;
    // Each chroma sample covers 2^shift luma samples along that axis.
    int chromaShiftX;
    int chromaShiftY;
    // The order is Y, U, V, alpha, or R, G, B, alpha.
    std::array<Component, 4> components;
    Packing packing = Packing::Words;
    bool bigEndian = false; // The two bytes of each sample are swapped.
    std::array<TileShape, 2> tiles{};
    const RowCodec *codec = nullptr;

    bool isRgb() const { return model == ColorModel::Rgb; }
    bool hasChroma() const { return model == ColorModel::Yuv; }
    bool hasAlpha() const { return has(kAlpha); }
    bool has(int component) const { return components[component].wordBytes != 0; }
    // Returns whether the component has fewer samples than the frame has pixels.
    bool isSubsampled(int component) const
    {
        return (component == 1 || component == 2) && chromaShiftX + chromaShiftY != 0;
    }

    const Component &y() const { return components[0]; }
    const Component &u() const { return components[1]; }
    const Component &v() const { return components[2]; }
    const Component &alpha() const { return components[kAlpha]; }

    int chromaWidth(int width) const { return divideUp(width, 1 << chromaShiftX); }
    // Returns the plane's size without padding.
    PlaneShape tightPlane(int plane, int width, int height) const;
    // Returns the same for a plane of expanded rows.
    PlaneShape expandedPlane(int plane, int width, int height) const;

    // The manual calls the packed formats with 8 bits for each colour "the RGB family".
    bool inRgbFamily() const { return isPackedRgb() && depth == 8; }
    // Returns whether luma and subsampled chroma share their words, as in YUY2.
    bool packsPixelPairs() const { return planeCount == 1 && isSubsampled(1); }
    bool isPackedRgb() const { return isRgb() && planeCount == 1 && packing == Packing::Words; }

    // The remaining methods are for packed RGB formats.

    int pixelBytes() const { return components[0].wordBytes; }
    bool blueFirst() const { return components[2].shift < components[0].shift; }
    // Returns whether alpha or padding comes before the colours.
    bool fillerFirst() const { return components[0].shift != 0 && components[2].shift != 0; }
    // Stores an opaque pixel from 8-bit colours in memory order, in a format of up to 8 bits.
    // Returns the address of the next pixel.
    uint8_t *store(uint8_t first, uint8_t green, uint8_t last, uint8_t *out) const;
};

// Returns the common YUV and grey formats, which every element but cldebayer takes.
const std::vector<PixelFormat> &yuvFormats();
// Returns the RGB formats of up to 8 bits a colour, in order of preference.
const std::vector<PixelFormat> &rgbFormats();
// This is the one deep RGB format. Its 16-bit samples are in native byte order.
inline constexpr PixelFormat kArgb64 = {
    "ARGB64", ColorModel::Rgb, 16, 1, 0, 0, {{{0, 8, 16}, {0, 8, 32}, {0, 8, 48}, {0, 8, 0}}}};

// Returns every format that has SIMD code and kernels: those above, and then the rest. Formats that
// are packed as Tiles or TenBits can only be read.
const std::vector<const PixelFormat *> &allFormats();

// Returns null for a name that is not in the tables.
const PixelFormat *findFormat(std::string_view name);

// These return the geometry of a whole frame without padding.
Geometry tightGeometry(int rowBytes, int width, int height);
Geometry tightGeometry(const PixelFormat &format, int width, int height);

} // namespace clvideo
