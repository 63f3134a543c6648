// SPDX-License-Identifier: LGPL-2.1-or-later
// A drawing as one list of ints, for kernels/blend/paint.cl. Its patches are sorted into tiles of
// the frame, so that one pass usually paints all of them, in their order.
//
// An *index* counts ints from the start of the list. An *area* is the first pixel's x and y, and
// then the last one's.
//
//   A tile:   its corner, the index of its first entry, and the index after its last.
//   An entry: the index of a patch.
//   A patch:  its area, and the index of its paint.
//   A block:  its area, and the index of the colour that gets its mean.
//   A paint of blocks: their corner, their side, and the index of the first colour. Then the step
//             from one row of colours to the next, and a mask for a colour's number.
//   A sprite: its corner, and two zeros. Then the three gains and the operator. Then its alpha's
//             offset and stride, and its last pixel. Then an offset and a stride for each
//             component.
#pragma once

#include "blend/drawing.h"

#include <functional>

namespace clvideo::blend {

class DrawingList {
public:
    static constexpr Size kTile{32, 16};

    // Consecutive records of one kind.
    struct Records {
        int first = 0;
        int count = 0;
    };

    // `offsetOf` says where a sprite's bytes are on the device.
    void assign(const Drawing &drawing, const PixelFormat &format, const Geometry &frame,
                const std::function<int(const Sprite &)> &offsetOf);

    std::vector<int32_t> numbers;
    std::vector<Records> passes; // Each lists the tiles that have one of its patches.
    Records blocks;
    int mostBlockRows = 0;

private:
    int end() const { return static_cast<int>(numbers.size()); }
    void append(std::initializer_list<int32_t> values) { numbers.insert(numbers.end(), values); }
    void appendArea(const Rect &area, int index);
    void appendBlocksPaint(const Paint &paint);
    void appendSprite(const Paint &paint, const PixelFormat &format, int offset);
    void appendTiles(const std::vector<Patch> &patches, int firstPatch, const Geometry &frame);

    std::vector<int> paints_; // These are the indices of the drawing's paints.
    std::vector<int> cursors_;
};

// Returns the bytes that painting the drawing may read or write, in few areas.
std::vector<PlaneArea> footprintOf(const Drawing &drawing, const PixelFormat &format,
                                   const Geometry &frame);

} // namespace clvideo::blend
