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
// Each worker gets several bands, so that the others can take over from one that wakes late.
constexpr int kBandsPerWorker = 4;

} // namespace

int RowBands::workers(int rows, size_t rowCost) const
{
    const uint64_t worthwhile = uint64_t{rowCost} * rows / kMinCostPerWorker;
    const uint64_t allowed = limit_ != 0 ? limit_ : cores_;
    return std::max(1, static_cast<int>(std::min(worthwhile, allowed)));
}

void RowBands::dispatch(int rows, int workers, int bandRows, const void *work, Invoke call)
{
    if (workers <= 1 || rows == 0) {
        for (int begin = 0; begin < rows && !cancelled(); begin += kMostBandRows)
            call(work, {0, begin, std::min(begin + kMostBandRows, rows)});
        return;
    }

    const int step =
        bandRows != 0 ? bandRows : roundUp(divideUp(rows, workers * kBandsPerWorker), 2);
    const auto runBand = [&](int worker, int index) {
        if (!cancelled())
            call(work, {worker, index * step, std::min((index + 1) * step, rows)});
    };
    const auto forward = [](const void *context, int worker, int index) {
        (*static_cast<decltype(&runBand)>(context))(worker, index);
    };
    if (!pool_)
        pool_ = ThreadPool::shared();
    pool_->run({forward, &runBand, divideUp(rows, step), workers});
}

} // namespace clvideo::cpu
