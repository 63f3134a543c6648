// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/stopwatch.h"

#include <utility>

namespace clvideo::opencl {
namespace {

using trace::Clock;
using trace::Duration;
using trace::Stages;

constexpr std::array kStages = {&Stages::upload, &Stages::kernel, &Stages::download};
// The host's clock and the device's may disagree by this much.
constexpr std::chrono::microseconds kSlack(5);
// A driver that counts in another unit is a thousand times off.
constexpr int kTooShort = 200;

} // namespace

void Stopwatch::enqueued(Stage stage, Clock::time_point start)
{
    if (batch_.start == Clock::time_point())
        batch_.start = start;
    batch_.byHost.*stage += Clock::now() - start;
}

void Stopwatch::finished(Stage stage, const cl::Event &event, Clock::time_point start)
{
    batch_.byHost.*stage += Clock::now() - start;

    // The time is 0 if the driver has no answer.
    const auto time = [&](cl_profiling_info name) {
        cl_ulong value = 0;
        clGetEventProfilingInfo(event(), name, sizeof value, &value, nullptr);
        return value;
    };
    const cl_ulong began = time(CL_PROFILING_COMMAND_START);
    batch_.lastEnd = time(CL_PROFILING_COMMAND_END);
    if (batch_.firstQueued == 0)
        batch_.firstQueued = time(CL_PROFILING_COMMAND_QUEUED);

    const Duration took(static_cast<Duration::rep>(batch_.lastEnd - began));
    batch_.implausible |= began == 0 || took < Duration::zero() || took > std::chrono::hours(1);
    if (!batch_.implausible)
        batch_.byDevice.*stage += took;
}

void Stopwatch::settle()
{
    const Batch batch = std::exchange(batch_, {});
    const Duration elapsed = Clock::now() - batch.start;
    const Duration span(static_cast<Duration::rep>(batch.lastEnd - batch.firstQueued));
    const Duration busy = batch.byDevice.upload + batch.byDevice.kernel + batch.byDevice.download;
    const bool sane = !batch.implausible && busy <= elapsed + kSlack && span >= elapsed / kTooShort;
    for (const Stage stage : kStages)
        total_.*stage += (sane ? batch.byDevice : batch.byHost).*stage;
}

Stages Stopwatch::take()
{
    batch_ = {};
    return std::exchange(total_, {});
}

} // namespace clvideo::opencl
