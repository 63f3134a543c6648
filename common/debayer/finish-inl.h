// SPDX-License-Identifier: LGPL-2.1-or-later
// From scratch rows of red, green and blue to the output: matrix, gamma, and the RGB formats.
// Highway includes this once per target.
#if defined(CLVIDEO_DEBAYER_FINISH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_FINISH_INL_H
#undef CLVIDEO_DEBAYER_FINISH_INL_H
#else
#define CLVIDEO_DEBAYER_FINISH_INL_H
#endif

#include "cpu/rgb_store-inl.h"
#include "debayer/interpolate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

// The colours are as in Pixels.
struct RgbBlock {
    Block own;
    Block green;
    Block other;
};

// One row of the picture.
struct RgbRow {
    explicit RgbRow(RowSpace &space)
        : channels{space.take(1), space.take(1), space.take(1)}, half(space.half())
    {
    }

    std::array<uint16_t *, 3> channels;
    ptrdiff_t half;

    uint16_t at(int colour, int x) const { return channels[colour][(x & 1) * half + (x >> 1)]; }

    HWY_INLINE Block block(int colour, ptrdiff_t pair) const
    {
        return {hn::Load(kU16, channels[colour] + pair),
                hn::Load(kU16, channels[colour] + half + pair)};
    }
};

inline void mixColours(const Tuning &tuning, const RgbRow &row, int pairs)
{
    const hn::ScalableTag<int32_t> wide;
    const hn::Rebind<uint16_t, decltype(wide)> narrow;
    const std::array<int32_t, 9> matrix = tuning.matrix;
    const std::array<uint16_t *, 3> channels = row.channels;
    const int shift = tuning.matrixShift;

    for (const ptrdiff_t start : {ptrdiff_t{0}, row.half}) {
        for (ptrdiff_t at = start; at < start + pairs; at += hn::MaxLanes(wide)) {
            const auto red = hn::PromoteTo(wide, hn::Load(narrow, channels[kRed] + at));
            const auto green = hn::PromoteTo(wide, hn::Load(narrow, channels[kGreen] + at));
            const auto blue = hn::PromoteTo(wide, hn::Load(narrow, channels[kBlue] + at));
            for (size_t colour = 0; colour < 3; colour++) {
                auto sum = hn::Set(wide, 1 << (shift - 1));
                sum = hn::Add(sum, hn::Mul(red, hn::Set(wide, matrix[3 * colour])));
                sum = hn::Add(sum, hn::Mul(green, hn::Set(wide, matrix[3 * colour + 1])));
                sum = hn::Add(sum, hn::Mul(blue, hn::Set(wide, matrix[3 * colour + 2])));
                hn::Store(hn::DemoteTo(narrow, hn::ShiftRightSame(sum, shift)), narrow,
                          channels[colour] + at);
            }
        }
    }
}

HWY_INLINE U16 fourthPower(U16 values)
{
    const U16 square = hn::MulHigh(values, values);
    return hn::MulHigh(square, square);
}

// GammaSpline::at() in lanes.
HWY_INLINE U16 encode(const GammaSpline &spline, U16 x)
{
    const U16 n = hn::Not(x);
    U16 below = hn::MulHigh(n, hn::Add(splat(spline.slope), hn::MulHigh(n, splat(spline.bend))));
    below = hn::Add(below, fourthPower(hn::SaturatedSub(splat(spline.knots[0]), x)));
    for (size_t index = 1; index < spline.knots.size(); index++) {
        const U16 distance = hn::SaturatedSub(splat(spline.knots[index]), x);
        below = hn::Add(below, fourthPower(hn::Mul(distance, splat(spline.scales[index]))));
    }
    return hn::Not(below);
}

inline void encodeGamma(const GammaCurve &gamma, const RgbRow &row, int pairs)
{
    const std::optional<GammaSpline> spline = gamma.spline;
    const uint16_t *table = gamma.table.data();
    for (uint16_t *channel : row.channels) {
        for (uint16_t *values : {channel, channel + row.half}) {
            for (ptrdiff_t at = 0; spline && at < pairs; at += kLanes)
                hn::Store(encode(*spline, hn::Load(kU16, values + at)), kU16, values + at);
            for (ptrdiff_t at = 0; !spline && at < pairs; at++)
                values[at] = table[values[at]];
        }
    }
}

