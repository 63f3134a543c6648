// SPDX-License-Identifier: LGPL-2.1-or-later
// Weights a warp's colours by their alpha. The kernels do exactly what is defined here.
//
// A tap's *share* is its weight times its alpha, both as fractions, rounded up to 15 bits. The
// alpha of subsampled chroma is the mean over the four corners of its pixels. If the taps of a
// sample that have a weight differ in alpha, its colours are their means by those shares, rounded
// down. Every other sample stays as it is.
#pragma once

#include "resample/tile_loops.h"

namespace clvideo::chain {

// Its functions take a tile whose places are in the scratch.
class TileAlpha {
public:
    TileAlpha(const Mesh &mesh, const PixelFormat &format, const HostImage &frame);

    // Returns true only if all the taps are opaque.
    bool isOpaque(const Tile &tile, RowRange rows, const TileScratch &scratch) const;
    // Corrects the colours, which have been sampled without weights.
    void weight(const Tile &tile, RowRange rows, const TileScratch &scratch, const Row &out,
                ptrdiff_t pitch) const;

private:
    // Reads one component, by the samples of its field.
    struct Reader {
        int operator()(int x, int y) const;

        TileSource source;
        int channel;
    };

    int alphaAt(bool subsampled, int x, int y) const;
    void weightSample(const Tile &tile, bool subsampled, uint32_t x, uint32_t y, const Row &out,
                      ptrdiff_t at) const;

    const Mesh &mesh_;
    const PixelFormat &format_;
    const ComponentView view_;
    std::array<Reader, 4> readers_{};
};

} // namespace clvideo::chain
