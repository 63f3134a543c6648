// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/fast/weighted_chroma.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain/fast/weighted_chroma.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

#if CLVIDEO_NATIVE

constexpr int kAlpha = PixelFormat::kAlpha;

// The samples that start in kLanes columns.
struct Samples {
    std::array<I32, 4> sums; // These are the colours times their alpha, and then the alpha.
    I32 differences;         // A sample is mixed if this is not 0.
    uint8_t *chroma;
};

// Each picker takes one byte from every pixel. Returns false if no sample is mixed.
template <bool Cosited>
HWY_INLINE bool sumBlock(const std::array<U8, 4> &pickers, const uint8_t *top,
                         const uint8_t *bottom, Samples &block)
{
    // Each row gives its even pixels, its odd ones, and those before the even ones.
    constexpr int kTaps = Cosited ? 6 : 4;
    std::array<I32, 6> pixels;
    [[maybe_unused]] I32 spare;
    for (int row = 0; row < 2; row++) {
        const auto *from = reinterpret_cast<const int32_t *>(row == 0 ? top : bottom);
        hn::LoadInterleaved2(kI32, from, pixels[row], pixels[2 + row]);
        if constexpr (Cosited)
            hn::LoadInterleaved2(kI32, from - 1, pixels[4 + row], spare);
    }
    const auto byteOf = [&](I32 words, int component) HWY_ATTR {
        return hn::BitCast(kI32,
                           hn::TableLookupBytesOr0(hn::BitCast(kU8, words), pickers[component]));
    };
    I32 differences = hn::Zero(kI32);
#pragma GCC unroll 6
    for (int tap = 1; tap < kTaps; tap++)
        differences = hn::Or(differences, hn::Xor(pixels[tap], pixels[0]));
    block.differences = byteOf(differences, kAlpha);
    if (hn::AllTrue(kI32, hn::Eq(block.differences, hn::Zero(kI32))))
        return false;

    std::array<I32, 4> sums;
    sums.fill(hn::Zero(kI32));
#pragma GCC unroll 6
    for (int tap = 0; tap < kTaps; tap++) {
        I32 alpha = byteOf(pixels[tap], kAlpha);
        alpha = Cosited && tap < 2 ? hn::Add(alpha, alpha) : alpha;
#pragma GCC unroll 3
        for (int color = 0; color < 3; color++)
            sums[color] = hn::Add(sums[color], productOfSmall(byteOf(pixels[tap], color), alpha));
        sums[kAlpha] = hn::Add(sums[kAlpha], alpha);
    }
#pragma GCC unroll 4
    for (int component = 0; component < 4; component++)
        block.sums[component] = sums[component];
    return true;
}

// Turns the sums of the colours into working samples.
HWY_INLINE void divideBlock(Samples &block)
{
    const I32 divisor = hn::Max(block.sums[kAlpha], hn::Set(kI32, 1));
    const F32 factor = hn::Div(hn::Set(kF32, 128), hn::ConvertTo(kF32, divisor));
#pragma GCC unroll 3
    for (int color = 0; color < 3; color++) {
        // The guess is right or 1 too high, which the remainder shows.
        I32 &sum = block.sums[color];
        const I32 guess = hn::NearestInt(hn::Mul(hn::ConvertTo(kF32, sum), factor));
        sum = hn::Add(guess, hn::BroadcastSignBit(
                                 hn::Sub(hn::ShiftLeft<7>(sum), productOfSmall(guess, divisor))));
    }
}

HWY_INLINE void storeBlock(const WeightedChroma &job, const Samples &block)
{
    const auto codeOf = [&](int component) HWY_ATTR {
        I32 sum = hn::Set(kI32, job.biases[component]);
#pragma GCC unroll 3
        for (int color = 0; color < 3; color++)
            sum = hn::Add(sum, productOfSmall(block.sums[color],
                                              hn::Set(kI32, job.weights[component][color])));
        return hn::Clamp(hn::ShiftRight<WeightedChroma::kShift>(sum), hn::Zero(kI32),
                         hn::Set(kI32, 255));
    };
    const hn::Rebind<uint16_t, DI32> pairs;
    auto *to = reinterpret_cast<uint16_t *>(block.chroma);
    const I32 both = hn::IfThenElse(hn::Eq(block.differences, hn::Zero(kI32)),
                                    hn::PromoteTo(kI32, hn::LoadU(pairs, to)),
                                    hn::Or(codeOf(0), hn::ShiftLeft<8>(codeOf(1))));
    hn::StoreU(hn::DemoteTo(pairs, both), pairs, to);
}

