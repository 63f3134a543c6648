// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes the place of every source that calls OpenCL, in a build without it.
#include "schedule/kernel_factory.h"

namespace clvideo {

const char *KernelFactory::obstacle()
{
    return opencl::kNotBuiltText;
}

std::shared_ptr<KernelFactory> KernelFactory::create(const DeviceConfig & /*config*/)
{
    return nullptr;
}

} // namespace clvideo
