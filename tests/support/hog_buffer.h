// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "hog/parameters.h"
#include "support/harness.h"

#include <stdexcept>

namespace clvideo::test {

constexpr const char *kGradientCaps = "application/x-hog-gradient";
constexpr const char *kBlockCaps = "application/x-hog-blocks";

inline std::string hogProperties(const hog::Settings &settings)
{
    return " bins=" + std::to_string(settings.bins) +
           " cell-size=" + std::to_string(settings.cellSize) +
           " signed=" + (settings.isSigned ? "true" : "false") +
           " gamma-correction=" + (settings.gamma ? "true" : "false");
}

// These functions read the manual's two layouts. They throw unless the size is exactly right.
inline HostImage gradientImage(uint8_t *bytes, size_t size, int width, int height)
{
    if (size != size_t{10} * width * height)
        throw std::length_error("a gradient of " + std::to_string(size) + " bytes");
    HostImage image = rawImage(bytes, width, height, 8 * width);
    image.planeCount = 2;
    image.planes[1] = {2 * width, 2 * width, height};
    image.data[1] = bytes + size_t{8} * width * height;
    return image;
}

inline HostImage blockImage(uint8_t *bytes, size_t size, int width, int height,
                            const hog::Settings &settings)
{
    const int blocksX = width / settings.cellSize - 1;
    const int blocksY = height / settings.cellSize - 1;
    if (size != size_t{16} * settings.bins * blocksX * blocksY)
        throw std::length_error("blocks of " + std::to_string(size) + " bytes");
    return rawImage(bytes, blocksX, blocksY, 16 * settings.bins * blocksX);
}

} // namespace clvideo::test
