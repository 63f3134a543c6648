// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/account.h"
#include "opencl/device.h"
#include "schedule/frame.h"
#include "schedule/operation.h"
#include "schedule/route.h"

namespace clvideo {

// Runs one element's frames on a device. Once it has thrown opencl::DeviceError it is spent.
class DeviceRunner {
public:
    DeviceRunner(const opencl::Device &device, std::shared_ptr<opencl::Account> account);
    DeviceRunner(const DeviceRunner &) = delete;
    DeviceRunner &operator=(const DeviceRunner &) = delete;
    ~DeviceRunner();

    // Compiles, so it may take long.
    void load(const Operation &operation, opencl::DeviceClass shape);

    // Returns when the kernels have finished. After opencl::DeviceTimeout, the driver keeps both
    // frames, and may still write to `out`.
    Route run(Operation &operation, const std::shared_ptr<Frame> &in,
              const std::shared_ptr<Frame> &out);

private:
    struct Launch;

    void launch(const std::shared_ptr<Frame> &in, const std::shared_ptr<Frame> &out);

    std::shared_ptr<opencl::Context> context_;
    std::shared_ptr<opencl::Account> account_;
    std::shared_ptr<Launch> launch_;
    bool firstLaunch_ = true;
};

} // namespace clvideo
