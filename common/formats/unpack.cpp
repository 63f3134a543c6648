// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/unpack.h"

#include "cpu/simd.h"
#include "resample/taps.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/unpack.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

// Each 10-bit sample lies within two bytes. A product moves it to their high bits.
struct Expansion {
    alignas(16) std::array<uint8_t, 16> bytes;
    alignas(16) std::array<uint16_t, 8> factors;
};

constexpr Expansion kV210Luma = {{1, 2, 4, 5, 6, 7, 9, 10, 12, 13, 14, 15}, {16, 64, 4, 16, 64, 4}};
constexpr Expansion kV210Chroma = {{0, 1, 2, 3, 5, 6, 8, 9, 10, 11, 13, 14},
                                   {64, 4, 16, 64, 4, 16}};
constexpr Expansion kTenBits = {{0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 6, 7, 7, 8, 8, 9},
                                {64, 16, 4, 1, 64, 16, 4, 1}};

#if CLVIDEO_NATIVE

// Reads 16 bytes for each group.
HWY_INLINE void expand(const Expansion &expansion, const uint8_t *in, int inStep, int groups,
                       uint8_t *out, int outStep)
{
    const hn::Full128<uint8_t> bytes;
    const hn::Full128<uint16_t> words;
    const auto order = hn::Load(bytes, expansion.bytes.data());
    const auto factors = hn::Load(words, expansion.factors.data());
#pragma GCC unroll 4
    for (int group = 0; group < groups; group++, in += inStep, out += outStep) {
        const auto picked = hn::BitCast(words, hn::TableLookupBytes(hn::LoadU(bytes, in), order));
        hn::StoreU(hn::BitCast(bytes, hn::Mul(picked, factors)), bytes, out);
    }
}

using Channels = std::array<I16, 4>;

// A reader's call operator loads kLanes words, and returns their channels as working samples.

template <int Count>
struct ByteReader {
    static constexpr int kWordBytes = Count;

    HWY_INLINE Channels operator()(const uint8_t *in) const
    {
#ifdef CLVIDEO_X86
        if constexpr (Count == 2) {
            const U16 words = loadWords(in);
            return {low(words), high(words), hn::Zero(kI16), hn::Zero(kI16)};
        } else if constexpr (Count == 4) {
            const auto [even, odd] = loadEvenAndOdd(in);
            return {low(even), high(even), low(odd), high(odd)};
        }
#endif
        const hn::Half<DU8> half;
        auto a = hn::Zero(half);
        auto b = a;
        auto c = a;
        auto d = a;
        if constexpr (Count == 1)
            a = hn::LoadU(half, in);
        else if constexpr (Count == 2)
            hn::LoadInterleaved2(half, in, a, b);
        else if constexpr (Count == 3)
            hn::LoadInterleaved3(half, in, a, b, c);
        else
            hn::LoadInterleaved4(half, in, a, b, c, d);
        return {widen(a), widen(b), widen(c), widen(d)};
    }

    static HWY_INLINE I16 widen(hn::Vec<hn::Half<DU8>> bytes)
    {
#ifdef CLVIDEO_X86
        return hn::ShiftLeft<7>(hn::PromoteTo(kI16, bytes));
#else
        return I16(vreinterpretq_s16_u16(vshll_n_u8(bytes.raw, 7)));
#endif
    }

#ifdef CLVIDEO_X86
    static HWY_INLINE I16 low(U16 words)
    {
        return asSigned(hn::And(hn::ShiftLeft<7>(words), splat(255 << 7)));
    }
    static HWY_INLINE I16 high(U16 words)
    {
        return asSigned(hn::And(hn::ShiftRight<1>(words), splat(255 << 7)));
    }
#endif
};

template <int Count>
class WordReader {
public:
    static constexpr int kWordBytes = 2 * Count;

    explicit WordReader(const WordLayout &layout)
        : mask_(splat(0xffff0000U >> layout.depth)),
          lowest_(hn::Set(kI16, lowestSample(layout.depth))), up_(16 - layout.depth - layout.shift),
          down_(layout.depth == 16 ? 0 : 1), bigEndian_(layout.bigEndian)
    {
    }

