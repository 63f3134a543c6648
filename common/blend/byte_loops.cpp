// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/byte_loops.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "blend/byte_loops.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::blend::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

// Says where the bytes of a plane find their alphas.
enum class Alphas {
    None,
    ForBytes,
    PairsForBytes,
    PairsForPairs,
};

// A row of the frame, of the layer, and the two rows of alphas over them.
struct Rows {
    uint8_t *frame;
    const uint8_t *layer;
    const uint8_t *top;
    const uint8_t *bottom;
};

template <Alphas kAlphas>
HWY_INLINE void blendByte(const Rows &rows, const Blending &blending, ptrdiff_t at)
{
    const ptrdiff_t left = kAlphas == Alphas::PairsForBytes ? 2 * at : at & ~1;
    const uint32_t cover =
        kAlphas == Alphas::None ? blending.fullCover()
        : kAlphas == Alphas::ForBytes
            ? 4 * rows.top[at]
            : rows.top[left] + rows.top[left + 1] + rows.bottom[left] + rows.bottom[left + 1];
    if (const uint32_t weight = blending.weightOf(cover))
        rows.frame[at] = static_cast<uint8_t>(mix(rows.frame[at], rows.layer[at], weight));
}

HWY_INLINE void blendPixel(uint8_t *frame, const uint8_t *layer, const Blending &blending,
                           int alphaByte, bool hasAlpha)
{
    const uint32_t cover = 4 * layer[alphaByte];
    const int under = hasAlpha ? frame[alphaByte] : UINT8_MAX;
    const uint32_t weight = blending.colorWeight(cover, 4 * under);
    const int first = alphaByte == 0 ? 1 : 0;
    for (int byte = first; byte < first + 3; byte++)
        frame[byte] = static_cast<uint8_t>(mix(frame[byte], layer[byte], weight));
    if (hasAlpha)
        frame[alphaByte] = static_cast<uint8_t>(blending.alphaOf(cover, under));
    else if (blending.op == Operator::Source)
        frame[alphaByte] = UINT8_MAX;
}

#if HWY_TARGET != HWY_SCALAR

// Rows that are too short for a whole vector take narrower ones, down to this many lanes.
constexpr int kFewestLanes = 4;

// Vectors of 16-bit lanes, which each hold an even and an odd byte.
template <int Lanes>
struct Words {
    using Tag = hn::CappedTag<uint16_t, Lanes>;
    using Bytes = hn::Repartition<uint8_t, Tag>;
    using Vector = hn::Vec<Tag>;
    static constexpr int kBytes = 2 * Lanes;

    static HWY_INLINE Vector all(uint32_t value)
    {
        return hn::Set(Tag(), static_cast<uint16_t>(value));
    }
    static HWY_INLINE Vector load(const uint8_t *bytes)
    {
        return hn::BitCast(Tag(), hn::LoadU(Bytes(), bytes));
    }
    static HWY_INLINE void store(Vector words, uint8_t *bytes)
    {
        hn::StoreU(hn::BitCast(Bytes(), words), Bytes(), bytes);
    }
    static HWY_INLINE Vector even(Vector words) { return hn::And(words, all(0xff)); }
    static HWY_INLINE Vector odd(Vector words) { return hn::ShiftRight<8>(words); }
    static HWY_INLINE bool isZero(Vector words)
    {
        return hn::AllTrue(Tag(), hn::Eq(words, all(0)));
    }
    static HWY_INLINE Vector pairSums(const uint8_t *top, const uint8_t *bottom)
    {
        return hn::Add(hn::Add(even(load(top)), odd(load(top))),
                       hn::Add(even(load(bottom)), odd(load(bottom))));
    }

    // The cover fills the lane's upper ten bits. The result is negated, because only then does a
    // whole weight fit a signed lane.
    static HWY_INLINE Vector weightOf(Vector cover, Vector gain)
    {
        return hn::Sub(all(0), hn::MulHigh(cover, gain));
    }

    static HWY_INLINE Vector mixed(Vector under, Vector over, Vector evenWeight, Vector oddWeight)
    {
        const hn::RebindToSigned<Tag> tag;
        const auto step = [&](Vector from, Vector to, Vector weight) HWY_ATTR {
            return hn::BitCast(Tag(), hn::MulFixedPoint15(hn::BitCast(tag, hn::Sub(from, to)),
                                                          hn::BitCast(tag, weight)));
        };
        return hn::Add(hn::Add(under, step(even(under), even(over), evenWeight)),
                       hn::ShiftLeft<8>(step(odd(under), odd(over), oddWeight)));
    }
};

