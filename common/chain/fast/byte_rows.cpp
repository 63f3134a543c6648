// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/fast/byte_rows.h"

#include "cpu/simd.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain/fast/byte_rows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"
#include "formats/rgb_store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

#if CLVIDEO_NATIVE

// Calls write(x) for blocks of Step elements, of which the last may overlap its neighbour. Returns
// the number of elements that are done, which is 0 if there are too few for a block.
template <int Step, typename Write>
HWY_INLINE int inBlocks(int count, const Write &write)
{
    if (count < Step)
        return 0;
    const ptrdiff_t last = count - Step;
#pragma GCC unroll 2
    for (ptrdiff_t x = 0; x < last; x += Step)
        write(x);
    write(last);
    return count;
}

template <int WordBytes, int Channel>
HWY_INLINE U8 loadChannel(const uint8_t *words)
{
    if constexpr (WordBytes == 1) {
        return hn::LoadU(kU8, words);
    } else {
#ifdef CLVIDEO_X86
        // x86 is quicker at narrowing than at shuffling.
        [[maybe_unused]] const auto half = [&](const uint8_t *from) HWY_ATTR {
            const U16 pairs = loadWords(from);
            return asSigned(Channel % 2 == 0 ? hn::And(pairs, splat(255))
                                             : hn::ShiftRight<8>(pairs));
        };
#if HWY_TARGET == HWY_AVX2
        if constexpr (WordBytes == 2) {
            // The loads put each block where the packing needs it.
            const auto blocks = [](const uint8_t *from) HWY_ATTR {
                const hn::Half<DU8> block;
                const U16 pairs =
                    hn::BitCast(kU16, hn::Combine(kU8, hn::LoadU(block, from + kBlock),
                                                  hn::LoadU(block, from)));
                return Channel == 0 ? hn::And(pairs, splat(255)) : hn::ShiftRight<8>(pairs);
            };
            return U8{_mm256_packus_epi16(blocks(words).raw, blocks(words + kLanes).raw)};
        }
#endif
        if constexpr (WordBytes == 2)
            return narrowToBytes(half(words), half(words + kBlock));
        [[maybe_unused]] const auto quarter = [&](ptrdiff_t index) HWY_ATTR {
            return hn::And(
                hn::ShiftRight<8 * Channel>(hn::BitCast(kI32, loadWords(words + index * kBlock))),
                hn::Set(kI32, 255));
        };
        return narrowToBytes(narrowShifted<0>(quarter(0), quarter(1)),
                             narrowShifted<0>(quarter(2), quarter(3)));
#else
        if constexpr (WordBytes == 2)
            return U8(vld2q_u8(words).val[Channel]);
        else
            return U8(vld4q_u8(words).val[Channel]);
#endif
    }
}

template <int WordBytes, int Channel>
int pickVectors(const uint8_t *first, const uint8_t *second, int count, uint8_t *out)
{
    const auto load = [](const uint8_t *row, ptrdiff_t x)
                          HWY_ATTR { return loadChannel<WordBytes, Channel>(row + x * WordBytes); };
    if (second) {
        return inBlocks<kBlock>(count, [=](ptrdiff_t x) HWY_ATTR {
            prefetchAhead<kBlock>(out + x);
            hn::StoreU(hn::AverageRound(load(first, x), load(second, x)), kU8, out + x);
        });
    }
    return inBlocks<kBlock>(count, [=](ptrdiff_t x) HWY_ATTR {
        prefetchAhead<WordBytes * kBlock>(first + x * WordBytes);
        prefetchAhead<kBlock>(out + x);
        hn::StoreU(load(first, x), kU8, out + x);
    });
}

