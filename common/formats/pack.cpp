// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/pack.h"

#include "cpu/simd.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/pack.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"
#include "formats/rgb_store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

#if CLVIDEO_NATIVE

constexpr int kByteShift = sampleShift(8);

// Fills `bytes` of a row by calling write(x, address), which stores BlockBytes for Step samples. A
// last, partial block goes through the stack.
template <int Step, int BlockBytes, typename Write>
HWY_NOINLINE void fillRow(uint8_t *out, ptrdiff_t bytes, const Write write)
{
    ptrdiff_t x = 0;
    for (; bytes >= BlockBytes; x += Step, out += BlockBytes, bytes -= BlockBytes) {
        prefetchAhead<BlockBytes>(out);
        write(x, out);
    }
    if (bytes > 0) {
        alignas(2) std::array<uint8_t, BlockBytes> tail;
        write(x, tail.data());
        std::memcpy(out, tail.data(), bytes);
    }
}

HWY_INLINE U8 bytesAt(const Sample *row)
{
    return roundToBytes<kByteShift>(hn::LoadU(kI16, row), hn::LoadU(kI16, row + kLanes));
}

// Returns the bytes of kLanes samples of two rows, in turn.
HWY_INLINE U16 bytePairsAt(const Sample *first, const Sample *second)
{
    const I16 half = hn::Set(kI16, 1 << (kByteShift - 1));
    const U16 low = asUnsigned(hn::SaturatedAdd(hn::LoadU(kI16, first), half));
    const U16 high = asUnsigned(hn::SaturatedAdd(hn::LoadU(kI16, second), half));
    return hn::OrAnd(hn::ShiftRight<kByteShift>(low), hn::Add(high, high), splat(0xff00));
}

// Rounds working samples to codes, and places each in its word.
class WordRounder {
public:
    explicit WordRounder(const WordLayout &layout)
        : half_(hn::Set(kI16, static_cast<int16_t>(1 << sampleShift(layout.depth) >> 1))),
          lowest_(hn::Set(kI16, lowestSample(layout.depth))), down_(sampleShift(layout.depth)),
          up_(layout.shift)
    {
    }

    HWY_INLINE U16 operator()(const Sample *row) const
    {
        const U16 rounded =
            asUnsigned(hn::Xor(hn::SaturatedAdd(hn::LoadU(kI16, row), half_), lowest_));
        return hn::ShiftLeftSame(hn::ShiftRightSame(rounded, down_), up_);
    }

private:
    I16 half_;
    I16 lowest_;
    int down_;
    int up_;
};

// Interleaves two vectors of words at any address.
HWY_INLINE void storeWordPairs(U16 first, U16 second, uint8_t *out)
{
    HWY_ALIGN std::array<uint16_t, kBlock> words; // The compiler keeps this in registers.
    hn::StoreInterleaved2(first, second, kU16, words.data());
    hn::StoreU(hn::BitCast(kU8, hn::Load(kU16, words.data())), kU8, out);
    hn::StoreU(hn::BitCast(kU8, hn::Load(kU16, words.data() + kLanes)), kU8, out + kBlock);
}

void packWords(const WordLayout &layout, const ConstRow &in, ptrdiff_t bytes, uint8_t *out)
{
    const WordRounder round(layout);
    if (layout.channels == 1) {
        fillRow<kLanes, kBlock>(
            out, bytes, [=, swaps = layout.bigEndian](ptrdiff_t x, uint8_t *to) HWY_ATTR {
                const U16 words = round(in[0] + x);
                hn::StoreU(hn::BitCast(kU8, swaps ? hn::Or(hn::ShiftLeft<8>(words),
                                                           hn::ShiftRight<8>(words))
                                                  : words),
                           kU8, to);
            });
    } else if (layout.channels == 2) {
        fillRow<kLanes, 2 * kBlock>(out, bytes, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            storeWordPairs(round(in[0] + x), round(in[1] + x), to);
        });
    } else {
        fillRow<kLanes, 4 * kBlock>(out, bytes, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            hn::StoreInterleaved4(round(in[0] + x), round(in[1] + x), round(in[2] + x),
                                  round(in[3] + x), kU16, reinterpret_cast<uint16_t *>(to));
        });
    }
}

template <typename Layout>
void packColors(const ConstRow &in, ptrdiff_t bytes, uint8_t *out)
{
    fillRow<kBlock, Layout::kPixelBytes * kBlock>(
        out, bytes, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            Layout::store(bytesAt(in[0] + x), bytesAt(in[1] + x), bytesAt(in[2] + x), to);
        });
}

// A new layout of words is added here.
void packAny(const WordLayout &layout, const ConstRow &in, int count, uint8_t *out)
{
    const ptrdiff_t bytes = ptrdiff_t{count} * layout.bytes();
    if (layout.depth > 8) {
        packWords(layout, in, bytes, out);
    } else if (layout.depth < 8) {
        packColors<Rgb565>(in, bytes, out);
    } else if (layout.channels == 1) {
        fillRow<kBlock, kBlock>(out, bytes, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            hn::StoreU(bytesAt(in[0] + x), kU8, to);
        });
    } else if (layout.channels == 2) {
        fillRow<kLanes, kBlock>(out, bytes, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            hn::StoreU(hn::BitCast(kU8, bytePairsAt(in[0] + x, in[1] + x)), kU8, to);
        });
    } else if (layout.channels == 3) {
        packColors<ThreeBytes>(in, bytes, out);
    } else {
        fillRow<kLanes, 2 * kBlock>(out, bytes, [=](ptrdiff_t x, uint8_t *to) HWY_ATTR {
            storeWordPairs(bytePairsAt(in[0] + x, in[1] + x), bytePairsAt(in[2] + x, in[3] + x),
                           to);
        });
    }
}

