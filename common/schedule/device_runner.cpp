// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/device_runner.h"

#include "opencl/error.h"
#include "schedule/binding.h"

namespace clvideo {
namespace {

void settle(Loans &loans, void (opencl::Storage::Loan::*outcome)())
{
    for (opencl::Storage::Loan &loan : loans) {
        if (loan)
            (loan.*outcome)();
    }
}

} // namespace

// All that a lane touches.
struct DeviceRunner::Launch {
    std::unique_ptr<Launcher> launcher;
    Checkpoint pace;
    Binding in{Access::Read};
    Binding out{Access::Write};

    void run(opencl::Queue &queue)
    {
        queue.pace(pace ? &pace : nullptr);
        const opencl::DeviceImage &source = in.acquire(queue);
        launcher->enqueue(queue, source, out.acquire(queue));
        in.release(queue);
        out.release(queue);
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

void DeviceRunner::launch(const std::shared_ptr<Frame> &in, const std::shared_ptr<Frame> &out,
                          bool trial)
{
    Loans inLoans = launch_->in.bind(in, context_);
    Loans outLoans = launch_->out.bind(out, context_);
    try {
        context_->run(opencl::Job::of<&Launch::run>(launch_), timeout_, trial);
    } catch (const opencl::DeviceTimeout &) {
        settle(inLoans, &opencl::Storage::Loan::abandon);
        settle(outLoans, &opencl::Storage::Loan::abandon);
        launch_.reset(); // It is the hung lane's now, with both frames.
        throw;
    }
    settle(inLoans, &opencl::Storage::Loan::complete);
    settle(outLoans, &opencl::Storage::Loan::complete);
}

Route DeviceRunner::run(Operation &operation, const std::shared_ptr<Frame> &in,
                        const std::shared_ptr<Frame> &out, opencl::Account &account,
                        const Checkpoint &pace)
{
    if (!launch_)
        throw opencl::DeviceTimeout("The driver has not returned from an earlier launch");
    timeout_ = account.timeout();
    launch_->pace = pace;
    launch_->launcher->update(operation);
    try {
        launch(in, out, account.trial);
    } catch (...) {
        if (launch_)
            launch_->unbind();
        throw;
    }
    launch_->unbind();
    launch_->launcher->collect(operation);

    const bool discrete = context_->device().memory == opencl::MemoryStrategy::Discrete;
    if (launch_->out.staged())
        (discrete ? account.downloads : account.hostCopies)++;
    if (!launch_->in.staged())
        return Route::Pool;
    (discrete ? account.uploads : account.hostCopies)++;
    return discrete ? Route::Upload : Route::Copy;
}

} // namespace clvideo
