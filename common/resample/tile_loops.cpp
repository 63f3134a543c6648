// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/tile_loops.h"

#include "cpu/simd.h"
#include "formats/unpack.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "resample/tile_loops.cpp"
#include <hwy/foreach_target.h>

#include "resample/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

// The samples of some rows of a tile.
struct Run {
    explicit Run(RowRange rows)
        : begin(ptrdiff_t{kTileWidth} * rows.begin), end(ptrdiff_t{kTileWidth} * rows.end)
    {
    }

    ptrdiff_t begin;
    ptrdiff_t end;
};

void placeCells(const int32_t *terms, int level, RowRange rows, TileScratch &scratch)
{
    // No vector is wider than the smallest cell.
    using D = hn::CappedTag<int32_t, (kTileWidth >> (Tile::kListed - 1))>;
    const D lanes;
    const int width = kTileWidth >> level;
    const int height = kTileHeight >> level;
    for (int top = rows.begin & -height; top < rows.end; top += height) {
        const int first = std::max(top, rows.begin);
        const int end = std::min(top + height, rows.end);
        for (int column = 0; column < kTileWidth; column += hn::MaxLanes(lanes)) {
            const ptrdiff_t cell =
                (top << 2 * level) / kTileHeight + (column << level) / kTileWidth;
            const int32_t *own = terms + cell * 2 * kCellTerms;
            const auto columns =
                hn::Add(hn::Iota(lanes, 0), hn::Set(lanes, (column & (width - 1)) - width / 2));
            Descent<D> x(own, columns, first - top - height / 2);
            Descent<D> y(own + kCellTerms, columns, first - top - height / 2);
            for (int row = first; row < end; row++) {
                hn::Store(x.next(), lanes, &scratch.x[row * kTileWidth + column]);
                hn::Store(y.next(), lanes, &scratch.y[row * kTileWidth + column]);
            }
        }
    }
}

uint32_t markBackground(const Mesh &mesh, const int32_t *x, const int32_t *y)
{
    // Highway compares only signed numbers on every target.
    const auto isOutside = [&](const int32_t *places, int axis) HWY_ATTR {
        constexpr uint32_t kSign = uint32_t{1} << 31;
        return hn::Gt(hn::Add(hn::Load(kI32, places),
                              hn::Set(kI32, static_cast<int32_t>(mesh.slack + kSign))),
                      hn::Set(kI32, static_cast<int32_t>(mesh.limits[axis] - 1 + kSign)));
    };
    uint32_t marks = 0;
    for (int column = 0; column < kTileWidth; column += kWideLanes) {
        std::array<uint8_t, 8> bits{};
        hn::StoreMaskBits(kI32, hn::Or(isOutside(x + column, 0), isOutside(y + column, 1)),
                          bits.data());
        marks |= static_cast<uint32_t>(bits[0] | bits[1] << 8) << column;
    }
    return marks;
}

// An AxisLookup in vectors. The second tap is always the next sample, so the first is never the
// last.
class VectorLookup {
public:
    HWY_INLINE VectorLookup(const AxisLookup &lookup, uint32_t offset)
        : bias_(hn::Set(kI32, static_cast<int32_t>(lookup.bias + offset))),
          mask_(hn::Set(kI32, lookup.mask)), lowest_(hn::Set(kI32, lookup.lowest << kLookupBits)),
          highest_(hn::Set(kI32, lookup.highest << kLookupBits)),
          last_(hn::Set(kI32, std::max(lookup.highest - 1, lookup.lowest))), shift_(lookup.shift)
    {
    }

    // Returns the first tap, and the second one's weight.
    HWY_INLINE std::array<I32, 2> operator()(const int32_t *places) const
    {
        const I32 at = hn::Clamp(
            hn::And(hn::ShiftRightSame(hn::Add(hn::Load(kI32, places), bias_), shift_), mask_),
            lowest_, highest_);
        const I32 first = hn::Min(hn::ShiftRight<kLookupBits>(at), last_);
        return {first, hn::Sub(at, hn::ShiftLeft<kLookupBits>(first))};
    }

private:
    I32 bias_, mask_, lowest_, highest_, last_;
    int shift_;
};

// The bytes of a weight are the left taps', the right taps', and then a word for blendBytes().
constexpr int kDownShift = 31 - kLookupBits;

