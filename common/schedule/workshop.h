// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/builder.h"
#include "schedule/site.h"
#include "schedule/trial.h"

namespace clvideo {

// Makes and races kits, and remembers what it learns in the cache. All of it may take long, and
// belongs in the background. Failures are thrown as opencl::DeviceError.
class Workshop {
public:
    Workshop(Site &site, const Operation &operation, const Work &work, opencl::Timeout timeout,
             const Checkpoint &checkpoint);

    const opencl::Device &device() const { return context_->device(); }

    // The shape that won before, or else the first of the profile's that works.
    Kit firstKit();
    // Throws if its kernels fail their self-check.
    Kit make(opencl::Shape shape);
    // Races the other classes of kernel, and then the winner's other work-groups.
    Kit tune(opencl::Shape first, Trial &trial, double budget);

private:
    void check(const Kit &kit);
    bool passesProbes(Runner &runner) const;
    std::string key(const char *topic, const std::string &subject) const;
    std::string shapeKey() const;

    const Operation &operation_;
    const Work &work_;
    const opencl::Timeout timeout_;
    const Checkpoint &checkpoint_;
    Cache &cache_;
    const std::shared_ptr<opencl::Context> context_;
};

} // namespace clvideo
