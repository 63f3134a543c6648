// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/batch_kernel.h"

#include "batch_cl.h"
#include "batch_wide_cl.h"
#include "formats/kernel_formats.h"

namespace clvideo::chain {
namespace {

// Not every device has numbers of 64 bits.
cl_int high(int64_t number)
{
    return static_cast<cl_int>(number >> TapRamp::kExtraBits);
}

cl_int low(int64_t number)
{
    return static_cast<cl_int>(static_cast<uint32_t>(number));
}

} // namespace

bool BatchKernel::suits(const Request &request, const opencl::Builder &builder)
{
    return request.batches && hasTwoTaps(request.method) &&
           request.resampler == ChromaResampler::Nearest && !builder.needsShortKernels();
}

BatchKernel::BatchKernel(const Request &request, opencl::Builder &builder)
    : request_(request), color_(request.in, request.out), shape_(builder.shape()),
      general_(build(builder, kernels::batch, "fill_batch", 32)), constants_(color_)
{
    // A narrow group wastes few work-items at the right edge of a small slot.
    if (!shape_.loops() && hasWideKernel(*request.in.format, *request.out.format) && !color_.map)
        wide_.emplace(build(builder, kernels::batch_wide, "fill_batch_wide", 8));
}

opencl::Kernel BatchKernel::build(opencl::Builder &builder, const char *source, const char *name,
                                  size_t groupWidth) const
{
    opencl::BuildOptions options;
    defineFormats(options, request_, *request_.out.format);
    options.define("TRANSPOSED", request_.transposed);
    defineConversion(options, request_, color_, *request_.out.format, kFullGrid);
    return builder.kernel(source, options, name,
                          {groupWidth, (builder.forSmallGpu() ? 64 : 128) / groupWidth});
}

BatchKernel::Slot BatchKernel::describe(const PlanKey &key) const
{
    const Rect &picture = key.transform.destination;
    Slot slot{{{picture.x, picture.y, picture.width, picture.height}}, {}, {}};
    const int read = color_.inputsFor(componentsOn(*request_.out.format, kFullGrid));
    for (const int from : {kFullGrid, kChromaGrid}) {
        if (picture.empty() || (read & componentsOn(*request_.in.format, from)) == 0)
            continue;
        const std::array<TapRamp, 2> ramps = makeRamps(request_, key, from).value();
        for (int axis = 0; axis < 2; axis++) {
            const TapRamp &ramp = ramps[axis];
            slot.ramps[2 * from + axis] = {
                {{high(ramp.start), high(ramp.step), low(ramp.start), low(ramp.step)}},
                {{ramp.lowest, ramp.highest, ramp.parity, ramp.fields}}};
            slot.flags.s[2] = ramp.mask;
        }
        slot.flags.s[from] = ramps[1].comesSecond();
    }
    return slot;
}

const std::string &BatchKernel::enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                                        Span<Settings> slots, const opencl::DeviceImage &first)
{
    const Settings &common = slots[0];
    if (codes_.update(request_, color_, common) || !elementsAreOnDevice_) {
        elementsAreOnDevice_ = false; // The write may throw.
        const TensorEncoder::Table &table = codes_.tensor()->table();
        queue.write(elements_.reserve(queue, sizeof table), sizeof table, table.data());
        elementsAreOnDevice_ = true;
    }
    constants_.setBackground(codes_.background(), *request_.out.format);
    slots_.resize(slots.size());
    for (size_t index = 0; index < slots.size(); index++)
        slots_[index] = describe(PlanKey(request_, slots[index], in, first));
    slotBuffer_.upload(queue, slots_);

    const OutputGrid grid{componentsOn(*request_.out.format, kFullGrid),
                          first.width,
                          first.height,
                          first.picture,
                          {},
                          {}};
    const bool wide = wide_ && inWholeWords(*request_.in.format, *request_.out.format,
                                            elementBytes(request_.tensor.value()), grid,
                                            {in, first, codes_.background(), nullptr});
    opencl::Kernel &kernel = wide ? *wide_ : general_;
    // Some GPUs take only 65,535 work-items along an axis, so slots may also lie side by side.
    constexpr int kMostItems = 65000;
    const int count = static_cast<int>(slots.size());
    const auto columns = static_cast<int>(
        roundUp(shape_.columns(first.width, wide ? kWideColumns : 1), kernel.group().x));
    const int rows = first.height;
    const int abreast = divideUp(count, kMostItems / rows);
    const ComponentArguments from(*request_.in.format, in);
    const ComponentArguments to(*request_.out.format, first);
    const int slotBytes = first.planeCount * first.height * first.planes[0].stride;
    kernel.setArguments(
        from.buffers[0], from.buffers[1], from.buffers[2], from.buffers[3], first.buffers[0],
        slotBuffer_.handle(),
        color_.map ? curves_.update(queue, *color_.map, common.peak) : slotBuffer_.handle(),
        elements_.handle(), constantBuffer_.update(queue, constants_), from.offsets, from.strides,
        to.offsets, cl_int4{{first.width, first.height, first.planes[0].stride, slotBytes}},
        cl_int4{{columns, rows, abreast, count}}, cl_int{first.rowsAligned(4)});
    queue.launch(kernel,
                 {size_t{1} * columns * abreast, size_t{1} * rows * divideUp(count, abreast)});

    return text_ = describePlan(request_, PlanKey(request_, common, in, first),
                                std::string(" -> batch") +
                                    (color_.map ? std::string(" -> ") + color_.map->name() : ""));
}

} // namespace clvideo::chain
