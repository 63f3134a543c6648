// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/tile_sampler.h"

namespace clvideo::chain {

void TileSampler::begin(const Mesh &mesh, const PixelFormat &format, const HostImage &frame,
                        bool byAlpha)
{
    mesh_ = &mesh;
    if (!scratch_)
        scratch_ = std::make_unique<Scratch>();
    // A chain keeps its formats, and so what it reads.
    if (reads_.empty()) {
        for (size_t grid = 0; grid < mesh.lookups.size(); grid++) {
            for (const WordRead &words : readsOf(format, mesh.lookups[grid].components, false))
                reads_.push_back({words, grid, {}});
        }
    }
    for (Read &read : reads_)
        read.source = TileSource::of(frame, read.words.view, mesh.lookups[read.grid]);
    alpha_.reset();
    if (byAlpha)
        alpha_.emplace(mesh, format, frame);
}

void TileSampler::place(const Tile &tile, RowRange rows)
{
    if (!std::exchange(placed_, true))
        findPlaces(*mesh_, tile, rows, scratch_->loops);
}

void TileSampler::locate(const Tile &tile, RowRange rows, const TileSource &source,
                         std::array<uint32_t, 2> offset)
{
    if (locateCell(*mesh_, tile, source, offset, rows, scratch_->loops))
        return;
    place(tile, rows);
    locatePlaces(source, offset, rows, scratch_->loops);
}

void TileSampler::average(const Tile &tile, RowRange rows, const TileSource &source,
                          const Row &channels, ptrdiff_t pitch)
{
    const int lowest = lowestSample(source.layout.depth);
    const auto count = static_cast<uint32_t>(tile.count());
    // For sums of up to 256 values of 16 bits, the product gives the exact quotient.
    const auto reciprocal = static_cast<uint32_t>(UINT32_MAX / count + 1);
    for (int index = 0; index < tile.count(); index++) {
        locate(tile, rows, source, tile.offset(index));
        blendTaps(source, rows, scratch_->loops, channels, pitch);
        for (int channel = 0; channel < 4; channel++) {
            for (ptrdiff_t row = rows.begin; row < rows.end && channels[channel]; row++) {
                uint32_t *sums = &scratch_->sums[channel][row * kTileWidth];
                Sample *samples = channels[channel] + row * pitch;
                if (index == 0)
                    std::fill_n(sums, kTileWidth, count / 2 - count * lowest);
                for (int x = 0; x < kTileWidth; x++)
                    sums[x] += samples[x];
                for (int x = 0; x < kTileWidth && index == tile.count() - 1; x++)
                    samples[x] =
                        static_cast<Sample>((uint64_t{sums[x]} * reciprocal >> 32) + lowest);
            }
        }
    }
}

TileSampler::Marks TileSampler::sample(const Tile &tile, RowRange rows, const Row &out,
                                       ptrdiff_t pitch)
{
    Marks marks{};
    if (tile.cover == Tile::Background) {
        marks.fill(UINT32_MAX);
        return marks;
    }
    placed_ = false;
    for (const Read &read : reads_) {
        const Row channels = read.words.channelsOf(out);
        if (sampleWindows(*mesh_, tile, read.source, rows, TileTarget<Sample>{channels[0], pitch}))
            continue;
        if (tile.count() > 1) {
            average(tile, rows, read.source, channels, pitch);
        } else {
            locate(tile, rows, read.source);
            blendTaps(read.source, rows, scratch_->loops, channels, pitch);
        }
    }
    if (alpha_ || tile.cover == Tile::Mixed)
        place(tile, rows);
    if (alpha_ && !alpha_->isOpaque(tile, rows, scratch_->loops))
        alpha_->weight(tile, rows, scratch_->loops, out, pitch);
    for (int row = rows.begin; row < rows.end && tile.cover == Tile::Mixed; row++)
        marks[row] = findBackground(*mesh_, scratch_->loops, row);
    return marks;
}

bool TileSampler::write(const Tile &tile, RowRange rows, const HostImage &out, int x, int y)
{
    if (tile.cover != Tile::Picture || tile.count() > 1)
        return false;
    placed_ = false;
    if (alpha_) {
        place(tile, rows);
        if (!alpha_->isOpaque(tile, rows, scratch_->loops))
            return false;
    }
    return std::all_of(reads_.begin(), reads_.end(), [&](const Read &read) {
        const auto &[view, componentOf] = read.words;
        const TileTarget<uint8_t> target{out.row(view.plane, y) +
                                             ptrdiff_t{x} * view.layout.bytes(),
                                         out.planes[view.plane].stride};
        if (sampleWindows(*mesh_, tile, read.source, rows, target))
            return true;
        uint32_t filler = 0;
        for (int channel = 0; channel < view.layout.channels; channel++)
            filler |= componentOf[channel] < 0 ? 0xffU << 8 * channel : 0;
        locate(tile, rows, read.source);
        return blendTaps(read.source, rows, scratch_->loops, target, filler);
    });
}

} // namespace clvideo::chain