int pickInVectors(int wordBytes, int channel, const uint8_t *first, const uint8_t *second,
                  int count, uint8_t *out)
{
    constexpr std::array kLoops = {pickVectors<1, 0>, pickVectors<2, 0>, pickVectors<2, 1>,
                                   pickVectors<4, 0>, pickVectors<4, 1>, pickVectors<4, 2>,
                                   pickVectors<4, 3>};
    return kLoops[wordBytes - 1 + channel](first, second, count, out);
}

// Five streams at once outrun the hardware's prefetching, so each takes a whole cache line at a
// time.
template <int Luma, bool Streaming>
int splitVectors(const std::array<const uint8_t *, 2> in, int count,
                 const std::array<uint8_t *, 3> out)
{
    constexpr int kVectors = HWY_ARCH_X86 != 0 ? kCacheLine / kBlock : 1;
    return inBlocks<kVectors * kBlock>(count, [=](ptrdiff_t x) HWY_ATTR {
        std::array<std::array<U8, kVectors>, 3> lines;
#pragma GCC unroll 4
        for (int vector = 0; vector < kVectors; vector++) {
            const ptrdiff_t at = 2 * (x + ptrdiff_t{vector} * kBlock);
            lines[0][vector] = loadChannel<2, Luma>(in[0] + at);
            lines[1][vector] = loadChannel<2, Luma>(in[1] + at);
            lines[2][vector] = hn::AverageRound(loadChannel<2, 1 - Luma>(in[0] + at),
                                                loadChannel<2, 1 - Luma>(in[1] + at));
        }
        // The next two rows are usually as far apart as these.
        for (int line = 0; HWY_ARCH_X86 != 0 && line < 4; line++)
            hwy::Prefetch(in[line / 2] + 2 * (in[1] - in[0] + x) +
                          ptrdiff_t{line % 2} * kCacheLine);
#pragma GCC unroll 3
        for (int row = 0; row < 3; row++) {
            if (!Streaming && HWY_ARCH_X86 != 0)
                hwy::Prefetch(out[row] + (row < 2 ? 2 : 1) * (out[1] - out[0]) + x);
#pragma GCC unroll 4
            for (int vector = 0; vector < kVectors; vector++) {
                uint8_t *to = out[row] + x + ptrdiff_t{vector} * kBlock;
                if constexpr (Streaming)
                    hn::Stream(lines[row][vector], kU8, to);
                else
                    hn::StoreU(lines[row][vector], kU8, to);
            }
        }
    });
}

int splitInVectors(int luma, const std::array<const uint8_t *, 2> &in, int count,
                   const std::array<uint8_t *, 3> &out, bool streaming)
{
    constexpr bool kCanStream = HWY_ARCH_X86 != 0;
    constexpr std::array kLoops = {splitVectors<0, false>, splitVectors<1, false>,
                                   splitVectors<0, kCanStream>, splitVectors<1, kCanStream>};
    streaming &= count % kCacheLine == 0;
    for (const uint8_t *row : out)
        streaming &= reinterpret_cast<uintptr_t>(row) % kCacheLine == 0;
    return kLoops[luma + (streaming ? 2 : 0)](in, count, out);
}

template <int Channels>
int interleaveVectors(const ByteRows rows, int count, uint8_t *out)
{
    return inBlocks<kBlock>(count, [=](ptrdiff_t x) HWY_ATTR {
        const auto load = [&](int row) HWY_ATTR { return hn::LoadU(kU8, rows[row] + x); };
        uint8_t *to = out + x * Channels;
        prefetchAhead<Channels * kBlock>(to);
        if constexpr (Channels == 2)
            hn::StoreInterleaved2(load(0), load(1), kU8, to);
        else if constexpr (Channels == 3)
            hn::StoreInterleaved3(load(0), load(1), load(2), kU8, to);
        else
            hn::StoreInterleaved4(load(0), load(1), load(2), load(3), kU8, to);
    });
}

int interleaveInVectors(int channels, const ByteRows &rows, int count, uint8_t *out)
{
    return (channels == 2   ? interleaveVectors<2>
            : channels == 3 ? interleaveVectors<3>
                            : interleaveVectors<4>)(rows, count, out);
}

