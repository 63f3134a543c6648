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

bool isPooled(const Frame &frame)
{
    return frame.residence(0).memory != nullptr;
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

Workload::Workload(const Operation &operation, const Frame &input, const Frame &output)
    : in(input.geometry()), out(output.geometry()), inPooled(isPooled(input)),
      outPooled(isPooled(output)), load(operation.load())
{
}

Trial::Trial(const Operation &operation, const Workload &work, const HostImage *pixels,
             opencl::Timeout timeout)
    : operation_(operation.snapshot()), work_(work), run_(ElementRun::forTrial(timeout))
{
    if (pixels) {
        in_ = std::make_shared<ScratchFrame>(work_.in, Access::Read, work_.inPooled, run_);
        in_->copy(*pixels);
    }
}

void Trial::makeFrames()
{
    if (!in_) {
        in_ = std::make_shared<ScratchFrame>(work_.in, Access::Read, work_.inPooled, run_);
        in_->paint(3);
    }
    // An output in our memory is mapped to be read. Any other is mapped for the runner to write.
    if (!out_) {
        out_ = std::make_shared<ScratchFrame>(
            work_.out, work_.outPooled ? Access::Read : Access::Write, work_.outPooled, run_);
    }
}

std::optional<double> Trial::warmUp(Runner &runner, double budget, const CancelCheck &cancelled)
{
    makeFrames();
    out_->recycle();
    const Clock::time_point start = Clock::now();
    bool overBudget = false;
    runner.run(*operation_, in_, out_, *run_, [&] {
        overBudget = millisecondsSince(start) > budget;
        return overBudget || cancelled();
    });
    return overBudget || cancelled() ? std::optional(millisecondsSince(start)) : std::nullopt;
}

double Trial::time(Runner &runner, const CancelCheck &cancelled)
{
    out_->recycle();
    return timeOf([&] { runner.run(*operation_, in_, out_, *run_, cancelled); });
}

DeviceTimes Trial::onDevice(Runner &runner, double budget, const CancelCheck &cancelled)
{
    const std::unique_lock turn = awaitTurn(cancelled);
    if (!turn)
        return {};
    if (const std::optional<double> cutShort = warmUp(runner, budget, cancelled))
        return {*cutShort, 0, 0, true};
    in_->touch();
    out_->map();

    std::vector<double> fromHost;
    std::vector<double> downloads;
    std::vector<double> resident;
    repeat(cancelled, [&] {
        fromHost.push_back(timeOf([&] {
            in_->touch();
            time(runner, cancelled);
        }));
        downloads.push_back(timeOf([&] { out_->map(); }));
        resident.push_back(time(runner, cancelled));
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
    const auto run = [&] { operation_->runOnCpu(in_->map(), out_->map(), bands); };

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
