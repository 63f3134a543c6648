// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/grid_kernels.h"

#include "scale_by_alpha_cl.h"
#include "scale_cl.h"
#include "scale_wide_cl.h"

namespace clvideo::chain {
namespace {

using opencl::DeviceClass;

bool hasWideFirstPass(const PixelFormat &in)
{
    return in.packing == Packing::Words && in.depth == 8 && in.y().wordBytes != 3 &&
           in.u().wordBytes <= 4;
}

} // namespace

GridKernels::GridKernels(const Request &request, const ColorConversion &color,
                         const PixelFormat &out, int grid, Job job, opencl::Builder &builder)
    : in_(*request.in.format), out_(out), grid_(grid), shape_(builder.shape()),
      tensorEntries_(request.tensor ? sizeof(TensorEncoder::Table) / sizeof(cl_int) : 0),
      elementBytes_(request.tensor ? elementBytes(*request.tensor) : 1), color_(color)
{
    if (job == Job::WeightByAlpha) {
        build(request, color, Gather::WeightedByAlpha, builder);
        return;
    }
    const ScaleMethod method = request.scales ? request.method : ScaleMethod::Bilinear;
    const bool twoTaps = hasTwoTaps(method);
    const bool shortKernels = builder.needsShortKernels();
    if (twoTaps || method == ScaleMethod::Auto)
        build(request, color, gatherForTwoTaps(request.transposed, color, shortKernels), builder);
    if (!twoTaps && (variants_.empty() || variants_[0].gather != Gather::TwoPasses))
        build(request, color, Gather::TwoPasses, builder);
}

void GridKernels::build(const Request &request, const ColorConversion &color, Gather gather,
                        opencl::Builder &builder)
{
    const bool filtersWords = gather == Gather::TwoPasses && hasWideFirstPass(in_) &&
                              !request.transposed && !shape_.loops() &&
                              !builder.needsShortKernels();
    opencl::BuildOptions options = buildOptions(request, color, gather);
    options.define("FILTERS_WORDS", filtersWords);
    if (color.map && builder.needsShortKernels())
        options.define("MAP_IS_SHORT", 1);
    const opencl::Extent group{32, builder.forSmallGpu() ? 2U : 4U};
    const auto kernel = [&](const char *name) {
        return builder.kernel(gather == Gather::WeightedByAlpha ? kernels::scale_by_alpha
                                                                : kernels::scale,
                              options, name, group);
    };

    Variant &variant = variants_.emplace_back(Variant{gather, kernel("scale")});
    if (gather == Gather::WeightedByAlpha) {
        variant.search.emplace(kernel("find_transparency"));
        variant.firstPass.emplace(kernel("weigh"));
    } else if (gather == Gather::TwoPasses) {
        variant.firstPass.emplace(kernel("filter_first_axis"));
        if (filtersWords)
            variant.wideFirstPass.emplace(kernel("filter_down"));
        if (storesByTap(gather))
            variant.tall.emplace(kernel("filter_across"));
    } else if (gather == Gather::TwoTaps && builder.forSmallGpu() && hasWideKernel(in_, out_) &&
               !color.map) {
        // Two rows need too many registers with three planes, or on a Raspberry Pi's embedded GPU.
        wideRows_ = in_.planeCount <= 2 && builder.device().fullProfile ? 2 : 1;
        options.define("ROWS", wideRows_).define("SETTINGS_BY_VALUE", 1);
        variant.wide.emplace(builder.kernel(kernels::scale_wide, options, "scale_wide", group));
    }
}

bool GridKernels::storesByTap(Gather gather) const
{
    return gather == Gather::TwoPasses && shape_.deviceClass == DeviceClass::LargeGpu;
}

GridKernels::Gather GridKernels::gatherForTwoTaps(bool transposed, const ColorConversion &color,
                                                  bool shortKernels) const
{
    // A short kernel has room only for loops, or for one of two passes.
    if (shortKernels)
        return in_.packing != Packing::Words || in_.hasAlpha() || in_.depth != 8 || color.map
                   ? Gather::TwoPasses
                   : Gather::FewTaps;
    // Halving chroma can take more than two taps, and so can the luma that a map needs there.
    const int finest = transposed ? std::min(in_.chromaShiftX, in_.chromaShiftY) : in_.chromaShiftX;
    const bool halves =
        out_.chromaShiftX > finest || out_.chromaShiftY > std::min(finest, in_.chromaShiftY);
    return grid_ == kChromaGrid && (halves || color.map) ? Gather::FewTaps : Gather::TwoTaps;
}

opencl::BuildOptions GridKernels::buildOptions(const Request &request, const ColorConversion &color,
                                               Gather gather) const
{
    opencl::BuildOptions options;
    defineFormats(options, request, out_);
    options.define("SAMPLES", static_cast<int>(samplesPerItem()))
        .define("TRANSPOSED", request.transposed)
        .define("GATHER", static_cast<int>(gather))
        .define("BY_TAP", storesByTap(gather));
    defineConversion(options, request, color, out_, grid_);
    return options;
}

void GridKernels::Tables::setTensor(const TensorEncoder &tensor)
{
    numbers_.resize(std::max(numbers_.size(), sizeof(TensorEncoder::Table) / sizeof(cl_int)));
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

int GridKernels::Tables::appendByTap(const TapTable &table)
{
    const int start = static_cast<int>(numbers_.size());
    for (const TapTable::Entry &entry : table.entries)
        numbers_.push_back(entry.first);
    for (const TapTable::Entry &entry : table.entries)
        numbers_.push_back(entry.count);
    for (int tap = 0; tap < table.maxCount; tap++) {
        for (int index = 0; index < table.size(); index++)
            numbers_.push_back(table.weightsOf(index)[tap]);
    }
    return start;
}

void GridKernels::prepare(Tables &tables, const Grids &grids, const PlanKey &key)
{
    const OutputGrid &grid = grids[grid_];
    const bool manyTaps =
        key.scales() && std::any_of(grid.inputs.begin(), grid.inputs.end(), [](auto &input) {
            return std::max(input.across.maxCount, input.down.maxCount) > 2;
        });
    tables.variant_ = manyTaps ? &variants_.back() : &variants_.front();
    tables.grid_ = &grid;
    tables.key_ = &key;
    tables.numbers_.resize(tensorEntries_);
    KernelSettings &constants = tables.constants_ = color_;
    const auto &[x, y, width, height] = grid.picture;
    constants.picture = {{x, y, width, height}};
    constants.size = {{grid.width, 1, 0, 0}};
    constants.frame = {{key.in[0] - 1, key.in[1] - 1, key.interlaced || key.field, 0}};
    for (const int from : {kFullGrid, kChromaGrid}) {
        const Resampling &input = grid.inputs[from];
        if (input.components == 0)
            continue;
        constants.size.s[1] = input.down.step;
        constants.size.s[2 + from] = input.acrossFirst;
        if (storesByTap(tables.variant_->gather)) {
            constants.tables[from] = {{tables.appendByTap(input.across),
                                       tables.appendByTap(input.down), input.across.size(),
                                       input.down.size()}};
            continue;
        }
        constants.tables[from] = {{tables.append(input.across, x, grid.width),
                                   tables.append(input.down, 0, height + 1),
                                   input.across.maxCount + 2, input.down.maxCount + 2}};
    }
    tables.numbers_.push_back(0); // A buffer cannot be empty.
    tables.changed_ = true;
}

int GridKernels::Tables::keptFor(int from) const
{
    return countOf(grid_->inputs[from].components) + (variant_->search ? 1 : 0);
}

Rect GridKernels::Tables::firstPassArea(int from, int top, int bottom) const
{
    const Resampling &input = grid_->inputs[from];
    const TapTable &down = input.down;
    const int begin = std::max(top - grid_->picture.y, 0);
    const int end = std::min(bottom - grid_->picture.y, down.size());
    if (!variant_->firstPass || input.components == 0 || begin >= end)
        return {};
    if (variant_->gather == Gather::WeightedByAlpha)
        return {0, begin, input.across.size(), end - begin};
    if (!input.acrossFirst)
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

} // namespace clvideo::chain
