// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/slabs.h"

#include <cstring>

namespace clvideo::cpu {
namespace {

// Interpolation within a field reaches this far from half a row's number.
constexpr int kChromaMargin = 4;

} // namespace

void Slabs::prepare(int workers, const HostImage &in, const Reach &reach)
{
    windows_.resize(std::max<size_t>(windows_.size(), workers));
    const size_t rows =
        reach.slabRows * reach.scale + reach.above + reach.below + 2 * kChromaMargin;
    for (Window &window : windows_) {
        window.view = {static_cast<const Geometry &>(in)};
        window.end = {};
        for (int plane = 0; plane < reach.planes; plane++) {
            PlaneShape &shape = window.view.planes[plane];
            shape.stride = roundUp(shape.rowBytes, kCacheLine);
            window.view.data[plane] = window.bytes[plane].reserve(rows * shape.stride);
        }
    }
}

const HostImage &Slabs::show(const HostImage &in, const Reach &reach, Band slab)
{
    Window &window = windows_[slab.worker];
    HostImage &view = window.view;
    for (int plane = 0; plane < reach.planes; plane++) {
        const PlaneShape &shape = view.planes[plane];
        const int shift = plane == 0 ? 0 : reach.chromaShift;
        const int margin = shift == 0 ? 0 : kChromaMargin;
        const int top = std::max(in.picture.y + slab.begin * reach.scale - reach.above, 0);
        const int bottom = in.picture.y + slab.end * reach.scale + reach.below;
        const int first = std::max((top >> shift) - margin, 0);
        const int end = std::min((bottom >> shift) + margin, shape.rows);

        // A worker's slabs go down the frame, so the last one may hold the first rows of this.
        const int kept = std::max(window.end[plane] - first, 0);
        if (kept > 0)
            std::memmove(view.data[plane], view.row(plane, first), size_t{1} * kept * shape.stride);
        view.firstRow[plane] = first;
        window.end[plane] = end;
        for (int y = first + kept; y < end; y++)
            std::memcpy(view.row(plane, y), in.row(plane, y), shape.rowBytes);
    }
    return view;
}

} // namespace clvideo::cpu
