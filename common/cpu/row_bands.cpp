// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/row_bands.h"

#include "image/image.h"

#include <algorithm>

namespace clvideo::cpu {
namespace {

// With less to do than this, a thread costs more to wake than it saves. A board's cores are slower.
#ifdef __x86_64__
constexpr uint64_t kMinCostPerWorker = uint64_t{1024} * 1024;
#else
constexpr uint64_t kMinCostPerWorker = uint64_t{512} * 1024;
#endif
// Several bands each, so that the others cover for a helper that wakes late.
constexpr int kBandsPerWorker = 4;

} // namespace

RowBands::~RowBands()
{
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    posted_.notify_all();
    for (std::thread &helper : helpers_)
        helper.join();
}

int RowBands::workers(int rows, size_t rowCost) const
{
    const uint64_t worthwhile = uint64_t{rowCost} * rows / kMinCostPerWorker;
    const uint64_t allowed = limit_ != 0 ? limit_ : cores_;
    return std::max(1, static_cast<int>(std::min(worthwhile, allowed)));
}

void RowBands::dispatch(int rows, int workers, int bandRows, const void *work, Invoke call)
{
    if (workers <= 1) {
        call(work, {0, 0, rows});
        return;
    }
    for (int worker = static_cast<int>(helpers_.size()) + 1; worker < workers; worker++)
        helpers_.emplace_back(&RowBands::help, this, worker);

    std::unique_lock lock(mutex_);
    work_ = work;
    invoke_ = call;
    workers_ = workers;
    rows_ = rows;
    bandRows_ = bandRows != 0 ? bandRows : roundUp(divideUp(rows, workers * kBandsPerWorker), 2);
    nextRow_ = 0;
    posted_.notify_all();
    takeBands(lock, 0);
    finished_.wait(lock, [&] { return running_ == 0; });
}

void RowBands::takeBands(std::unique_lock<std::mutex> &lock, int worker)
{
    while (nextRow_ < rows_) {
        const Band band{worker, nextRow_, std::min(nextRow_ + bandRows_, rows_)};
        nextRow_ = band.end;
        running_++;
        lock.unlock();
        invoke_(work_, band);
        lock.lock();
        running_--;
    }
}

void RowBands::help(int worker)
{
    std::unique_lock lock(mutex_);
    for (;;) {
        posted_.wait(lock, [&] { return stopping_ || (worker < workers_ && nextRow_ < rows_); });
        if (stopping_)
            return;
        takeBands(lock, worker);
        if (running_ == 0)
            finished_.notify_one();
    }
}

} // namespace clvideo::cpu
