// SPDX-License-Identifier: LGPL-2.1-or-later
// Averages planes of bytes down to a quarter of their size. Each sample of the output then takes
// 8x8 samples, with the weights of a triangle. These are so round that no pass has to round, and
// each row of the input is filtered along its length only once.
#include "chain/fast/quarter.h"

#include "chain/fast_paths.h"
#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain/fast/quarter.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

// The first and the last sample have their own weights, which need all their bits.
void quarterPlainly(const FourRows &rows, int begin, int end)
{
    constexpr int kShift = kWeightBits + 5;
    for (int x = begin; x < end; x++) {
        const auto [first, count] = rows.across.entries[x];
        const int16_t *weights = rows.across.weightsOf(x);
        for (int channel = 0; channel < rows.channels; channel++) {
            std::array<int32_t, 4> sums{};
            for (int tap = 0; tap < count; tap++) {
#pragma GCC unroll 4
                for (int row = 0; row < 4; row++)
                    sums[row] +=
                        weights[tap] * rows.in[row][(first + tap) * rows.channels + channel];
            }
            const int at = x * rows.channels + channel;
            const int32_t total =
                7 * sums[0] + 5 * sums[1] + 3 * sums[2] + sums[3] +
                std::exchange(rows.started[at], sums[0] + 3 * sums[1] + 5 * sums[2] + 7 * sums[3]);
            // The general steps round to a working sample, and then to a byte.
            rows.out[at] = static_cast<uint8_t>((total + (129 << (kShift - 8))) >> kShift);
        }
    }
}

#if CLVIDEO_NATIVE

// Returns the first sample that is left. The sums here count in 64ths of a weight.
template <int Channels>
int quarterVectors(const FourRows &rows)
{
    constexpr int kBytes = 4 * kWideLanes;
    // This brings the four samples of each channel side by side.
    alignas(16) static constexpr std::array<uint8_t, 16> kByChannel = {
        0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15};
    const auto weightsFrom = [&](int tap) HWY_ATTR {
        uint32_t bytes = 0;
        for (int index = 0; index < 4; index++)
            bytes |= rows.across.weightsOf(1)[tap + index] >> (kWeightBits - 6) << 8 * index;
        return hn::BitCast(kU8, hn::Set(kI32, static_cast<int32_t>(bytes)));
    };
    const U8 rising = weightsFrom(0);
    const U8 falling = weightsFrom(4);
    const std::array<const uint8_t *, 4> in = rows.in;
    const ptrdiff_t left = ptrdiff_t{rows.across.entries[1].first - 4} * Channels;
    const ptrdiff_t ahead = rows.ahead;
    uint8_t *const out = rows.out;
    const uint8_t *const nextOut = rows.out + rows.outStride;
    int32_t *const started = rows.started;

    // Returns kWideLanes bytes of the output, and what they leave for the next row.
    const auto sums = [&](ptrdiff_t at, I32 before, int32_t *next) HWY_ATTR {
        // Two lanes share a sample. Each has half the weights, so four rows still fit.
        const auto along = [&](const uint8_t *row) HWY_ATTR {
            const auto load = [&](ptrdiff_t offset) HWY_ATTR {
                const U8 bytes = hn::LoadU(kU8, row + left + 4 * at + offset);
                return Channels == 1
                           ? bytes
                           : hn::TableLookupBytes(bytes, hn::LoadDup128(kU8, kByChannel.data()));
            };
            return hn::Add(addByteProducts(load(0), rising),
                           addByteProducts(load(4 * Channels), falling));
        };
        const std::array<I16, 4> own = {along(in[0]), along(in[1]), along(in[2]), along(in[3])};
        const auto times = [](I16 lanes, int16_t weight)
                               HWY_ATTR { return dotOfPairs(lanes, hn::Set(kI16, weight)); };
        const I16 lower = hn::Add(own[2], own[3]);
        const I16 all = hn::Add(hn::Add(own[0], own[1]), lower);
        // These are the rows times 1, 3, 5 and 7, and the rest of 8 ends the row before.
        const I32 starting =
            hn::Add(hn::Add(times(all, 1), times(lower, 4)), times(hn::Add(own[1], own[3]), 2));
        hn::StoreU(starting, kI32, next);
        return hn::Add(hn::Add(before, hn::Set(kI32, 129 << 3)), hn::Sub(times(all, 8), starting));
    };
    const auto block = [&](ptrdiff_t at, const int32_t *before, int32_t *next) HWY_ATTR {
        for (const uint8_t *row : in) {
            for (int line = 0; line < 4 * kBytes; line += kCacheLine)
                hwy::Prefetch(row + ahead + 4 * at + line);
        }
        hwy::Prefetch(nextOut + at);
        const auto part = [&](ptrdiff_t index) HWY_ATTR {
            return sums(at + index * kWideLanes, hn::LoadU(kI32, before + index * kWideLanes),
                        next + index * kWideLanes);
        };
        const I16 lower = narrowShifted<11>(part(0), part(1));
        hn::StoreU(narrowToBytes(lower, narrowShifted<11>(part(2), part(3))), kU8, out + at);
    };

    const ptrdiff_t last = ptrdiff_t{rows.across.size() - 1} * Channels - kBytes;
    if (last < Channels)
        return 1;
    // The last block may overlap its neighbour, so its sums are set aside.
    std::array<int32_t, kBytes> tail;
    std::copy_n(started + last, kBytes, tail.begin());
    for (ptrdiff_t at = Channels; at < last; at += kBytes)
        block(at, started + at, started + at);
    block(last, tail.data(), started + last);
    return rows.across.size() - 1;
}

