// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/trial.h"

#include "base/process.h"
#include "cpu/row_bands.h"

#include <cmath>

namespace clvideo {
namespace {

constexpr size_t kRounds = 9;
// No further round starts after this time.
constexpr double kEnoughMs = 300;
constexpr double kClearGain = 1.05;

// Two trials at once would slow each other down, so they take turns.
struct TrialTurns {
    std::mutex mutex;
};

std::unique_lock<std::mutex> awaitTurn(const CancelCheck &cancelled)
{
    return lockUnlessCancelled(processWide<TrialTurns>().mutex, cancelled);
}

Workload::Buffer describe(Frame &frame, const Runner *runner)
{
    return {frame.geometry(),
            runner ? runner->takesInPlace(frame) : frame.residence(0).memory != nullptr};
}

// Runs at least one round.
template <typename Round>
void repeat(const CancelCheck &cancelled, const Round &round)
{
    const Clock::time_point start = Clock::now();
    size_t done = 0;
    do
        round();
    while (++done < kRounds && millisecondsSince(start) < kEnoughMs && !cancelled());
}

double median(std::vector<double> &times)
{
    return medianOf(times.begin(), times.end());
}

} // namespace

Workload::Workload(FrameList frames, Frame &output, const Runner *runner)
    : out(describe(output, runner)), inPlace(isInPlace(frames, output))
{
    for (size_t index = 0; index < frames.size(); index++)
        inputs.push_back({describe(*frames[index], runner), firstListing(frames, index)});
}

Trial::Trial(const Operation &operation, Workload work, FrameList pixels, opencl::Timeout timeout)
    : operation_(operation.snapshot()), work_(std::move(work)), run_(ElementRun::forTrial(timeout))
{
    if (!pixels.empty())
        makeInputs(pixels);
}

void Trial::makeInputs(FrameList pixels)
{
    for (size_t index = inputs_.size(); index < work_.inputs.size(); index++) {
        const Workload::Input &input = work_.inputs[index];
        if (input.first != index) {
            inputs_.push_back(inputs_[input.first]);
            continue;
        }
        auto frame = std::make_shared<ScratchFrame>(
            input.geometry, work_.inPlace ? Access::Write : Access::Read, input.pooled, run_);
        if (work_.inPlace)
            out_ = frame;
        if (pixels.empty())
            frame->paint(3);
        else
            frame->copy(pixels[index]->map());
        inputs_.push_back(frame);
        distinctInputs_.push_back(frame.get());
    }
}

void Trial::makeFrames()
{
    makeInputs({});
    // An output in our memory is mapped to be read. Any other is mapped for the runner to write.
    if (!out_) {
        const auto &[geometry, pooled] = work_.out;
        out_ = std::make_shared<ScratchFrame>(geometry, pooled ? Access::Read : Access::Write,
                                              pooled, run_);
    }
}

void Trial::touchInputs()
{
    for (ScratchFrame *frame : distinctInputs_)
        frame->touch();
}

void Trial::recycleOutput()
{
    if (!work_.inPlace)
        out_->recycle();
}

std::optional<double> Trial::warmUp(Runner &runner, double budget, const CancelCheck &cancelled)
{
    makeFrames();
    recycleOutput();
    const Clock::time_point start = Clock::now();
    bool overBudget = false;
    runner.run(*operation_, inputs_, out_, *run_, [&] {
        overBudget = millisecondsSince(start) > budget;
        return overBudget || cancelled();
    });
    return overBudget || cancelled() ? std::optional(millisecondsSince(start)) : std::nullopt;
}

double Trial::time(Runner &runner, const CancelCheck &cancelled)
{
    recycleOutput();
    return timeOf([&] { runner.run(*operation_, inputs_, out_, *run_, cancelled); });
}

DeviceTimes Trial::onDevice(Runner &runner, double budget, const CancelCheck &cancelled)
{
    const std::unique_lock turn = awaitTurn(cancelled);
    if (!turn)
        return {};
    if (const std::optional<double> cutShort = warmUp(runner, budget, cancelled))
        return {*cutShort, 0, 0, true};
    touchInputs();
    out_->map();

    std::vector<double> fromHost;
    std::vector<double> downloads;
    std::vector<double> resident;
    repeat(cancelled, [&] {
        fromHost.push_back(timeOf([&] {
            touchInputs();
            time(runner, cancelled);
        }));
        // The map comes last, because it takes a frame that is modified in place from the device.
        resident.push_back(time(runner, cancelled));
        downloads.push_back(timeOf([&] { out_->map(); }));
    });
    const double kernel = std::min(median(resident), median(fromHost));
    return {kernel, median(fromHost) - kernel, median(downloads)};
}

double Trial::onCpu(unsigned threads, const CancelCheck &cancelled)
{
    makeFrames();
    const std::unique_lock turn = awaitTurn(cancelled);
    if (!turn)
        return {};
    cpu::RowBands bands(cancelled);
    bands.setThreadLimit(threads);
    std::vector<HostImage> images;
    const auto run = [&] { operation_->runOnCpu(mapAll(inputs_, images), out_->map(), bands); };

    run();
    std::vector<double> times;
    repeat(cancelled, [&] { times.push_back(timeOf(run)); });
    return median(times);
}

bool Trial::beats(Runner &candidate, Runner &best, double budget, const CancelCheck &cancelled)
{
    const std::unique_lock turn = awaitTurn(cancelled);
    if (!turn)
        return {};
    if (warmUp(candidate, budget, cancelled))
        return false;
    if (warmUp(best, budget, cancelled))
        return true;

    // The shortest times count, because the stream runs meanwhile and only ever adds to them.
    double candidateTime = HUGE_VAL;
    double bestTime = HUGE_VAL;
    repeat(cancelled, [&] {
        candidateTime = std::min(candidateTime, time(candidate, cancelled));
        bestTime = std::min(bestTime, time(best, cancelled));
    });
    return candidateTime * kClearGain < bestTime;
}

} // namespace clvideo
