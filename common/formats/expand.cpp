// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/expand.h"

#include "formats/unpack.h"

#include <cstring>

namespace clvideo::chain {
namespace {

// Reads each tile's rows in order, because they are consecutive in memory.
template <ptrdiff_t Width>
void untile(const uint8_t *tiles, int tileHeight, const PlanePart &part, uint8_t *out,
            ptrdiff_t pitch)
{
    constexpr int kTilesAhead = 4;
    const ptrdiff_t tileBytes = Width * tileHeight;
    const ptrdiff_t rows = part.rows;
    const uint8_t *tile =
        tiles + part.firstByte / Width * tileBytes + part.firstRow % tileHeight * Width;
    uint8_t *const end = out + (part.endByte - part.firstByte);
    for (out -= part.firstByte % Width; out < end; out += Width, tile += tileBytes) {
        if (Width == 4 && rows == 4) {
            for (ptrdiff_t row = 0; row < 4; row++)
                std::memcpy(out + row * pitch, tile + row * Width, Width);
            continue;
        }
        for (ptrdiff_t line = 0; line < rows * Width; line += kCacheLine)
            __builtin_prefetch(tile + kTilesAhead * tileBytes + line);
#pragma GCC unroll 8
        for (ptrdiff_t row = 0; row < rows; row++)
            std::memcpy(out + row * pitch, tile + row * Width, Width);
    }
}

void expandTiles(const PixelFormat &format, const HostImage &image, const PlanePart &part,
                 uint8_t *out, ptrdiff_t pitch)
{
    const auto [width, height] = format.tiles[part.plane];
    const auto copy = width == 4    ? untile<4>
                      : width == 8  ? untile<8>
                      : width == 16 ? untile<16>
                                    : untile<32>;
    copy(image.row(part.plane, part.firstRow / height), height, part, out, pitch);
}

void expandPackedRow(const PixelFormat &format, const HostImage &image, const PlanePart &part,
                     int y, uint8_t *staging, uint8_t *out)
{
    const bool v210 = format.packing == Packing::V210;
    const ptrdiff_t storedGroup = v210 ? 16 : 10;
    const int expandedGroup = v210 ? 12 : 16;
    const int plane = v210 ? 0 : part.plane;
    const int first = part.firstByte / expandedGroup;
    const int groups = divideUp(part.endByte, expandedGroup) - first;

    const uint8_t *in = image.row(plane, y) + first * storedGroup;
    const ptrdiff_t bytes =
        std::min(groups * storedGroup, image.planes[plane].rowBytes - first * storedGroup);
    if (image.uncached)
        in = static_cast<const uint8_t *>(std::memcpy(staging, in, bytes));
    out -= part.firstByte % expandedGroup;
    if (v210)
        expandV210(in, groups, part.plane != 0, out);
    else
        expandTenBits(in, in + bytes, groups, out);
}

} // namespace

void expandRows(const PixelFormat &format, const HostImage &image, const PlanePart &part,
                uint8_t *staging, uint8_t *out, ptrdiff_t pitch)
{
    if (format.packing == Packing::Tiles) {
        expandTiles(format, image, part, out, pitch);
        return;
    }
    for (int y = part.firstRow; y < part.firstRow + part.rows; y++, out += pitch) {
        if (format.packing == Packing::Words)
            std::memcpy(out, image.row(part.plane, y) + part.firstByte,
                        part.endByte - part.firstByte);
        else
            expandPackedRow(format, image, part, y, staging, out);
    }
}

} // namespace clvideo::chain
