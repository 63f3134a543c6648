// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/builder.h"
#include "schedule/lazy_context.h"
#include "schedule/trial.h"

namespace clvideo {

// Makes and races kits, and remembers what it learns in the cache. All of it may take long, and
// belongs in the background. Failures are thrown as opencl::DeviceError.
class KernelTuner {
public:
    KernelTuner(LazyContext &site, const Operation &operation, const Workload &work,
                opencl::Timeout timeout, const CancelCheck &checkpoint);

    const opencl::Device &device() const { return context_->device(); }

    // The shape that won before, or else the first of the profile's that works.
    CompiledKernels firstVariant();
    // Throws if its kernels fail their self-check.
    CompiledKernels make(opencl::Shape shape);
    // Races the other classes of kernel, and then the winner's other work-groups.
    CompiledKernels tune(opencl::Shape first, Trial &trial, double budget);

private:
    void check(const CompiledKernels &compiled);
    bool passesProbes(Runner &runner) const;
    std::string key(const char *topic, const std::string &subject) const;
    std::string shapeKey() const;

    const Operation &operation_;
    const Workload &work_;
    const opencl::Timeout timeout_;
    const CancelCheck &checkpoint_;
    Cache &cache_;
    const std::shared_ptr<opencl::Context> context_;
};

} // namespace clvideo
