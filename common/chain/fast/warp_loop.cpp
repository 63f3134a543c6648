// SPDX-License-Identifier: LGPL-2.1-or-later
// Warps bytes into a frame of the same format, a tile at a time.
#include "chain/fast_paths.h"
#include "formats/pack.h"
#include "resample/tile_sampler.h"

namespace clvideo::chain {
namespace {

class WarpLoop final : public FusedLoop {
public:
    explicit WarpLoop(const CpuPlan &plan) : plan_(plan), format_(*plan.request.out.format)
    {
        for (const int grid : {kFullGrid, kChromaGrid})
            planes_[grid] = readsOf(format_, plan.grids[grid].components, false);
    }

    void write(const Band &band) const override
    {
        const std::array<Sample, 4> &background = band.codes.background();
        for (const int index : {kFullGrid, kChromaGrid}) {
            const OutputGrid &grid = plan_.grids[index];
            if (!grid.mesh)
                continue;
            const RowRange rows = plan_.rowsOf(index, band.rows);
            for (int top = rows.begin / kTileHeight * kTileHeight; top < rows.end;
                 top += kTileHeight) {
                const RowRange own{std::max(rows.begin - top, 0),
                                   std::min(rows.end - top, kTileHeight)};
                for (int x = 0; x < grid.width; x += kTileWidth) {
                    const Tile &tile = grid.mesh->tileAt(x / kTileWidth, top / kTileHeight);
                    if (x + kTileWidth > grid.width ||
                        !band.samplers[index].write(tile, own, band.out, x, top))
                        writeInSteps(band, index, tile,
                                     {x, top, std::min(grid.width - x, kTileWidth), 0}, own,
                                     background);
                }
            }
        }
    }

private:
    void writeInSteps(const Band &band, int grid, const Tile &tile, const Rect &place,
                      RowRange rows, const std::array<Sample, 4> &background) const
    {
        auto *samples = reinterpret_cast<Sample *>(band.scratch);
        Row components{};
        for (int component = 0; component < 4; component++)
            components[component] = samples + ptrdiff_t{component} * kTileSamples;
        Sample *padding = samples + ptrdiff_t{4} * kTileSamples;
        std::fill_n(padding, kTileWidth, kOpaque);
        const TileSampler::Marks marks =
            band.samplers[grid].sample(tile, rows, components, kTileWidth);

        for (const auto &[view, componentOf] : planes_[grid]) {
            for (int row = rows.begin; row < rows.end; row++) {
                ConstRow channels{padding, padding, padding, padding};
                for (int channel = 0; channel < 4; channel++) {
                    if (const int component = componentOf[channel]; component >= 0) {
                        Sample *own = components[component] + ptrdiff_t{row} * kTileWidth;
                        fillMarked(marks[row], background[component], own);
                        channels[channel] = own;
                    }
                }
                packRow(view.layout, channels, place.width,
                        band.out.row(view.plane, place.y + row) +
                            ptrdiff_t{place.x} * view.layout.bytes());
            }
        }
    }

    const CpuPlan &plan_;
    const PixelFormat &format_;
    std::array<std::vector<WordRead>, 2> planes_;
};

} // namespace

std::unique_ptr<FusedLoop> makeWarpLoop(CpuPlan &plan)
{
    if (plan.key.hasBorders())
        return nullptr;
    plan.makeTaps();
    plan.scratchBytes = sizeof(Sample) * (4 * kTileSamples + kTileWidth + kRowSpare);
    return std::make_unique<WarpLoop>(plan);
}

} // namespace clvideo::chain
