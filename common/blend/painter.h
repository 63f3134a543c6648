// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "blend/drawing.h"

namespace clvideo::blend {

// Paints drawings on the CPU, and touches only their patches and mosaics.
class Painter {
public:
    explicit Painter(const PixelFormat &format);

    void paint(const Drawing &drawing, const HostImage &frame);

private:
    // A colour as the bytes of each plane's longest word.
    using Words = std::array<std::array<uint8_t, 8>, kMaxPlanes>;
    struct Ink {
        Color color;
        Words words;
    };

    void addInk(const Color &color);
    void addMeans(const Paint &mosaic, const HostImage &frame);
    bool fillsWords(const Rect &area) const;
    void fill(const Rect &area, const Ink &ink, const HostImage &frame) const;
    void paintBlocks(const Patch &patch, const Paint &paint, const HostImage &frame);

    const PixelFormat &format_;
    const PixelFormat &spriteFormat_;
    // For each plane, this is a component that has its longest word.
    std::vector<int> widest_;
    // The rest describes the current drawing.
    std::vector<Ink> inks_;
    std::vector<size_t> firstInks_; // These follow the paints.
    std::vector<uint32_t> columnSums_;
    std::vector<uint8_t> line_;
};

} // namespace clvideo::blend
