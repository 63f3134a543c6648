// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/kept_borders.h"

namespace clvideo::chain {
namespace {

// No format shares a sample among more rows, and nor does interlacing.
constexpr int kRowGroup = 4;
constexpr size_t kMostFrames = 32;

bool sameLayout(const HostImage &first, const HostImage &second)
{
    const auto sameShape = [](const PlaneShape &one, const PlaneShape &other) {
        return one.stride == other.stride && one.rowBytes == other.rowBytes &&
               one.rows == other.rows;
    };
    return first.data == second.data && first.width == second.width &&
           std::equal(first.planes.begin(), first.planes.end(), second.planes.begin(), sameShape);
}

} // namespace

RowRange KeptBorders::rowsToWrite(const HostImage &out, const Settings &settings,
                                  const Rect &picture)
{
    const RowRange rows{std::clamp(picture.y, 0, out.height) / kRowGroup * kRowGroup,
                        std::clamp(roundUp(picture.y + picture.height, kRowGroup), 0, out.height)};
    if (rows.begin != rows_.begin || rows.end != rows_.end || settings.background != background_ ||
        !(settings.normalization == normalization_))
        frames_.clear();
    rows_ = rows;
    background_ = settings.background;
    normalization_ = settings.normalization;

    const auto known = std::find_if(frames_.begin(), frames_.end(), [&](const HostImage &frame) {
        return frame.newRevision == out.oldRevision && sameLayout(frame, out);
    });
    if (known == frames_.end())
        return {0, out.height};
    frames_.erase(known);
    return rows;
}

void KeptBorders::noteWritten(const HostImage &out)
{
    if (out.newRevision == 0)
        return;
    frames_.reserve(kMostFrames);
    if (frames_.size() == kMostFrames)
        frames_.erase(frames_.begin());
    frames_.push_back(out);
}

} // namespace clvideo::chain
