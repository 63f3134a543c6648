// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/byte_filters.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "resample/byte_filters.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

#ifdef CLVIDEO_X86

// A byte is a sample without its seven lowest bits.
constexpr int kShift = kWeightBits - sampleShift(8);

// Takes any weights, with sums of 32 bits.
void sumInWords(const ByteTaps &taps, ptrdiff_t bytes, const Row out)
{
    const auto [rows, weights, count, channels, ahead] = taps;
    const I32 half = hn::Set(kI32, 1 << (kShift - 1));
    const auto finish = [](const Sums &sums) HWY_ATTR {
        return hn::Max(
            narrowSums({hn::ShiftRight<kShift>(sums.low), hn::ShiftRight<kShift>(sums.high)}),
            hn::Zero(kI16));
    };
    // The last block may overlap its neighbour.
    for (ptrdiff_t next = 0; next < bytes; next += kBlock) {
        const ptrdiff_t at = std::min(next, bytes - kBlock);
        hwy::Prefetch(rows[count - 1] + ahead + at);
        hwy::Prefetch(rows[count - 2] + ahead + at);
        Sums even{half, half};
        Sums odd{half, half};
        const auto add = [&](const uint8_t *a, const uint8_t *b, I16 pair) HWY_ATTR {
            const U16 low = hn::InterleaveLower(kU16, loadWords(a + at), loadWords(b + at));
            const U16 high = hn::InterleaveUpper(kU16, loadWords(a + at), loadWords(b + at));
            even.low = addPairProducts(even.low, asSigned(hn::And(low, splat(255))), pair);
            even.high = addPairProducts(even.high, asSigned(hn::And(high, splat(255))), pair);
            odd.low = addPairProducts(odd.low, asSigned(hn::ShiftRight<8>(low)), pair);
            odd.high = addPairProducts(odd.high, asSigned(hn::ShiftRight<8>(high)), pair);
        };
        ptrdiff_t tap = 0;
        for (; tap + 1 < count; tap += 2)
            add(rows[tap], rows[tap + 1], loadWeightPair(weights + tap));
        if (tap < count)
            add(rows[tap], rows[tap], weightPair(weights[tap], 0));
        if (channels == 1) {
            hn::StoreInterleaved2(finish(even), finish(odd), kI16, out[0] + at);
        } else {
            hn::StoreU(finish(even), kI16, out[0] + at / 2);
            hn::StoreU(finish(odd), kI16, out[1] + at / 2);
        }
    }
}

// Splits each weight into 64 times a coarse part, and a fine rest. Both fit a byte, and their sums
// 16 bits, if the weights are positive and small. Those of an averaging reduction are.
struct SplitWeights {
    static constexpr int kFineBits = kShift - 1;
    static constexpr int kFineRange = 1 << kFineBits;
    static constexpr int kMaxPairs = 16;

    // The weights of two rows are bytes in turn, as a vector repeats them.
    struct Pair {
        std::array<const uint8_t *, 2> rows;
        uint32_t coarse;
        uint32_t fine;
    };

    // Returns false if the weights do not allow it.
    bool assign(const ByteTaps &taps)
    {
        // Large weights lie in the middle, so each is paired with one that is half the filter away.
        count = divideUp(taps.count, 2);
        if (count > kMaxPairs)
            return false;
        int below = 0;
        for (int pair = 0; pair < count; pair++) {
            const int other = pair + count < taps.count ? pair + count : pair;
            const std::array<int, 2> weights = {taps.weights[pair],
                                                other != pair ? taps.weights[other] : 0};
            std::array<int, 2> coarse{};
            std::array<int, 2> fine{};
            for (int which = 0; which < 2; which++) {
                coarse[which] = (weights[which] + kFineRange / 2) >> kFineBits;
                fine[which] = weights[which] - coarse[which] * kFineRange;
                fineSpan += std::abs(fine[which]);
                below += std::max(-fine[which], 0);
            }
            if (std::min(weights[0], weights[1]) < 0 || coarse[0] + coarse[1] > INT8_MAX)
                return false;
            const auto inTurn = [](const std::array<int, 2> &bytes) {
                return static_cast<uint32_t>((bytes[0] & 255) | (bytes[1] & 255) << 8) * 0x10001;
            };
            pairs[pair] = {{taps.rows[pair], taps.rows[other]}, inTurn(coarse), inTurn(fine)};
        }
        lift = below * 256 / kFineRange;
        return fineSpan < 256;
    }

    std::array<Pair, kMaxPairs> pairs;
    int count = 0;
    int fineSpan = 0;
    // The fine sum borrows this much from the coarse one, so that it is never negative.
    int lift = 0;
};