template <int Bytes>
HWY_INLINE void locate(const TileSource &source, std::array<uint32_t, 2> offset, Run run,
                       TileScratch &scratch)
{
    const VectorLookup across(source.lookup->x, offset[0]);
    const VectorLookup down(source.lookup->y, offset[1]);
    const I32 stride = hn::Set(kI32, source.stride);
    const I32 bytes = hn::Set(kI32, source.layout.bytes());
    for (ptrdiff_t index = run.begin; index < run.end; index += kWideLanes) {
        const auto [column, right] = across(&scratch.x[index]);
        const auto [row, lower] = down(&scratch.y[index]);
        const I32 left = Bytes != 0 ? hn::ShiftLeft<Bytes / 2>(column) : hn::Mul(column, bytes);
        hn::Store(hn::Add(hn::Mul(row, stride), left), kI32, &scratch.offsets[index]);
        const I32 pair =
            hn::Add(hn::Sub(hn::ShiftLeft<8>(right), right), hn::Set(kI32, kWholeLookup));
        hn::Store(hn::Sub(pair, hn::ShiftLeft<kDownShift>(lower)), kI32, &scratch.weights[index]);
    }
}

// With Bytes of 0, a word may have any size, and the picture may be one sample wide.
template <int Bytes>
HWY_INLINE void gather(const TileSource &source, Run run, TileScratch &scratch)
{
    const auto &[components, x, y] = *source.lookup;
    const uint8_t *upper = source.words;
    const uint8_t *lower = upper + (y.highest > y.lowest ? source.stride : 0);
    const ptrdiff_t bytes = Bytes != 0 ? Bytes : source.layout.bytes();
    const ptrdiff_t right = x.highest > x.lowest ? bytes : 0;
    const auto copy = [&](const uint8_t *from, uint8_t *to) {
        std::memcpy(to, from, Bytes != 0 ? 2 * bytes : bytes);
        if (Bytes == 0)
            std::memcpy(to + bytes, from + right, bytes);
    };
#pragma GCC unroll 8
    for (ptrdiff_t index = run.begin; index < run.end; index++) {
        const ptrdiff_t offset = scratch.offsets[index];
        copy(upper + offset, &scratch.taps[0][2 * bytes * index]);
        copy(lower + offset, &scratch.taps[1][2 * bytes * index]);
    }
}

void fetchTaps(const TileSource &source, std::array<uint32_t, 2> offset, Run run,
               TileScratch &scratch)
{
    const int bytes = source.layout.bytes();
    (bytes == 1   ? locate<1>
     : bytes == 2 ? locate<2>
     : bytes == 4 ? locate<4>
                  : locate<0>)(source, offset, run, scratch);
    constexpr std::array kGathers = {gather<0>, gather<1>, gather<2>, gather<3>, gather<4>,
                                     gather<0>, gather<0>, gather<0>, gather<8>};
    kGathers[source.lookup->x.highest > source.lookup->x.lowest ? bytes : 0](source, run, scratch);
}

