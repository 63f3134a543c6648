// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cancel.h"
#include "cpu/thread_pool.h"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace clvideo::cpu {

struct Band {
    int worker; // This is below RowBands::workers(). A worker runs one band at a time.
    int begin;
    int end;
};

// Shares a frame's rows between the calling thread and the process's ThreadPool.
class RowBands {
public:
    // Even one worker takes the largest frames in bands, so that a stop need not wait for a whole
    // one.
    static constexpr int kMostBandRows = 2160;

    explicit RowBands(CancelCheck cancelled = neverCancelled) : cancelled_(std::move(cancelled)) {}
    RowBands(const RowBands &) = delete;
    RowBands &operator=(const RowBands &) = delete;

    // Once this is true, run() and each() skip what is left, and the frame is discarded. Work that
    // can take long within one band should check it too.
    bool cancelled() const { return cancelled_(); }

    // A limit of 0 means one thread for each core.
    void setThreadLimit(unsigned threads) { limit_ = threads; }

    // Returns how many threads pay off for a frame. rowCost is the bytes that a row reads and
    // writes, or the bytes that could be copied in the time that a row takes.
    int workers(int rows, size_t rowCost) const;

    // Calls work(Band), which must not throw, until every row is done. Bands begin on even rows.
    template <typename Work>
    void run(int rows, int workers, const Work &work)
    {
        dispatch(rows, workers, 0, &work, invoke<Work>);
    }

    // Calls work(worker, index) for each index below `count`, and rethrows what one throws.
    template <typename Work>
    void each(int count, int workers, const Work &work)
    {
        std::mutex mutex;
        std::exception_ptr failure;
        const auto guarded = [&](Band band) {
            try {
                for (int index = band.begin; index < band.end && !cancelled(); index++)
                    work(band.worker, index);
            } catch (...) {
                const std::lock_guard lock(mutex);
                failure = std::current_exception();
            }
        };
        dispatch(count, std::min(workers, count), 1, &guarded, invoke<decltype(guarded)>);
        if (failure)
            std::rethrow_exception(failure);
    }

private:
    using Invoke = void (*)(const void *, Band);

    template <typename Work>
    static void invoke(const void *work, Band band)
    {
        (*static_cast<const Work *>(work))(band);
    }

    // If bandRows is 0, each worker gets a few bands.
    void dispatch(int rows, int workers, int bandRows, const void *work, Invoke call);

    const CancelCheck cancelled_;
    const unsigned cores_ = std::thread::hardware_concurrency();
    unsigned limit_ = 0;
    // This is null until a frame needs a second thread.
    std::shared_ptr<ThreadPool> pool_;
};

} // namespace clvideo::cpu
