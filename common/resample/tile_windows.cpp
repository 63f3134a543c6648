// SPDX-License-Identifier: LGPL-2.1-or-later
// Samples a tile without gathering. The taps of eight neighbours lie in a *window* of 16 bytes and
// a few rows, so shuffles can pick them.
#include "cpu/simd.h"
#include "resample/tile_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "resample/tile_windows.cpp"
#include <hwy/foreach_target.h>

#include "resample/tile-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

#if CLVIDEO_NATIVE

constexpr int kWindowBytes = 16;
constexpr int kNeighbours = 8;
constexpr int kWindowsInRow = kTileWidth / kNeighbours;
// A byte numbers a tap in its window, and has a bit to spare.
constexpr int kMostRows = 8;

// How far the taps of a window's neighbours lie apart along one axis, wherever in the cell.
struct Spread {
    Spread(const int32_t *terms, const AxisLookup &lookup)
    {
        const auto size = [&](int index) { return std::abs(int64_t{terms[index]}); };
        const int64_t wobble = 16 * size(2) + 8 * size(4) + 128 * size(5) + 28 * size(7);
        const int64_t fall = (kNeighbours - 1) * std::max<int64_t>(wobble - terms[1], 0);
        const int64_t rise = (kNeighbours - 1) * std::max<int64_t>(wobble + terms[1], 0);
        bias = static_cast<int32_t>(lookup.bias - fall);
        span = ((fall + rise) >> (lookup.shift + kLookupBits)) + 2;
    }

    int32_t bias; // This takes the first neighbour's place to its window's.
    int64_t span; // The first taps lie in this many samples.
};

struct Windows {
    // These are for each row of the tile. A corner is the number that a window's first byte would
    // have.
    alignas(16) std::array<std::array<int32_t, kWindowsInRow>, kTileHeight> offsets;
    alignas(16) std::array<std::array<int32_t, kWindowsInRow>, kTileHeight> corners;
    int rows;
};

HWY_INLINE bool findWindows(const int32_t *terms, const TileSource &source, RowRange rows,
                            Windows &windows)
{
    const Lookup &lookup = *source.lookup;
    const Spread across(terms, lookup.x);
    const Spread down(terms + kCellTerms, lookup.y);
    if (across.span >= kWindowBytes || down.span > kMostRows ||
        !TapRange(terms, lookup.x).isInside(lookup.x, kWindowBytes) ||
        !TapRange(terms + kCellTerms, lookup.y).isInside(lookup.y, down.span))
        return false;

    using D = hn::Full128<int32_t>;
    const D four;
    const auto columns =
        hn::Sub(hn::ShiftLeft<3>(hn::Iota(four, 0)), hn::Set(four, kTileWidth / 2));
    Descent<D> x(terms, columns, rows.begin - kTileHeight / 2, across.bias);
    Descent<D> y(terms + kCellTerms, columns, rows.begin - kTileHeight / 2, down.bias);
    const int shiftX = lookup.x.shift + kLookupBits;
    const int shiftY = lookup.y.shift + kLookupBits;
    const auto stride = hn::Set(four, source.stride);
    for (int row = rows.begin; row < rows.end; row++) {
        const auto left = hn::ShiftRightSame(x.next(), shiftX);
        const auto top = hn::ShiftRightSame(y.next(), shiftY);
        hn::Store(hn::Add(hn::Mul(top, stride), left), four, windows.offsets[row].data());
        hn::Store(hn::Add(hn::ShiftLeft<4>(top), left), four, windows.corners[row].data());
    }
    windows.rows = static_cast<int>(down.span);
    return true;
}

// The low 16 bits of a lookup's results, for a vector of neighbours.
class LookupDescent {
public:
    HWY_INLINE LookupDescent(const int32_t *terms, const AxisLookup &lookup, I32 evenColumns,
                             int row)
        : even_(terms, evenColumns, row, lookup.bias, 16 - lookup.shift),
          odd_(terms, hn::Add(evenColumns, hn::Set(kI32, 1)), row, lookup.bias, 16 - lookup.shift)
    {
    }

    HWY_INLINE U16 next() { return highHalves(even_.next(), odd_.next()); }

private:
    Descent<DI32> even_;
    Descent<DI32> odd_;
};

// Makes a shuffle give 0 for each index of 16 or more. NEON does that by itself.
HWY_INLINE U8 zeroingBeyondBlock(U8 indices)
{
#ifdef CLVIDEO_X86
    return hn::SaturatedAdd(indices, hn::Set(kU8, 0x80 - kWindowBytes));
#else
    return indices;
#endif
}

