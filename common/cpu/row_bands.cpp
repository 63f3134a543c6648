// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/row_bands.h"

#include "base/process.h"
#include "image/image.h"

#include <algorithm>
#include <system_error>

namespace clvideo::cpu {
namespace {

// With less to do than this, a thread costs more to wake than it saves. A board's cores are slower.
#ifdef __x86_64__
constexpr uint64_t kMinCostPerWorker = uint64_t{1024} * 1024;
#else
constexpr uint64_t kMinCostPerWorker = uint64_t{512} * 1024;
#endif
// Each worker gets several bands, so that the others can take over from one that wakes late.
constexpr int kBandsPerWorker = 4;
// Even one worker takes the largest frames in bands, so that a stop need not wait for a whole one.
constexpr int kMostBandRows = 2160;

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

void RowBands::startHelpers(int workers)
try {
    helpers_.reserve(workers);
    for (int worker = static_cast<int>(helpers_.size()) + 1; worker < workers; worker++)
        helpers_.push_back(startThread("rows", [this, worker] { help(worker); }));
} catch (const std::system_error &) {
    return; // The threads that exist take all the bands.
}

void RowBands::dispatch(int rows, int workers, int bandRows, const void *work, Invoke call)
{
    if (workers <= 1) {
        for (int begin = 0; begin < rows && !cancelled(); begin += kMostBandRows)
            call(work, {0, begin, std::min(begin + kMostBandRows, rows)});
        return;
    }
    startHelpers(workers);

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
        if (!cancelled())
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
