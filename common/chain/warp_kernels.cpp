// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/warp_kernels.h"

#include "formats/kernel_formats.h"
#include "warp_cl.h"
#include "warp_wide_cl.h"

namespace clvideo::chain {
namespace {

static_assert(sizeof(Tile) == sizeof(cl_int4));

constexpr size_t kTilesStart = sizeof(TensorEncoder::Table);
// The taps of a nearly square group lie close together, however the picture is turned.
constexpr opencl::Extent kGroup{16, 8};

// Strips of this many samples bound the memory between passes.
constexpr int kStripSamples = 1 << 17;

// These are the bits of the macro STEPS.
enum Step { kBlend = 1, kWeighFull = 2, kWeighChroma = 4, kStore = 8 };

size_t numbersStart(const Mesh &mesh)
{
    return roundUp<size_t>(kTilesStart + sizeof(Tile) * mesh.tiles.size(), kCacheLine);
}

} // namespace

WarpKernels::WarpKernels(const Request &request, const ColorConversion &color,
                         const PixelFormat &out, int grid, opencl::Builder &builder)
    : in_(*request.in.format), out_(out), shape_(builder.shape()),
      elementBytes_(request.tensor ? elementBytes(*request.tensor) : 1), color_(color)
{
    const bool isShort = builder.needsShortKernels();
    const bool wide = !shape_.loops() && !isShort && hasWideKernel(in_, out_) && !color.map &&
                      !request.weightsByAlpha();
    opencl::BuildOptions options;
    defineFormats(options, request, out_);
    defineConversion(options, request, color, out_, grid);
    options.define("TRANSPOSED", 0);
    if (color.map && isShort)
        options.define("MAP_IS_SHORT", 1);

    const int read = color.inputsFor(componentsOn(out_, grid));
    const int weighed = request.weightsByAlpha() ? read & 0b111 : 0;
    const int steps = kBlend | kStore |
                      ((weighed & componentsOn(in_, kFullGrid)) != 0 ? kWeighFull : 0) |
                      ((weighed & componentsOn(in_, kChromaGrid)) != 0 ? kWeighChroma : 0);
    const auto addPass = [&](int own) {
        passes_.push_back(builder.kernel(
            kernels::warp, opencl::BuildOptions(options).define("STEPS", own), "warp", kGroup));
    };
    if (isShort && (countOf(read) > 2 || weighed != 0 || color.map ||
                    in_.packing != Packing::Words || in_.depth != 8)) {
        for (const int step : {kBlend, kWeighFull, kWeighChroma, kStore}) {
            if ((steps & step) != 0)
                addPass(step);
        }
    } else {
        addPass(steps);
    }
    if (wide)
        wide_.emplace(builder.kernel(kernels::warp_wide, options.define("SETTINGS_BY_VALUE", 1),
                                     "warp_wide", kGroup));
}

WarpKernels::Constants WarpKernels::constantsFor(const OutputGrid &grid,
                                                 const KernelFrames &frames) const
{
    const Mesh &mesh = grid.mesh.value();
    Constants constants{color_, {}, {}, {}};
    constants.settings.picture = {
        {grid.picture.x, grid.picture.y, grid.picture.width, grid.picture.height}};
    constants.settings.size = {
        {grid.width, grid.height, columnsToWrite(out_, grid), frames.out.rowsAligned(4)}};
    constants.settings.setBackground(frames.background, out_);
    constants.mesh = {{kTilesStart, static_cast<cl_int>(numbersStart(mesh)), mesh.size.width,
                       mesh.lookups[0].x.mask}};
    constants.limits = {{static_cast<cl_int>(mesh.limits[0]), static_cast<cl_int>(mesh.limits[1]),
                         static_cast<cl_int>(mesh.slack)}};
    for (const int from : {kFullGrid, kChromaGrid}) {
        const auto &[components, x, y] = mesh.lookups[from];
        constants.lookups[from] = {{{{x.bias, y.bias, x.shift, y.shift}},
                                    {{x.lowest << kLookupBits, y.lowest << kLookupBits,
                                      x.highest << kLookupBits, y.highest << kLookupBits}},
                                    {{y.step, y.parity, x.highest - 1, y.highest - 1}}}};
    }
    return constants;
}

bool WarpKernels::suitsWideKernel(const OutputGrid &grid, const KernelFrames &frames) const
{
    const Mesh &mesh = grid.mesh.value();
    const auto hasTwoByTwo = [](const Lookup &lookup) {
        return lookup.x.highest > lookup.x.lowest && lookup.y.highest > lookup.y.lowest;
    };
    return !mesh.averages && grid.picture.x % kWideColumns == 0 &&
           std::all_of(mesh.lookups.begin(), mesh.lookups.end(), hasTwoByTwo) &&
           inWholeWords(in_, out_, elementBytes_, grid, frames);
}

void WarpKernels::enqueue(opencl::Queue &queue, Tables &tables, const KernelFrames &frames)
{
    const OutputGrid &grid = *tables.grid_;
    const Mesh &mesh = grid.mesh.value();
    if (!tables.uploaded_) {
        const size_t bytes = sizeof(int32_t) * mesh.numbers.size();
        const cl::Buffer &buffer = tables.buffer_.reserve(queue, numbersStart(mesh) + bytes);
        queue.write(buffer, kTilesStart, tables.elements_.data());
        queue.write(buffer, sizeof(Tile) * mesh.tiles.size(), mesh.tiles.data(), kTilesStart);
        queue.write(buffer, bytes, mesh.numbers.data(), numbersStart(mesh));
        tables.uploaded_ = true;
    }

    const ComponentArguments from(in_, frames.in);
    const ComponentArguments to(out_, frames.out);
    const int columns = columnsToWrite(out_, grid);
    const auto launch = [&](opencl::Kernel &kernel, int columnsInItem, int rows,
                            const auto &...own) {
        kernel.setArguments(from.buffers[0], from.buffers[1], from.buffers[2], from.buffers[3],
                            to.buffers[0], to.buffers[1], to.buffers[2], to.buffers[3],
                            tables.buffer_.handle(), own..., from.offsets, from.strides, to.offsets,
                            to.strides);
        queue.launch(kernel, {shape_.columns(columns, columnsInItem), static_cast<size_t>(rows)});
    };
    if (wide_ && suitsWideKernel(grid, frames)) {
        launch(*wide_, kWideColumns, grid.height, constantsFor(grid, frames));
        return;
    }

    const int strip =
        passes_.size() == 1 ? grid.height : std::min(kStripSamples / columns, grid.height);
    between_.reserve(queue, passes_.size() == 1 ? 0 : sizeof(cl_int4) * strip * columns);
    cl_mem constants = tables.constants_.update(queue, constantsFor(grid, frames));
    for (int top = 0; top < grid.height; top += strip) {
        const int rows = std::min(strip, grid.height - top);
        for (opencl::Kernel &pass : passes_)
            launch(pass, 1, rows, frames.curves ? frames.curves : tables.buffer_.handle(),
                   between_.handle(), constants, cl_int2{{top, top + rows}});
    }
}

} // namespace clvideo::chain
