// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/runner.h"
#include "schedule/scratch_frame.h"
#include "schedule/times.h"

namespace clvideo {

// Describes a stream's frames, so that a trial can make similar ones.
struct Workload {
    struct Buffer {
        Geometry geometry;
        bool pooled; // The frame is in our memory, or in memory that the device can import.
    };
    struct Input : Buffer {
        size_t first; // See firstListing().
    };

    // Without a runner, only our memory counts as pooled.
    Workload(FrameList frames, Frame &output, const Runner *runner = nullptr);

    std::vector<Input> inputs;
    Buffer out;
    bool inPlace;
};

// Times an operation on scratch frames that are like a stream's. The stream does not wait for it.
class Trial {
public:
    // Call this on the streaming thread. `pixels` are the inputs to copy. If the list is empty, the
    // pixels are made up. Throws LostFrame.
    Trial(const Operation &operation, Workload work, FrameList pixels, opencl::Timeout timeout);

    // The remaining methods run in the background, and may throw opencl::DeviceError. If they are
    // cancelled, their result means nothing. Times and budgets are in milliseconds.

    // If the first frame takes longer than `budget`, it is cancelled and gives a lower bound.
    DeviceTimes onDevice(Runner &runner, double budget, const CancelCheck &cancelled);
    double onCpu(unsigned threads, const CancelCheck &cancelled);
    // Returns whether `candidate` is clearly faster than `best`, when they take turns.
    bool beats(Runner &candidate, Runner &best, double budget, const CancelCheck &cancelled);

private:
    void makeInputs(FrameList pixels);
    void makeFrames();
    void touchInputs();
    void recycleOutput();
    // Returns nothing if the frame ended within the budget, or else the time that it had taken.
    std::optional<double> warmUp(Runner &runner, double budget, const CancelCheck &cancelled);
    double time(Runner &runner, const CancelCheck &cancelled);

    const std::unique_ptr<Operation> operation_;
    const Workload work_;
    const std::shared_ptr<ElementRun> run_;
    std::vector<std::shared_ptr<Frame>> inputs_;
    std::vector<ScratchFrame *> distinctInputs_;
    std::shared_ptr<ScratchFrame> out_;
};

} // namespace clvideo
