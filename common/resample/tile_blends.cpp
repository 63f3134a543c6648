// SPDX-License-Identifier: LGPL-2.1-or-later
// Gathers the taps of a tile's samples, and blends them.
#include "cpu/simd.h"
#include "formats/unpack.h"
#include "resample/tile_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "resample/tile_blends.cpp"
#include <hwy/foreach_target.h>

#include "resample/tile-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

// Copies the left and the right tap of a row's samples. With Bytes of 0, a word may have any size,
// and the two may be the same.
template <ptrdiff_t Bytes>
void copyTaps(const TileSource &source, const uint8_t *words, const int32_t *offsets, uint8_t *out)
{
    const ptrdiff_t bytes = Bytes != 0 ? Bytes : source.layout.bytes();
#pragma GCC unroll 8
    for (ptrdiff_t x = 0; x < kTileWidth; x++) {
        std::memcpy(out + 2 * bytes * x, words + offsets[x], Bytes != 0 ? 2 * bytes : bytes);
        if (Bytes == 0)
            std::memcpy(out + 2 * bytes * x + bytes, words + offsets[x] + source.right(), bytes);
    }
}

// This takes words of any layout.
void blendWords(const TileSource &source, RowRange rows, const TileScratch &scratch,
                const Row &channels, ptrdiff_t pitch)
{
    constexpr std::array kCopies = {copyTaps<0>, copyTaps<0>, copyTaps<2>, copyTaps<3>, copyTaps<4>,
                                    copyTaps<0>, copyTaps<0>, copyTaps<0>, copyTaps<8>};
    constexpr size_t kPairs = size_t{2} * kTileWidth;
    std::array<std::array<uint8_t, kPairs *(kCopies.size() - 1)>, 2> words;
    alignas(kCacheLine) std::array<std::array<Sample, kPairs + kRowSpare>, 9> samples;
    std::array<Row, 2> taps{};
    for (int index = 0; index < 8; index++)
        taps[index / 4][index % 4] = channels[index % 4] ? samples[index].data() : nullptr;

    for (ptrdiff_t row = rows.begin; row < rows.end; row++) {
        for (const int side : {0, 1})
            kCopies[source.right()](
                source, source.words + scratch.corner + ptrdiff_t{side} * source.below(),
                &scratch.offsets[row * kTileWidth], words[side].data());
        for (const int side : {0, 1})
            unpackRow(source.layout, {words[side].data()}, kPairs, taps[side],
                      samples.back().data());
        for (ptrdiff_t x = 0; x < kTileWidth; x += kWideLanes) {
            const I32 weights = hn::Load(kI32, &scratch.weights[row * kTileWidth + x]);
            const I32 right = hn::And(hn::ShiftRight<8>(weights), hn::Set(kI32, 0xff));
            const I32 lower = hn::Neg(hn::ShiftRight<kDownShift>(weights));
            const auto between = [](I32 from, I32 to, I32 weight) HWY_ATTR {
                return hn::Add(hn::ShiftLeft<kLookupBits>(from),
                               hn::Mul(hn::Sub(to, from), weight));
            };
            const auto across = [&](const Sample *pairs) HWY_ATTR {
                const I32 both = hn::LoadU(kI32, reinterpret_cast<const int32_t *>(pairs + 2 * x));
                return between(hn::ShiftRight<16>(hn::ShiftLeft<16>(both)),
                               hn::ShiftRight<16>(both), right);
            };
            for (int channel = 0; channel < 4; channel++) {
                if (!channels[channel])
                    continue;
                const hn::Rebind<Sample, DI32> narrow;
                const I32 sum = between(across(taps[0][channel]), across(taps[1][channel]), lower);
                const I32 half = hn::Set(kI32, kWholeLookup * kWholeLookup / 2);
                hn::StoreU(
                    hn::DemoteTo(narrow, hn::ShiftRight<2 * kLookupBits>(hn::Add(sum, half))),
                    narrow, channels[channel] + row * pitch + x);
            }
        }
    }
}

#if CLVIDEO_NATIVE

