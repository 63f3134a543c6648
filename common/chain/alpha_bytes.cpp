// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/alpha_bytes.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain/alpha_bytes.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

bool isNative()
{
    return CLVIDEO_NATIVE;
}

#if CLVIDEO_NATIVE

constexpr int kAlpha = PixelFormat::kAlpha;
constexpr int kCodeShift = sampleShift(8);
// A whole sum is upper * 2^kSplit + lower, where `lower` is less than that power and not negative.
constexpr int kSplit = 16 + kCodeShift;

struct WideSum {
    I32 upper;
    I32 lower;
};

void addTap(ByteAlphaSums &sums, const Row &row, int begin, int count, int weight, bool isFirst,
            bool isLast)
{
    const Row samples = row;
    const ptrdiff_t pitch = sums.pitch;
    int32_t *planes = sums.planes.data();
    int32_t *columns = sums.columns.data() + ptrdiff_t{4} * begin;
    const I32 half = hn::Set(kI32, 0x8000);
    for (ptrdiff_t x = 0; x < count; x += kWideLanes) {
        const auto codes = [&](int component) HWY_ATTR {
            return hn::ShiftRight<kCodeShift>(
                hn::PromoteTo(kI32, hn::LoadU(hn::Half<DI16>(), samples[component] + x)));
        };
        const I32 share = hn::Mul(codes(kAlpha), hn::Set(kI32, weight));
        std::array<I32, 4> terms;
#pragma GCC unroll 4
        for (int component = 0; component < 4; component++) {
            int32_t *kept = planes + component * pitch + x;
            const I32 sum = hn::Add(component == kAlpha ? share : hn::Mul(share, codes(component)),
                                    isFirst ? half : hn::Load(kI32, kept));
            hn::Store(sum, kI32, kept);
            terms[component] = hn::Xor(sum, half);
        }
        if (isLast)
            hn::StoreInterleaved4(terms[0], terms[1], terms[2], terms[3], kI32, columns + 4 * x);
    }
}

// Filters the columns for kWideLanes samples of the output.
HWY_INLINE std::array<WideSum, 4> sumAcross(const ByteAlphaSums &sums, const int *outputs)
{
    const TapTable &across = *sums.across;
    const auto *halves = reinterpret_cast<const int16_t *>(sums.columns.data());
    HWY_ALIGN std::array<std::array<int32_t, size_t{4} * kWideLanes>, 2> results;
#pragma GCC unroll 4
    for (int part = 0; part < 4; part++) {
        std::array<int32_t, kVectorBlocks> columns{};
        std::array<int32_t, kVectorBlocks> weights{};
        for (int block = 0; block < kVectorBlocks; block++) {
            const int x = outputs[part * kVectorBlocks + block];
            columns[block] = 8 * (across.entries[x].first - across.begin);
            weights[block] = x * sums.taps;
        }
        Sums total{hn::Zero(kI32), hn::Zero(kI32)};
        for (ptrdiff_t tap = 0; tap < sums.taps; tap += 2) {
            const I16 pairs = loadBlocks(&sums.weights[tap], weights.data());
            addProducts(total, loadBlocks(halves + 8 * tap, columns.data()),
                        loadBlocks(halves + 8 * tap + 8, columns.data()),
                        hn::BitCast(kI16, hn::Broadcast<0>(hn::BitCast(kI32, pairs))));
        }
        hn::Store(total.low, kI32, &results[0][ptrdiff_t{part} * kWideLanes]);
        hn::Store(total.high, kI32, &results[1][ptrdiff_t{part} * kWideLanes]);
    }

    std::array<I32, 4> low;
    std::array<I32, 4> high;
    hn::LoadInterleaved4(kI32, results[0].data(), low[0], high[0], low[1], high[1]);
    hn::LoadInterleaved4(kI32, results[1].data(), low[2], high[2], low[3], high[3]);
    std::array<WideSum, 4> wide;
#pragma GCC unroll 4
    for (int component = 0; component < 4; component++) {
        const I32 upper = hn::Add(high[component], hn::ShiftRight<16>(low[component]));
        const I32 lower = hn::And(low[component], hn::Set(kI32, 0xffff));
        // The colours were codes, and become samples here.
        wide[component] = component != kAlpha
                              ? WideSum{upper, hn::ShiftLeft<kCodeShift>(lower)}
                              : WideSum{hn::ShiftRight<kCodeShift>(upper),
                                        hn::And(hn::Or(hn::ShiftLeft<16>(upper), lower),
                                                hn::Set(kI32, (1 << kSplit) - 1))};
    }
    return wide;
}

