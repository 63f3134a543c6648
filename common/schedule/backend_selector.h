// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/placement_node.h"

#include <array>
#include <optional>

namespace clvideo {

enum class Policy { Auto, Offload, OpenCl, Cpu };

// Names the backend for one element's frames, from the times of live frames on the one in use and
// of trials on the other. It makes no OpenCL call, and reads no clock.
class BackendSelector {
public:
    struct Constraints {
        Policy policy = Policy::Cpu;
        double period = 0;             // Between a live stream's frames; 0 if it is not live.
        const void *context = nullptr; // Null while the device cannot take a frame.
    };

    struct FrameTiming {
        Backend backend;
        double time;
        Clock::time_point end;
        bool disturbed = false; // Whether a compiler or a trial ran meanwhile.
        bool resident = false;  // Whether the input was on the device already.
        const opencl::ElementCounters *maker = nullptr;
    };

    BackendSelector(const opencl::ElementCounters &counters, Statistics &statistics)
        : counters_(counters), statistics_(statistics), node_(&counters)
    {
    }

    // The work has changed, and nothing is known of it.
    void reset();
    // For the next frame.
    Backend decide(const Constraints &terms);
    // Why, if the terms left a choice.
    const std::string &reason() const { return reason_; }

    void record(const FrameTiming &lap);
    void learn(std::optional<double> cpu, std::optional<DeviceTimes> device, Clock::time_point now);
    void postponeTrials(Clock::time_point now);

    // The backend that should be timed in the background, if any.
    std::optional<Backend> dueTrial(Clock::time_point now) const;
    // How long a frame may take in a trial before it is plain that the device has lost.
    double budget() const;
    // Whether the device is in use, or near enough that a better kernel might win.
    bool deviceMatters() const;
    // Whether the choice rests on all that the terms call for.
    bool informed() const
    {
        return !measures() || (device_ && (cpu_ || constraints_.policy == Policy::Offload));
    }
    // Whether it has also taken in the last trial.
    bool decided() const { return informed() && !(measures() && fresh_); }
    bool onDevice() const { return explained_ == Backend::OpenCl; }

private:
    bool measures() const;
    // Of a live stream's period, what other elements leave of the device.
    double spareTime() const;
    bool keepsUp() const;
    double timeToBeat() const;
    void closeWindow();
    void publish();
    void explain();

    const opencl::ElementCounters &counters_;
    Statistics &statistics_;
    PlacementNode node_;
    Constraints constraints_;
    Backend explained_ = Backend::Cpu;
    std::string reason_;

    std::optional<double> cpu_;
    std::optional<DeviceTimes> device_;
    bool fresh_ = false; // A trial's result waits for a window that the trial did not disturb.
    double live_ = 0;
    double mapped_ = 1;
    Clock::time_point nextTrial_;
    double trialPause_ = 0;

    // The frames since the last choice.
    std::array<double, 32> laps_{};
    size_t count_ = 0;
    bool hurried_ = true;
    FrameTiming last_{};
    Clock::time_point opened_;
    bool disturbed_ = false;
    uint64_t mappedBefore_ = 0;
};

} // namespace clvideo
