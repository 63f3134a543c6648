// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/fast/halving_kernel.h"

#include "halve_cl.h"

namespace clvideo::chain {
namespace {

// A work-item writes this many bytes of a row.
constexpr int kRun = 8;

opencl::Kernel build(const PixelFormat &format, opencl::Builder &builder)
{
    opencl::BuildOptions options;
    options.define("PLANES", format.planeCount)
        .define("CHROMA_X", format.chromaShiftX)
        .define("CHROMA_Y", format.chromaShiftY)
        .define("CHROMA_BYTES", format.u().wordBytes);
    return builder.kernel(kernels::halve, options, "halve", {64, 2});
}

} // namespace

bool HalvingKernel::suits(const Request &request, const opencl::Builder &builder)
{
    return builder.forLargeGpu() && !request.transposed &&
           keepsPlanesOfBytes(request, ColorConversion(request.in, request.out));
}

HalvingKernel::HalvingKernel(const Request &request, opencl::Builder &builder)
    : request_(request), color_(request.in, request.out),
      kernel_(build(*request.in.format, builder))
{
}

const HalvingKernel::Plan &HalvingKernel::planFor(const PlanKey &key)
{
    plans_.resize(std::max(plans_.size(), pictures_ + 1));
    Plan &plan = plans_[pictures_++];
    if (plan.key == key)
        return plan;
    std::optional<Grids> grids;
    plan.key = key;
    plan.quarters = halvingWeights(key, [&]() -> const Grids & {
        return grids ? *grids : grids.emplace(makeGrids(request_, color_, key));
    });
    for (int grid = 0; grids && grid < 2; grid++) {
        const Resampling &input = (*grids)[grid].inputs[grid];
        plan.read[grid] = {input.across.begin, input.down.begin};
    }
    plan.text = describePlan(request_, key, " -> fused halve");
    return plan;
}

const std::string *HalvingKernel::add(opencl::Queue &queue, const opencl::DeviceImage &in,
                                      const Settings &settings, const opencl::DeviceImage &out)
{
    const PixelFormat &format = *request_.in.format;
    const Plan &plan = planFor({request_, settings, in, out});
    if (!plan.quarters || out.height % (1 << format.chromaShiftY) != 0)
        return nullptr;
    Picture picture{
        {}, {}, {}, {{out.width, out.height, (*plan.quarters)[0], (*plan.quarters)[1]}}};
    for (int plane = 0; plane < in.planeCount; plane++) {
        const Rect &read = plan.read[plane > 0 && format.isSubsampled(1) ? kChromaGrid : kFullGrid];
        const int stride = picture.strides.s[plane] = in.planes[plane].stride;
        picture.in.s[plane] =
            in.offsets[plane] + read.y * stride + read.x * (plane == 0 ? 1 : format.u().wordBytes);
        picture.out.s[plane] = out.offsets[plane];
        if ((picture.in.s[plane] | stride) % (2 * kRun) != 0 || !out.rowsAligned(plane, kRun) ||
            out.planes[plane].rowBytes % kRun != 0 || in.buffers[plane] != in.buffers[0] ||
            out.buffers[plane] != out.buffers[0])
            return nullptr;
    }

    if (count_ == kMostPictures)
        flush(queue);
    if (count_ == 0) {
        inputs_ = {};
        out_ = out;
    }
    // No two arguments may be the same buffer.
    const auto slot = std::find_if(inputs_.begin(), inputs_.end(),
                                   [&](cl_mem each) { return !each || each == in.buffers[0]; });
    *slot = in.buffers[0];
    picture.in.s[3] = static_cast<int>(slot - inputs_.begin());
    table_[count_++] = picture;
    out_.width = std::max(out_.width, out.width);
    out_.height = std::max(out_.height, out.height);
    return &plan.text;
}

void HalvingKernel::flush(opencl::Queue &queue)
{
    const size_t count = std::exchange(count_, 0);
    if (count == 0)
        return;
    tables_.resize(std::max(tables_.size(), launches_ + 1));
    const PixelFormat &format = *request_.in.format;
    const int rows = out_.height >> format.chromaShiftY;
    const auto setArguments = [&](const auto &...inputs) {
        kernel_.setArguments(
            inputs..., out_.buffers[0], tables_[launches_++].update(queue, table_),
            cl_int4{{out_.planes[0].stride, out_.planes[1].stride, out_.planes[2].stride, rows}},
            static_cast<cl_int>(count));
    };
    std::apply(setArguments, inputs_);
    const int longest = std::max(out_.width, format.chromaWidth(out_.width) * format.u().wordBytes);
    queue.launch(kernel_, {static_cast<size_t>(longest / kRun), count * rows});
}

} // namespace clvideo::chain
