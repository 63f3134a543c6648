// SPDX-License-Identifier: LGPL-2.1-or-later
// Non-owning views of a frame's planes.
#pragma once

#include "image/point.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace clvideo {

constexpr int kMaxPlanes = 4;
constexpr int kMaxDimension = 16384;
// Frames stay below this, so that a kernel can address every byte with an int.
constexpr uint64_t kFrameByteLimit = uint64_t{1} << 31;
constexpr int kCacheLine = 64;

// A device that writes replaces a frame. One that modifies it needs the old bytes.
enum class Access { Read, Write, Modify };

struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    Point corner() const { return {1.0 * x, 1.0 * y}; }
    bool empty() const { return width <= 0 || height <= 0; }
    bool operator==(const Rect &other) const
    {
        return x == other.x && y == other.y && width == other.width && height == other.height;
    }
};

struct PlaneShape {
    int stride = 0; // This is in bytes, and negative for a plane that is stored bottom-up.
    int rowBytes = 0;
    int rows = 0;

    // Returns the lowest address in the plane, relative to its first row.
    int64_t lowest() const { return stride < 0 ? int64_t{stride} * (rows - 1) : 0; }
    // Returns the number of bytes from the lowest address to the highest.
    int64_t span() const { return std::abs(int64_t{stride}) * (rows - 1) + rowBytes; }
};

// Some bytes of some rows of a plane.
struct PlaneArea {
    int plane;
    Rect bytes;
};

struct Geometry {
    // This is the size of the stored frame. With cropping, the picture is only a part of it.
    int width = 0;
    int height = 0;
    Rect picture;
    bool interlaced = false;
    int planeCount = 0;
    std::array<PlaneShape, kMaxPlanes> planes{};
    bool bottomFieldFirst = false;
};

struct HostImage : Geometry {
    std::array<uint8_t *, kMaxPlanes> data{};
    // This is the number of the row at `data`. It is 0 unless the view holds only some rows.
    std::array<int, kMaxPlanes> firstRow{};
    // The memory may be uncached. See formats/frame_source.h.
    bool uncached = false;
    // These name the contents of an output's memory before and after this write. No two contents
    // have the same number. Both are 0 where somebody could write unnoticed.
    uint64_t oldRevision = 0;
    uint64_t newRevision = 0;

    uint8_t *row(int plane, int y) const
    {
        return data[plane] + ptrdiff_t{planes[plane].stride} * (y - firstRow[plane]);
    }
};

template <typename T>
constexpr T divideUp(T value, T divisor)
{
    return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T roundUp(T value, T multiple)
{
    return divideUp(value, multiple) * multiple;
}

} // namespace clvideo