// Returns a quotient, from 0 to 32768. The float is off by less than 1, which the remainder shows.
HWY_INLINE I32 divide(I32 sum, I32 divisor, F32 reciprocal)
{
    const I32 dividend = hn::Max(sum, hn::Zero(kI32));
    const I32 guess =
        hn::ConvertTo(kI32, hn::Min(hn::Mul(hn::ConvertTo(kF32, dividend), reciprocal),
                                    hn::Set(kF32, INT16_MAX)));
    const I32 rest = hn::Sub(dividend, hn::Mul(guess, divisor));
    const I32 tooLow = hn::VecFromMask(kI32, hn::Not(hn::Lt(rest, divisor)));
    return hn::Sub(hn::Add(guess, hn::BroadcastSignBit(rest)), tooLow);
}

void resolveList(const ByteAlphaSums &sums, std::vector<int> &pending, const Row &row)
{
    const Row out = row;
    const size_t count = pending.size();
    pending.resize(roundUp<size_t>(count, kWideLanes), pending.back());
    size_t left = 0;
    for (size_t done = 0; done < count; done += kWideLanes) {
        const std::array<WideSum, 4> wide = sumAcross(sums, &pending[done]);
        I32 sizes = hn::Zero(kI32);
#pragma GCC unroll 4
        for (const WideSum &sum : wide)
            sizes = hn::Or(sizes, hn::Xor(sum.upper, hn::BroadcastSignBit(sum.upper)));
        // A float's exponent counts the bits.
        const I32 odd = hn::Or(hn::ShiftRight<31 - kSplit>(sizes), hn::Set(kI32, 1));
        const I32 excess = hn::Sub(hn::ShiftRight<23>(hn::BitCast(kI32, hn::ConvertTo(kF32, odd))),
                                   hn::Set(kI32, 126));
        const I32 raise = hn::Sub(hn::Set(kI32, kSplit), excess);
        const auto narrowed = [&](const WideSum &sum) HWY_ATTR {
            return hn::Add(sum.upper << raise, sum.lower >> excess);
        };
        const I32 divisor = hn::Max(narrowed(wide[kAlpha]), hn::Set(kI32, 1));
        const F32 reciprocal = hn::Div(hn::Set(kF32, 1), hn::ConvertTo(kF32, divisor));

        constexpr int kAlphaShift = 2 * kWeightBits - kCodeShift;
        const auto [upper, lower] = wide[kAlpha];
        const I32 alpha =
            hn::Add(hn::ShiftLeft<kSplit - kAlphaShift>(upper), hn::ShiftRight<kAlphaShift>(lower));
        const int first = pending[done];
        const size_t lanes = std::min<size_t>(kWideLanes, count - done);
        const bool inOneRun =
            lanes == kWideLanes && pending[done + lanes - 1] == first + kWideLanes - 1;
#pragma GCC unroll 4
        for (int component = 0; component < 4; component++) {
            const hn::Half<DI16> half;
            const auto samples = hn::DemoteTo(
                half, component == kAlpha ? hn::Max(alpha, hn::Zero(kI32))
                                          : divide(narrowed(wide[component]), divisor, reciprocal));
            std::array<Sample, kWideLanes> apart;
            hn::StoreU(samples, half, inOneRun ? out[component] + first : apart.data());
            for (size_t lane = 0; lane < lanes && !inOneRun; lane++)
                out[component][pending[done + lane]] = apart[lane];
        }

        const auto unweighted = hn::Lt(hn::Or(upper, lower), hn::Set(kI32, 1));
        if (hn::AllFalse(kI32, unweighted))
            continue;
        HWY_ALIGN std::array<int32_t, kWideLanes> stays;
        hn::Store(hn::VecFromMask(kI32, unweighted), kI32, stays.data());
        for (size_t lane = 0; lane < lanes; lane++) {
            if (stays[lane] != 0)
                pending[left++] = pending[done + lane];
        }
    }
    pending.resize(left);
}

#else

void addTap(ByteAlphaSums &, const Row &, int, int, int, bool, bool) {}
void resolveList(const ByteAlphaSums &, std::vector<int> &, const Row &) {}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(isNative);
HWY_EXPORT(addTap);
HWY_EXPORT(resolveList);

bool hasByteAlphaSums()
{
    return HWY_DYNAMIC_DISPATCH(isNative)();
}

void ByteAlphaSums::begin(const TapTable &table)
{
    across = &table;
    taps = roundUp(table.maxCount, 2);
    pitch = roundUp(table.end - table.begin + taps + kRowSpare, kRowSpare);
    planes.reserve(4 * pitch);
    columns.reserve(4 * pitch);
    weights.assign(size_t{1} * table.size() * taps + kRowSpare, 0);
    for (int x = 0; x < table.size(); x++)
        std::copy_n(table.weightsOf(x), table.maxCount, &weights[size_t{1} * x * taps]);
}

void ByteAlphaSums::addRow(const Row &row, int begin, int count, int weight, bool isFirst,
                           bool isLast)
{
    HWY_DYNAMIC_DISPATCH(addTap)(*this, row, begin, count, weight, isFirst, isLast);
}

void ByteAlphaSums::resolve(std::vector<int> &pending, const Row &out) const
{
    HWY_DYNAMIC_DISPATCH(resolveList)(*this, pending, out);
}

} // namespace clvideo::chain
#endif