// Returns a vector of the pairs of words at these offsets. The compiler loads each into its lane.
template <typename Pair, size_t... Lanes>
HWY_INLINE U8 gatherLanes(const uint8_t *words, const int32_t *offsets,
                          std::index_sequence<Lanes...>)
{
    const auto pairAt = [&](size_t lane) {
        Pair pair = 0;
        std::memcpy(&pair, words + offsets[lane], sizeof pair);
        return pair;
    };
    using Pairs [[gnu::vector_size(kBlock)]] = Pair;
    const Pairs pairs = {pairAt(Lanes)...};
    return hn::LoadU(kU8, reinterpret_cast<const uint8_t *>(&pairs));
}

// Returns the shuffle whose word n takes the bytes that `pick` gives for its pixel and its channel.
template <int Channels, typename Pick>
HWY_INLINE U8 shuffleFor(const Pick &pick)
{
    alignas(16) std::array<uint8_t, 16> order{};
#pragma GCC unroll 16
    for (int byte = 0; byte < 16; byte++)
        order[byte] =
            static_cast<uint8_t>(pick(byte / 2 / Channels, byte / 2 % Channels, byte % 2));
    return hn::LoadDup128(kU8, order.data());
}

// Blends words of one, two or four bytes.
template <int Channels>
class ByteBlender {
public:
    static constexpr int kPixels = kLanes / Channels;

    ByteBlender(const TileSource &source, const TileScratch &scratch)
        : scratch_(scratch), upper_(source.words + scratch.corner), lower_(upper_ + source.below())
    {
    }

    // Asks for the taps that this row will have two tiles further on.
    HWY_INLINE void prefetch(ptrdiff_t row) const
    {
        const int32_t *offsets = &scratch_.offsets[row * kTileWidth];
        const ptrdiff_t ahead = ptrdiff_t{2} * (offsets[kTileWidth - 1] - offsets[0]);
#pragma GCC unroll 2
        for (const int x : {0, kTileWidth / 2}) {
            hwy::Prefetch(upper_ + offsets[x] + ahead);
            hwy::Prefetch(lower_ + offsets[x] + ahead);
        }
    }

    // Returns the samples of kPixels, with their channels side by side.
    HWY_INLINE I16 operator()(ptrdiff_t first) const
    {
        using Pair = hwy::UnsignedFromSize<size_t{2} * Channels>;
        const auto *weights = reinterpret_cast<const uint8_t *>(&scratch_.weights[first]);
        const U8 upper = gatherLanes<Pair>(upper_, &scratch_.offsets[first],
                                           std::make_index_sequence<kPixels>());
        const U8 lower = gatherLanes<Pair>(lower_, &scratch_.offsets[first],
                                           std::make_index_sequence<kPixels>());
        if constexpr (Channels == 1) {
            const auto [across, down] = loadEvenAndOdd(weights);
            return blendBytes(upper, lower, hn::BitCast(kU8, across), asSigned(down));
        } else {
            static constexpr std::array<int32_t, 4> kBlocks = {0, 32 / Channels, 64 / Channels,
                                                               96 / Channels};
            const U8 own = loadBlocks(weights, kBlocks.data());
            const U8 paired = shuffleFor<Channels>([](int pixel, int channel, int side) {
                return (2 * pixel + side) * Channels + channel;
            });
            const U8 across =
                shuffleFor<Channels>([](int pixel, int, int side) { return 4 * pixel + side; });
            const U8 down =
                shuffleFor<Channels>([](int pixel, int, int side) { return 4 * pixel + 2 + side; });
            return blendBytes(hn::TableLookupBytes(upper, paired),
                              hn::TableLookupBytes(lower, paired),
                              hn::TableLookupBytes(own, across),
                              hn::BitCast(kI16, hn::TableLookupBytes(own, down)));
        }
    }

private:
    const TileScratch &scratch_;
    const uint8_t *upper_;
    const uint8_t *lower_;
};

