// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/runner.h"
#include "schedule/scratch_frame.h"
#include "schedule/times.h"

namespace clvideo {

// What a stream's frames are like.
struct Workload {
    Workload(const Operation &operation, const Frame &input, const Frame &output);

    Geometry in;
    Geometry out;
    // Whether each is in our memory, or in some that a device takes as readily.
    bool inPooled;
    bool outPooled;
    double load;
};

// Times an operation on frames like a stream's, which the stream does not wait for.
class Trial {
public:
    // On the streaming thread. `pixels` may be null.
    Trial(const Operation &operation, const Workload &work, const HostImage *pixels,
          opencl::Timeout timeout);

    // The rest run in the background, and may throw opencl::DeviceError.

    // A first frame that takes longer than `budget` is cut short, and its time so far returned.
    DeviceTimes onDevice(Runner &runner, double budget, const CancelCheck &checkpoint);
    double onCpu(unsigned threads, const CancelCheck &checkpoint);
    // Whether the challenger is clearly the faster, when they take turns.
    bool beats(Runner &challenger, Runner &holder, double budget, const CancelCheck &checkpoint);

private:
    void makeFrames();
    // Empty if the frame ended within the budget, else the time at which it was cut short.
    std::optional<double> warmUp(Runner &runner, double budget, const CancelCheck &checkpoint);
    double time(Runner &runner, const CancelCheck &checkpoint);

    const std::unique_ptr<Operation> operation_;
    const Workload work_;
    const std::shared_ptr<opencl::ElementCounters> counters_ =
        std::make_shared<opencl::ElementCounters>();
    std::shared_ptr<ScratchFrame> in_;
    std::shared_ptr<ScratchFrame> out_;
    bool slow_ = false;
};

} // namespace clvideo
