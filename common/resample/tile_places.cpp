// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds the places of a tile's samples, and their taps.
#include "cpu/simd.h"
#include "resample/tile_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "resample/tile_places.cpp"
#include <hwy/foreach_target.h>

#include "resample/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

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

void locateAll(const TileSource &source, std::array<uint32_t, 2> offset, RowRange rows,
               TileScratch &scratch)
{
    scratch.corner = 0;
    const VectorLookup across(source.lookup->x, offset[0]);
    const VectorLookup down(source.lookup->y, offset[1]);
    const I32 stride = hn::Set(kI32, source.stride);
    const I32 bytes = hn::Set(kI32, source.layout.bytes());
    for (ptrdiff_t index = ptrdiff_t{kTileWidth} * rows.begin;
         index < ptrdiff_t{kTileWidth} * rows.end; index += kWideLanes) {
        const auto [column, right] = across(&scratch.x[index]);
        const auto [row, lower] = down(&scratch.y[index]);
        hn::Store(hn::Add(hn::Mul(row, stride), hn::Mul(column, bytes)), kI32,
                  &scratch.offsets[index]);
        const I32 pair =
            hn::Add(hn::Sub(hn::ShiftLeft<8>(right), right), hn::Set(kI32, kWholeLookup));
        hn::Store(hn::Sub(pair, hn::ShiftLeft<kDownShift>(lower)), kI32, &scratch.weights[index]);
    }
}

// A lane holds both coordinates, in 16 bits each, from the corner of the taps.
bool locateInside([[maybe_unused]] const int32_t *terms, [[maybe_unused]] const TileSource &source,
                  [[maybe_unused]] std::array<uint32_t, 2> offset, [[maybe_unused]] RowRange rows,
                  [[maybe_unused]] TileScratch &scratch)
{
#if CLVIDEO_NATIVE
    AxisLookup across = source.lookup->x;
    AxisLookup down = source.lookup->y;
    across.bias = static_cast<int32_t>(across.bias + offset[0]);
    down.bias = static_cast<int32_t>(down.bias + offset[1]);
    const TapRange columns(terms, across);
    const TapRange lines(terms + kCellTerms, down);
    if (!columns.isInside(across) || !lines.isInside(down) || std::abs(source.stride) > INT16_MAX ||
        std::max(columns.last - columns.first, lines.last - lines.first) >= 1 << (16 - kLookupBits))
        return false;

    const int bytes = source.layout.bytes();
    scratch.corner = static_cast<int32_t>(lines.first * source.stride + columns.first * bytes);
    const auto descent = [&](const int32_t *own, const AxisLookup &lookup, int64_t first,
                             int column) HWY_ATTR {
        const auto bias =
            static_cast<int32_t>(lookup.bias - (first << (lookup.shift + kLookupBits)));
        return Descent<DI32>(own,
                             hn::Add(hn::Iota(kI32, 0), hn::Set(kI32, column - kTileWidth / 2)),
                             rows.begin - kTileHeight / 2, bias, 16 - lookup.shift);
    };
    const I16 steps = weightPair(static_cast<int16_t>(bytes), static_cast<int16_t>(source.stride));
    const U16 fraction = splat(across.mask & (kWholeLookup - 1));
    const U16 scales = asUnsigned(weightPair(255, -(1 << (kDownShift - 16))));
    for (int column = 0; column < kTileWidth; column += kWideLanes) {
        Descent<DI32> x = descent(terms, across, columns.first, column);
        Descent<DI32> y = descent(terms + kCellTerms, down, lines.first, column);
        for (ptrdiff_t index = ptrdiff_t{kTileWidth} * rows.begin + column;
             index < ptrdiff_t{kTileWidth} * rows.end; index += kTileWidth) {
            const U16 both = highHalves(x.next(), y.next());
            hn::Store(dotOfPairs(asSigned(hn::ShiftRight<kLookupBits>(both)), steps), kI32,
                      &scratch.offsets[index]);
            hn::Store(hn::Add(hn::BitCast(kI32, hn::Mul(hn::And(both, fraction), scales)),
                              hn::Set(kI32, kWholeLookup)),
                      kI32, &scratch.weights[index]);
        }
    }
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
HWY_EXPORT(locateAll);
HWY_EXPORT(locateInside);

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

void locatePlaces(const TileSource &source, std::array<uint32_t, 2> offset, RowRange rows,
                  TileScratch &scratch)
{
    HWY_DYNAMIC_DISPATCH(locateAll)(source, offset, rows, scratch);
}

bool locateCell(const Mesh &mesh, const Tile &tile, const TileSource &source,
                std::array<uint32_t, 2> offset, RowRange rows, TileScratch &scratch)
{
    return tile.level == 0 && HWY_DYNAMIC_DISPATCH(locateInside)(&mesh.numbers[tile.start], source,
                                                                 offset, rows, scratch);
}

} // namespace clvideo::chain
#endif
