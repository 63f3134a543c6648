// SPDX-License-Identifier: LGPL-2.1-or-later
// Chooses and launches a grid's kernels for one picture.
#include "chain/grid_kernels.h"
#include "formats/kernel_formats.h"

#include <functional>

namespace clvideo::chain {
namespace {

constexpr int kTallRows = 4;

} // namespace

// Strips of rows bound the memory between two passes, whatever the size of the frame.
int GridKernels::stripRows(const Tables &tables) const
{
    const OutputGrid &grid = *tables.grid_;
    if (!tables.variant_->firstPass)
        return grid.height;
    const int samples = shape_.deviceClass == opencl::DeviceClass::LargeGpu ? 1 << 26 : 1 << 21;
    int perRow = 1;
    for (const int from : {kFullGrid, kChromaGrid}) {
        const TapTable &across = grid.inputs[from].across;
        perRow += tables.keptFor(from) *
                  std::max(across.size(), tables.variant_->search ? 0 : across.end - across.begin);
    }
    return std::clamp(samples / perRow, 1, grid.height);
}

bool GridKernels::filtersWords(const Tables &tables, int from, const opencl::DeviceImage &in) const
{
    const Resampling &input = tables.grid_->inputs[from];
    for (int component = 0; component < 4; component++) {
        const auto [plane, wordBytes, shift] = in_.components[component];
        if ((input.components >> component & 1) != 0 &&
            (!in.rowsAligned(plane, kWideColumns * wordBytes) ||
             roundUp(input.across.end, kWideColumns) * wordBytes > in.planes[plane].rowBytes))
            return false;
    }
    return tables.variant_->wideFirstPass && !input.acrossFirst;
}

void GridKernels::enqueue(opencl::Queue &queue, Tables &tables, const KernelFrames &frames)
{
    if (tables.changed_)
        tables.buffer_.upload(queue, tables.numbers_);
    tables.changed_ = false;
    tables.constants_.setBackground(frames.background, out_);

    const OutputGrid &grid = *tables.grid_;
    const Rect &picture = grid.picture;
    if (tables.variant_->search) {
        enqueueSearch(queue, tables, frames);
        enqueueRows(queue, tables, {picture.y, picture.y + picture.height}, frames);
        return;
    }
    const bool wide = tables.variant_->wide && inWholeWords(in_, out_, elementBytes_, grid, frames);
    if (!wide && !tables.variant_->tall) {
        enqueueRows(queue, tables, {0, grid.height}, frames);
        return;
    }
    if (wide)
        enqueueWide(queue, tables, frames);
    else
        enqueueRows(queue, tables, {picture.y, picture.y + picture.height}, frames);
    // The general kernel fills rows of border without reading the input.
    enqueueRows(queue, tables, {0, picture.y}, frames);
    enqueueRows(queue, tables, {picture.y + picture.height, grid.height}, frames);
}

void GridKernels::enqueueWide(opencl::Queue &queue, const Tables &tables,
                              const KernelFrames &frames)
{
    opencl::Kernel &kernel = tables.variant_->wide.value();
    const ComponentArguments from(in_, frames.in);
    const ComponentArguments to(out_, frames.out);
    kernel.setArguments(from.buffers[0], from.buffers[1], from.buffers[2], from.buffers[3],
                        to.buffers[0], to.buffers[1], to.buffers[2], to.buffers[3],
                        tables.buffer_.handle(), tables.constants_, from.offsets, from.strides,
                        to.offsets, to.strides);
    queue.launch(kernel, {shape_.columns(tables.grid_->width, kWideColumns),
                          static_cast<size_t>(divideUp(tables.grid_->picture.height, wideRows_))});
}

void GridKernels::launch(opencl::Queue &queue, opencl::Kernel &kernel, Tables &tables,
                         const KernelFrames &frames, const Areas &areas, cl_int4 work,
                         opencl::Extent item)
{
    const ComponentArguments from(in_, frames.in);
    const ComponentArguments to(out_, frames.out);
    const auto &[full, chroma] = areas;
    const int chromaStart =
        kWideColumns + roundUp(tables.keptFor(kFullGrid) * full.width * full.height, kWideColumns);
    kernel.setArguments(
        from.buffers[0], from.buffers[1], from.buffers[2], from.buffers[3], to.buffers[0],
        to.buffers[1], to.buffers[2], to.buffers[3], tables.buffer_.handle(),
        frames.curves ? frames.curves : tables.buffer_.handle(), between_.handle(),
        tables.constantBuffer_.update(queue, tables.constants_), from.offsets, from.strides,
        to.offsets, to.strides, cl_int4{{full.x, full.y, full.width, kWideColumns}},
        cl_int4{{chroma.x, chroma.y, chroma.width, chromaStart}}, work);
    queue.launch(kernel, {shape_.columns(work.s[0], static_cast<int>(item.x)),
                          divideUp<size_t>(work.s[1], item.y)});
}

void GridKernels::reserveBetween(opencl::Queue &queue, const Tables &tables, const Areas &areas)
{
    // What the first pass keeps starts on a multiple of kWideColumns, after the search's result.
    size_t numbers = size_t{2} * kWideColumns;
    for (const int from : {kFullGrid, kChromaGrid})
        numbers += size_t{1} * tables.keptFor(from) * areas[from].width * areas[from].height;
    between_.reserve(queue, sizeof(cl_short) * numbers);
}

void GridKernels::enqueueSearch(opencl::Queue &queue, Tables &tables, const KernelFrames &frames)
{
    // The result would be lost if the memory grew later.
    const int top = tables.grid_->picture.y;
    const int bottom = top + stripRows(tables);
    reserveBetween(queue, tables,
                   {tables.firstPassArea(kFullGrid, top, bottom),
                    tables.firstPassArea(kChromaGrid, top, bottom)});
    static constexpr cl_short kOpaqueSoFar = 0;
    queue.write(between_.buffer(), sizeof kOpaqueSoFar, &kOpaqueSoFar);
    const Rect area = tables.key_->reach();
    launch(queue, tables.variant_->search.value(), tables, frames, {{{area.x, area.y}}},
           {{area.width, area.height}}, {samplesPerItem(), 1});
}

void GridKernels::enqueueRows(opencl::Queue &queue, Tables &tables, RowRange rows,
                              const KernelFrames &frames)
{
    const OutputGrid &grid = *tables.grid_;
    Variant &variant = *tables.variant_;
    const int columns = columnsToWrite(out_, grid);
    const opencl::Extent usualItem{samplesPerItem(), 1};
    const bool tall =
        variant.tall && rows.begin >= grid.picture.y &&
        rows.end <= grid.picture.y + grid.picture.height &&
        std::none_of(grid.inputs.begin(), grid.inputs.end(), std::mem_fn(&Resampling::acrossFirst));
    const std::array wide = {filtersWords(tables, kFullGrid, frames.in),
                             filtersWords(tables, kChromaGrid, frames.in)};

    for (int top = rows.begin, step = stripRows(tables); top < rows.end; top += step) {
        const int bottom = std::min(top + step, rows.end);
        Areas areas;
        for (const int from : {kFullGrid, kChromaGrid}) {
            Rect &area = areas[from] = tables.firstPassArea(from, top, bottom);
            const int unit = wide[from] ? kWideColumns : 1;
            area.width = roundUp(area.width + area.x % unit, unit);
            area.x -= area.x % unit;
        }
        reserveBetween(queue, tables, areas);
        for (const int from : {kFullGrid, kChromaGrid}) {
            if (!areas[from].empty())
                launch(queue, (wide[from] ? variant.wideFirstPass : variant.firstPass).value(),
                       tables, frames, areas, {{areas[from].width, areas[from].height, from, 0}},
                       wide[from] ? opencl::Extent{kWideColumns, 1} : usualItem);
        }
        launch(queue, tall ? *variant.tall : variant.scale, tables, frames, areas,
               {{columns, bottom - top, top, frames.out.rowsAligned(4)}},
               tall ? opencl::Extent{1, kTallRows} : usualItem);
    }
}

} // namespace clvideo::chain
