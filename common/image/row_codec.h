// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/pixel_format.h"

namespace clvideo {

// Reads and writes the rows of a format that the engine has no code for. Any thread may use it.
//
// An unpacked row has four channels for every pixel: alpha, and then Y, U, V or R, G, B. A channel
// is a byte if the format's depth is 8. Otherwise it is a 16-bit word with the sample in its high
// bits. Subsampled chroma is repeated, and row y has the stored chroma row y >> chromaShiftY.
class RowCodec {
public:
    virtual ~RowCodec() = default;

    virtual PlaneShape tightPlane(int plane, int width, int height) const = 0;
    // These work on the whole width of the stored frame. The row has room for kSpare more pixels.
    virtual void unpack(const HostImage &image, int y, void *row) const = 0;
    virtual void pack(const void *row, int y, const HostImage &image) const = 0;

    static constexpr int kSpare = 64;
};

// What the engine must know about such a format.
struct ExternalFormat {
    const char *name;
    ColorModel model;
    int depth; // This is from 8 to 16, and not 15.
    int planeCount;
    int chromaShiftX;
    int chromaShiftY;
    bool hasAlpha;
};

// The name and the codec must outlive the result.
PixelFormat describeExternal(const ExternalFormat &format, const RowCodec &codec);

} // namespace clvideo
