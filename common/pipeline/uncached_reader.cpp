// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pipeline/uncached_reader.h"

#include <algorithm>
#include <cstring>

namespace clvideo::pipeline {
namespace {

// Interpolation within one field reads up to this many chroma rows from the nearest one.
constexpr int kChromaMargin = 4;

} // namespace

void UncachedReader::begin(const HostImage &in, const Footprint &footprint, int maxRows)
{
    in_ = &in;
    footprint_ = footprint;
    copy_ = {static_cast<const Geometry &>(in)};
    endRow_ = {};
    const size_t rows = maxRows + footprint.above + footprint.below + 2 * kChromaMargin;
    for (int plane = 0; plane < footprint.planes; plane++) {
        PlaneShape &shape = copy_.planes[plane];
        shape.stride = roundUp(shape.rowBytes, kCacheLine);
        copy_.data[plane] = bytes_[plane].reserve(rows * shape.stride);
    }
}

const HostImage &UncachedReader::read(RowRange rows)
{
    const int top = std::max(rows.begin - footprint_.above, 0);
    const int bottom = rows.end + footprint_.below;
    for (int plane = 0; plane < footprint_.planes; plane++) {
        const PlaneShape &shape = copy_.planes[plane];
        const int shift = plane == 0 ? 0 : footprint_.chromaShiftY;
        const int margin = shift == 0 ? 0 : kChromaMargin;
        const int first = std::max((top >> shift) - margin, 0);
        const int end = std::min((bottom >> shift) + margin, shape.rows);

        // The last rows of the previous read may be the first rows of this one.
        const int kept = std::max(endRow_[plane] - first, 0);
        if (kept > 0)
            std::memmove(copy_.data[plane], copy_.row(plane, first),
                         size_t{1} * kept * shape.stride);
        copy_.firstRow[plane] = first;
        endRow_[plane] = end;
        for (int y = first + kept; y < end; y++)
            std::memcpy(copy_.row(plane, y), in_->row(plane, y), shape.rowBytes);
    }
    return copy_;
}

} // namespace clvideo::pipeline