#endif

void quarterRows(const FourRows &rows)
{
    int done = 1;
    quarterPlainly(rows, 0, 1);
#if CLVIDEO_NATIVE
    done = (rows.channels == 1 ? quarterVectors<1> : quarterVectors<2>)(rows);
#endif
    quarterPlainly(rows, done, rows.across.size());
}

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {
namespace {

HWY_EXPORT(quarterRows);

constexpr int kUnit = kWholeWeight / 64;
constexpr int kEdgeRows = 2;

// Returns whether all entries but the first and the last are one triangle in whole 64ths, each four
// samples further. It starts with this weight, or with any if that is 0.
bool isTriangle(const TapTable &table, int lowest)
{
    if (table.maxCount != 8 || table.step != 1 || table.size() < 3)
        return false;
    const int16_t *model = table.weightsOf(1);
    for (int tap = 0; tap < 4; tap++) {
        if (model[tap] !=
                (lowest != 0 ? lowest * kUnit : model[0] / kUnit * kUnit) + 4 * kUnit * tap ||
            model[tap] + model[tap + 4] != 16 * kUnit || model[tap] <= 0 || model[tap + 4] <= 0)
            return false;
    }
    for (int index = 2; index < table.size() - 1; index++) {
        if (table.entries[index].first != table.entries[index - 1].first + 4 ||
            !std::equal(model, model + 8, table.weightsOf(index)))
            return false;
    }
    return true;
}

class QuarteringLoop final : public FusedLoop {
public:
    explicit QuarteringLoop(const CpuPlan &plan) : plan_(plan) {}

    int edgeRows() const override { return kEdgeRows; }

    void write(const Band &band) const override
    {
        const PixelFormat &format = *plan_.request.out.format;
        for (int plane = 0; plane < format.planeCount; plane++) {
            const int grid = plane > 0 && format.isSubsampled(1) ? kChromaGrid : kFullGrid;
            const Resampling &taps = plan_.grids[grid].inputs[grid];
            const RowRange rows = plan_.rowsOf(grid, band.rows);
            FourRows four{{},
                          4 * band.source.strideInFrame(plane),
                          taps.across,
                          (plane == 0 ? format.y() : format.u()).wordBytes,
                          reinterpret_cast<int32_t *>(band.scratch),
                          nullptr,
                          band.out.planes[plane].stride};
            std::fill_n(four.started, taps.across.size() * four.channels, 0);
            // The first round only starts a row, which the second then writes again.
            for (int y = rows.begin - 1; y < rows.end; y++) {
                for (int row = 0; row < 4; row++)
                    four.in[row] = band.source.row(plane, taps.down.entries[1].first + 4 * y + row);
                four.out = band.out.row(plane, std::max(y, rows.begin));
                HWY_DYNAMIC_DISPATCH(quarterRows)(four);
            }
        }
    }

private:
    const CpuPlan &plan_;
};

} // namespace

std::unique_ptr<FusedLoop> makeQuarteringLoop(CpuPlan &plan)
{
    const auto &[source, destination, orientation] = plan.key.transform;
    if (plan.key.hasBorders() || !orientation.isIdentity() ||
        source.width != 4 * destination.width || plan.request.out.format->chromaShiftY > 1)
        return nullptr;
    plan.makeTaps();
    for (const int grid : {kFullGrid, kChromaGrid}) {
        const Resampling &input = plan.grids[grid].inputs[grid];
        if (input.components != 0 && (!isTriangle(input.across, 0) || !isTriangle(input.down, 2)))
            return nullptr;
    }
    plan.rowCost = size_t{8} * source.width;
    plan.scratchBytes = sizeof(int32_t) * 2 * plan.key.out[0];
    return std::make_unique<QuarteringLoop>(plan);
}

} // namespace clvideo::chain
#endif
