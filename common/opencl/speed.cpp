// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/speed.h"

#include "copy_cl.h"
#include "opencl/builder.h"
#include "opencl/growing_buffer.h"

#include <algorithm>

namespace clvideo::opencl {
namespace {

constexpr int kRowVectors = 4096;
constexpr size_t kRowBytes = kRowVectors * sizeof(cl_uint4);
// These are far larger than the caches of each kind of device.
constexpr uint64_t kSharedBytes = 64 << 20;
constexpr uint64_t kDiscreteBytes = 512 << 20;
constexpr JobOptions kJobOptions{std::chrono::minutes(2), true};

struct Copier {
    Copier(Builder &builder, size_t rowCount, int copyCount)
        : shape(builder.shape()), kernel(builder.kernel(kernels::copy, {}, "copy", {256, 1})),
          rows(rowCount), copies(copyCount)
    {
    }

    // The copies go there and back, so that every page has been written.
    void copy(Queue &queue)
    {
        for (GrowingBuffer &buffer : buffers)
            buffer.reserve(queue, rows * kRowBytes);
        for (int done = 0; done < copies; done++) {
            kernel.setArguments(buffers[done % 2].handle(), buffers[1 - done % 2].handle(),
                                kRowVectors);
            queue.launch(kernel, {shape.columns(kRowVectors), rows});
        }
    }

    void copyNothing(Queue &queue)
    {
        kernel.setArguments(buffers[0].handle(), buffers[1].handle(), 0);
        queue.launch(kernel, {1, 1});
    }

    const Shape shape;
    Kernel kernel;
    const size_t rows;
    const int copies;
    std::array<GrowingBuffer, 2> buffers;
};

double medianMs(Context &context, const Job &job, size_t rounds)
{
    context.run(job, kJobOptions);
    std::vector<double> times(rounds);
    for (double &time : times) {
        const auto start = Queue::Clock::now();
        context.run(job, kJobOptions);
        time = std::chrono::duration<double, std::milli>(Queue::Clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    return times[rounds / 2];
}

} // namespace

Speed measureSpeed(Context &context)
{
    const Device &device = context.device();
    const uint64_t bytes =
        std::min(device.maxAllocation / 4, device.sharesRam ? kSharedBytes : kDiscreteBytes);
    Builder builder(context, {device.profile->classes.front()}, {}, neverCancelled);
    const auto copier = std::make_shared<Copier>(builder, std::max<size_t>(bytes / kRowBytes, 1),
                                                 device.sharesRam ? 2 : 32);

    const double copies = medianMs(context, Job::of<&Copier::copy>(copier), 5);
    const double launch = medianMs(context, Job::of<&Copier::copyNothing>(copier), 51);
    const auto moved = 2.0 * copier->copies * static_cast<double>(copier->rows * kRowBytes);
    return {launch, moved * 1000 / std::max(copies - launch, copies / 2)};
}

} // namespace clvideo::opencl
