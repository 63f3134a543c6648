// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/builder.h"
#include "schedule/trial.h"

namespace clvideo {

// Builds, checks and benchmarks an operation's kernels, and keeps what it learns in the cache. All
// of this may take long, and belongs in the background. Failures are thrown as opencl::DeviceError.
// The methods return nothing if they are cancelled.
class KernelTuner {
public:
    // The cache, the operation and the workload must outlive the tuner.
    KernelTuner(std::shared_ptr<opencl::Context> context, Cache &cache, const Operation &operation,
                const Workload &work, opencl::Timeout timeout,
                CancelCheck cancelled = neverCancelled);

    // Builds the shape that was fastest in an earlier run, or else the first one that works.
    std::optional<CompiledKernels> makeFirst();
    // Builds one shape. Throws if its kernels fail their self-check.
    std::optional<CompiledKernels> make(opencl::Shape shape);
    // Benchmarks the other kernel variants, and then the fastest one's other work-group sizes.
    std::optional<CompiledKernels> tune(opencl::Shape first, Trial &trial, double budget);

private:
    const opencl::Device &device() const { return context_->device(); }
    void selfCheck(const CompiledKernels &compiled);
    bool agreesWithCpu(Runner &runner) const;
    std::string key(const char *topic, const std::string &detail) const;
    std::string shapeKey() const;

    const std::shared_ptr<opencl::Context> context_;
    Cache &cache_;
    const Operation &operation_;
    const Workload &work_;
    const opencl::Timeout timeout_;
    const CancelCheck cancelled_;
};

} // namespace clvideo
