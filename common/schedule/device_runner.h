// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/account.h"
#include "opencl/context.h"
#include "schedule/frame.h"
#include "schedule/operation.h"
#include "schedule/route.h"

namespace clvideo {

// Runs frames through a launcher. Once it has timed out it is spent.
class DeviceRunner {
public:
    DeviceRunner(std::shared_ptr<opencl::Context> context, std::unique_ptr<Launcher> launcher);
    DeviceRunner(const DeviceRunner &) = delete;
    DeviceRunner &operator=(const DeviceRunner &) = delete;
    ~DeviceRunner();

    const opencl::Context &context() const { return *context_; }

    // Returns when the kernels have finished. After opencl::DeviceTimeout, the driver keeps both
    // frames, and may still write to `out`. With `pace`, launches go one by one, and each passes
    // it.
    Route run(Operation &operation, const std::shared_ptr<Frame> &in,
              const std::shared_ptr<Frame> &out, opencl::Account &account,
              const Checkpoint &pace = {});

private:
    struct Launch;

    void launch(const std::shared_ptr<Frame> &in, const std::shared_ptr<Frame> &out, bool trial);

    std::shared_ptr<opencl::Context> context_;
    std::shared_ptr<Launch> launch_;
    opencl::Timeout timeout_ = std::chrono::seconds(2);
};

} // namespace clvideo