    HWY_INLINE Channels operator()(const uint8_t *in) const
    {
        if constexpr (Count == 1)
            return {sample(loadWords(in)), hn::Zero(kI16), hn::Zero(kI16), hn::Zero(kI16)};
        const auto [even, odd] = loadEvenAndOdd(in);
        if constexpr (Count == 2)
            return {sample(even), sample(odd), hn::Zero(kI16), hn::Zero(kI16)};
        const auto [nextEven, nextOdd] = loadEvenAndOdd(in + ptrdiff_t{2} * kBlock);
        return {sample(hn::ConcatEven(kU16, nextEven, even)),
                sample(hn::ConcatEven(kU16, nextOdd, odd)),
                sample(hn::ConcatOdd(kU16, nextEven, even)),
                sample(hn::ConcatOdd(kU16, nextOdd, odd))};
    }

private:
    HWY_INLINE I16 sample(U16 words) const
    {
        if (Count == 1 && bigEndian_)
            words = hn::Or(hn::ShiftLeft<8>(words), hn::ShiftRight<8>(words));
        const U16 top = hn::And(hn::ShiftLeftSame(words, up_), mask_);
        return hn::Xor(asSigned(hn::ShiftRightSame(top, down_)), lowest_);
    }

    U16 mask_;
    I16 lowest_;
    int up_;
    int down_;
    bool bigEndian_;
};

struct Rgb565Reader {
    static constexpr int kWordBytes = 2;

    HWY_INLINE Channels operator()(const uint8_t *in) const
    {
        const U16 words = loadWords(in);
        return {widen(hn::ShiftLeft<11>(words), kFiveBitScale),
                widen(hn::And(hn::ShiftLeft<5>(words), splat(63 << 10)), kSixBitScale),
                widen(hn::And(words, splat(31 << 11)), kFiveBitScale), hn::Zero(kI16)};
    }

    // The channel lies in the high bits.
    static HWY_INLINE I16 widen(U16 channel, int scale)
    {
        return asSigned(hn::MulHigh(channel, splat(scale)));
    }
};

// Unpacks at least kLanes words. `Wanted` has a bit for each channel to write.
template <int Wanted, bool Blends, typename Reader>
HWY_NOINLINE void unpackVectors(const Reader reader, const WordRows &in, ptrdiff_t count,
                                const Row &rows, Sample *spare)
{
    // The caller has just written these members one by one. Copying a whole struct would stall.
    const uint8_t *const top = in.first;
    const uint8_t *const bottom = in.second;
    const ptrdiff_t ahead = in.ahead;
    const I16 weight = hn::Set(kI16, static_cast<int16_t>(2 * in.weight));
    const auto rowOf = [&](int channel) { return rows[channel] ? rows[channel] : spare; };
    const Row out = {rowOf(0), rowOf(1), rowOf(2), rowOf(3)};

    // A second round does the last vector, which overlaps its neighbour.
    for (ptrdiff_t x = 0; x < count;) {
        x = std::min(x, count - kLanes);
#pragma GCC unroll 2
        for (; x <= count - kLanes; x += kLanes) {
            const ptrdiff_t at = x * Reader::kWordBytes;
            for (int line = 0; HWY_ARCH_X86 != 0 && line < kLanes * Reader::kWordBytes;
                 line += kCacheLine) {
                hwy::Prefetch(top + ahead + at + line);
                if constexpr (Blends)
                    hwy::Prefetch(bottom + ahead + at + line);
            }
            const Channels first = reader(top + at);
            const Channels second = Blends ? reader(bottom + at) : first;
#pragma GCC unroll 4
            for (int channel = 0; channel < 4; channel++) {
                if ((Wanted >> channel & 1) != 0)
                    hn::StoreU(Blends ? lerp(first[channel], second[channel], weight)
                                      : first[channel],
                               kI16, out[channel] + x);
            }
        }
    }
}

template <int Wanted, typename Reader>
void unpackWith(const Reader &reader, const WordRows &in, int count, const Row &out, Sample *spare)
{
    const auto unpack =
        in.second ? unpackVectors<Wanted, true, Reader> : unpackVectors<Wanted, false, Reader>;
    if (count >= kLanes) {
        unpack(reader, in, count, out, spare);
        return;
    }

    // A row that is shorter than a vector goes through the stack.
    std::array<std::array<uint8_t, kLanes * Reader::kWordBytes>, 2> copies{};
    const auto copy = [&](const uint8_t *row, auto &to) {
        return static_cast<uint8_t *>(
            std::memcpy(to.data(), row, size_t{1} * count * Reader::kWordBytes));
    };
    unpack(reader,
           {copy(in.first, copies[0]), in.second ? copy(in.second, copies[1]) : nullptr, in.weight},
           kLanes, out, spare);
}

// Uses the first of the sets of channels that has all the wanted ones.
template <int Wanted, int... Others, typename Reader>
void unpackChannels(const Reader &reader, const WordRows &in, int count, const Row &out,
                    Sample *spare)
{
    if constexpr (sizeof...(Others) > 0) {
        for (int channel = 0; channel < 4; channel++) {
            if (out[channel] && (Wanted >> channel & 1) == 0)
                return unpackChannels<Others...>(reader, in, count, out, spare);
        }
    }
    unpackWith<Wanted>(reader, in, count, out, spare);
}

