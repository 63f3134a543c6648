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
    bool streaming = false; // The work makes streaming stores.
};

// Runs a frame on the CPU, in bands of rows. It chooses the number of threads.
// It owns one Workspace for each thread, which lasts from frame to frame.
// Only one thread at a time may call it.
template <typename Workspace>
class BandDriver {
public:
    // First calls prepare(index, Workspace &) on this thread, for each thread that will take part.
    // Then calls work(RowRange, Workspace &) from those threads until all rows are done.
    // A band starts on an even row. Only `prepare` may throw.
    template <typename Prepare, typename Work>
    void run(cpu::RowBands &bands, const BandLoad &load, const Prepare &prepare, const Work &work)
    {
        if (load.rows == 0)
            return;
        const int threads = bands.workers(load.rows, load.rowCost);
        reserve(threads);
        for (int index = 0; index < threads; index++)
            prepare(index, workspaces_[index]);

        bands.run(load.rows, threads, [&](cpu::Band band) {
            work(RowRange{band.begin, band.end}, workspaces_[band.worker]);
            if (load.streaming)
                cpu::flushStreamingStores();
        });
    }

    // Calls work(index, thread, Workspace &) for each of `count` whole pictures. It may throw.
    template <typename Work>
    void runEach(cpu::RowBands &bands, int count, int threads, bool streaming, const Work &work)
    {
        reserve(threads);
        bands.each(count, threads, [&](int thread, int index) {
            work(index, thread, workspaces_[thread]);
            if (streaming)
                cpu::flushStreamingStores();
        });
    }

private:
    void reserve(size_t threads) { workspaces_.resize(std::max(workspaces_.size(), threads)); }

    std::deque<Workspace> workspaces_;
};

} // namespace clvideo::chain
