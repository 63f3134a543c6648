// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/raw_kernels.h"

#include "debayer_correct_cl.h"
#include "debayer_gather_cl.h"
#include "image/transform.h"

namespace clvideo::debayer {
namespace {

// No pass of any method reads further than this outside the picture.
constexpr int kMargin = 10;

// kernels/debayer/raw.cl describes this.
cl_uint4 formatArgument(const RawFormat &format)
{
    cl_uint4 argument{};
    for (int index = 0; index < format.groupSamples; index++) {
        argument.s[0] |= format.fields[index].highByte << 4 * index;
        argument.s[1] |= format.fields[index].lowByte << 4 * index;
        argument.s[2] |= format.fields[index].leftShift << 4 * index;
    }
    argument.s[3] = format.depth | format.groupSamples / 2 << 8 | format.groupBytes << 16 |
                    (format.fields[0].split ? 1 : 0) << 24;
    return argument;
}

} // namespace

void defineRawFormat(opencl::BuildOptions &options, const RawFormat &format)
{
    const cl_uint4 argument = formatArgument(format);
    size_t index = 0;
    for (const char *name : {"HIGH_BYTES", "LOW_BYTES", "LEFT_SHIFTS", "GROUPING"})
        options.define(name, static_cast<int>(argument.s[index++]));
}

cl_int4 sourceArgument(const opencl::DeviceImage &in)
{
    return {{in.offsets[0], in.planes[0].stride, in.width - 1, in.height - 1}};
}

cl_uint levelsArgument(Levels levels)
{
    return static_cast<cl_uint>(levels.span) << 16 | levels.black;
}

SampleGatherer::SampleGatherer(const RawFormat &format, opencl::Builder &builder)
    : format_(format), shape_(builder.shape()),
      kernel_(builder.kernel(kernels::debayer_gather, {}, "gather", {32, 4}))
{
}

const GridSamples &SampleGatherer::gather(opencl::Queue &queue, const opencl::DeviceImage &in,
                                          const SampleGrid &grid)
{
    samples_.resize(size_t{1} * grid.lines * grid.columns);
    if (samples_.empty())
        return samples_;
    const size_t bytes = samples_.size() * sizeof(samples_[0]);
    const int stride = in.planes[0].stride;
    kernel_.setArguments(in.buffers[0], buffer_.reserve(queue, bytes)(), formatArgument(format_),
                         cl_int4{{in.offsets[0] + grid.picture.y * stride, stride, grid.picture.x,
                                  grid.picture.width / 2}},
                         cl_int4{{grid.stepX, grid.stepY, grid.columns, grid.lines}});
    queue.launch(kernel_, {shape_.columns(grid.columns), static_cast<size_t>(grid.lines)});
    queue.read(buffer_.buffer(), bytes, samples_.data());
    queue.finish();
    return samples_;
}

MosaicCorrector::MosaicCorrector(const Parameters &parameters, opencl::Builder &builder)
    : shape_(builder.shape()), format_(parameters.in)
{
    const auto build = [&](const char *name, bool shading) {
        opencl::BuildOptions options;
        defineRawFormat(options, *format_);
        options.define("SHADING", shading).define("GAIN_SHIFT", ShadingTable::kShift);
        format_ = findRawFormat("16le");
        return Correction{builder.kernel(kernels::debayer_correct, options, name, {32, 4})};
    };
    if (parameters.correctsDefects)
        defects_.emplace(build("correct_defects", false));
    if (parameters.correctsShading())
        shading_.emplace(build("correct_shading", true));
}

template <typename... Arguments>
void MosaicCorrector::launch(opencl::Queue &queue, Correction &correction,
                             opencl::DeviceImage &frame, const Arguments &...arguments) const
{
    const Rect &picture = frame.picture;
    const Rect area = intersection({picture.x - kMargin, picture.y - kMargin,
                                    picture.width + 2 * kMargin, picture.height + 2 * kMargin},
                                   {0, 0, frame.width, frame.height});
    const PlaneShape plane{2 * frame.width, 2 * frame.width, frame.height};
    cl_mem output = correction.output.reserve(queue, plane.span())();
    correction.kernel.setArguments(frame.buffers[0], output, sourceArgument(frame),
                                   cl_int4{{area.x, area.y, area.width, area.height}},
                                   arguments...);
    queue.launch(correction.kernel, {shape_.columns(area.width), static_cast<size_t>(area.height)});
    frame.buffers[0] = output;
    frame.offsets[0] = 0;
    frame.planes[0] = plane;
}

void MosaicCorrector::enqueue(opencl::Queue &queue, opencl::DeviceImage &frame,
                              Coefficients &coefficients)
{
    if (defects_)
        launch(queue, *defects_, frame, cl_int{coefficients.levels.defectThreshold()});
    if (!shading_)
        return;

    if (uploadedShading_ != coefficients.shading) {
        uploadedShading_.reset(); // An upload may throw.
        shadingLines_.upload(queue, coefficients.shading->lines());
        shadingRows_.upload(queue, coefficients.shading->rows());
        uploadedShading_ = coefficients.shading;
    }
    cl_uint4 scales{};
    for (int at = 0; at < 4; at++)
        scales.s[at] = coefficients.scales[coefficients.colorAt(at % 2, at / 2)];
    launch(
        queue, *shading_, frame, shadingLines_.handle(), shadingRows_.handle(), scales,
        cl_uint4{{levelsArgument(coefficients.levels), static_cast<cl_uint>(coefficients.ceiling),
                  static_cast<cl_uint>(uploadedShading_->half())}});
    coefficients.levels = {0, kFullScale};
    coefficients.scales.fill(1 << 16);
}

} // namespace clvideo::debayer