// A new layout of words is added here.
void unpackAny(const WordLayout &layout, const WordRows &in, int count, const Row &out,
               Sample *spare)
{
    if (layout.depth < 8)
        unpackChannels<0b111>(Rgb565Reader(), in, count, out, spare);
    else if (layout.depth > 8 && layout.channels == 1)
        unpackChannels<0b1>(WordReader<1>(layout), in, count, out, spare);
    else if (layout.depth > 8 && layout.channels == 2)
        unpackChannels<0b11>(WordReader<2>(layout), in, count, out, spare);
    else if (layout.depth > 8)
        unpackChannels<0b1111>(WordReader<4>(layout), in, count, out, spare);
    else if (layout.channels == 1)
        unpackChannels<0b1>(ByteReader<1>(), in, count, out, spare);
    else if (layout.channels == 2)
        unpackChannels<0b01, 0b10, 0b11>(ByteReader<2>(), in, count, out, spare);
    else if (layout.channels == 3)
        unpackChannels<0b111>(ByteReader<3>(), in, count, out, spare);
    else
        unpackChannels<0b0101, 0b1010, 0b0111, 0b1111>(ByteReader<4>(), in, count, out, spare);
}

#else

void expand(const Expansion &expansion, const uint8_t *in, int inStep, int groups, uint8_t *out,
            int outStep)
{
    for (int group = 0; group < groups; group++, in += inStep) {
        for (int byte = 0; byte < outStep; byte += 2) {
            const int word = (in[expansion.bytes[byte]] | in[expansion.bytes[byte + 1]] << 8) *
                             expansion.factors[byte / 2];
            *out++ = static_cast<uint8_t>(word);
            *out++ = static_cast<uint8_t>(word >> 8);
        }
    }
}

int sampleAt(const WordLayout &layout, const uint8_t *word, int channel)
{
    if (layout.depth == 8)
        return toSample(word[channel], 8);
    const uint8_t *bytes = layout.depth < 8 ? word : word + ptrdiff_t{2} * channel;
    const int bits = layout.bigEndian ? bytes[0] << 8 | bytes[1] : bytes[0] | bytes[1] << 8;
    if (layout.depth > 8)
        return toSample(bits >> layout.shift & ((1 << layout.depth) - 1), layout.depth);
    return channel == 1 ? (bits >> 5 & 63) * kSixBitScale >> 6
                        : (bits >> (channel == 0 ? 0 : 11) & 31) * kFiveBitScale >> 5;
}

void unpackAny(const WordLayout &layout, const WordRows &in, int count, const Row &out,
               Sample * /*spare*/)
{
    for (int channel = 0; channel < layout.channels; channel++) {
        for (ptrdiff_t x = 0; x < count && out[channel]; x++) {
            const int first = sampleAt(layout, in.first + x * layout.bytes(), channel);
            const int second =
                in.second ? sampleAt(layout, in.second + x * layout.bytes(), channel) : first;
            out[channel][x] = static_cast<Sample>(
                first + (((second - first) * in.weight + kWholeWeight / 2) >> kWeightBits));
        }
    }
}

#endif

void expandSixPixels(const uint8_t *in, int groups, bool chroma, uint8_t *out)
{
    expand(chroma ? kV210Chroma : kV210Luma, in, 16, groups, out, 12);
}

void expandEightSamples(const uint8_t *in, const uint8_t *end, int groups, uint8_t *out)
{
    const ptrdiff_t whole = std::clamp<ptrdiff_t>((end - in - 6) / 10, 0, groups);
    expand(kTenBits, in, 10, static_cast<int>(whole), out, 16);
    if (whole == groups)
        return;
    std::array<uint8_t, 32> tail{};
    std::copy(in + 10 * whole, end, tail.begin());
    expand(kTenBits, tail.data(), 10, groups - static_cast<int>(whole), out + 16 * whole, 16);
}

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(unpackAny);
HWY_EXPORT(expandSixPixels);
HWY_EXPORT(expandEightSamples);

void unpackRow(const WordLayout &layout, const WordRows &in, int count, const Row &out,
               Sample *spare)
{
    HWY_DYNAMIC_DISPATCH(unpackAny)(layout, in, count, out, spare);
}

void expandV210(const uint8_t *in, int groups, bool chroma, uint8_t *out)
{
    HWY_DYNAMIC_DISPATCH(expandSixPixels)(in, groups, chroma, out);
}

void expandTenBits(const uint8_t *in, const uint8_t *end, int groups, uint8_t *out)
{
    HWY_DYNAMIC_DISPATCH(expandEightSamples)(in, end, groups, out);
}

} // namespace clvideo::chain
#endif
