// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/device_runner.h"

#include "opencl/error.h"
#include "opencl/imports.h"
#include "schedule/binding.h"

namespace clvideo {

// All that a lane touches.
struct DeviceRunner::Launch {
    std::unique_ptr<Launcher> launcher;
    CancelCheck pace;
    Binding in{Access::Read};
    Binding out{Access::Write};

    void run(opencl::Queue &queue)
    try {
        queue.pace(pace ? &pace : nullptr);
        queue.enter(&trace::Stages::upload);
        const opencl::DeviceImage &source = in.acquire(queue);
        const opencl::DeviceImage &result = out.acquire(queue);
        queue.enter(&trace::Stages::kernel);
        launcher->enqueue(queue, source, result);
        queue.enter(&trace::Stages::upload);
        in.release(queue);
        queue.enter(&trace::Stages::download);
        out.release(queue);
    } catch (...) {
        in.abort(queue);
        out.abort(queue);
        throw;
    }

    void unbind()
    {
        in.unbind();
        out.unbind();
    }

    void release(opencl::Queue & /*queue*/) { launcher.reset(); }
};

DeviceRunner::DeviceRunner(std::shared_ptr<opencl::Context> context,
                           std::unique_ptr<Launcher> launcher)
    : context_(std::move(context)), launch_(std::make_shared<Launch>())
{
    launch_->launcher = std::move(launcher);
}

DeviceRunner::~DeviceRunner()
{
    if (launch_)
        context_->retire(opencl::Job::of<&Launch::release>(std::move(launch_)), timeout_);
}

bool DeviceRunner::takesInPlace(Frame &frame) const
{
    const opencl::ExternalMemory *foreign = frame.foreign(0);
    return frame.residence(0).storage ||
           (foreign && opencl::mayImport(context_->device(), foreign->source()));
}

trace::Stages DeviceRunner::launch(const std::shared_ptr<Frame> &in,
                                   const std::shared_ptr<Frame> &out,
                                   opencl::ElementCounters &counters)
{
    const bool traced = trace::enabled();
    const auto now = [&] { return traced ? trace::Clock::now() : trace::Clock::time_point(); };
    const auto start = now();
    Leases inLeases = launch_->in.bind(in, context_, counters);
    Leases outLeases = launch_->out.bind(out, context_, counters);
    const trace::Duration binding = now() - start;
    try {
        trace::Stages stages =
            context_->run(opencl::Job::of<&Launch::run>(launch_), timeout_, counters.trial);
        inLeases.complete();
        outLeases.complete();
        stages.upload += binding;
        return stages;
    } catch (const opencl::DeviceTimeout &) {
        inLeases.abandon();
        outLeases.abandon();
        launch_.reset(); // It is the hung lane's now, with both frames.
        throw;
    }
}

FrameReport DeviceRunner::run(Operation &operation, const std::shared_ptr<Frame> &in,
                              const std::shared_ptr<Frame> &out, opencl::ElementCounters &counters,
                              const CancelCheck &pace)
{
    if (!launch_)
        throw opencl::DeviceTimeout("The driver has not returned from an earlier launch");
    timeout_ = counters.timeout();
    launch_->pace = pace;
    launch_->launcher->update(operation);
    FrameReport report;
    try {
        report.stages = launch(in, out, counters);
    } catch (...) {
        if (launch_)
            launch_->unbind();
        throw;
    }
    launch_->unbind();
    launch_->launcher->collect(operation);

    const bool discrete = context_->device().memory == opencl::MemoryStrategy::Discrete;
    report.readBack = launch_->out.staged();
    if (report.readBack)
        (discrete ? counters.downloads : counters.hostCopies)++;
    report.route = launch_->in.route();
    if (launch_->in.staged()) {
        (discrete ? counters.uploads : counters.hostCopies)++;
        report.route = discrete ? Route::Upload : Route::Copy;
    }
    return report;
}

} // namespace clvideo
