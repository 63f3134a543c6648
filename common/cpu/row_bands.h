// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cancel.h"

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace clvideo::cpu {

struct Band {
    int worker; // Below RowBands::workers(); no two bands run on one worker at once.
    int begin;
    int end;
};

// Shares a frame's rows between the calling thread and helpers that start on first need.
class RowBands {
public:
    explicit RowBands(CancelCheck checkpoint = [] {}) : checkpoint_(std::move(checkpoint)) {}
    RowBands(const RowBands &) = delete;
    RowBands &operator=(const RowBands &) = delete;
    ~RowBands();

    // For work that can take seconds, but not within run(). Throws Interrupted.
    void checkpoint() const { checkpoint_(); }

    // 0 is one thread per core.
    void setThreadLimit(unsigned threads) { limit_ = threads; }

    // How many threads a frame is worth. rowCost is the bytes that a row moves, or their like.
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
        std::exception_ptr failure;
        const auto guarded = [&](Band band) {
            try {
                for (int index = band.begin; index < band.end; index++)
                    work(band.worker, index);
            } catch (...) {
                const std::lock_guard lock(mutex_);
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

    // With no bandRows, each worker gets a few bands.
    void dispatch(int rows, int workers, int bandRows, const void *work, Invoke call);
    void takeBands(std::unique_lock<std::mutex> &lock, int worker);
    void help(int worker);

    const CancelCheck checkpoint_;
    const unsigned cores_ = std::thread::hardware_concurrency();
    unsigned limit_ = 0;
    std::vector<std::thread> helpers_;

    std::mutex mutex_;
    std::condition_variable posted_;
    std::condition_variable finished_;
    const void *work_ = nullptr;
    Invoke invoke_ = nullptr;
    int workers_ = 0;
    int rows_ = 0;
    int bandRows_ = 0;
    int nextRow_ = 0;
    int running_ = 0;
    bool stopping_ = false;
};

} // namespace clvideo::cpu
