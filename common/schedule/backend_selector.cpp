// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/backend_selector.h"

#include <glib.h>

namespace clvideo {
namespace {

// A window of frames ends when it is full, or when it has kFewestFrames and has lasted for
// kLongWindow.
constexpr size_t kShortWindowFrames = 8;
constexpr size_t kFewestFrames = 3;
constexpr std::chrono::milliseconds kLongWindow(500);

// A compiler or a trial beside the stream slows a frame by this factor at most.
constexpr double kLargestDisturbance = 4;
// No other kernel shape is faster by more than this factor.
constexpr double kLargestTuningGain = 16;
// A first frame gets this much more time, for its allocations.
constexpr double kSlackMs = 250;
// A live stream moves to the device only if it needs no more than this part of the time.
constexpr double kHeadroom = 0.9;

// The pause between trials of the idle backend grows each time. It lasts for at least so many
// frames, so that trials take only a small part of the time.
constexpr double kFirstPauseMs = 2'000;
constexpr double kLongestPauseMs = 600'000;
constexpr double kFramesPerPause = 200;

std::string formatMs(double milliseconds)
{
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> text{};
    g_ascii_formatd(text.data(), text.size(), milliseconds < 10 ? "%.2f" : "%.0f", milliseconds);
    return text.data() + std::string(" ms");
}

} // namespace

void BackendSelector::reset()
{
    cpu_.reset();
    device_.reset();
    trialPending_ = false;
    liveTime_ = trialPause_ = 0;
    count_ = 0;
    shortWindow_ = true;
    constraints_ = {};
    publish();
}

bool BackendSelector::measures() const
{
    return constraints_.policy == Policy::Auto ||
           (constraints_.policy == Policy::Offload && constraints_.period > 0);
}

Backend BackendSelector::decide(const Constraints &constraints)
{
    if (constraints.policy != constraints_.policy || constraints.period != constraints_.period ||
        constraints.context != constraints_.context) {
        constraints_ = constraints;
        publish();
    }
    // A linked element may have changed the choice for all of us.
    if (node_.choice() != explained_)
        explain();
    return explained_;
}

void BackendSelector::record(const FrameTiming &timing, Span<Source> sources)
{
    if (timing.backend != last_.backend) {
        count_ = 0;
        shortWindow_ = true;
    }
    if (count_ == 0) {
        opened_ = timing.end;
        disturbed_ = false;
        mappedBefore_ = output_.mappedOutside;
    }
    last_ = timing;
    sources_.assign(sources.begin(), sources.end());
    disturbed_ |= timing.disturbed;
    window_[count_++] = timing.time;
    if (count_ == (shortWindow_ ? kShortWindowFrames : window_.size()) ||
        (count_ >= kFewestFrames && timing.end - opened_ >= kLongWindow))
        closeWindow();
}

void BackendSelector::closeWindow()
{
    liveTime_ = medianOf(window_.begin(), window_.begin() + count_);
    mappedPart_ = std::min(1.0, static_cast<double>(output_.mappedOutside - mappedBefore_) /
                                    static_cast<double>(count_ - 1));
    double uploaded = 1;
    for (const Source &source : sources_)
        uploaded -= source.resident ? source.part : 0;
    const auto update = [&](double &known, double seen) {
        if (!disturbed_ || seen < known || seen > kLargestDisturbance * known)
            known = seen;
    };
    if (last_.backend == Backend::Cpu && !cpu_)
        cpu_ = liveTime_;
    else if (last_.backend == Backend::Cpu)
        update(*cpu_, liveTime_);
    else if (device_)
        update(device_->kernel, std::max(liveTime_ - uploaded * device_->upload, 0.0));
    if (device_ && last_.backend == Backend::OpenCl)
        device_->lowerBound = false;

    count_ = 0;
    shortWindow_ = trialPending_ = false;
    publish();
}

void BackendSelector::learn(std::optional<double> cpu, std::optional<DeviceTimes> device,
                            Clock::time_point now)
{
    if (!cpu && !device)
        return;
    cpu_ = cpu ? cpu : cpu_;
    device_ = device ? device : device_;
    count_ = 0;
    shortWindow_ = trialPending_ = true;
    postponeTrials(now);
}

void BackendSelector::postponeTrials(Clock::time_point now)
{
    trialPause_ = std::clamp(4 * trialPause_, kFirstPauseMs, kLongestPauseMs);
    const double cpu = cpu_.value_or(0);
    const double device = device_ ? device_->kernel : 0;
    // A large difference between the backends is unlikely to be noise, so the pause is longer.
    const double odds = cpu > 0 && device > 0 ? std::max(cpu / device, device / cpu) : 1;
    const double pause = std::max(std::min(odds * trialPause_, kLongestPauseMs),
                                  kFramesPerPause * std::max(cpu, device));
    nextTrial_ = now + std::chrono::milliseconds(static_cast<int64_t>(pause));
}

double BackendSelector::spareTime() const
{
    return constraints_.period * std::max(0.0, 1 - node_.othersShare(constraints_.context));
}

bool BackendSelector::keepsUp() const
{
    const double time = node_.timeOnDevice(*device_);
    // If the CPU cannot keep up either, the faster backend drops fewer frames.
    const double limit = std::max(spareTime(), cpu_ > constraints_.period ? *cpu_ : 0);
    return time <= limit * (node_.choice() == Backend::OpenCl ? 1 : kHeadroom);
}

void BackendSelector::publish()
{
    PlacementNode::Costs costs{0, device_.value_or(DeviceTimes()), mappedPart_,
                               constraints_.context};
    if (device_ && constraints_.period > 0)
        costs.share = node_.timeOnDevice(*device_) / constraints_.period;
    const bool usable = constraints_.context && constraints_.policy != Policy::Cpu;
    if (usable && constraints_.policy == Policy::Auto && cpu_ && device_)
        costs.cpu = *cpu_;
    else if (usable &&
             (!measures() || (constraints_.policy == Policy::Offload && device_ && keepsUp())))
        costs.cpu = PlacementNode::kForbidden;
    else
        costs.device.kernel = PlacementNode::kForbidden;
    node_.update(costs, sources_);
    explain();
}

void BackendSelector::explain()
{
    explained_ = node_.choice();
    const double device = device_ ? node_.timeOnDevice(*device_) : 0;
    // Under backend=opencl there is no trial, so the frames' own time is all that is known.
    const bool untried = !device_ && last_.backend == Backend::OpenCl;
    statistics_.setTimes(cpu_.value_or(0), untried ? liveTime_ : device);

    // The text is built in place, so that a settled stream allocates nothing.
    if (constraints_.policy == Policy::OpenCl) {
        reason_ = "backend=opencl was set";
    } else if (!measures()) {
        reason_ = "backend=offload was set, and the device works";
    } else if (!informed()) {
        reason_ = "The device is being timed in the background";
    } else if (constraints_.policy == Policy::Offload) {
        reason_.assign("backend=offload was set, and OpenCL ")
            .append(device <= spareTime() && onDevice() ? "keeps up"
                    : onDevice()                        ? "falls less behind than the CPU"
                                                        : "cannot safely keep up")
            .append(": it takes ")
            .append(formatMs(device))
            .append(", and a frame comes every ")
            .append(formatMs(constraints_.period));
        if (spareTime() < constraints_.period)
            reason_.append(", of which other elements leave it ").append(formatMs(spareTime()));
    } else {
        reason_.assign("A frame takes ")
            .append(formatMs(*cpu_))
            .append(" on the CPU, and ")
            .append(formatMs(device))
            .append(" on OpenCL with its transfers");
        if ((device < *cpu_) != onDevice())
            reason_.append(
                ". A change would gain too little, or cost the neighbouring elements more");
        else if (!onDevice() && device < kUsualPeriodMs)
            reason_.append(". To keep the CPU free, set backend=offload");
    }
    if (measures() && informed() && device_->lowerBound)
        reason_.append(". The OpenCL time is a lower bound, because its trial was cut short");
}

std::optional<Backend> BackendSelector::dueTrial(Clock::time_point now) const
{
    if (!measures() || liveTime_ == 0 || (device_ && now < nextTrial_))
        return std::nullopt;
    if (!device_ || !onDevice())
        return Backend::OpenCl;
    return constraints_.policy == Policy::Auto ? std::optional(Backend::Cpu) : std::nullopt;
}

double BackendSelector::timeToBeat() const
{
    return std::max(liveTime_, constraints_.policy == Policy::Offload ? constraints_.period : 0);
}

double BackendSelector::budget() const
{
    return kLargestDisturbance * timeToBeat() + kSlackMs;
}

bool BackendSelector::deviceMatters() const
{
    if (onDevice())
        return true;
    return device_ && device_->kernel < std::min(kLargestTuningGain * timeToBeat(), budget());
}

} // namespace clvideo
