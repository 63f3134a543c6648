// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/scratch_frame.h"

#include <algorithm>
#include <random>

namespace clvideo {

ScratchFrame::ScratchFrame(const Geometry &geometry, Access access, bool pooled,
                           const std::shared_ptr<ElementRun> &owner)
    : access_(access), pooled_(pooled), image_{geometry}
{
    constexpr size_t kPlaneAlignment = 16;
    size_t size = 0;
    for (int plane = 0; plane < image_.planeCount; plane++) {
        size = roundUp(size, kPlaneAlignment);
        offsets_[plane] = size - image_.planes[plane].lowest();
        size += image_.planes[plane].span();
    }
    memory_ = std::make_unique<PoolMemory>(size, owner);
}

Frame::Residence ScratchFrame::residence(int plane) const
{
    return {pooled_ ? memory_.get() : nullptr, offsets_[plane]};
}

void ScratchFrame::mapFor(Access access)
{
    unmap();
    uint8_t *bytes = memory_->storage().map(access);
    mapped_ = access;
    for (int plane = 0; plane < image_.planeCount; plane++)
        image_.data[plane] = bytes + offsets_[plane];
}

const HostImage &ScratchFrame::map()
{
    if (!mapped_)
        mapFor(access_);
    return image_;
}

void ScratchFrame::unmap()
{
    if (mapped_)
        memory_->storage().unmap(*mapped_);
    mapped_.reset();
}

void ScratchFrame::paint(int noiseBits, unsigned seed)
{
    mapFor(Access::Write);
    std::minstd_rand random(seed);
    for (int plane = 0; plane < image_.planeCount; plane++) {
        for (int y = 0; y < image_.planes[plane].rows; y++) {
            uint8_t *row = image_.row(plane, y);
            for (int x = 0; x < image_.planes[plane].rowBytes; x++)
                row[x] = static_cast<uint8_t>((x + y) / 8 + (random() >> (31 - noiseBits)));
        }
    }
    unmap();
}

void ScratchFrame::copy(const HostImage &source)
{
    mapFor(Access::Write);
    for (int plane = 0; plane < image_.planeCount; plane++) {
        for (int y = 0; y < image_.planes[plane].rows; y++)
            std::copy_n(source.row(plane, y), image_.planes[plane].rowBytes, image_.row(plane, y));
    }
    unmap();
}

void ScratchFrame::touch()
{
    mapFor(Access::Write);
    unmap();
}

void ScratchFrame::recycle()
{
    unmap();
    memory_->discard();
}

} // namespace clvideo
