// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/row_bands.h"
#include "cpu/scratch.h"
#include "match/query.h"

namespace clvideo::match {

// This class owns byte planes of one size, interleaved row by row. Callers may read a margin to the
// right and below, whose content is undefined.
class Planes {
public:
    static constexpr int kMarginX = 128;
    static constexpr int kMarginY = 16;

    void reshape(Size size, int count);
    // Copies the query's area, reading each byte of the frame once.
    void load(const HostImage &frame, const Channels &channels, Rect area, cpu::RowBands &bands);

    Size size() const { return size_; }
    int count() const { return count_; }
    ptrdiff_t planePitch() const { return planePitch_; }
    ptrdiff_t rowPitch() const { return planePitch_ * count_; }
    uint8_t *row(int plane, int y) const
    {
        return bytes_.data() + y * rowPitch() + plane * planePitch_;
    }

    // Returns whether all pixels in `area` are equal.
    bool flat(Rect area) const;

private:
    Size size_;
    int count_ = 0;
    ptrdiff_t planePitch_ = 0;
    cpu::Scratch<uint8_t> bytes_;
};

} // namespace clvideo::match