// Has write(pair, address) fill a row of output, BlockBytes at a time. A last, partial block goes
// through the stack.
template <int BlockBytes, typename Write>
HWY_INLINE void forBlocks(uint8_t *out, ptrdiff_t bytes, const Write &write)
{
    // Off alignment, so that a streaming store never sends it to memory.
    HWY_ALIGN std::array<uint8_t, BlockBytes + 2> spare;
    uint8_t *const tail = spare.data() + 2;
    for (ptrdiff_t pair = 0; bytes > 0; pair += kLanes, out += BlockBytes, bytes -= BlockBytes) {
        write(pair, bytes >= BlockBytes ? out : tail);
        if (HWY_UNLIKELY(bytes < BlockBytes))
            std::memcpy(out, tail, bytes);
    }
}

#if HWY_TARGET == HWY_SCALAR

inline void writeRgb(const RowTask &task, const RgbRow &row, uint8_t *out)
{
    const PixelFormat &format = *task.parameters.out;
    for (int x = 0; x < task.out.width; x++) {
        if (&format == &kArgb64) {
            const std::array<uint16_t, 4> pixel = {kFullScale, row.at(kRed, x), row.at(kGreen, x),
                                                   row.at(kBlue, x)};
            std::memcpy(out + sizeof(pixel) * x, pixel.data(), sizeof(pixel));
            continue;
        }
        const auto byte = [&](Colour colour) {
            return static_cast<uint8_t>(toByte(row.at(colour, x)));
        };
        format.store(byte(format.blueFirst() ? kBlue : kRed), byte(kGreen),
                     byte(format.blueFirst() ? kRed : kBlue),
                     out + ptrdiff_t{format.pixelBytes()} * x);
    }
}

#else

HWY_INLINE U8 highBytes(const Block &block)
{
    return hn::BitCast(kU8, hn::OrAnd(hn::ShiftRight<8>(block.even), block.odd, splat(0xff00)));
}

// toByte() for a block.
HWY_INLINE U8 toBytes(const Block &block)
{
    const U16 rounding = splat(128);
    return highBytes({hn::Add(hn::Sub(block.even, hn::ShiftRight<8>(block.even)), rounding),
                      hn::Add(hn::Sub(block.odd, hn::ShiftRight<8>(block.odd)), rounding)});
}

// Calls use(Layout) for a format of the RGB family.
template <typename Use>
HWY_INLINE void withLayout(const PixelFormat &format, const Use &use)
{
    if (format.pixelBytes() == 3)
        use(ThreeBytes{});
    else if (format.fillerFirst())
        use(FourBytes<true>{});
    else
        use(FourBytes<false>{});
}

inline void writeArgb64(const RgbRow &row, uint8_t *out, ptrdiff_t bytes)
{
    forBlocks<8 * kBlock>(out, bytes, [row](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
        HWY_ALIGN std::array<std::array<uint16_t, kBlock>, 3> inOrder;
        for (const Colour colour : {kRed, kGreen, kBlue}) {
            const Block block = row.block(colour, pair);
            hn::StoreInterleaved2(block.even, block.odd, kU16, inOrder[colour].data());
        }
        for (const ptrdiff_t at : {0, kLanes}) {
            hn::StoreInterleaved4(splat(kFullScale), hn::Load(kU16, &inOrder[kRed][at]),
                                  hn::Load(kU16, &inOrder[kGreen][at]),
                                  hn::Load(kU16, &inOrder[kBlue][at]), kU16,
                                  reinterpret_cast<uint16_t *>(to) + 4 * at);
        }
    });
}

inline void writeRgb(const RowTask &task, const RgbRow &row, uint8_t *out)
{
    const PixelFormat &format = *task.parameters.out;
    const ptrdiff_t bytes = task.out.planes[0].rowBytes;
    if (&format == &kArgb64) {
        writeArgb64(row, out, bytes);
        return;
    }
    RgbRow ordered = row;
    if (format.blueFirst())
        std::swap(ordered.channels[kRed], ordered.channels[kBlue]);
    withLayout(format, [&](auto layout) HWY_ATTR {
        using Layout = decltype(layout);
        forBlocks<Layout::kPixelBytes * kBlock>(
            out, bytes,
            [ordered, streaming = task.streaming](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
                storeBlock<Layout>(toBytes(ordered.block(0, pair)), toBytes(ordered.block(1, pair)),
                                   toBytes(ordered.block(2, pair)), to, streaming);
            });
    });
}

#endif

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
