// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/element_run.h"
#include "schedule/placement_node.h"

#include <array>
#include <optional>

namespace clvideo {

// These are the values of the `backend` property.
enum class Policy { Auto, Offload, OpenCl, Cpu };

// Chooses the backend for one element's frames. It times real frames on the backend in use, and
// asks for trials on the other. It makes no OpenCL call and reads no clock, so tests can make up
// the times. All times are in milliseconds.
class BackendSelector {
public:
    struct Constraints {
        Policy policy = Policy::Cpu;
        double period = 0; // A live stream's frames come this far apart. Otherwise it is 0.
        // This identifies the device, and is null while that cannot take a frame.
        const void *context = nullptr;
    };

    struct FrameTiming {
        Backend backend;
        double time;
        Clock::time_point end;
        bool disturbed = false; // A compiler or a trial ran at the same time.
    };

    BackendSelector(const OutputUsage &output, Statistics &statistics)
        : output_(output), statistics_(statistics), node_(&output)
    {
    }

    // Forgets all times, because the work has changed.
    void reset();
    // Returns the backend for the next frame.
    Backend decide(const Constraints &constraints);
    // Returns the reason for the last choice. It applies only if the device could take the frame.
    const std::string &reason() const { return reason_; }

    // Takes the time of a real frame.
    void record(const FrameTiming &timing, Span<Source> sources = {});
    // Takes the result of a trial.
    void learn(std::optional<double> cpu, std::optional<DeviceTimes> device, Clock::time_point now);
    void postponeTrials(Clock::time_point now);

    // Returns the backend that should be timed in the background now, if any.
    std::optional<Backend> dueTrial(Clock::time_point now) const;
    // Returns how long a trial frame may take before the device has clearly lost.
    double budget() const;
    // Returns whether the device is in use, or is close enough that a better kernel might win.
    bool deviceMatters() const;
    // Returns whether every time that the policy needs has been measured.
    bool informed() const
    {
        return !measures() || (device_ && (cpu_ || constraints_.policy == Policy::Offload));
    }
    // Returns whether the choice also reflects the last trial.
    bool decided() const { return informed() && !(measures() && trialPending_); }
    bool onDevice() const { return explained_ == Backend::OpenCl; }

private:
    bool measures() const;
    // Returns the device time that other elements leave free in each frame period.
    double spareTime() const;
    bool keepsUp() const;
    double timeToBeat() const;
    void closeWindow();
    void publish();
    void explain();

    const OutputUsage &output_;
    Statistics &statistics_;
    PlacementNode node_;
    Constraints constraints_;
    Backend explained_ = Backend::Cpu; // This is the choice that reason_ describes.
    std::string reason_;

    std::optional<double> cpu_;
    std::optional<DeviceTimes> device_;
    // A trial's result is applied after the next window, which that trial has not disturbed.
    bool trialPending_ = false;
    double liveTime_ = 0;   // This is the median of the last window.
    double mappedPart_ = 1; // This part of the output is mapped by others than our elements.
    Clock::time_point nextTrial_;
    double trialPause_ = 0;

    // A window holds the times of the frames since the last choice.
    std::array<double, 32> window_{};
    size_t count_ = 0;
    bool shortWindow_ = true;
    FrameTiming last_{};
    std::vector<Source> sources_; // These are the last frame's.
    Clock::time_point opened_;
    bool disturbed_ = false;
    uint64_t mappedBefore_ = 0;
};

} // namespace clvideo
