// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/grid_kernels.h"

#include "formats/kernel_formats.h"
#include "scale_cl.h"
#include "scale_wide_cl.h"

namespace clvideo::chain {
namespace {

using opencl::DeviceClass;

// A work-item of a large GPU takes several samples of a row, which share the row's taps.
int samplesPerItem(opencl::Shape shape)
{
    return shape.deviceClass == DeviceClass::LargeGpu ? 4 : 1;
}

// Describes a component in one number. See kernels/formats/load.cl.
int describe(const Component &component)
{
    return component.plane << 10 | component.wordBytes << 6 | component.shift;
}

bool hasWideKernel(const PixelFormat &in, const PixelFormat &out)
{
    // The grids of packed 4:2:2 share their words.
    return in.packing == Packing::Words && in.depth == 8 && in.u().wordBytes <= 4 &&
           out.depth == 8 && !(out.planeCount == 1 && out.isSubsampled(1));
}

} // namespace

GridKernels::GridKernels(const Request &request, const ColorConversion &color,
                         const PixelFormat &out, int grid, opencl::Builder &builder)
    : in_(*request.in.format), out_(out), shape_(builder.shape()),
      tensorEntries_(request.tensor ? sizeof(TensorEncoder::Table) / sizeof(cl_int) : 0),
      elementBytes_(request.tensor ? elementBytes(*request.tensor) : 1)
{
    const auto build = [&](Gather gather) {
        opencl::BuildOptions options = buildOptions(request, color, grid, gather);
        const opencl::Extent group{32, shape_.deviceClass == DeviceClass::SmallGpu ? 2U : 4U};
        variants_.push_back(
            {gather, builder.kernel(kernels::scale, options, "scale", group),
             gather == Gather::TwoPasses
                 ? builder.kernel(kernels::scale, options, "filter_first_axis", group)
                 : opencl::Kernel()});
        if (gather != Gather::TwoTaps || !builder.forSmallGpu() || !hasWideKernel(in_, out_))
            return;
        // Two rows need too many registers with three planes, or on a Raspberry Pi's embedded GPU.
        wideRows_ = in_.planeCount <= 2 && builder.device().fullProfile ? 2 : 1;
        options.define("ROWS", wideRows_).define("SETTINGS_BY_VALUE", 1);
        variants_.back().wide.emplace(
            builder.kernel(kernels::scale_wide, options, "scale_wide", group));
    };
    const ScaleMethod method = request.scales ? request.method : ScaleMethod::Bilinear;
    const bool twoTaps = method == ScaleMethod::Nearest || method == ScaleMethod::Bilinear;
    if (twoTaps || method == ScaleMethod::Auto)
        build(gatherForTwoTaps(request.transposed, grid, builder.needsShortKernels()));
    if (!twoTaps && (variants_.empty() || variants_[0].gather != Gather::TwoPasses))
        build(Gather::TwoPasses);
    setColor(color);
}

GridKernels::Gather GridKernels::gatherForTwoTaps(bool transposed, int grid,
                                                  bool shortKernels) const
{
    // A short kernel has room only for loops, or for one of two passes.
    if (shortKernels)
        return in_.packing != Packing::Words || in_.hasAlpha() || in_.depth != 8 ? Gather::TwoPasses
                                                                                 : Gather::FewTaps;
    // Halving chroma can take more than two taps.
    const int finest = transposed ? std::min(in_.chromaShiftX, in_.chromaShiftY) : in_.chromaShiftX;
    const bool halves =
        out_.chromaShiftX > finest || out_.chromaShiftY > std::min(finest, in_.chromaShiftY);
    return grid == kChromaGrid && halves ? Gather::FewTaps : Gather::TwoTaps;
}

opencl::BuildOptions GridKernels::buildOptions(const Request &request, const ColorConversion &color,
                                               int grid, Gather gather) const
{
    constexpr std::array kInputs = {"IN_0", "IN_1", "IN_2", "IN_3"};
    constexpr std::array kOutputs = {"OUT_0", "OUT_1", "OUT_2", "OUT_3"};
    const int written = componentsOn(out_, grid);
    const int read = color.inputsFor(written);
    int copied = 0;
    opencl::BuildOptions options;
    for (int component = 0; component < 4; component++) {
        options.define(kInputs[component], describe(in_.components[component]))
            .define(kOutputs[component], describe(out_.components[component]));
        copied |= color.formulas[component].copies ? 1 << component : 0;
    }
    options.define("IN_DEPTH", in_.depth)
        .define("IN_SWAPPED", in_.bigEndian)
        .define("PACKING", static_cast<int>(in_.packing))
        .define("TILE_WIDTH", std::max(in_.tiles[0].width, 1))
        .define("LUMA_TILE_HEIGHT", std::max(in_.tiles[0].height, 1))
        .define("CHROMA_TILE_HEIGHT", std::max(in_.tiles[1].height, 1))
        .define("OUT_DEPTH", sampleDepth(out_))
        .define("OUT_SWAPPED", out_.bigEndian)
        .define("ELEMENT_BYTES", request.tensor ? elementBytes(*request.tensor) : 0)
        .define("SAMPLES", samplesPerItem(shape_))
        .define("TRANSPOSED", request.transposed)
        .define("GATHER", static_cast<int>(gather))
        .define("FULL", read & componentsOn(in_, kFullGrid))
        .define("CHROMA", read & componentsOn(in_, kChromaGrid))
        .define("WRITTEN", written)
        .define("COPIED", copied & written)
        .define("TO_RGB", color.toRgb.has_value());
    if (out_.isPackedRgb() && !request.tensor)
        defineOutput(options, out_);
    return options;
}

void GridKernels::setColor(const ColorConversion &color)
{
    for (int output = 0; output < 4; output++) {
        const Formula &formula = color.formulas[output];
        std::copy(formula.weights.begin(), formula.weights.end(), color_.weights[output].s);
        color_.biases.s[output] = formula.bias;
        color_.shifts.s[output] = formula.shift;
    }
    if (color.toRgb) {
        const KernelMatrix matrix(*color.toRgb);
        color_.weights[0] = matrix.gains;
        color_.weights[1] = matrix.biases;
    }
}

void GridKernels::Tables::setTensor(const TensorEncoder &tensor)
{
    std::memcpy(numbers_.data(), tensor.table().data(), sizeof(TensorEncoder::Table));
    changed_ = true;
}

// Returns the index at which the table starts. For the wide kernel, it lies `before` entries into
// an aligned block of `total`, and its ends are repeated to fill that.
int GridKernels::Tables::append(const TapTable &table, int before, int total)
{
    if (variant_->wide) {
        numbers_.resize(roundUp(static_cast<int>(numbers_.size()), 4));
    } else {
        before = 0;
        total = table.size();
    }
    const int start = static_cast<int>(numbers_.size()) + 2 * before;
    for (int place = 0; place < total; place++) {
        const int index = std::clamp(place - before, 0, table.size() - 1);
        const auto [first, count] = table.entries[index];
        const int16_t *weights = table.weightsOf(index);
        if (variant_->gather == Gather::TwoTaps) {
            numbers_.insert(numbers_.end(),
                            {first | (first + (count - 1) * table.step) << 16, weights[0]});
        } else {
            numbers_.insert(numbers_.end(), {first, count});
            numbers_.insert(numbers_.end(), weights, weights + table.maxCount);
        }
    }
    return start;
}

void GridKernels::prepare(Tables &tables, const OutputGrid &grid, bool scales)
{
    const bool manyTaps =
        scales && std::any_of(grid.inputs.begin(), grid.inputs.end(), [](auto &input) {
            return std::max(input.across.maxCount, input.down.maxCount) > 2;
        });
    tables.variant_ = manyTaps ? &variants_.back() : &variants_.front();
    tables.grid_ = &grid;
    tables.numbers_.resize(tensorEntries_);
    Constants &constants = tables.constants_ = color_;
    const auto &[x, y, width, height] = grid.picture;
    constants.picture = {{x, y, width, height}};
    constants.size = {{grid.width, 1, 0, 0}};
    for (const int from : {kFullGrid, kChromaGrid}) {
        const Resampling &input = grid.inputs[from];
        if (input.components == 0)
            continue;
        constants.size.s[1] = input.down.step;
        constants.size.s[2 + from] = input.acrossFirst();
        constants.tables[from] = {{tables.append(input.across, x, grid.width),
                                   tables.append(input.down, 0, height + 1),
                                   input.across.maxCount + 2, input.down.maxCount + 2}};
    }
    tables.numbers_.push_back(0); // A buffer cannot be empty.
    tables.changed_ = true;
}

Rect GridKernels::Tables::firstPassArea(int from, int top, int bottom) const
{
    const Resampling &input = grid_->inputs[from];
    const TapTable &down = input.down;
    const int begin = std::max(top - grid_->picture.y, 0);
    const int end = std::min(bottom - grid_->picture.y, down.size());
    if (variant_->gather != Gather::TwoPasses || input.components == 0 || begin >= end)
        return {};
    if (!input.acrossFirst())
        return {input.across.begin, begin, input.across.end - input.across.begin, end - begin};

    int lowest = down.end;
    int highest = 0;
    for (int entry = begin; entry < end; entry++) {
        const auto [first, count] = down.entries[entry];
        lowest = std::min(lowest, first);
        highest = std::max(highest, first + (count - 1) * down.step);
    }
    return {0, lowest, input.across.size(), highest + 1 - lowest};
}

// Strips of rows bound the memory between two passes, whatever the size of the frame.
int GridKernels::stripEnd(const Tables &tables, int top) const
{
    const OutputGrid &grid = *tables.grid_;
    if (tables.variant_->gather != Gather::TwoPasses)
        return grid.height;
    const int samples = shape_.deviceClass == DeviceClass::LargeGpu ? 1 << 26 : 1 << 21;
    int perRow = 1;
    for (const Resampling &input : grid.inputs)
        perRow += countOf(input.components) *
                  std::max(input.across.size(), input.across.end - input.across.begin);
    return std::min(top + std::max(samples / perRow, 1), grid.height);
}

bool GridKernels::inWholeWords(const OutputGrid &grid, const opencl::DeviceImage &in,
                               const opencl::DeviceImage &out) const
{
    for (int component = 0; component < 4; component++) {
        const Component &from = in_.components[component];
        if (in_.has(component) && from.wordBytes != 3 &&
            !in.rowsAligned(from.plane, from.wordBytes))
            return false;
        // Four columns are stored as vectors of one, two or four words.
        const Component &to = out_.components[component];
        const int words = to.wordBytes * elementBytes_;
        if ((grid.components >> component & 1) != 0 &&
            !out.rowsAligned(to.plane, 4 * std::min(words & -words, 4)))
            return false;
    }
    return grid.width % 4 == 0 && !grid.picture.empty();
}

void GridKernels::enqueue(opencl::Queue &queue, Tables &tables,
                          const std::array<Sample, 4> &background, const opencl::DeviceImage &in,
                          const opencl::DeviceImage &out)
{
    if (tables.changed_)
        tables.buffer_.upload(queue, tables.numbers_);
    tables.changed_ = false;
    for (int component = 0; component < 4; component++)
        tables.constants_.background.s[component] =
            toCode(background[component], sampleDepth(out_));

    const OutputGrid &grid = *tables.grid_;
    std::optional<opencl::Kernel> &wide = tables.variant_->wide;
    if (!wide || !inWholeWords(grid, in, out)) {
        enqueueRows(queue, tables, 0, grid.height, in, out);
        return;
    }
    const ComponentArguments from(in_, in);
    const ComponentArguments to(out_, out);
    wide->setArguments(from.buffers[0], from.buffers[1], from.buffers[2], from.buffers[3],
                       to.buffers[0], to.buffers[1], to.buffers[2], to.buffers[3],
                       tables.buffer_.handle(), tables.constants_, from.offsets, from.strides,
                       to.offsets, to.strides);
    const Rect &picture = grid.picture;
    queue.launch(*wide, {shape_.columns(grid.width, 4),
                         static_cast<size_t>(divideUp(picture.height, wideRows_))});
    // The general kernel fills rows of border without reading the input.
    enqueueRows(queue, tables, 0, picture.y, in, out);
    enqueueRows(queue, tables, picture.y + picture.height, grid.height, in, out);
}

void GridKernels::enqueueRows(opencl::Queue &queue, Tables &tables, int top, int end,
                              const opencl::DeviceImage &in, const opencl::DeviceImage &out)
{
    if (top == end)
        return;
    const cl_mem constants = tables.constantBuffer_.update(queue, tables.constants_);
    const OutputGrid &grid = *tables.grid_;
    const ComponentArguments from(in_, in);
    const ComponentArguments to(out_, out);
    // Packed 4:2:2 has luma for a whole number of pairs.
    const int columns = out_.planeCount == 1 && out_.hasChroma() && grid.components == 1
                            ? roundUp(grid.width, 2)
                            : grid.width;
    const int samples = samplesPerItem(shape_);

    while (top < end) {
        const int bottom = std::min(stripEnd(tables, top), end);
        const std::array areas = {tables.firstPassArea(kFullGrid, top, bottom),
                                  tables.firstPassArea(kChromaGrid, top, bottom)};
        const auto sizeOf = [&](int index) {
            return countOf(grid.inputs[index].components) * areas[index].width *
                   areas[index].height;
        };
        between_.reserve(queue, sizeof(cl_short) * (sizeOf(kFullGrid) + sizeOf(kChromaGrid)));
        const auto launch = [&](opencl::Kernel &kernel, cl_int4 work) {
            kernel.setArguments(
                from.buffers[0], from.buffers[1], from.buffers[2], from.buffers[3], to.buffers[0],
                to.buffers[1], to.buffers[2], to.buffers[3], tables.buffer_.handle(),
                between_.handle(), constants, from.offsets, from.strides, to.offsets, to.strides,
                cl_int4{{areas[0].x, areas[0].y, areas[0].width, 0}},
                cl_int4{{areas[1].x, areas[1].y, areas[1].width, sizeOf(kFullGrid)}}, work);
            queue.launch(kernel,
                         {shape_.columns(work.s[0], samples), static_cast<size_t>(work.s[1])});
        };
        for (const int index : {kFullGrid, kChromaGrid}) {
            if (!areas[index].empty())
                launch(tables.variant_->firstPass,
                       {{areas[index].width, areas[index].height, index, 0}});
        }
        launch(tables.variant_->scale, {{columns, bottom - top, top, out.rowsAligned(4)}});
        top = bottom;
    }
}

} // namespace clvideo::chain
