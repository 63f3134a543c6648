// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/row_bands.h"
#include "cpu/store_tuner.h"
#include "pipeline/uncached_reader.h"

namespace clvideo::pipeline {

// Describes one frame's work to a BandDriver.
struct BandPlan {
    // The driver shares out the destination's rows. An operation that works on rows of cells
    // counts those in the destination, and gives a source of as many whole cells.
    Transform transform;
    Footprint footprint;
    // The time for one destination row, as the number of bytes that a core could copy meanwhile.
    size_t rowCost = 0;
    // This is false for an operation that reads its input through a SourceRows, which does that.
    bool copiesUncachedRows = true;
    // With uncached input, a band has at most this many rows. The number must be even.
    int uncachedRows = 16;
    // The bytes of output that the operation can write with streaming stores, or 0 for none.
    size_t streamableBytes = 0;
};

// One thread's share of a frame.
struct BandTask {
    const HostImage &in; // Only the band's source rows and their footprint may be read.
    RowRange rows;       // These are rows of the destination. The first is even.
    bool streaming;      // The band should be written with streaming stores.
};

// Runs an operation on the CPU, in bands of rows. It chooses the number of threads, copies uncached
// input, and decides when to use streaming stores. It owns one Workspace for each thread, which
// lasts from frame to frame. Only one thread at a time may call it.
template <typename Workspace>
class BandDriver {
public:
    // First calls prepare(Workspace &) on this thread, for each thread that will take part. Then
    // calls work(const BandTask &, Workspace &) from those threads until all rows are done. Only
    // `prepare` may throw.
    template <typename Prepare, typename Work>
    void run(cpu::RowBands &bands, const HostImage &in, const BandPlan &plan,
             const Prepare &prepare, const Work &work)
    {
        const Transform &transform = plan.transform;
        const int rows = transform.destination.height;
        if (rows == 0)
            return;
        const bool copies = in.uncached && plan.copiesUncachedRows;
        const int threads = bands.workers(rows, plan.rowCost);
        workers_.resize(std::max<size_t>(workers_.size(), threads));
        for (int index = 0; index < threads; index++) {
            prepare(workers_[index].workspace);
            if (copies) {
                // A band that starts within a source row covers one row more than the first band.
                const RowRange first = transform.sourceRows({0, plan.uncachedRows});
                workers_[index].reader.begin(in, plan.footprint, first.end - first.begin + 1);
            }
        }

        stores_.run(plan.streamableBytes, [&](bool streaming) {
            bands.run(rows, threads, [&](cpu::Band band) {
                Worker &worker = workers_[band.worker];
                const int step = copies ? plan.uncachedRows : rows;
                for (int begin = band.begin; begin < band.end; begin += step) {
                    const RowRange part{begin, std::min(begin + step, band.end)};
                    const HostImage &source =
                        copies ? worker.reader.read(transform.sourceRows(part)) : in;
                    work(BandTask{source, part, streaming}, worker.workspace);
                }
                if (streaming)
                    cpu::flushStreamingStores();
            });
        });
    }

    // Returns how many frames have been written with streaming stores.
    uint64_t streamedFrames() const { return stores_.streamedFrames(); }

private:
    struct Worker {
        Workspace workspace;
        UncachedReader reader;
    };

    std::vector<Worker> workers_;
    cpu::StoreTuner stores_;
};

} // namespace clvideo::pipeline
