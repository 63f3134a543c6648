// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <memory>
#include <vector>

namespace clvideo::test {

// An image of zeros that owns its bytes. Every row starts on a cache line.
class AlignedImage : public HostImage {
public:
    explicit AlignedImage(const Geometry &geometry) : HostImage{geometry}
    {
        for (int plane = 0; plane < planeCount; plane++) {
            planes[plane].stride = roundUp(planes[plane].rowBytes, kCacheLine);
            const size_t size = static_cast<size_t>(planes[plane].stride) * planes[plane].rows;
            size_t space = size + kCacheLine;
            bytes_[plane].resize(space);
            void *start = bytes_[plane].data();
            data[plane] = static_cast<uint8_t *>(std::align(kCacheLine, size, start, space));
        }
    }
    AlignedImage(const AlignedImage &) = delete;
    AlignedImage &operator=(const AlignedImage &) = delete;

private:
    std::array<std::vector<uint8_t>, kMaxPlanes> bytes_;
};

} // namespace clvideo::test