int shuffleInVectors(const std::array<int, 4> &sources, const uint8_t *in, int count, uint8_t *out)
{
    alignas(16) std::array<uint8_t, 16> order{};
    alignas(16) std::array<uint8_t, 16> filler{};
    for (int byte = 0; byte < 16; byte++) {
        order[byte] = static_cast<uint8_t>(byte / 4 * 4 + std::max(sources[byte % 4], 0));
        filler[byte] = sources[byte % 4] < 0 ? 255 : 0;
    }
    return inBlocks<kWideLanes>(
        count, [=, places = hn::LoadDup128(kU8, order.data()),
                ones = hn::LoadDup128(kU8, filler.data())](ptrdiff_t x) HWY_ATTR {
            prefetchAhead<kBlock>(in + 4 * x);
            prefetchAhead<kBlock>(out + 4 * x);
            hn::StoreU(hn::Or(hn::TableLookupBytes(hn::LoadU(kU8, in + 4 * x), places), ones), kU8,
                       out + 4 * x);
        });
}

#else

int pickInVectors(int /*wordBytes*/, int /*channel*/, const uint8_t * /*first*/,
                  const uint8_t * /*second*/, int /*count*/, uint8_t * /*out*/)
{
    return 0;
}

int splitInVectors(int /*luma*/, const std::array<const uint8_t *, 2> & /*in*/, int /*count*/,
                   const std::array<uint8_t *, 3> & /*out*/, bool /*streaming*/)
{
    return 0;
}

int interleaveInVectors(int /*channels*/, const ByteRows & /*rows*/, int /*count*/,
                        uint8_t * /*out*/)
{
    return 0;
}

int shuffleInVectors(const std::array<int, 4> & /*sources*/, const uint8_t * /*in*/, int /*count*/,
                     uint8_t * /*out*/)
{
    return 0;
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(pickInVectors);
HWY_EXPORT(splitInVectors);
HWY_EXPORT(interleaveInVectors);
HWY_EXPORT(shuffleInVectors);

// The plain loops take the rows that are too short for a vector, and all rows on other targets.

void pickBytes(int wordBytes, int channel, const uint8_t *first, const uint8_t *second, int count,
               uint8_t *out)
{
    if (wordBytes == 1 && !second) {
        std::memcpy(out, first, count);
        return;
    }
    for (ptrdiff_t x =
             HWY_DYNAMIC_DISPATCH(pickInVectors)(wordBytes, channel, first, second, count, out);
         x < count; x++) {
        const ptrdiff_t at = x * wordBytes + channel;
        out[x] = static_cast<uint8_t>((first[at] + (second ? second : first)[at] + 1) / 2);
    }
}

bool splitRowPair(int luma, const std::array<const uint8_t *, 2> &in, int count,
                  const std::array<uint8_t *, 3> &out, bool streaming)
{
    return HWY_DYNAMIC_DISPATCH(splitInVectors)(luma, in, count, out, streaming) == count;
}

void interleaveBytes(int channels, const ByteRows &rows, int count, uint8_t *out)
{
    for (ptrdiff_t x = HWY_DYNAMIC_DISPATCH(interleaveInVectors)(channels, rows, count, out);
         x < count; x++) {
        for (int channel = 0; channel < channels; channel++)
            out[x * channels + channel] = rows[channel][x];
    }
}

void shuffleBytes(const std::array<int, 4> &sources, const uint8_t *in, int count, uint8_t *out)
{
    for (ptrdiff_t x = HWY_DYNAMIC_DISPATCH(shuffleInVectors)(sources, in, count, out); x < count;
         x++) {
        for (int byte = 0; byte < 4; byte++)
            out[4 * x + byte] = sources[byte] < 0 ? 255 : in[4 * x + sources[byte]];
    }
}

} // namespace clvideo::chain
#endif
