// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/referee.h"

#include <glib.h>

namespace clvideo {
namespace {

// A window of frames ends when it is full, or has a few and has been open for long.
constexpr size_t kHurriedLaps = 8;
constexpr size_t kFewestLaps = 3;
constexpr std::chrono::milliseconds kLongWindow(500);

// Beyond what a compiler or a trial beside the stream can explain.
constexpr double kGross = 4;
// No other shape of kernel makes up for this.
constexpr double kHopeless = 16;
// For a first frame's allocations.
constexpr double kSlackMs = 250;
// To take up a live stream, the device needs room to spare.
constexpr double kHeadroom = 0.9;

// The idle backend is tried again ever more rarely, and for at most this part of the time.
constexpr double kFirstPauseMs = 2'000;
constexpr double kLongestPauseMs = 600'000;
constexpr double kFramesPerPause = 200;

std::string inWords(double milliseconds)
{
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> text{};
    g_ascii_formatd(text.data(), text.size(), milliseconds < 10 ? "%.2f" : "%.0f", milliseconds);
    return text.data() + std::string(" ms");
}

} // namespace

void Referee::reset()
{
    cpu_.reset();
    device_.reset();
    fresh_ = false;
    live_ = trialPause_ = 0;
    count_ = 0;
    hurried_ = true;
    terms_ = {};
    publish();
}

bool Referee::measures() const
{
    return terms_.policy == Policy::Auto || (terms_.policy == Policy::Offload && terms_.period > 0);
}

Backend Referee::decide(const Terms &terms)
{
    if (terms.policy != terms_.policy || terms.period != terms_.period ||
        terms.context != terms_.context) {
        terms_ = terms;
        publish();
    }
    // A neighbour may have chosen for us.
    if (neighbour_.choice() != explained_)
        explain();
    return explained_;
}

void Referee::record(const Lap &lap)
{
    if (lap.backend != last_.backend) {
        count_ = 0;
        hurried_ = true;
    }
    if (count_ == 0) {
        opened_ = lap.end;
        disturbed_ = false;
        mappedBefore_ = account_.mappedOutside;
    }
    last_ = lap;
    disturbed_ |= lap.disturbed;
    laps_[count_++] = lap.time;
    if (count_ == (hurried_ ? kHurriedLaps : laps_.size()) ||
        (count_ >= kFewestLaps && lap.end - opened_ >= kLongWindow))
        closeWindow();
}

void Referee::closeWindow()
{
    live_ = medianOf(laps_.begin(), laps_.begin() + count_);
    mapped_ = std::min(1.0, static_cast<double>(account_.mappedOutside - mappedBefore_) /
                                static_cast<double>(count_ - 1));
    const auto update = [&](double &known, double seen) {
        if (!disturbed_ || seen < known || seen > kGross * known)
            known = seen;
    };
    if (last_.backend == Backend::Cpu && !cpu_)
        cpu_ = live_;
    else if (last_.backend == Backend::Cpu)
        update(*cpu_, live_);
    else if (device_)
        update(device_->kernel, std::max(live_ - (last_.resident ? 0 : device_->upload), 0.0));

    count_ = 0;
    hurried_ = fresh_ = false;
    publish();
}

void Referee::learn(std::optional<double> cpu, std::optional<DeviceTimes> device,
                    Clock::time_point now)
{
    if (!cpu && !device)
        return;
    cpu_ = cpu ? cpu : cpu_;
    device_ = device ? device : device_;
    count_ = 0;
    hurried_ = fresh_ = true;
    postponeTrials(now);
}

void Referee::postponeTrials(Clock::time_point now)
{
    trialPause_ = std::clamp(4 * trialPause_, kFirstPauseMs, kLongestPauseMs);
    const double cpu = cpu_.value_or(0);
    const double device = device_ ? device_->kernel : 0;
    // The clearer the loss, the less likely it was by chance.
    const double odds = cpu > 0 && device > 0 ? std::max(cpu / device, device / cpu) : 1;
    const double pause = std::max(std::min(odds * trialPause_, kLongestPauseMs),
                                  kFramesPerPause * std::max(cpu, device));
    nextTrial_ = now + std::chrono::milliseconds(static_cast<int64_t>(pause));
}

double Referee::spareTime() const
{
    return terms_.period * std::max(0.0, 1 - neighbour_.othersShare(terms_.context));
}

bool Referee::keepsUp() const
{
    const double time = neighbour_.timeOnDevice(*device_);
    // Where the CPU cannot either, the faster drops fewer frames.
    const double limit = std::max(spareTime(), cpu_ > terms_.period ? *cpu_ : 0);
    return time <= limit * (neighbour_.choice() == Backend::OpenCl ? 1 : kHeadroom);
}

void Referee::publish()
{
    Neighbour::Costs costs{0, device_.value_or(DeviceTimes()), mapped_, terms_.context};
    if (device_ && terms_.period > 0)
        costs.share = neighbour_.timeOnDevice(*device_) / terms_.period;
    const bool usable = terms_.context && terms_.policy != Policy::Cpu;
    if (usable && terms_.policy == Policy::Auto && cpu_ && device_)
        costs.cpu = *cpu_;
    else if (usable && (!measures() || (terms_.policy == Policy::Offload && device_ && keepsUp())))
        costs.cpu = Neighbour::kBarred;
    else
        costs.device.kernel = Neighbour::kBarred;
    neighbour_.offer(costs, last_.maker);
    explain();
}

void Referee::explain()
{
    explained_ = neighbour_.choice();
    const double device = device_ ? neighbour_.timeOnDevice(*device_) : 0;
    statistics_.setTimes(cpu_.value_or(0), device);

    // In place, so that a settled stream allocates nothing.
    if (terms_.policy == Policy::OpenCl) {
        reason_ = "backend=opencl was set";
    } else if (!measures()) {
        reason_ = "backend=offload was set, and the device works";
    } else if (!informed()) {
        reason_ = "The device is being timed in the background";
    } else if (terms_.policy == Policy::Offload) {
        reason_.assign("backend=offload was set, and OpenCL ")
            .append(device <= spareTime() && onDevice() ? "keeps up"
                    : onDevice()                        ? "falls less behind than the CPU"
                                                        : "cannot safely keep up")
            .append(": it takes ")
            .append(inWords(device))
            .append(", and a frame comes every ")
            .append(inWords(terms_.period));
        if (spareTime() < terms_.period)
            reason_.append(", of which other elements leave it ").append(inWords(spareTime()));
    } else {
        reason_.assign("A frame takes ")
            .append(inWords(*cpu_))
            .append(" on the CPU, and ")
            .append(inWords(device))
            .append(" on OpenCL with its transfers");
        if ((device < *cpu_) != onDevice())
            reason_.append(
                ". A change would gain too little, or cost the neighbouring elements more");
        else if (!onDevice() && device < kUsualPeriodMs)
            reason_.append(". To keep the CPU free, set backend=offload");
    }
}

std::optional<Backend> Referee::dueTrial(Clock::time_point now) const
{
    if (!measures() || live_ == 0 || (device_ && now < nextTrial_))
        return std::nullopt;
    if (!device_ || !onDevice())
        return Backend::OpenCl;
    return terms_.policy == Policy::Auto ? std::optional(Backend::Cpu) : std::nullopt;
}

double Referee::timeToBeat() const
{
    return std::max(live_, terms_.policy == Policy::Offload ? terms_.period : 0);
}

double Referee::budget() const
{
    return kGross * timeToBeat() + kSlackMs;
}

bool Referee::deviceMatters() const
{
    if (onDevice())
        return true;
    return device_ && device_->kernel < std::min(kHopeless * timeToBeat(), budget());
}

} // namespace clvideo
