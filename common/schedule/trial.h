// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/own_frame.h"
#include "schedule/runner.h"
#include "schedule/times.h"

namespace clvideo {

// What a stream's frames are like.
struct Work {
    Work(const Operation &operation, const Frame &input, const Frame &output);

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
    Trial(const Operation &operation, const Work &work, const HostImage *pixels,
          opencl::Timeout timeout);

    // The rest run in the background, and may throw opencl::DeviceError.

    // A first frame that takes longer than `budget` is cut short, and its time so far returned.
    DeviceTimes onDevice(Runner &runner, double budget, const Checkpoint &checkpoint);
    double onCpu(unsigned threads, const Checkpoint &checkpoint);
    // Whether the challenger is clearly the faster, when they take turns.
    bool beats(Runner &challenger, Runner &holder, double budget, const Checkpoint &checkpoint);

private:
    void makeFrames();
    // Empty if the frame ended within the budget, else the time at which it was cut short.
    std::optional<double> warmUp(Runner &runner, double budget, const Checkpoint &checkpoint);
    double time(Runner &runner, const Checkpoint &checkpoint);

    const std::unique_ptr<Operation> operation_;
    const Work work_;
    const std::shared_ptr<opencl::Account> account_ = std::make_shared<opencl::Account>();
    std::shared_ptr<OwnFrame> in_;
    std::shared_ptr<OwnFrame> out_;
    bool slow_ = false;
};

} // namespace clvideo
