// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/runner.h"
#include "schedule/scratch_frame.h"
#include "schedule/times.h"

namespace clvideo {

// Describes a stream's frames, so that a trial can make similar ones.
struct Workload {
    Workload(const Operation &operation, const Frame &input, const Frame &output);

    Geometry in;
    Geometry out;
    // Each is true if the frame is in our memory, or in memory that the device can import.
    bool inPooled;
    bool outPooled;
    double load; // See Operation::load().
};

// Times an operation on scratch frames that are like a stream's. The stream does not wait for it.
class Trial {
public:
    // Call this on the streaming thread. `pixels` is the input to copy, or null for made-up pixels.
    Trial(const Operation &operation, const Workload &work, const HostImage *pixels,
          opencl::Timeout timeout);

    // The remaining methods run in the background, and may throw opencl::DeviceError. If they are
    // cancelled, their result means nothing. Times and budgets are in milliseconds.

    // If the first frame takes longer than `budget`, it is cancelled and gives a lower bound.
    DeviceTimes onDevice(Runner &runner, double budget, const CancelCheck &cancelled);
    double onCpu(unsigned threads, const CancelCheck &cancelled);
    // Returns whether `candidate` is clearly faster than `best`, when they take turns.
    bool beats(Runner &candidate, Runner &best, double budget, const CancelCheck &cancelled);

private:
    void makeFrames();
    // Returns nothing if the frame ended within the budget, or else the time that it had taken.
    std::optional<double> warmUp(Runner &runner, double budget, const CancelCheck &cancelled);
    double time(Runner &runner, const CancelCheck &cancelled);

    const std::unique_ptr<Operation> operation_;
    const Workload work_;
    const std::shared_ptr<ElementRun> run_;
    std::shared_ptr<ScratchFrame> in_;
    std::shared_ptr<ScratchFrame> out_;
};

} // namespace clvideo