// Takes the columns from `begin` up to `end`, in whole pairs. Returns false if they are too few.
bool correctInVectors(const WeightedChroma &shared, const RgbRowPair &rows, int begin, int end)
{
    const WeightedChroma job = shared;
    alignas(16) static constexpr std::array<int32_t, 4> kPixels = {0, 4, 8, 12};
    std::array<U8, 4> pickers;
    for (int component = 0; component < 4; component++)
        pickers[component] = hn::BitCast(
            kU8, hn::Or(hn::LoadDup128(kI32, kPixels.data()),
                        hn::Set(kI32, static_cast<int32_t>(0x80808000) | job.bytes[component])));
    const auto [top, bottom] = rows.in;
    const ptrdiff_t last = end - kLanes;
    // Each step takes several blocks, so that the processor can overlap their long chains of work.
    std::array<Samples, 16> blocks;
    for (ptrdiff_t next = begin; last >= begin && next < end;) {
        Samples *mixed = blocks.data();
        for (; mixed != blocks.data() + blocks.size() && next < end; next += kLanes) {
            // The last block may overlap its neighbour.
            const ptrdiff_t x = std::min(next, last);
            mixed->chroma = rows.chroma + (x - rows.begin);
            mixed += job.cosited ? sumBlock<true>(pickers, top + 4 * x, bottom + 4 * x, *mixed)
                                 : sumBlock<false>(pickers, top + 4 * x, bottom + 4 * x, *mixed);
        }
        for (Samples *block = blocks.data(); block != mixed; block++)
            divideBlock(*block);
        for (const Samples *block = blocks.data(); block != mixed; block++)
            storeBlock(job, *block);
    }
    return last >= begin;
}

#else

bool correctInVectors(const WeightedChroma & /*job*/, const RgbRowPair & /*rows*/, int /*begin*/,
                      int /*end*/)
{
    return false;
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(correctInVectors);

WeightedChroma::WeightedChroma(const ColorConversion &color, const PixelFormat &in, bool vFirst,
                               bool cositedX)
    : cosited(cositedX)
{
    for (int component = 0; component < 4; component++)
        bytes[component] = in.components[component].shift / 8;
    for (int component = 0; component < 2; component++) {
        const Formula &formula = color.formulas[1 + (vFirst ? 1 - component : component)];
        std::copy_n(formula.weights.begin(), 3, weights[component].begin());
        biases[component] = formula.bias + (1 << (kShift - 1));
    }
}

void WeightedChroma::correctOne(const RgbRowPair &rows, int x) const
{
    const std::array columns = {x, std::min(x + 1, rows.width - 1), x, std::max(x - 1, 0)};
    const auto byteOf = [&](int tap, int component) {
        return rows.in[tap % 2][4 * columns[tap / 2] + bytes[component]];
    };
    std::array<int, 4> sums{};
    bool mixed = false;
    for (int tap = 0; tap < (cosited ? 8 : 4); tap++) {
        const int alpha = byteOf(tap, PixelFormat::kAlpha);
        mixed |= alpha != byteOf(0, PixelFormat::kAlpha);
        for (int component = 0; component < 4; component++)
            sums[component] +=
                alpha * (component == PixelFormat::kAlpha ? 1 : byteOf(tap, component));
    }
    for (int component = 0; mixed && component < 2; component++) {
        int code = biases[component];
        for (int color = 0; color < 3; color++)
            code += weights[component][color] * (128 * sums[color] / sums[PixelFormat::kAlpha]);
        rows.chroma[x - rows.begin + component] =
            static_cast<uint8_t>(std::clamp(code >> kShift, 0, 255));
    }
}

void WeightedChroma::correct(const RgbRowPair &rows) const
{
    const auto [begin, end] = rows.wholePairs(cosited);
    const bool done = HWY_DYNAMIC_DISPATCH(correctInVectors)(*this, rows, begin, end);
    for (int x = rows.begin; x < rows.end; x += 2) {
        x = done && x == begin ? end : x;
        if (x < rows.end)
            correctOne(rows, x);
    }
}

} // namespace clvideo::chain
#endif
