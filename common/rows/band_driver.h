// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/row_bands.h"
#include "cpu/store_tuner.h"
#include "image/transform.h"

#include <deque>

namespace clvideo::chain {

// Describes one frame's work to a BandDriver.
struct BandLoad {
    int rows = 0;
    // The time for one row, as the number of bytes that a core could copy meanwhile.
    size_t rowCost = 0;
    // The bytes of output that can be written with streaming stores, or 0 for none.
    size_t streamableBytes = 0;
};

// Runs a frame on the CPU, in bands of rows. It chooses the number of threads, and decides when to
// use streaming stores. It owns one Workspace for each thread, which lasts from frame to frame.
// Only one thread at a time may call it.
template <typename Workspace>
class BandDriver {
public:
    // First calls prepare(index, Workspace &) on this thread, for each thread that will take part.
    // Then calls work(RowRange, streaming, Workspace &) from those threads until all rows are done.
    // A band starts on an even row. Only `prepare` may throw.
    template <typename Prepare, typename Work>
    void run(cpu::RowBands &bands, const BandLoad &load, const Prepare &prepare, const Work &work)
    {
        if (load.rows == 0)
            return;
        const int threads = bands.workers(load.rows, load.rowCost);
        workspaces_.resize(std::max<size_t>(workspaces_.size(), threads));
        for (int index = 0; index < threads; index++)
            prepare(index, workspaces_[index]);

        stores_.run(load.streamableBytes, [&](bool streaming) {
            bands.run(load.rows, threads, [&](cpu::Band band) {
                work(RowRange{band.begin, band.end}, streaming, workspaces_[band.worker]);
                if (streaming)
                    cpu::flushStreamingStores();
            });
        });
    }

    // Returns how many frames have been written with streaming stores.
    uint64_t streamedFrames() const { return stores_.streamedFrames(); }

private:
    std::deque<Workspace> workspaces_;
    cpu::StoreTuner stores_;
};

} // namespace clvideo::chain