template <int Channels>
void blendToBytes(const TileSource &source, RowRange rows, const TileScratch &scratch,
                  TileTarget<uint8_t> out, uint32_t filler)
{
    constexpr int kPixels = ByteBlender<Channels>::kPixels;
    const ByteBlender<Channels> blend(source, scratch);
    const U8 filled = hn::BitCast(kU8, hn::Set(kI32, static_cast<int32_t>(filler)));
    for (ptrdiff_t row = rows.begin; row < rows.end; row++) {
        uint8_t *words = out.start + row * out.pitch;
        const ptrdiff_t first = row * kTileWidth;
        blend.prefetch(row);
        for (ptrdiff_t line = 0; line < ptrdiff_t{kTileWidth} * Channels; line += kCacheLine)
            hwy::Prefetch(words + ptrdiff_t{2} * kTileWidth * Channels + line);
        if constexpr (2 * kPixels > kTileWidth) {
            storeTile(blend(first), words);
        } else {
            for (ptrdiff_t x = 0; x < kTileWidth; x += ptrdiff_t{2} * kPixels)
                hn::StoreU(hn::Or(roundToBytes<sampleShift(8)>(blend(first + x),
                                                               blend(first + x + kPixels)),
                                  filled),
                           kU8, words + x * Channels);
        }
    }
}

template <int Channels>
void blendToSamples(const TileSource &source, RowRange rows, const TileScratch &scratch,
                    const Row &channels, ptrdiff_t pitch)
{
    const ByteBlender<Channels> blend(source, scratch);
    for (ptrdiff_t row = rows.begin; row < rows.end; row++) {
        blend.prefetch(row);
        for (ptrdiff_t x = 0; x < kTileWidth; x += kLanes) {
            std::array<I16, Channels> parts;
#pragma GCC unroll 4
            for (int part = 0; part < Channels; part++)
                parts[part] = blend(row * kTileWidth + x + part * kLanes / Channels);
                // Each round sorts the lanes by one more bit of their channel.
#pragma GCC unroll 2
            for (int round = 1; round < Channels; round *= 2) {
                const std::array<I16, Channels> mixed = parts;
#pragma GCC unroll 2
                for (int pair = 0; pair < Channels / 2; pair++) {
                    parts[pair] = hn::ConcatEven(kI16, mixed[2 * pair + 1], mixed[2 * pair]);
                    parts[pair + Channels / 2] =
                        hn::ConcatOdd(kI16, mixed[2 * pair + 1], mixed[2 * pair]);
                }
            }
#pragma GCC unroll 4
            for (int channel = 0; channel < Channels; channel++) {
                if (channels[channel])
                    storeTile(parts[channel], channels[channel] + row * pitch + x);
            }
        }
    }
}

bool hasBytePairs(const TileSource &source)
{
    return source.layout.depth == 8 && source.layout.channels != 3 && source.right() != 0;
}

bool blendFrame(const TileSource &source, RowRange rows, const TileScratch &scratch,
                TileTarget<uint8_t> out, uint32_t filler)
{
    constexpr std::array kLoops = {blendToBytes<1>, blendToBytes<2>, blendToBytes<4>};
    if (hasBytePairs(source))
        kLoops[source.layout.channels / 2](source, rows, scratch, out, filler);
    return hasBytePairs(source);
}

#else

bool blendFrame(const TileSource &, RowRange, const TileScratch &, TileTarget<uint8_t>, uint32_t)
{
    return false;
}

#endif

void blendRows(const TileSource &source, RowRange rows, const TileScratch &scratch,
               const Row &channels, ptrdiff_t pitch)
{
#if CLVIDEO_NATIVE
    constexpr std::array kLoops = {blendToSamples<1>, blendToSamples<2>, blendToSamples<4>};
    if (hasBytePairs(source))
        return kLoops[source.layout.channels / 2](source, rows, scratch, channels, pitch);
#endif
    blendWords(source, rows, scratch, channels, pitch);
}

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(blendRows);
HWY_EXPORT(blendFrame);

void blendTaps(const TileSource &source, RowRange rows, const TileScratch &scratch,
               const Row &channels, ptrdiff_t pitch)
{
    HWY_DYNAMIC_DISPATCH(blendRows)(source, rows, scratch, channels, pitch);
}

bool blendTaps(const TileSource &source, RowRange rows, const TileScratch &scratch,
               TileTarget<uint8_t> out, uint32_t filler)
{
    return HWY_DYNAMIC_DISPATCH(blendFrame)(source, rows, scratch, out, filler);
}

} // namespace clvideo::chain
#endif
