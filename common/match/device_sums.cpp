// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/device_sums.h"

#include "match_cl.h"
#include "match_resident_cl.h"

#include <cmath>

namespace clvideo::match {
namespace {

using opencl::DeviceClass;

struct Tuning {
    int lanes; // A work-item computes this many positions across.
    int rows;  // It computes this many positions down.
    int sumBytes;
    // This limit keeps a launch to tens of milliseconds on the slowest device of the class.
    int64_t wordsPerUnit;
};

Tuning tuningFor(DeviceClass shape)
{
    if (shape == DeviceClass::SmallGpu)
        return {1, 1, 2 << 20, 1 << 19};
    if (shape == DeviceClass::LargeGpu)
        return {1, 8, 64 << 20, 1 << 26};
    if (shape == DeviceClass::Dsp)
        return {2, 2, 4 << 20, 1 << 21};
    return {16, 2, 4 << 20, 1 << 24};
}

int64_t wordsPerLaunchOn(const opencl::Device &device, DeviceClass shape)
{
    const bool card = shape == DeviceClass::LargeGpu && !device.sharesRam;
    return tuningFor(shape).wordsPerUnit * device.computeUnits * (card ? 4 : 1);
}

int fieldsFor(const Parameters &parameters)
{
    if (parameters.method == Method::Mismatch)
        return 1;
    const bool centred =
        parameters.method == Method::Ccoeff || parameters.method == Method::CcoeffNormed;
    return 4 + (centred ? parameters.in.count : 0);
}

opencl::BuildOptions optionsFor(const Parameters &parameters, DeviceClass shape)
{
    const Tuning tuning = tuningFor(shape);
    return opencl::BuildOptions()
        .define("METHOD", static_cast<int>(parameters.method))
        .define("CHANNELS", parameters.in.count)
        .define("FIELDS", fieldsFor(parameters))
        .define("LANES", tuning.lanes)
        .define("ROWS", tuning.rows);
}

cl_uint low(int64_t value)
{
    return static_cast<cl_uint>(value);
}

} // namespace

DeviceSums::DeviceSums(const Parameters &parameters, opencl::Builder &builder)
    : channels_(parameters.in), shape_(builder.shape()), fields_(fieldsFor(parameters)),
      batch_(
          std::min(tuningFor(shape_.deviceClass).sumBytes / (4 * fields_ * kCellPositions), 32768)),
      wordsPerLaunch_(wordsPerLaunchOn(builder.device(), shape_.deviceClass)),
      itemsPerCell_(kCellPositions /
                    (tuningFor(shape_.deviceClass).lanes * tuningFor(shape_.deviceClass).rows)),
      options_(optionsFor(parameters, shape_.deviceClass)),
      pack_(kernel(builder, "pack_frame", {64, 2})), sum_(kernel(builder, "sum_windows", {32, 2})),
      boundColumns_(kernel(builder, "bound_columns", {kCell, 4})),
      boundCells_(kernel(builder, "bound_cells", {64, 1}))
{
}

opencl::Kernel DeviceSums::kernel(opencl::Builder &builder, const char *name,
                                  opencl::Extent group) const
{
    const bool large = shape_.deviceClass == DeviceClass::LargeGpu;
    return builder.kernel(large ? kernels::match_resident : kernels::match, options_, name, group);
}

DeviceSums::Constants DeviceSums::constantsOf(const Pattern &pattern) const
{
    const int64_t norm =
        query_->method == Method::CcoeffNormed ? pattern.scaledVariance : pattern.squares;
    return {
        {{low(pattern.sums[0]), low(pattern.sums[1]), low(pattern.sums[2]), low(pattern.count)}},
        {{low(pattern.squares), low(pattern.squares >> 32)}},
        static_cast<float>(norm == 0 ? 0 : 1 / std::sqrt(static_cast<double>(norm)))};
}

void DeviceSums::load(opencl::Queue &queue, const Query &query, const opencl::DeviceImage &in)
{
    query_ = &query;
    if (patterns_ != query.patterns || tolerance_ != query.settings.tolerance) {
        patterns_ = query.patterns;
        tolerance_ = query.settings.tolerance;
        table_ = ColumnTable(*patterns_, query.method, tolerance_);
        columns_.upload(queue, table_.columns);
        words_.upload(queue, table_.words);
    }

    // The margins are read by positions that lie outside the frame but inside a cell.
    const Rect &area = query.area;
    pitch_ = roundUp(area.width + kCell, kCell) | kCell;
    const int rows = area.height + kCell;
    frame_.reserve(queue, sizeof(cl_uint) * pitch_ * rows);
    const int origin = in.offsets[0] + (in.picture.y + area.y) * in.planes[0].stride +
                       (in.picture.x + area.x) * channels_.pixelBytes;
    const auto &offsets = channels_.offsets;
    pack_.setArguments(in.buffers[0], frame_.handle(),
                       cl_int4{{origin, in.planes[0].stride, area.width - 1, area.height - 1}},
                       cl_int4{{offsets[0], offsets[1], offsets[2], channels_.pixelBytes}},
                       cl_int2{{pitch_, rows}});
    queue.launch(pack_, {shape_.columns(pitch_), static_cast<size_t>(rows)});
}

void DeviceSums::sum(opencl::Queue &queue, Cells cells, bool listed)
{
    const int across = query_->positions((*patterns_)[cells.pattern]).inUnitsOf(kCell).width;
    const int64_t span = std::min(kMaxSpan, wordsPerLaunch_ / kCellPositions / cells.count);
    sums_.reserve(queue, sizeof(cl_uint) * kCellPositions * fields_ * cells.count);
    list_.reserve(queue, 0);

    const int start = table_.starts[cells.pattern];
    const int end = table_.starts[cells.pattern + 1];
    for (int first = start, next = start; first < end; first = next) {
        int64_t words = table_.columns[next++].length;
        while (next < end && words + table_.columns[next].length <= span)
            words += table_.columns[next++].length;
        sum_.setArguments(frame_.handle(), columns_.handle(), words_.handle(), list_.handle(),
                          sums_.handle(), cl_int4{{cells.first, cells.count, listed, across}},
                          cl_int4{{first, next, first != start, cells.limit}}, pitch_);
        queue.launch(sum_, {static_cast<size_t>(itemsPerCell_), static_cast<size_t>(cells.count)});
    }
}

void DeviceSums::bound(opencl::Queue &queue, Cells cells)
{
    const Pattern &pattern = (*patterns_)[cells.pattern];
    const Size positions = query_->positions(pattern);
    const Constants constants = constantsOf(pattern);
    const auto count = static_cast<size_t>(cells.count);

    columnBounds_.reserve(queue, sizeof(float) * kCell * count);
    boundColumns_.setArguments(
        sums_.handle(), columnBounds_.handle(),
        cl_int4{{cells.first, cells.count, positions.width, positions.height}}, constants.sums,
        constants.squares, constants.scale);
    queue.launch(boundColumns_, {kCell, count});

    cellBounds_.reserve(queue, sizeof(float) * count);
    boundCells_.setArguments(columnBounds_.handle(), cellBounds_.handle(), cells.count, kCell);
    queue.launch(boundCells_, {count, 1});
}

void DeviceSums::findBounds(opencl::Queue &queue, Cells cells, float *bounds)
{
    // A step has enough cells to keep the device busy, and few enough that each needs few launches.
    const int64_t words = std::min<int64_t>((*patterns_)[cells.pattern].count, 1024);
    const auto step =
        static_cast<int>(std::clamp<int64_t>(wordsPerLaunch_ / kCellPositions / words, 1, batch_));
    for (int done = 0; done < cells.count && !queue.cancelled(); done += step) {
        const Cells part{cells.pattern, cells.limit, cells.first + done,
                         std::min(step, cells.count - done)};
        sum(queue, part, false);
        bound(queue, part);
        queue.read(cellBounds_.buffer(), sizeof(float) * part.count, bounds + done);
    }
}

void DeviceSums::setList(opencl::Queue &queue, const std::vector<int> &cells)
{
    list_.upload(queue, cells);
}

void DeviceSums::fetch(opencl::Queue &queue, Cells cells, uint32_t *sums)
{
    sum(queue, cells, true);
    queue.read(sums_.buffer(), sizeof(cl_uint) * kCellPositions * fields_ * cells.count, sums);
}

} // namespace clvideo::match