void packPixelPairs(bool lumaFirst, const ConstRow &in, int pairs, uint8_t *out)
{
    fillRow<kLanes, 2 * kBlock>(
        out, ptrdiff_t{4} * pairs, [=](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
            const U8 luma = bytesAt(in[0] + 2 * pair);
            const U8 chroma = hn::BitCast(kU8, bytePairsAt(in[1] + pair, in[2] + pair));
            hn::StoreInterleaved2(lumaFirst ? luma : chroma, lumaFirst ? chroma : luma, kU8, to);
        });
}

// A product shifts each code within its two bytes, and a shuffle moves those into place.
void packSixPixels(const uint16_t *luma, const uint16_t *chroma, int groups, uint8_t *out)
{
    constexpr uint8_t kNone = 0x80;
    alignas(16) static constexpr std::array<uint16_t, 16> kFactors = {4, 1,  16, 4, 1,  16, 0, 0,
                                                                      1, 16, 4,  1, 16, 4,  0, 0};
    alignas(16) static constexpr std::array<uint8_t, 32> kPlaces = {
        kNone, 0, 1, kNone, 2,     3, 4, 5,     kNone, 6, 7, kNone, 8,     9,  10, 11,
        0,     1, 2, 3,     kNone, 4, 5, kNone, 6,     7, 8, 9,     kNone, 10, 11, kNone};
    const hn::Full128<uint8_t> bytes;
    const hn::Full128<uint16_t> words;
    const auto placed = [&](const uint16_t *codes, size_t row) HWY_ATTR {
        const auto shifted = hn::Mul(hn::LoadU(words, codes), hn::Load(words, &kFactors[8 * row]));
        return hn::TableLookupBytesOr0(hn::BitCast(bytes, shifted),
                                       hn::Load(bytes, &kPlaces[16 * row]));
    };
    for (ptrdiff_t group = 0; group < groups; group++)
        hn::StoreU(hn::Or(placed(luma + 6 * group, 0), placed(chroma + 6 * group, 1)), bytes,
                   out + 16 * group);
}

#else

uint8_t byteOf(Sample sample)
{
    return static_cast<uint8_t>(toCode(sample, 8));
}

uint8_t *storeWord(int word, bool bigEndian, uint8_t *out)
{
    *out++ = static_cast<uint8_t>(bigEndian ? word >> 8 : word);
    *out++ = static_cast<uint8_t>(bigEndian ? word : word >> 8);
    return out;
}

void packAny(const WordLayout &layout, const ConstRow &in, int count, uint8_t *out)
{
    for (int x = 0; x < count; x++) {
        if (layout.depth < 8) {
            out = storeWord(byteOf(in[0][x]) >> 3 | byteOf(in[1][x]) >> 2 << 5 |
                                byteOf(in[2][x]) >> 3 << 11,
                            false, out);
            continue;
        }
        for (int channel = 0; channel < layout.channels; channel++) {
            if (layout.depth == 8)
                *out++ = byteOf(in[channel][x]);
            else
                out = storeWord(toCode(in[channel][x], layout.depth) << layout.shift,
                                layout.bigEndian, out);
        }
    }
}

void packPixelPairs(bool lumaFirst, const ConstRow &in, int pairs, uint8_t *out)
{
    for (int x = 0; x < 2 * pairs; x++)
        out = storeWord(byteOf(in[0][x]) | byteOf(in[1 + x % 2][x / 2]) << 8, !lumaFirst, out);
}

void packSixPixels(const uint16_t *luma, const uint16_t *chroma, int groups, uint8_t *out)
{
    // Chroma and luma alternate, and each 32-bit word holds three samples.
    const auto code = [&](int index) { return (index % 2 == 0 ? chroma : luma)[index / 2]; };
    for (int index = 0; index < 12 * groups; index += 3) {
        const int word = code(index) | code(index + 1) << 10 | code(index + 2) << 20;
        out = storeWord(word >> 16, false, storeWord(word, false, out));
    }
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(packAny);
HWY_EXPORT(packPixelPairs);
HWY_EXPORT(packSixPixels);

void packRow(const WordLayout &layout, const ConstRow &channels, int count, uint8_t *out)
{
    HWY_DYNAMIC_DISPATCH(packAny)(layout, channels, count, out);
}

void packPairs(bool lumaFirst, const ConstRow &rows, int pairs, uint8_t *out)
{
    HWY_DYNAMIC_DISPATCH(packPixelPairs)(lumaFirst, rows, pairs, out);
}

void packV210(const uint16_t *luma, const uint16_t *chroma, int groups, uint8_t *out)
{
    HWY_DYNAMIC_DISPATCH(packSixPixels)(luma, chroma, groups, out);
}

} // namespace clvideo::chain
#endif
