// SPDX-License-Identifier: LGPL-2.1-or-later
// The scheduler's only way to OpenCL. A build without OpenCL has no factory.
#pragma once

#include "opencl/error.h"
#include "schedule/device_config.h"
#include "schedule/trial.h"

namespace clvideo {

// What a background task has found. Each part may be missing.
struct TaskResult {
    std::optional<CompiledKernels> compiled{};
    std::optional<double> cpuTime{};
    std::optional<DeviceTimes> deviceTimes{};
    // If `compiled` is set, this can only be Cause::HostCpu.
    opencl::Unavailable unavailable{};
};

// Makes kernels for the device of one DeviceConfig. Its virtual methods must run on a background
// thread, and throw opencl::DeviceError.
class KernelFactory {
public:
    struct Request {
        std::shared_ptr<const Operation> operation;
        Workload work;
        std::shared_ptr<ElementRun> element;
    };

    // Says why this process cannot use OpenCL, if that is known without a driver, or returns null.
    static const char *obstacle();
    // Returns null if there is such an obstacle.
    static std::shared_ptr<KernelFactory> create(const DeviceConfig &config);
    virtual ~KernelFactory() = default;

    // Opens the device, and builds the first kernels that work. With `forAuto`, it stops at a
    // device that backend=auto does not use.
    virtual TaskResult build(const Request &request, bool forAuto,
                             const CancelCheck &cancelled) = 0;

    // Times a shape in the trial. With `tune`, it first looks for a faster shape, and returns that.
    virtual TaskResult measure(const Request &request, opencl::Shape shape, bool tune, Trial &trial,
                               double budget, const CancelCheck &cancelled) = 0;
};

} // namespace clvideo
