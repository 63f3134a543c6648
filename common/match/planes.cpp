// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/planes.h"

#include "cpu/channels.h"

#include <cstring>

namespace clvideo::match {

void Planes::reshape(Size size, int count)
{
    size_ = size;
    count_ = count;
    // The pitch is an odd number of cache lines. Otherwise the rows of a window would compete for a
    // few cache sets.
    planePitch_ = roundUp(size.width + kMarginX, 64) | 64;
    bytes_.reserve(static_cast<size_t>(rowPitch()) * (size.height + kMarginY));
}

void Planes::load(const HostImage &frame, const Channels &channels, Rect area, cpu::RowBands &bands)
{
    reshape({area.width, area.height}, channels.count);
    const ptrdiff_t left = ptrdiff_t{channels.pixelBytes} * (frame.picture.x + area.x);
    const size_t rowCost = size_t{1} * area.width * (channels.pixelBytes + channels.count);
    bands.run(area.height, bands.workers(area.height, rowCost), [&](cpu::Band band) {
        for (int y = band.begin; y < band.end; y++) {
            cpu::splitChannels(channels, frame.row(0, frame.picture.y + area.y + y) + left,
                               area.width, row(0, y), planePitch_);
        }
    });
}

bool Planes::flat(Rect area) const
{
    for (int plane = 0; plane < count_; plane++) {
        const uint8_t *first = row(plane, area.y) + area.x;
        if (std::memcmp(first, first + 1, area.width - 1) != 0)
            return false;
        for (int y = 1; y < area.height; y++) {
            if (std::memcmp(first, first + y * rowPitch(), area.width) != 0)
                return false;
        }
    }
    return true;
}

} // namespace clvideo::match
