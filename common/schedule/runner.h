// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cancel.h"
#include "opencl/element_counters.h"
#include "opencl/job_executor.h"
#include "opencl/route.h"
#include "opencl/shape.h"
#include "schedule/frame.h"
#include "schedule/operation.h"

namespace clvideo {

// How a frame went.
struct FrameReport {
    Route route = Route::Host;
    trace::Stages stages;  // The device's are 0 unless they are traced.
    bool readBack = false; // Whether the output was copied into someone else's memory.
};

// Runs frames on one device.
class Runner {
public:
    virtual ~Runner() = default;

    virtual const opencl::JobExecutor &context() const = 0;
    virtual uint64_t maxAllocation() const = 0;
    // Whether the frame is likely to need no copy.
    virtual bool takesInPlace(Frame &frame) const = 0;

    // Returns when the kernels have finished. After opencl::DeviceTimeout, the driver keeps both
    // frames, and may still write to `out`. With `pace`, launches go one by one, and each passes
    // it.
    virtual FrameReport run(Operation &operation, const std::shared_ptr<Frame> &in,
                            const std::shared_ptr<Frame> &out, opencl::ElementCounters &counters,
                            const CancelCheck &pace) = 0;
};

// An operation's kernels in one shape, built and checked.
struct CompiledKernels {
    opencl::Shape shape;
    std::string fingerprint;
    std::shared_ptr<Runner> runner;
    bool tuned = false; // Whether the shape has been measured against the others.
};

} // namespace clvideo
