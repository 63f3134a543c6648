// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/row_scaler.h"

#include "pipeline/color_rows.h"

namespace clvideo::convert {

using pipeline::ConstSampleRows;
using pipeline::SampleRows;

void RowScaler::begin(const ScaleJob &job, pipeline::SourceRows &source)
{
    constexpr int kAll = 0b1111;
    job_ = &job;
    for (const int grid : {kFullGrid, kChromaGrid}) {
        for (const int from : {kFullGrid, kChromaGrid}) {
            if (const auto *resampling = job.plan.resampling(grid, from))
                resamplers_[grid][from].begin(*resampling, source);
        }
    }
    const int width = job.out.width;
    writer_.begin(*job.parameters.out.format, job.out, job.tensor);
    neutralChroma_.resize(width + pipeline::kRowSpare, pipeline::kNeutralChroma);
    converted_.reserve(1, kAll, width);
    bordered_.reserve(2, kAll, width);
    for (int component = 0; component < 4; component++) {
        std::fill_n(bordered_[0][component], width, job.background[component]);
        if (job.plan.key.hasBorders())
            std::fill_n(bordered_[1][component], width, job.background[component]);
    }
}

ConstSampleRows RowScaler::backgroundRows() const
{
    const SampleRows rows = bordered_[0];
    return {rows[0], rows[1], rows[2], rows[3]};
}

bool RowScaler::inPicture(int grid, int y) const
{
    const Rect &picture = job_->plan.grids[grid].picture;
    return y >= picture.y && y < picture.y + picture.height;
}

ConstSampleRows RowScaler::resample(int grid, int y)
{
    ConstSampleRows rows = {nullptr, neutralChroma_.data(), neutralChroma_.data(), nullptr};
    for (const int from : {kFullGrid, kChromaGrid}) {
        if (job_->plan.resampling(grid, from))
            resamplers_[grid][from].makeRow(y - job_->plan.grids[grid].picture.y, rows);
    }
    return rows;
}

void RowScaler::makeRow(int index, int y, ConstSampleRows &rows)
{
    const OutputGrid &grid = job_->plan.grids[index];
    const pipeline::ColorConversion &color = job_->color;
    const int count = grid.picture.width;
    const bool inside = inPicture(index, y);
    const ConstSampleRows in = inside ? resample(index, y) : ConstSampleRows{};
    const SampleRows converted = converted_[0];
    if (inside && color.toRgb)
        convertToRgb(*color.toRgb, in, count, converted);

    const pipeline::Sample lowest = pipeline::lowestSample(job_->parameters.out.format->depth);
    for (int component = 0; component < 4; component++) {
        if ((grid.components >> component & 1) == 0)
            continue;
        if (!inside) {
            rows[component] = bordered_[0][component];
            continue;
        }
        const pipeline::Formula &formula = color.formulas[component];
        if (!formula.copies && !(color.toRgb && component != PixelFormat::kAlpha))
            applyFormula(formula, in, lowest, count, converted[component]);
        rows[component] = formula.copies ? in[component] : converted[component];
        if (count < grid.width) {
            std::copy_n(rows[component], count, bordered_[1][component] + grid.picture.x);
            rows[component] = bordered_[1][component];
        }
    }
}

void RowScaler::write(RowRange band, bool streaming)
{
    const PixelFormat &format = *job_->parameters.out.format;
    const auto &[full, chroma] = job_->plan.grids;
    const std::optional<pipeline::YuvToRgb> &toRgb = job_->color.toRgb;
    const bool fused = toRgb && writer_.convertsWhileWriting() &&
                       !(format.hasAlpha() && job_->parameters.in.format->hasAlpha());
    const bool hasChromaPlanes = chroma.components != 0 && !writer_.rowsHoldChroma();
    const int rowsInChroma = 1 << format.chromaShiftY;

    ConstSampleRows rows{};
    for (int y = band.begin; y < band.end; y++) {
        if (fused) {
            const bool inside = inPicture(kFullGrid, y);
            writer_.writeAsRgb(y, *toRgb, inside ? resample(kFullGrid, y) : backgroundRows(),
                               full.picture.x, inside ? full.picture.width : 0, backgroundRows(),
                               streaming);
            continue;
        }
        if (writer_.rowsHoldChroma() && (y % rowsInChroma == 0 || y == band.begin))
            makeRow(kChromaGrid, y / rowsInChroma, rows);
        makeRow(kFullGrid, y, rows);
        writer_.writeRow(y, rows);
        if (hasChromaPlanes)
            writeChroma({y, y + 1});
    }
}

void RowScaler::writeChroma(RowRange band)
{
    const auto &[full, chroma] = job_->plan.grids;
    const int rowsInChroma = 1 << job_->parameters.out.format->chromaShiftY;
    // Interlaced 4:2:0 has one more row at heights such as 486.
    const int end = band.end == full.height ? chroma.height : divideUp(band.end, rowsInChroma);
    for (int y = divideUp(band.begin, rowsInChroma); y < end; y++) {
        ConstSampleRows rows{};
        makeRow(kChromaGrid, y, rows);
        writer_.writeChromaRow(y, rows);
    }
}

} // namespace clvideo::convert
