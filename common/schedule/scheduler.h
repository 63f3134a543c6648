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
        double period = 0; // The milliseconds between a live stream's frames; 0 if it is not live.
    };

    enum class Outcome {
        Done,
        // The device failed, and may have spoilt the output. Call again with another.
        NeedsNewOutput,
    };

    // Waits for the compiler, and long searches, pass `checkpoint`.
    Scheduler(const DeviceConfig &place, const std::shared_ptr<opencl::ElementCounters> &counters,
              const std::shared_ptr<Statistics> &statistics, Warn warn, CancelCheck checkpoint);

    void setOperation(std::shared_ptr<Operation> operation);

    // Throws LostFrame, Interrupted, and under Policy::OpenCl opencl::DeviceError.
    Outcome process(const Settings &settings, const std::shared_ptr<Frame> &in,
                    const std::shared_ptr<Frame> &out);
    // Of the last frame that was done.
    const FrameReport &report() const { return report_; }

private:
    void startOver();
    void hearNews(Policy policy, const Workload &work);
    // Empty if the device can take the frame.
    std::string_view obstacle(Policy policy, const Frame &in, const Frame &out) const;
    void fail(Policy policy, const std::exception &error);
    void run(Backend backend, unsigned threads, const std::shared_ptr<Frame> &in,
             const std::shared_ptr<Frame> &out);
    void sendErrand(const Settings &settings, Workload work, Frame &in, Frame &out);
    bool wantsTuning(const Workload &work) const;

    const std::shared_ptr<opencl::ElementCounters> counters_;
    const std::shared_ptr<Statistics> statistics_;
    const Warn warn_;
    const CancelCheck checkpoint_;

    std::shared_ptr<Operation> operation_;
    cpu::RowBands bands_;
    KernelManager kernels_;
    BackendSelector selector_;

    FrameReport report_;
    double load_ = 0;
    uint64_t frames_ = 0;
    bool tuningSent_ = false;
    bool tuningNow_ = false;
    bool settled_ = false;
    std::string reason_;
    std::string fault_; // Once set, OpenCL stays off for the rest of the run.
};

} // namespace clvideo
