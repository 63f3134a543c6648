// SPDX-License-Identifier: LGPL-2.1-or-later
// Halves planes of bytes. Each sample of the output is then a mean of 2x2 samples, whose weights
// are whole eighths.
#include "chain/fast_paths.h"
#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain/fast/halve.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

#if CLVIDEO_NATIVE

// The output has at least kBlock bytes.
template <int Channels>
void halveVectors(const WordRows &in, int quarters, ptrdiff_t bytes, uint8_t *out)
{
    // This brings the two samples of each channel side by side.
    alignas(16) static constexpr std::array<uint8_t, 16> kPairs = {0, 2,  1, 3,  4,  6,  5,  7,
                                                                   8, 10, 9, 11, 12, 14, 13, 15};
    const uint8_t *const top = in.first;
    const uint8_t *const bottom = in.second;
    const ptrdiff_t ahead = in.ahead;
    const BytePairSums sumPairs(4 - quarters, quarters);
    const auto means = [&](ptrdiff_t at) HWY_ATTR {
        const auto along = [&](const uint8_t *row) HWY_ATTR {
            const U8 samples = hn::LoadU(kU8, row + at);
            return sumPairs(
                Channels == 1 ? samples
                              : hn::TableLookupBytes(samples, hn::LoadDup128(kU8, kPairs.data())));
        };
        return hn::ShiftRight<3>(hn::Add(hn::Add(along(top), along(bottom)), hn::Set(kI16, 4)));
    };
    // A second round does the last block, which overlaps its neighbour.
    for (ptrdiff_t x = 0; x < bytes;) {
        for (x = std::min(x, bytes - kBlock); x <= bytes - kBlock; x += kBlock) {
            hwy::Prefetch(top + ahead + 2 * x);
            hwy::Prefetch(bottom + ahead + 2 * x);
            hn::StoreU(narrowToBytes(means(2 * x), means(2 * x + kBlock)), kU8, out + x);
        }
    }
}

#endif

// The rows have equal weights. `quarters` is the weight of the right sample.
void halveRow(const WordRows &in, int quarters, int channels, int bytes, uint8_t *out)
{
#if CLVIDEO_NATIVE
    if (bytes >= kBlock)
        return (channels == 1 ? halveVectors<1> : halveVectors<2>)(in, quarters, bytes, out);
#endif
    for (int x = 0; x < bytes; x++) {
        const int left = 2 * x - x % channels;
        const int right = left + channels;
        out[x] = static_cast<uint8_t>(((in.first[left] + in.second[left]) * (4 - quarters) +
                                       (in.first[right] + in.second[right]) * quarters + 4) >>
                                      3);
    }
}

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {
namespace {

HWY_EXPORT(halveRow);

constexpr int kQuarter = kWholeWeight / 4;

// Returns the weight of each entry's second tap, in quarters, or 0 unless the table takes one pair
// of samples after the other.
int quartersOf(const TapTable &table)
{
    if (table.maxCount != 2 || table.step != 1)
        return 0;
    const int quarters = table.weights[1] / kQuarter;
    for (int index = 0; index < table.size(); index++) {
        if (table.entries[index].first != table.begin + 2 * index ||
            table.weightsOf(index)[1] != quarters * kQuarter)
            return 0;
    }
    return quarters > 0 && quarters < 4 ? quarters : 0;
}

class HalvingLoop final : public FusedLoop {
public:
    explicit HalvingLoop(const CpuPlan &plan) : plan_(plan) {}

    void write(const Band &band) const override
    {
        const PixelFormat &format = *plan_.request.out.format;
        for (int plane = 0; plane < format.planeCount; plane++) {
            // Luma is in the first plane, and the other planes are alike.
            const int grid = plane > 0 && format.isSubsampled(1) ? kChromaGrid : kFullGrid;
            const int channels = (plane == 0 ? format.y() : format.u()).wordBytes;
            const TapTable &across = plan_.grids[grid].inputs[grid].across;
            const TapTable &down = plan_.grids[grid].inputs[grid].down;
            const ptrdiff_t left = ptrdiff_t{across.begin} * channels;
            const RowRange rows = plan_.rowsOf(grid, band.rows);
            for (int y = rows.begin; y < rows.end; y++) {
                const int first = down.entries[y].first;
                const WordRows in{band.source.row(plane, first) + left,
                                  band.source.row(plane, first + 1) + left, kWholeWeight / 2,
                                  2 * band.source.strideInFrame(plane)};
                HWY_DYNAMIC_DISPATCH(halveRow)
                (in, across.weights[1] / kQuarter, channels, across.size() * channels,
                 band.out.row(plane, y));
            }
        }
    }

private:
    const CpuPlan &plan_;
};

} // namespace

std::optional<std::array<int, 2>> halvingWeights(const PlanKey &key,
                                                 const std::function<const Grids &()> &grids)
{
    const auto &[source, destination, orientation] = key.transform;
    if (key.hasBorders() || !orientation.isIdentity() || source.width != 2 * destination.width)
        return std::nullopt;
    std::array<int, 2> quarters{};
    for (const int grid : {kFullGrid, kChromaGrid}) {
        const Resampling &input = grids()[grid].inputs[grid];
        quarters[grid] = input.components != 0 ? quartersOf(input.across) : quarters[kFullGrid];
        if (quarters[grid] == 0 || (input.components != 0 && quartersOf(input.down) != 2))
            return std::nullopt;
    }
    return quarters;
}

std::unique_ptr<FusedLoop> makeHalvingLoop(CpuPlan &plan)
{
    const auto grids = [&]() -> const Grids & {
        plan.makeTaps();
        return plan.grids;
    };
    if (!halvingWeights(plan.key, grids))
        return nullptr;
    plan.rowCost = size_t{4} * plan.key.transform.source.width;
    return std::make_unique<HalvingLoop>(plan);
}

} // namespace clvideo::chain
#endif
