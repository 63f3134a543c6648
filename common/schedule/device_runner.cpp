// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/device_runner.h"

#include "opencl/error.h"
#include "opencl/imports.h"
#include "schedule/binding.h"

namespace clvideo {

// All that a lane touches.
struct DeviceRunner::Launch {
    std::unique_ptr<Launcher> launcher;
    Checkpoint pace;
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
    const opencl::Foreign *foreign = frame.foreign(0);
    return frame.residence(0).storage ||
           (foreign && opencl::mayImport(context_->device(), foreign->source()));
}

trace::Stages DeviceRunner::launch(const std::shared_ptr<Frame> &in,
                                   const std::shared_ptr<Frame> &out, opencl::Account &account)
{
    const bool traced = trace::enabled();
    const auto now = [&] { return traced ? trace::Clock::now() : trace::Clock::time_point(); };
    const auto start = now();
    Loans inLoans = launch_->in.bind(in, context_, account);
    Loans outLoans = launch_->out.bind(out, context_, account);
    const trace::Duration binding = now() - start;
    try {
        trace::Stages stages =
            context_->run(opencl::Job::of<&Launch::run>(launch_), timeout_, account.trial);
        inLoans.complete();
        outLoans.complete();
        stages.upload += binding;
        return stages;
    } catch (const opencl::DeviceTimeout &) {
        inLoans.abandon();
        outLoans.abandon();
        launch_.reset(); // It is the hung lane's now, with both frames.
        throw;
    }
}

Passage DeviceRunner::run(Operation &operation, const std::shared_ptr<Frame> &in,
                          const std::shared_ptr<Frame> &out, opencl::Account &account,
                          const Checkpoint &pace)
{
    if (!launch_)
        throw opencl::DeviceTimeout("The driver has not returned from an earlier launch");
    timeout_ = account.timeout();
    launch_->pace = pace;
    launch_->launcher->update(operation);
    Passage passage;
    try {
        passage.stages = launch(in, out, account);
    } catch (...) {
        if (launch_)
            launch_->unbind();
        throw;
    }
    launch_->unbind();
    launch_->launcher->collect(operation);

    const bool discrete = context_->device().memory == opencl::MemoryStrategy::Discrete;
    passage.readBack = launch_->out.staged();
    if (passage.readBack)
        (discrete ? account.downloads : account.hostCopies)++;
    passage.route = launch_->in.route();
    if (launch_->in.staged()) {
        (discrete ? account.uploads : account.hostCopies)++;
        passage.route = discrete ? Route::Upload : Route::Copy;
    }
    return passage;
}

} // namespace clvideo
