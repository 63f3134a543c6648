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
// Far more than the caches of each kind of device.
constexpr uint64_t kSharedBytes = 64 << 20;
constexpr uint64_t kDiscreteBytes = 512 << 20;
constexpr Timeout kTimeout = std::chrono::minutes(2);

struct Copier {
    Copier(Builder &builder, size_t rowCount)
        : shape(builder.shape()), kernel(builder.kernel(kernels::copy, {}, "copy", {256, 1})),
          rows(rowCount)
    {
    }

    // There and back, so that every page has been written.
    void copyTwice(Queue &queue)
    {
        for (GrowingBuffer &buffer : buffers)
            buffer.reserve(queue, rows * kRowBytes);
        for (const int from : {0, 1}) {
            kernel.setArguments(buffers[from].handle(), buffers[1 - from].handle(), kRowVectors);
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
    std::array<GrowingBuffer, 2> buffers;
};

double medianMs(Context &context, const Job &job, size_t rounds)
{
    context.run(job, kTimeout, true);
    std::vector<double> times(rounds);
    for (double &time : times) {
        const auto start = Queue::Clock::now();
        context.run(job, kTimeout, true);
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
    Builder builder(context, {device.profile->classes.front()}, nullptr, [] {});
    const auto copier = std::make_shared<Copier>(builder, std::max<size_t>(bytes / kRowBytes, 1));

    const double copies = medianMs(context, Job::of<&Copier::copyTwice>(copier), 5);
    const double launch = medianMs(context, Job::of<&Copier::copyNothing>(copier), 51);
    const auto moved = static_cast<double>(4 * copier->rows * kRowBytes);
    return {launch, moved * 1000 / std::max(copies - launch, copies / 2)};
}

} // namespace clvideo::opencl
