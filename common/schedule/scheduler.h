// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/row_bands.h"
#include "schedule/backend_selector.h"
#include "schedule/kernel_manager.h"

namespace clvideo {

// Runs each of an element's frames on the right backend, and records why.
// It lasts for one run of the element, and belongs to its streaming thread.
class Scheduler {
public:
    struct Settings {
        Policy policy = Policy::Auto;
        unsigned threads = 0;
        double period = 0; // A live stream's frames come this many ms apart. Otherwise it is 0.
    };

    enum class Outcome {
        Done,
        // The pipeline is stopping or seeking. The output is undefined, and must be dropped.
        Cancelled,
        // The device failed, and may have spoilt the output. Call again with another.
        NeedsNewOutput,
    };

    // Long frames, and waits for the compiler, end early when `flushing` returns true. Any thread
    // may call it.
    Scheduler(const DeviceConfig &config, const std::shared_ptr<ElementRun> &element, Warn warn,
              CancelCheck flushing);

    void setOperation(std::shared_ptr<Operation> operation);

    // Makes `out` from the inputs, with which the caller has called Operation::beginFrame(). A
    // launch that hangs keeps all of these frames. Throws LostFrame, and under Policy::OpenCl also
    // opencl::DeviceError.
    Outcome process(const Settings &settings, FrameList inputs, const std::shared_ptr<Frame> &out);
    // Describes the last frame that was done.
    const FrameReport &report() const { return report_; }

private:
    void startOver();
    bool wantsDevice(Policy policy) const;
    void collectResults(Policy policy, FrameList inputs, Frame &out);
    void apply(const TaskResult &result);
    // Says why the device cannot take the frame. The text is empty if it can.
    std::string_view obstacle(Policy policy, FrameList inputs, const Frame &out) const;
    void fail(Policy policy, const std::exception &error);
    void run(Backend backend, unsigned threads, FrameList inputs,
             const std::shared_ptr<Frame> &out);
    void startTrialIfDue(const Settings &settings, FrameList inputs, Frame &out);
    bool wantsTuning(FrameList inputs) const;
    void noteSources(FrameList inputs);
    void notePlan(std::string_view plan);

    const std::shared_ptr<ElementRun> element_;
    const Warn warn_;
    // A flush may end before the frame does, so the frame remembers that it was cancelled.
    std::atomic<bool> frameCancelled_{false};
    const CancelCheck cancelled_;

    std::shared_ptr<Operation> operation_;
    cpu::RowBands bands_;
    KernelManager kernels_;
    BackendSelector selector_;

    // These describe the current inputs. They are members so that a frame allocates nothing.
    std::vector<HostImage> images_;
    std::vector<Source> sources_;

    FrameReport report_;
    std::string plan_;
    double load_ = 0;
    uint64_t frames_ = 0;
    bool tuningStarted_ = false;
    bool lastTrialTunes_ = false;
    bool settled_ = false;
    std::string reason_;
    std::string whyNoOpenCl_; // Once this is set, OpenCL stays off for the rest of the run.
    std::string whyNotAuto_;  // Once this is set, only other policies than Auto use the device.
};

} // namespace clvideo
