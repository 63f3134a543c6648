// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/resident_sums.h"

namespace clvideo::match {
namespace {

// This is within every GPU's limit on the number of work-groups along the second axis.
constexpr int64_t kMostSlotsPerLaunch = 65535;

uint64_t roomOn(const opencl::Device &device)
{
    return std::min<uint64_t>(device.maxAllocation / 4, device.sharesRam ? 64 << 20 : 1 << 30);
}

} // namespace

ResidentSums::ResidentSums(const DeviceSums &device, opencl::Builder &builder)
    : device_(device), room_(roomOn(builder.device())),
      sumAndBound_(device.kernel(builder, "sum_and_bound", {32, 2})),
      boundCells_(device.kernel(builder, "bound_cells", {64, 1})),
      gather_(device.kernel(builder, "gather_cells", {64, 1}))
{
}

bool ResidentSums::findBounds(opencl::Queue &queue, const std::vector<DeviceSums::Cells> &wanted,
                              float *bounds)
{
    const DeviceSums::Loaded loaded = device_.loaded();
    int slots = 0;
    int64_t mostWords = 1;
    searches_.clear();
    for (const DeviceSums::Cells &cells : wanted) {
        const Pattern &pattern = (*loaded.query.patterns)[cells.pattern];
        const Size positions = loaded.query.positions(pattern);
        const int first = loaded.table.starts[cells.pattern];
        const int end = loaded.table.starts[cells.pattern + 1];
        searches_.push_back({{{first, end, 0, cells.limit}},
                             {{slots, slots + cells.count, positions.width, positions.height}},
                             device_.constantsOf(pattern)});
        slots += cells.count;
        int64_t words = 0;
        for (int column = first; column < end; column++)
            words += loaded.table.columns[column].length;
        mostWords = std::max(mostWords, words);
    }
    const uint64_t bytes = uint64_t{sizeof(cl_uint)} * kCellPositions * device_.fields() * slots;
    if (mostWords > DeviceSums::kMaxSpan || bytes > room_)
        return false;

    const auto items = static_cast<size_t>(device_.itemsPerCell());
    searchTable_.upload(queue, searches_);
    sums_.reserve(queue, static_cast<size_t>(bytes));
    itemBounds_.reserve(queue, sizeof(float) * items * slots);
    cellBounds_.reserve(queue, sizeof(float) * slots);

    const auto step = static_cast<int>(std::clamp<int64_t>(
        device_.wordsPerLaunch() / kCellPositions / mostWords, 1, kMostSlotsPerLaunch));
    for (int first = 0; first < slots; first += step) {
        const int end = std::min(first + step, slots);
        sumAndBound_.setArguments(loaded.frame, loaded.columns, loaded.words, searchTable_.handle(),
                                  sums_.handle(), itemBounds_.handle(),
                                  cl_int4{{first, end, loaded.pitch, 0}});
        queue.launch(sumAndBound_, {items, static_cast<size_t>(end - first)});
    }
    boundCells_.setArguments(itemBounds_.handle(), cellBounds_.handle(), slots,
                             device_.itemsPerCell());
    queue.launch(boundCells_, {static_cast<size_t>(slots), 1});
    queue.read(cellBounds_.buffer(), sizeof(float) * slots, bounds);
    return true;
}

void ResidentSums::fetch(opencl::Queue &queue, const std::vector<int> &slots, uint32_t *sums)
{
    const size_t cellBytes = sizeof(cl_uint) * kCellPositions * device_.fields();
    list_.upload(queue, slots);
    gathered_.reserve(queue, cellBytes * slots.size());
    gather_.setArguments(sums_.handle(), list_.handle(), gathered_.handle(),
                         static_cast<int>(slots.size()));
    queue.launch(gather_, {cellBytes / sizeof(cl_uint4), slots.size()});
    queue.read(gathered_.buffer(), cellBytes * slots.size(), sums);
}

} // namespace clvideo::match
