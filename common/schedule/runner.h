// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cancel.h"
#include "opencl/route.h"
#include "opencl/shape.h"
#include "schedule/element_run.h"
#include "schedule/frame.h"
#include "schedule/operation.h"

namespace clvideo {

// How one frame was processed.
struct FrameReport {
    // With several inputs, this is the route that costs most. A device without inputs has none.
    Route route = Route::Host;
    trace::Stages stages;  // A device's times are 0 unless they are traced.
    bool readBack = false; // This is true if the output was copied into memory that is not ours.
};

// Runs frames on one device.
class Runner {
public:
    virtual ~Runner() = default;

    virtual const opencl::JobExecutor &context() const = 0;
    // Returns the bytes in the device's largest buffer.
    virtual uint64_t maxAllocation() const = 0;
    // Returns whether the frame is likely to need no copy.
    virtual bool takesInPlace(Frame &frame) const = 0;

    // Returns when the kernels have finished, or soon after `cancelled` returns true. The output of
    // a cancelled frame is undefined. Throws opencl::DeviceError. After a cancellation or an
    // opencl::DeviceTimeout, the driver may keep all the frames, and may still write to `out`.
    virtual FrameReport run(Operation &operation, FrameList inputs,
                            const std::shared_ptr<Frame> &out, ElementRun &element,
                            const CancelCheck &cancelled = neverCancelled) = 0;
    // Returns Launcher::plan(). Call it only after a frame that ran to its end.
    virtual std::string_view plan() const = 0;
};

// An operation's kernels in one shape, built and checked.
struct CompiledKernels {
    opencl::Shape shape;
    std::string fingerprint;
    std::shared_ptr<Runner> runner;
    bool tuned = false; // This is true if the shape has been benchmarked against the others.
};

} // namespace clvideo
