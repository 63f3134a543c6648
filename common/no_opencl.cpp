// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes the place of every source that calls OpenCL, in a build without it.
#include "convert/opencl.h"
#include "debayer/opencl.h"
#include "hog/opencl.h"
#include "match/opencl.h"
#include "opencl/error.h"
#include "schedule/kernel_manager.h"

namespace clvideo {

std::shared_ptr<LazyContext> KernelManager::newLazyContext(const DeviceConfig & /*place*/)
{
    return nullptr;
}

void KernelManager::prepare(const std::shared_ptr<const Operation> & /*operation*/,
                            const Workload & /*work*/)
{
    task_ = std::make_shared<Task>([](const CancelCheck &) -> Result { throw opencl::NotBuilt(); });
}

// The rest need a device, and so are never reached.

void KernelManager::send(const std::shared_ptr<const Operation> &operation, const Workload &work,
                         const TaskRequest & /*order*/)
{
    prepare(operation, work);
}

std::unique_ptr<Launcher> convert::makeLauncher(const Plan & /*plan*/,
                                                opencl::Builder & /*builder*/)
{
    throw opencl::NotBuilt();
}

std::unique_ptr<Launcher> debayer::makeLauncher(const Parameters & /*parameters*/,
                                                opencl::Builder & /*builder*/)
{
    throw opencl::NotBuilt();
}

std::unique_ptr<Launcher> hog::makeLauncher(const Plan & /*plan*/, opencl::Builder & /*builder*/)
{
    throw opencl::NotBuilt();
}

std::unique_ptr<Launcher> match::makeLauncher(const Parameters & /*parameters*/,
                                              opencl::Builder & /*builder*/)
{
    throw opencl::NotBuilt();
}

} // namespace clvideo