// Blends the taps in words of any layout.
void blendWords(const WordLayout &layout, RowRange rows, TileScratch &scratch, const Row &channels,
                ptrdiff_t pitch)
{
    constexpr ptrdiff_t kPitch = 2 * kTileWidth + kRowSpare;
    static_assert(9 * kPitch <= std::tuple_size_v<decltype(scratch.samples)>);
    std::array<Row, 2> taps{};
    for (int index = 0; index < 8; index++)
        taps[index / 4][index % 4] =
            channels[index % 4] ? &scratch.samples[index * kPitch] : nullptr;

    for (ptrdiff_t row = rows.begin; row < rows.end; row++) {
        for (const int side : {0, 1})
            unpackRow(layout, {&scratch.taps[side][row * 2 * kTileWidth * layout.bytes()]},
                      2 * kTileWidth, taps[side], &scratch.samples[8 * kPitch]);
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

// Returns the samples of kLanes / Channels pixels, with their channels side by side.
template <int Channels>
HWY_INLINE I16 blendPixels(const TileScratch &scratch, ptrdiff_t first)
{
    const auto *weights = reinterpret_cast<const uint8_t *>(&scratch.weights[first]);
    const U8 upper = hn::Load(kU8, &scratch.taps[0][first * 2 * Channels]);
    const U8 lower = hn::Load(kU8, &scratch.taps[1][first * 2 * Channels]);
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
        return blendBytes(hn::TableLookupBytes(upper, paired), hn::TableLookupBytes(lower, paired),
                          hn::TableLookupBytes(own, across),
                          hn::BitCast(kI16, hn::TableLookupBytes(own, down)));
    }
}

template <int Channels>
void blendToBytes(RowRange rows, const TileScratch &scratch, TileTarget<uint8_t> out,
                  uint32_t filler)
{
    constexpr int kPixels = kLanes / Channels;
    const U8 filled = hn::BitCast(kU8, hn::Set(kI32, static_cast<int32_t>(filler)));
    for (ptrdiff_t row = rows.begin; row < rows.end; row++) {
        uint8_t *words = out.start + row * out.pitch;
        const auto blend = [&](ptrdiff_t x) HWY_ATTR {
            return blendPixels<Channels>(scratch, row * kTileWidth + x);
        };
        if constexpr (2 * kPixels > kTileWidth) {
            storeTile(blend(0), words);
        } else {
            for (ptrdiff_t x = 0; x < kTileWidth; x += ptrdiff_t{2} * kPixels)
                hn::StoreU(
                    hn::Or(roundToBytes<sampleShift(8)>(blend(x), blend(x + kPixels)), filled), kU8,
                    words + x * Channels);
        }
    }
}

template <int Channels>
void blendToSamples(RowRange rows, TileScratch &scratch, const Row &channels, ptrdiff_t pitch)
{
    for (ptrdiff_t row = rows.begin; row < rows.end; row++) {
        for (ptrdiff_t x = 0; x < kTileWidth; x += kLanes) {
            std::array<I16, Channels> parts;
#pragma GCC unroll 4
            for (int part = 0; part < Channels; part++)
                parts[part] =
                    blendPixels<Channels>(scratch, row * kTileWidth + x + part * kLanes / Channels);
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

#endif

void sampleToRows(const TileSource &source, std::array<uint32_t, 2> offset, RowRange rows,
                  TileScratch &scratch, const Row &channels, ptrdiff_t pitch)
{
    fetchTaps(source, offset, Run(rows), scratch);
#if CLVIDEO_NATIVE
    if (const int count = source.layout.channels; source.hasBytes())
        return (count == 1   ? blendToSamples<1>
                : count == 2 ? blendToSamples<2>
                             : blendToSamples<4>)(rows, scratch, channels, pitch);
#endif
    blendWords(source.layout, rows, scratch, channels, pitch);
}

bool sampleToBytes([[maybe_unused]] const TileSource &source, [[maybe_unused]] RowRange rows,
                   [[maybe_unused]] TileScratch &scratch, [[maybe_unused]] TileTarget<uint8_t> out,
                   [[maybe_unused]] uint32_t filler)
{
#if CLVIDEO_NATIVE
    const int count = source.layout.channels;
    fetchTaps(source, {}, Run(rows), scratch);
    (count == 1   ? blendToBytes<1>
     : count == 2 ? blendToBytes<2>
                  : blendToBytes<4>)(rows, scratch, out, filler);
#endif
    return CLVIDEO_NATIVE;
}

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(placeCells);
HWY_EXPORT(markBackground);
HWY_EXPORT(sampleToRows);
HWY_EXPORT(sampleToBytes);

void findPlaces(const Mesh &mesh, const Tile &tile, RowRange rows, TileScratch &scratch)
{
    const int32_t *numbers = &mesh.numbers[tile.start];
    if (tile.level == Tile::kListed) {
        std::copy_n(numbers, kTileSamples, scratch.x.begin());
        std::copy_n(numbers + kTileSamples, kTileSamples, scratch.y.begin());
    } else {
        HWY_DYNAMIC_DISPATCH(placeCells)(numbers, tile.level, rows, scratch);
    }
}

uint32_t findBackground(const Mesh &mesh, const TileScratch &scratch, int row)
{
    const ptrdiff_t first = ptrdiff_t{kTileWidth} * row;
    return HWY_DYNAMIC_DISPATCH(markBackground)(mesh, &scratch.x[first], &scratch.y[first]);
}

void samplePlaces(const TileSource &source, std::array<uint32_t, 2> offset, RowRange rows,
                  TileScratch &scratch, const Row &channels, ptrdiff_t pitch)
{
    HWY_DYNAMIC_DISPATCH(sampleToRows)(source, offset, rows, scratch, channels, pitch);
}

bool samplePlaces(const TileSource &source, RowRange rows, TileScratch &scratch,
                  TileTarget<uint8_t> out, uint32_t filler)
{
    return HWY_DYNAMIC_DISPATCH(sampleToBytes)(source, rows, scratch, out, filler);
}

} // namespace clvideo::chain
#endif
