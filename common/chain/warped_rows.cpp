// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/warped_rows.h"

namespace clvideo::chain {

void WarpedRows::begin(const Mesh &mesh, TileSampler &sampler)
{
    mesh_ = &mesh;
    sampler_ = &sampler;
    made_ = {};
    rows_.reserve(kTileHeight, mesh.lookups[0].components | mesh.lookups[1].components,
                  mesh.size.width * kTileWidth);
    marks_.resize(mesh.size.width);
}

void WarpedRows::makeRow(int y, int end, ConstRow &row)
{
    if (y < made_.begin || y >= made_.end) {
        const int top = y / kTileHeight * kTileHeight;
        made_ = {y, std::clamp(end, y + 1, top + kTileHeight)};
        const RowRange own{made_.begin - top, made_.end - top};
        marked_ = {};
        Row out = rows_[0];
        for (int column = 0; column < mesh_->size.width; column++) {
            marks_[column] =
                sampler_->sample(mesh_->tileAt(column, y / kTileHeight), own, out, rows_.setSize());
            for (int each = own.begin; each < own.end; each++)
                marked_[each] |= marks_[column][each] != 0;
            for (Sample *&samples : out)
                samples = samples ? samples + kTileWidth : nullptr;
        }
    }
    const Row made = rows_[y % kTileHeight];
    for (int component = 0; component < 4; component++)
        row[component] = made[component] ? made[component] : row[component];
}

void WarpedRows::fillBackground(int y, Sample background, Sample *samples) const
{
    for (size_t column = 0; column < marks_.size(); column++)
        fillMarked(marks_[column][y % kTileHeight], background, samples + column * kTileWidth);
}

} // namespace clvideo::chain