// With Rows of 0, the windows say how many they have.
template <int Rows, typename Out>
HWY_INLINE void slide(const int32_t *terms, const TileSource &source, const Windows &windows,
                      RowRange rows, int column, TileTarget<Out> target)
{
    const Lookup &lookup = *source.lookup;
    const I32 evenColumns =
        hn::Add(hn::ShiftLeft<1>(hn::Iota(kI32, 0)), hn::Set(kI32, column - kTileWidth / 2));
    LookupDescent x(terms, lookup.x, evenColumns, rows.begin - kTileHeight / 2);
    LookupDescent y(terms + kCellTerms, lookup.y, evenColumns, rows.begin - kTileHeight / 2);
    const int window = column / kNeighbours;
    // A block's bytes all take the low byte of its own window's corner.
    const U8 ownCorner = hn::ShiftLeft<2>(
        hn::ShiftRight<4>(hn::Iota(kU8, static_cast<uint8_t>(kWindowBytes * window))));
    const U16 fraction = splat(lookup.x.mask & (kWholeLookup - 1));
    const uint8_t *const words = source.words;
    const ptrdiff_t stride = source.stride;
    const int windowRows = Rows != 0 ? Rows : windows.rows;
    Out *out = target.start + rows.begin * target.pitch + column;

    for (int row = rows.begin; row < rows.end; row++, out += target.pitch) {
        const U16 across = x.next();
        const U16 down = y.next();
        const U16 number = hn::Add(hn::ShiftRight<kLookupBits>(across),
                                   hn::ShiftLeft<4>(hn::ShiftRight<kLookupBits>(down)));
        const U16 pair =
            hn::Add(hn::Mul(hn::And(number, splat(0xff)), splat(0x0101)), splat(0x0100));
        const auto *corners = reinterpret_cast<const uint8_t *>(windows.corners[row].data());
        U8 taps = hn::Sub(hn::BitCast(kU8, pair),
                          hn::TableLookupBytes(hn::LoadDup128(kU8, corners), ownCorner));

        const int32_t *offsets = &windows.offsets[row][window];
        hwy::Prefetch(words + offsets[0] + ptrdiff_t{2} * kCacheLine);
        hwy::Prefetch(out + ptrdiff_t{2} * kCacheLine);
        U8 bytes = loadBlocks(words, offsets);
        U8 upper = hn::Zero(kU8);
        U8 lower = hn::Zero(kU8);
#pragma GCC unroll 3
        for (int below = 1; below <= windowRows; below++) {
            const U8 inRow = zeroingBeyondBlock(taps);
            upper = hn::Or(upper, hn::TableLookupBytesOr0(bytes, inRow));
            bytes = loadBlocks(words + below * stride, offsets);
            lower = hn::Or(lower, hn::TableLookupBytesOr0(bytes, inRow));
            taps = hn::Sub(taps, hn::Set(kU8, kWindowBytes));
        }
        const U16 weights =
            hn::Add(hn::Mul(hn::And(across, fraction), splat(255)), splat(kWholeLookup));
        const I16 lowerWeight =
            asSigned(hn::Mul(hn::And(down, fraction), splat(-(1 << (15 - kLookupBits)))));
        storeTile(blendBytes(upper, lower, hn::BitCast(kU8, weights), lowerWeight), out);
    }
}

template <typename Out>
HWY_INLINE bool slideAll(const int32_t *terms, const TileSource &source, RowRange rows,
                         TileTarget<Out> out)
{
    Windows windows;
    if (!findWindows(terms, source, rows, windows))
        return false;
    for (int column = 0; column < kTileWidth; column += kLanes) {
        if (windows.rows == 2)
            slide<2>(terms, source, windows, rows, column, out);
        else
            slide<0>(terms, source, windows, rows, column, out);
    }
    return true;
}

#else

template <typename Out>
bool slideAll(const int32_t *, const TileSource &, RowRange, TileTarget<Out>)
{
    return false;
}

#endif

bool slideToSamples(const int32_t *terms, const TileSource &source, RowRange rows,
                    TileTarget<Sample> out)
{
    return slideAll(terms, source, rows, out);
}

bool slideToBytes(const int32_t *terms, const TileSource &source, RowRange rows,
                  TileTarget<uint8_t> out)
{
    return slideAll(terms, source, rows, out);
}

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {
namespace {

HWY_EXPORT(slideToSamples);
HWY_EXPORT(slideToBytes);

bool maySlide(const Tile &tile, const TileSource &source)
{
    return tile.level == 0 && tile.count() == 1 && source.layout.bytes() == 1;
}

} // namespace

bool sampleWindows(const Mesh &mesh, const Tile &tile, const TileSource &source, RowRange rows,
                   TileTarget<Sample> out)
{
    return maySlide(tile, source) &&
           HWY_DYNAMIC_DISPATCH(slideToSamples)(&mesh.numbers[tile.start], source, rows, out);
}

bool sampleWindows(const Mesh &mesh, const Tile &tile, const TileSource &source, RowRange rows,
                   TileTarget<uint8_t> out)
{
    return maySlide(tile, source) &&
           HWY_DYNAMIC_DISPATCH(slideToBytes)(&mesh.numbers[tile.start], source, rows, out);
}

} // namespace clvideo::chain
#endif
