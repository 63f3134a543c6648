// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/row_steps.h"

namespace clvideo::chain {

void RowSteps::begin(const CpuPlan &plan, RowReader &source, std::array<TileSampler, 2> &samplers,
                     const HostImage &out, const TensorEncoder *tensor,
                     const std::array<Sample, 4> &background)
{
    plan_ = &plan;
    for (const int grid : {kFullGrid, kChromaGrid}) {
        for (const int from : {kFullGrid, kChromaGrid}) {
            if (const PreparedResampling *resampling = plan.resampling(grid, from))
                resamplers_[grid][from].begin(*resampling, source);
        }
        if (const std::optional<Mesh> &mesh = plan.grids[grid].mesh)
            warpedRows_[grid].begin(*mesh, samplers[grid]);
        else if (plan.weightsByAlpha())
            alphaWeights_[grid].begin(plan, grid, source);
        staged_[grid].reserve(static_cast<int>(plan.stages[grid].size()), kAllComponents,
                              out.width);
    }
    writer_.begin(*plan.request.out.format, out, tensor);
    neutralChroma_.resize(out.width + kRowSpare, kNeutralChroma);
    if (plan.weightsByAlpha()) {
        const int depth = plan.request.in.format->depth;
        opaque_.resize(out.width + kRowSpare, toSample((1 << depth) - 1, depth));
    }
    bordered_.reserve(2, kAllComponents, out.width);
    for (int component = 0; component < 4; component++) {
        background_[component] = bordered_[0][component];
        std::fill_n(bordered_[0][component], out.width, background[component]);
        if (plan.key.hasBorders())
            std::fill_n(bordered_[1][component], out.width, background[component]);
    }
}

bool RowSteps::inPicture(int grid, int y) const
{
    const Rect &picture = plan_->grids[grid].picture;
    return y >= picture.y && y < picture.y + picture.height;
}

ConstRow RowSteps::resample(int grid, int y)
{
    ConstRow row = {nullptr, neutralChroma_.data(), neutralChroma_.data(), nullptr};
    const int entry = y - plan_->grids[grid].picture.y;
    if (plan_->key.warp) {
        warpedRows_[grid].makeRow(entry, plan_->rowsOf(grid, band_).end - (y - entry), row);
        return row;
    }
    const bool opaque = plan_->weightsByAlpha() && alphaWeights_[grid].isOpaque(entry);
    for (const int from : {kFullGrid, kChromaGrid}) {
        if (plan_->resampling(grid, from))
            resamplers_[grid][from].makeRow(entry, row, !opaque);
    }
    if (opaque)
        row[PixelFormat::kAlpha] = opaque_.data();
    else if (plan_->weightsByAlpha())
        alphaWeights_[grid].apply(entry, row);
    return row;
}

bool RowSteps::hasGaps(int grid, int y) const
{
    return plan_->key.warp && inPicture(grid, y) &&
           warpedRows_[grid].showsBackground(y - plan_->grids[grid].picture.y);
}

void RowSteps::makeRow(int index, int y, ConstRow &row)
{
    const OutputGrid &grid = plan_->grids[index];
    const int count = grid.picture.width;
    const bool inside = inPicture(index, y);
    ConstRow own = inside ? resample(index, y) : background_;
    for (size_t stage = 0; inside && stage < plan_->stages[index].size(); stage++)
        plan_->stages[index][stage]->apply(own, count, staged_[index][static_cast<int>(stage)]);

    const bool gaps = hasGaps(index, y);
    for (int component = 0; component < 4; component++) {
        if ((grid.components >> component & 1) == 0)
            continue;
        row[component] = own[component];
        if (!gaps && !(inside && count < grid.width))
            continue;
        Sample *picture = bordered_[1][component] + grid.picture.x;
        std::copy_n(own[component], count, picture);
        if (gaps)
            warpedRows_[index].fillBackground(y - grid.picture.y, background_[component][0],
                                              picture);
        row[component] = bordered_[1][component];
    }
}

void RowSteps::write(RowRange band, bool streaming)
{
    const auto &[full, chroma] = plan_->grids;
    const bool hasChromaPlanes = chroma.components != 0 && !writer_.rowsHoldChroma();
    const int rowsInChroma = 1 << plan_->request.out.format->chromaShiftY;

    band_ = band;
    ConstRow row{};
    for (int y = band.begin; y < band.end; y++) {
        if (plan_->convertsInSink) {
            const bool inside = inPicture(kFullGrid, y);
            const ConstRow own = inside ? resample(kFullGrid, y) : background_;
            if (!hasGaps(kFullGrid, y)) {
                writer_.writeAsRgb(y, plan_->color.toRgb.value(), own, full.picture.x,
                                   inside ? full.picture.width : 0, background_, streaming);
                continue;
            }
        }
        if (writer_.rowsHoldChroma() && (y % rowsInChroma == 0 || y == band.begin))
            makeRow(kChromaGrid, y / rowsInChroma, row);
        makeRow(kFullGrid, y, row);
        writer_.writeRow(y, row);
        if (hasChromaPlanes)
            writeChroma({y, y + 1});
    }
}

void RowSteps::writeChroma(RowRange band)
{
    const RowRange rows = plan_->rowsOf(kChromaGrid, band);
    for (int y = rows.begin; y < rows.end; y++) {
        ConstRow row{};
        makeRow(kChromaGrid, y, row);
        writer_.writeChromaRow(y, row);
    }
}

} // namespace clvideo::chain
