// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/tile_alpha.h"

#include "formats/opacity.h"

namespace clvideo::chain {
namespace {

constexpr int kAlpha = PixelFormat::kAlpha;
// Looking through more pixels than this for each sample takes longer than to weight it.
constexpr int kMostSearched = 64;

} // namespace

TileAlpha::TileAlpha(const Mesh &mesh, const PixelFormat &format, const HostImage &frame)
    : mesh_(mesh), format_(format), view_(format, kAlpha, false)
{
    for (int component = 0; component < 4; component++) {
        if (!format.has(component))
            continue;
        const ComponentView view(format, component, false);
        readers_[component] = {
            TileSource::of(frame, view, mesh.lookups[format.isSubsampled(component) ? 1 : 0]),
            view.channel};
    }
}

// Returns a working sample, less the lowest one.
int TileAlpha::Reader::operator()(int x, int y) const
{
    const WordLayout &layout = source.layout;
    const uint8_t *bytes = source.words + ptrdiff_t{y} * source.stride +
                           ptrdiff_t{x * layout.channels + channel} * layout.channelBytes();
    if (layout.depth == 8)
        return *bytes << sampleShift(8);
    const int word = bytes[layout.bigEndian ? 1 : 0] | bytes[layout.bigEndian ? 0 : 1] << 8;
    return (word >> layout.shift & ((1 << layout.depth) - 1)) << sampleShift(layout.depth);
}

// The result has 15 bits.
int TileAlpha::alphaAt(bool subsampled, int x, int y) const
{
    const int excess = view_.layout.depth == 16 ? 1 : 0;
    if (!subsampled)
        return readers_[kAlpha](x, y) >> excess;
    const auto cornerOf = [](int sample, int shift, int far, const AxisLookup &lookup) {
        return std::clamp(((sample + far) << shift) - far, lookup.lowest, lookup.highest);
    };
    int sum = 0;
    for (int corner = 0; corner < 4; corner++)
        sum += readers_[kAlpha](cornerOf(x, format_.chromaShiftX, corner % 2, mesh_.lookups[0].x),
                                cornerOf(y, format_.chromaShiftY, corner / 2, mesh_.lookups[0].y));
    return sum >> (2 + excess);
}

bool TileAlpha::isOpaque(const Tile &tile, RowRange rows, const TileScratch &scratch) const
{
    const auto spanOf = [&](const std::array<int32_t, kTileSamples> &places, int axis,
                            const AxisLookup &lookup, int chromaShift) {
        int32_t least = INT32_MAX;
        int32_t most = INT32_MIN;
        for (int index = rows.begin * kTileWidth; index < rows.end * kTileWidth; index++) {
            least = std::min(least, places[index]);
            most = std::max(most, places[index]);
        }
        const int spread =
            tile.across * std::abs(tile.steps[axis]) + tile.down * std::abs(tile.steps[2 + axis]);
        const int margin = spread / (2 * kWholeLookup) + (2 << chromaShift);
        const auto sampleAt = [&](int32_t place, int more) {
            const int64_t sample = (int64_t{place} + lookup.bias) >> (lookup.shift + kLookupBits);
            return static_cast<int>(
                std::clamp<int64_t>(sample + more, lookup.lowest, lookup.highest));
        };
        return std::pair{sampleAt(least, -margin), sampleAt(most, margin) + 1};
    };
    const auto [left, right] = spanOf(scratch.x, 0, mesh_.lookups[0].x, format_.chromaShiftX);
    const auto [top, bottom] = spanOf(scratch.y, 1, mesh_.lookups[0].y, format_.chromaShiftY);
    if ((right - left) * (bottom - top) > kMostSearched * kTileSamples * tile.count())
        return false;
    const TileSource &source = readers_[kAlpha].source;
    const ptrdiff_t bytes = source.layout.bytes();
    for (ptrdiff_t y = top; y < bottom; y++) {
        if (!allOpaque(source.words + y * source.stride + left * bytes, (right - left) * bytes,
                       view_))
            return false;
    }
    return true;
}

void TileAlpha::weightSample(const Tile &tile, bool subsampled, uint32_t x, uint32_t y,
                             const Row &out, ptrdiff_t at) const
{
    const Lookup &lookup = mesh_.lookups[subsampled ? 1 : 0];
    const auto weightOf = [](int place, int far) {
        return far != 0 ? place & (kWholeLookup - 1) : kWholeLookup - (place & (kWholeLookup - 1));
    };
    int inAll = -1;
    int inAny = 0;
    std::array<int64_t, 4> sums{};
    for (int index = 0; index < tile.count(); index++) {
        const auto [right, down] =
            tile.count() == 1 ? std::array<uint32_t, 2>{} : tile.offset(index);
        const int across = lookup.x(x + right);
        const int along = lookup.y(y + down);
#pragma GCC unroll 4
        for (int tap = 0; tap < 4; tap++) {
            const int weight = weightOf(across, tap % 2) * weightOf(along, tap / 2);
            if (weight == 0)
                continue;
            const int column = (across >> kLookupBits) + tap % 2;
            const int row = (along >> kLookupBits) + tap / 2;
            const int alpha = alphaAt(subsampled, column, row);
            inAll &= alpha;
            inAny |= alpha;
            const int64_t share = divideUp(weight * alpha, kWholeLookup * kWholeLookup);
            sums[kAlpha] += share;
            for (int component = 0; component < kAlpha && share != 0; component++) {
                if ((lookup.components >> component & 1) != 0)
                    sums[component] += share * readers_[component](column, row);
            }
        }
    }
    for (int component = 0; component < kAlpha && inAll != inAny; component++) {
        // Doubles divide such integers exactly, and sooner.
        if ((lookup.components >> component & 1) != 0)
            out[component][at] =
                static_cast<Sample>(static_cast<int>(static_cast<double>(sums[component]) /
                                                     static_cast<double>(sums[kAlpha])) +
                                    lowestSample(view_.layout.depth));
    }
}

void TileAlpha::weight(const Tile &tile, RowRange rows, const TileScratch &scratch, const Row &out,
                       ptrdiff_t pitch) const
{
    for (const bool subsampled : {false, true}) {
        if (mesh_.lookups[subsampled ? 1 : 0].components == 0)
            continue;
        for (int index = rows.begin * kTileWidth; index < rows.end * kTileWidth; index++)
            weightSample(tile, subsampled, scratch.x[index], scratch.y[index], out,
                         index / kTileWidth * pitch + index % kTileWidth);
    }
}

} // namespace clvideo::chain
