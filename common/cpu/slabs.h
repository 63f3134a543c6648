// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/row_bands.h"
#include "cpu/scratch.h"

namespace clvideo::cpu {

// RowBands for an input that may be uncached, where every read goes all the way to RAM. Such a band
// is worked on in slabs of copied rows, so that each of its bytes is read once, and in order.
class Slabs {
public:
    // What work on rows [begin, end) reads of the picture: from begin x scale - above up to
    // end x scale + below.
    struct Reach {
        int slabRows; // Even.
        int above = 0;
        int below = 0;
        int scale = 1;
        int planes = 1;
        int chromaShift = 0; // With this, a few more rows of the other planes.
    };

    // Calls work(const HostImage &, Band), as RowBands::run() would.
    template <typename Work>
    void run(RowBands &bands, int rows, int workers, const HostImage &in, const Reach &reach,
             const Work &work)
    {
        if (!in.uncached) {
            bands.run(rows, workers, [&](Band band) { work(in, band); });
            return;
        }
        prepare(workers, in, reach);
        bands.run(rows, workers, [&](Band band) {
            for (int begin = band.begin; begin < band.end; begin += reach.slabRows) {
                const Band slab{band.worker, begin, std::min(begin + reach.slabRows, band.end)};
                work(show(in, reach, slab), slab);
            }
        });
    }

private:
    // One worker's copies. The rows of each plane are from view.firstRow up to end.
    struct Window {
        HostImage view;
        std::array<int, kMaxPlanes> end{};
        std::array<Scratch<uint8_t>, kMaxPlanes> bytes;
    };

    void prepare(int workers, const HostImage &in, const Reach &reach);
    const HostImage &show(const HostImage &in, const Reach &reach, Band slab);

    std::vector<Window> windows_;
};

} // namespace clvideo::cpu