// The two vectors have the lower and the upper halves of each block's bytes.
HWY_INLINE void storeHalves(I16 lower, I16 upper, int channels, const Row &out, ptrdiff_t at)
{
    if (channels == 2) {
        const auto first = [](I16 both) HWY_ATTR {
            return hn::And(hn::BitCast(kI32, both), hn::Set(kI32, UINT16_MAX));
        };
        const auto second = [](I16 both)
                                HWY_ATTR { return hn::ShiftRight<16>(hn::BitCast(kI32, both)); };
        hn::StoreU(narrowSums({first(lower), first(upper)}), kI16, out[0] + at / 2);
        hn::StoreU(narrowSums({second(lower), second(upper)}), kI16, out[1] + at / 2);
        return;
    }
#if HWY_TARGET <= HWY_AVX3
    const auto inTurn = [&](__m512i order) HWY_ATTR {
        return I16{_mm512_permutex2var_epi64(lower.raw, order, upper.raw)};
    };
    hn::StoreU(inTurn(_mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11)), kI16, out[0] + at);
    hn::StoreU(inTurn(_mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15)), kI16, out[0] + at + kLanes);
#elif HWY_TARGET == HWY_AVX2
    const hn::Half<DI16> block;
    hn::StoreU(hn::LowerHalf(lower), block, out[0] + at);
    hn::StoreU(hn::LowerHalf(upper), block, out[0] + at + 8);
    hn::StoreU(hn::UpperHalf(block, lower), block, out[0] + at + 16);
    hn::StoreU(hn::UpperHalf(block, upper), block, out[0] + at + 24);
#else
    hn::StoreU(lower, kI16, out[0] + at);
    hn::StoreU(upper, kI16, out[0] + at + kLanes);
#endif
}

// Two blocks share the loads of the rows' addresses and weights.
template <bool HasFine>
HWY_NOINLINE void sumInBytes(const SplitWeights &weights, int channels, ptrdiff_t ahead,
                             ptrdiff_t bytes, const Row out)
{
    const SplitWeights::Pair *const end = weights.pairs.data() + weights.count;
    const U16 lent = splat(-weights.lift);
    const U16 borrowed = splat(weights.lift * SplitWeights::kFineRange);
    for (ptrdiff_t next = 0; next < bytes; next += ptrdiff_t{2} * kBlock) {
        const ptrdiff_t at = std::min(next, bytes - ptrdiff_t{2} * kBlock);
        std::array<U16, 4> coarse = {lent, lent, lent, lent};
        std::array<U16, 4> fine = {borrowed, borrowed, borrowed, borrowed};
        for (const SplitWeights::Pair *pair = weights.pairs.data(); pair != end; pair++) {
            const uint8_t *first = pair->rows[0] + at;
            const uint8_t *second = pair->rows[1] + at;
            hwy::Prefetch(second + ahead);
#pragma GCC unroll 4
            for (int part = 0; part < 4; part++) {
                const U8 a = hn::LoadU(kU8, first + ptrdiff_t{kBlock} * (part / 2));
                const U8 b = hn::LoadU(kU8, second + ptrdiff_t{kBlock} * (part / 2));
                const U8 both =
                    part % 2 == 0 ? hn::InterleaveLower(kU8, a, b) : hn::InterleaveUpper(kU8, a, b);
                const auto sum = [&](uint32_t bytePairs) HWY_ATTR {
                    return U16{CLVIDEO_X86(maddubs_epi16)(
                        both.raw, hn::Set(kI32, static_cast<int32_t>(bytePairs)).raw)};
                };
                coarse[part] = hn::Add(coarse[part], sum(pair->coarse));
                if constexpr (HasFine)
                    fine[part] = hn::Add(fine[part], sum(pair->fine));
            }
        }
        const auto sample = [&](int part) HWY_ATTR {
            const U16 rest =
                HasFine ? hn::ShiftRight<SplitWeights::kFineBits>(fine[part]) : hn::Zero(kU16);
            return asSigned(hn::AverageRound(hn::Add(coarse[part], rest), hn::Zero(kU16)));
        };
        storeHalves(sample(0), sample(1), channels, out, at);
        storeHalves(sample(2), sample(3), channels, out, at + kBlock);
    }
}

bool sumByteRows(const ByteTaps &taps, int width, const Row &out)
{
    const ptrdiff_t bytes = ptrdiff_t{width} * taps.channels;
    if (SplitWeights split; bytes >= ptrdiff_t{2} * kBlock && split.assign(taps))
        (split.fineSpan != 0 ? sumInBytes<true> : sumInBytes<false>)(split, taps.channels,
                                                                     taps.ahead, bytes, out);
    else if (bytes >= kBlock)
        sumInWords(taps, bytes, out);
    return bytes >= kBlock;
}

#else

// NEON would have to widen each byte again for every row of the output.
bool sumByteRows(const ByteTaps & /*taps*/, int /*width*/, const Row & /*out*/)
{
    return false;
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(sumByteRows);

bool filterBytesDown(const ByteTaps &taps, int width, const Row &out)
{
    return HWY_DYNAMIC_DISPATCH(sumByteRows)(taps, width, out);
}

} // namespace clvideo::chain
#endif