// Returns false if the layer is transparent here.
template <Alphas kAlphas, typename W>
HWY_INLINE bool blendVector(const Rows &rows, typename W::Vector gain, ptrdiff_t at,
                            typename W::Vector &result)
{
    typename W::Vector even = W::all(0xff00);
    typename W::Vector odd = even;
    if constexpr (kAlphas == Alphas::ForBytes) {
        even = hn::ShiftLeft<8>(W::load(rows.top + at));
        odd = hn::And(W::load(rows.top + at), odd);
    } else if constexpr (kAlphas == Alphas::PairsForPairs) {
        even = odd = hn::ShiftLeft<6>(W::pairSums(rows.top + at, rows.bottom + at));
    } else if constexpr (kAlphas == Alphas::PairsForBytes) {
        const auto first = W::pairSums(rows.top + 2 * at, rows.bottom + 2 * at);
        const auto second =
            W::pairSums(rows.top + 2 * at + W::kBytes, rows.bottom + 2 * at + W::kBytes);
        even = hn::ShiftLeft<6>(hn::ConcatEven(typename W::Tag(), second, first));
        odd = hn::ShiftLeft<6>(hn::ConcatOdd(typename W::Tag(), second, first));
    }
    if (kAlphas != Alphas::None && W::isZero(hn::Or(even, odd)))
        return false;
    result = W::mixed(W::load(rows.frame + at), W::load(rows.layer + at), W::weightOf(even, gain),
                      W::weightOf(odd, gain));
    return true;
}

// Returns how many bytes of the row are done. Over a frame that is partly transparent, colours need
// a division, and so take the plain code.
template <int Lanes>
HWY_INLINE int blendPixelVectors(uint8_t *frame, const uint8_t *layer, int bytes,
                                 const Blending &blending, int alphaByte, bool hasAlpha)
{
    using W = Words<Lanes>;
    const hn::Repartition<uint32_t, typename W::Tag> pixels;
    const auto inPixels = [&](uint32_t value) HWY_ATTR {
        return hn::BitCast(typename W::Tag(), hn::Set(pixels, value));
    };
    // Returns a pixel's alpha in the upper bytes of both its lanes.
    const auto alphaOf = [&](typename W::Vector words) HWY_ATTR {
        const auto alpha =
            hn::ShiftLeft<24>(hn::ShiftRightSame(hn::BitCast(pixels, words), 8 * alphaByte));
        return hn::BitCast(typename W::Tag(), hn::Or(alpha, hn::ShiftRight<16>(alpha)));
    };
    const auto gain = W::all(blending.quickGain);
    const auto alphaBits = inPixels(0xffU << 8 * alphaByte);
    // Returns `chosen` in the bytes of the alpha.
    const auto withAlpha = [&](typename W::Vector colors, typename W::Vector chosen) HWY_ATTR {
        return hn::Or(hn::AndNot(alphaBits, colors), hn::And(alphaBits, chosen));
    };

    int at = 0;
    for (; at <= bytes - W::kBytes; at += W::kBytes) {
        const auto over = W::load(layer + at);
        const auto cover = alphaOf(over);
        if (blending.op != Operator::Source && W::isZero(cover))
            continue;
        const auto weight = W::weightOf(cover, gain);
        if (blending.op == Operator::Source) {
            W::store(withAlpha(over, hasAlpha ? W::mixed(W::all(0), alphaBits, weight, weight)
                                              : alphaBits),
                     frame + at);
            continue;
        }
        const auto under = W::load(frame + at);
        const auto result = W::mixed(under, hn::Or(over, alphaBits), weight, weight);
        if (!hasAlpha || W::isZero(hn::AndNot(under, alphaBits))) {
            W::store(withAlpha(result, under), frame + at);
        } else if (W::isZero(hn::And(under, alphaBits))) {
            W::store(withAlpha(hn::IfThenElse(hn::Eq(cover, W::all(0)), under, over), result),
                     frame + at);
        } else {
            for (int byte = at; byte < at + W::kBytes; byte += 4)
                blendPixel(frame + byte, layer + byte, blending, alphaByte, true);
        }
    }
    if constexpr (Lanes > kFewestLanes)
        at += blendPixelVectors<kFewestLanes>(frame + at, layer + at, bytes - at, blending,
                                              alphaByte, hasAlpha);
    return at;
}

// Returns false if the rows are too short for any vector.
template <int Lanes>
bool sumInVectors(const ByteRows &from, int bytes, int rows, uint32_t *sums)
{
    constexpr int kMostRows = UINT16_MAX / UINT8_MAX;
    if (bytes < Lanes) {
        if constexpr (Lanes > 2 * kFewestLanes)
            return sumInVectors<Lanes / 2>(from, bytes, rows, sums);
        return false;
    }
    const typename Words<Lanes>::Tag words;
    const hn::Half<decltype(words)> half;
    const hn::Repartition<uint32_t, decltype(words)> wide;
    // The last vector may overlap its neighbour.
    for (int next = 0; next < bytes; next += Lanes) {
        const int at = std::min(next, bytes - Lanes);
        auto lower = hn::Zero(wide);
        auto upper = lower;
        for (int top = 0; top < rows; top += kMostRows) {
            auto sum = hn::Zero(words);
            for (int row = top; row < std::min(top + kMostRows, rows); row++)
                sum = hn::Add(sum,
                              hn::PromoteTo(words, hn::LoadU(hn::Rebind<uint8_t, decltype(words)>(),
                                                             from[row] + at)));
            lower = hn::Add(lower, hn::PromoteTo(wide, hn::LowerHalf(half, sum)));
            upper = hn::Add(upper, hn::PromoteTo(wide, hn::UpperHalf(half, sum)));
        }
        hn::StoreU(lower, wide, sums + at);
        hn::StoreU(upper, wide, sums + at + Lanes / 2);
    }
    return true;
}

