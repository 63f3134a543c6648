// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/device_runner.h"

#include "opencl/error.h"
#include "opencl/first_launch.h"
#include "opencl/imports.h"
#include "schedule/frame_bindings.h"

namespace clvideo {

// The job owns all that it touches, because it may outlive the runner.
struct DeviceRunner::Launch {
    std::unique_ptr<Launcher> launcher;
    FrameBindings frames;
    std::atomic<bool> bound{false}; // This stays true while a cancelled job runs on.

    void run(opencl::Queue &queue) { frames.enqueue(queue, *launcher); }

    void unbind()
    {
        frames.unbind();
        bound = false;
    }

    // As a job, the release of the kernels is covered by the timeout.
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
    const opencl::ExternalMemory *external = frame.external(0);
    return frame.residence(0).memory ||
           (external && opencl::mayImport(context_->device(), external->source()));
}

// Returns false if this wait is cancelled too.
bool DeviceRunner::awaitCancelledLaunch(const CancelCheck &cancelled) const
{
    // A cancelled job may have four launches queued and a transfer, and each gets the whole
    // timeout.
    constexpr int kCommands = 5;
    const auto start = trace::Clock::now();
    const auto timedOut = [&] {
        return timeout_.count() != 0 &&
               trace::Clock::now() >
                   std::max(start, opencl::FirstLaunch::lastAllowedStall()) + kCommands * timeout_;
    };
    while (!launch_ || launch_->bound) {
        if (!launch_ || timedOut()) {
            throw opencl::DeviceTimeout(
                "The driver has not returned from an earlier launch (see the timeout property)");
        }
        if (cancelled())
            return false;
        std::this_thread::sleep_for(kPollInterval);
    }
    return true;
}

// Returns nothing if the job was cancelled and is still running.
std::optional<trace::Stages> DeviceRunner::launch(FrameList inputs,
                                                  const std::shared_ptr<Frame> &out,
                                                  ElementRun &element, const CancelCheck &cancelled)
{
    const bool traced = trace::enabled();
    const auto now = [&] { return traced ? trace::Clock::now() : trace::Clock::time_point(); };
    bool submitted = false;
    try {
        const auto start = now();
        launch_->bound = true;
        launch_->frames.bind(inputs, out, context_, element);
        const trace::Duration binding = now() - start;

        submitted = true;
        std::optional<trace::Stages> stages =
            context_->run(opencl::Job::of<&Launch::run>(launch_), element.jobOptions(), cancelled,
                          [](void *launch) { static_cast<Launch *>(launch)->unbind(); });
        if (stages) {
            launch_->frames.complete();
            launch_->unbind();
            stages->upload += binding;
        }
        return stages;
    } catch (const opencl::DeviceTimeout &) {
        if (!submitted) {
            launch_->unbind();
            throw;
        }
        launch_->frames.abandon();
        launch_.reset(); // The hung job owns it now, with all the frames.
        throw;
    } catch (...) {
        launch_->unbind();
        throw;
    }
}

FrameReport DeviceRunner::run(Operation &operation, FrameList inputs,
                              const std::shared_ptr<Frame> &out, ElementRun &element,
                              const CancelCheck &cancelled)
{
    timeout_ = element.timeout;
    if (!awaitCancelledLaunch(cancelled))
        return {};
    launch_->launcher->update(operation);
    const std::optional<trace::Stages> stages = launch(inputs, out, element, cancelled);
    if (!stages)
        return {};
    launch_->launcher->collect(operation);

    const bool discrete = context_->device().memory == opencl::MemoryStrategy::Discrete;
    TransferCounters &transfers = element.transfers;
    FrameReport report{launch_->frames.route(), *stages, launch_->frames.outputStaged()};
    if (report.readBack)
        (discrete ? transfers.downloads : transfers.hostCopies)++;
    if (const int staged = launch_->frames.stagedInputs(); staged > 0) {
        (discrete ? transfers.uploads : transfers.hostCopies) += staged;
        report.route = discrete ? Route::Upload : Route::Copy;
    }
    return report;
}

std::string_view DeviceRunner::plan() const
{
    return launch_->launcher->plan();
}

} // namespace clvideo