#endif

Rows rowsAt(const ByteBlend &work, const AlphaPlane &alphas, int row)
{
    const int top = row << alphas.shiftY;
    return {work.frame[row], work.layer[row], alphas.rows[top], alphas.rows[top + alphas.shiftY]};
}

template <Alphas kAlphas, int Lanes = kLanes>
void blendRows(const ByteBlend &work, const AlphaPlane &alphas)
{
#if HWY_TARGET != HWY_SCALAR
    using W = Words<Lanes>;
    if (const ptrdiff_t last = work.bytes - W::kBytes; last >= 0) {
        const auto gain = W::all(work.blending.quickGain);
        for (int row = 0; row < work.rows; row++) {
            const Rows rows = rowsAt(work, alphas, row);
            // The last vector may overlap its neighbour, so it reads the frame first.
            auto tail = gain;
            const bool hasTail = blendVector<kAlphas, W>(rows, gain, last, tail);
            for (ptrdiff_t at = 0; at < last; at += W::kBytes) {
                if (auto result = gain; blendVector<kAlphas, W>(rows, gain, at, result))
                    W::store(result, rows.frame + at);
            }
            if (hasTail)
                W::store(tail, rows.frame + last);
        }
        return;
    }
    if constexpr (Lanes > kFewestLanes)
        return blendRows<kAlphas, Lanes / 2>(work, alphas);
#endif
    for (int row = 0; row < work.rows; row++) {
        for (int at = 0; at < work.bytes; at++)
            blendByte<kAlphas>(rowsAt(work, alphas, row), work.blending, at);
    }
}

void blendEvenRows(const ByteBlend &work)
{
    blendRows<Alphas::None>(work, {});
}

void blendPlaneRows(const ByteBlend &work, const AlphaPlane &alphas)
{
    if (alphas.shiftX == 0)
        blendRows<Alphas::ForBytes>(work, alphas);
    else if (alphas.channels == 1)
        blendRows<Alphas::PairsForBytes>(work, alphas);
    else
        blendRows<Alphas::PairsForPairs>(work, alphas);
}

void blendPixelRows(const ByteBlend &work, int alphaByte, bool hasAlpha)
{
    const Blending blending = work.blending;
    for (int row = 0; row < work.rows; row++) {
        int at = 0;
#if HWY_TARGET != HWY_SCALAR
        at = blendPixelVectors<kLanes>(work.frame[row], work.layer[row], work.bytes, blending,
                                       alphaByte, hasAlpha);
#endif
        for (; at < work.bytes; at += 4)
            blendPixel(work.frame[row] + at, work.layer[row] + at, blending, alphaByte, hasAlpha);
    }
}

void sumByteColumns(const ByteRows &from, int bytes, int rows, uint32_t *sums)
{
#if HWY_TARGET != HWY_SCALAR
    if (sumInVectors<kLanes>(from, bytes, rows, sums))
        return;
#endif
    std::fill_n(sums, bytes, 0);
    for (int row = 0; row < rows; row++) {
        for (int at = 0; at < bytes; at++)
            sums[at] += from[row][at];
    }
}

} // namespace
} // namespace clvideo::blend::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::blend {

HWY_EXPORT(blendEvenRows);
HWY_EXPORT(blendPlaneRows);
HWY_EXPORT(blendPixelRows);
HWY_EXPORT(sumByteColumns);

void blendEvenly(const ByteBlend &work)
{
    HWY_DYNAMIC_DISPATCH(blendEvenRows)(work);
}

void blendPlane(const ByteBlend &work, const AlphaPlane &alphas)
{
    HWY_DYNAMIC_DISPATCH(blendPlaneRows)(work, alphas);
}

void blendPixels(const ByteBlend &work, int alphaByte, bool frameHasAlpha)
{
    HWY_DYNAMIC_DISPATCH(blendPixelRows)(work, alphaByte, frameHasAlpha);
}

void sumColumns(const ByteRows &from, int bytes, int rows, uint32_t *sums)
{
    HWY_DYNAMIC_DISPATCH(sumByteColumns)(from, bytes, rows, sums);
}

} // namespace clvideo::blend
#endif
