// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/trial.h"

#include "cpu/row_bands.h"

#include <cmath>

namespace clvideo {
namespace {

constexpr size_t kRounds = 9;
// No round starts after this time, and a frame that takes longer must be open to interruption.
constexpr double kEnoughMs = 300;
constexpr double kClearGain = 1.05;

// Two trials at once would time each other.
std::mutex stopwatch;

struct OverBudget {};

bool isPooled(const Frame &frame)
{
    return frame.residence(0).storage != nullptr;
}

template <typename Round>
void repeat(const CancelCheck &checkpoint, const Round &round)
{
    const Clock::time_point start = Clock::now();
    for (size_t done = 0; done < kRounds && (done == 0 || millisecondsSince(start) < kEnoughMs);
         done++) {
        checkpoint();
        round();
    }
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
    : operation_(operation.snapshot()), work_(work)
{
    counters_->trial = true;
    counters_->timeoutMs = static_cast<unsigned>(timeout.count());
    if (pixels) {
        in_ = std::make_shared<ScratchFrame>(work_.in, Access::Read, work_.inPooled, counters_);
        in_->copy(*pixels);
    }
}

void Trial::makeFrames()
{
    if (!in_) {
        in_ = std::make_shared<ScratchFrame>(work_.in, Access::Read, work_.inPooled, counters_);
        in_->paint(3);
    }
    // Whoever maps an output in our memory reads it. The runner writes someone else's.
    if (!out_) {
        out_ = std::make_shared<ScratchFrame>(
            work_.out, work_.outPooled ? Access::Read : Access::Write, work_.outPooled, counters_);
    }
}

std::optional<double> Trial::warmUp(Runner &runner, double budget, const CancelCheck &checkpoint)
{
    makeFrames();
    out_->recycle();
    const Clock::time_point start = Clock::now();
    try {
        runner.run(*operation_, in_, out_, *counters_, [=] {
            checkpoint();
            if (millisecondsSince(start) > budget)
                throw OverBudget();
        });
    } catch (const OverBudget &) {
        return millisecondsSince(start);
    }
    slow_ |= millisecondsSince(start) > kEnoughMs;
    return std::nullopt;
}

double Trial::time(Runner &runner, const CancelCheck &checkpoint)
{
    out_->recycle();
    return timeOf(
        [&] { runner.run(*operation_, in_, out_, *counters_, slow_ ? checkpoint : nullptr); });
}

DeviceTimes Trial::onDevice(Runner &runner, double budget, const CancelCheck &checkpoint)
{
    const std::unique_lock turn = lockOrGiveUp(stopwatch, checkpoint);
    if (const std::optional<double> cutShort = warmUp(runner, budget, checkpoint))
        return {*cutShort};
    in_->touch();
    out_->map();

    std::vector<double> fromHost;
    std::vector<double> downloads;
    std::vector<double> resident;
    repeat(checkpoint, [&] {
        fromHost.push_back(timeOf([&] {
            in_->touch();
            time(runner, checkpoint);
        }));
        downloads.push_back(timeOf([&] { out_->map(); }));
        resident.push_back(time(runner, checkpoint));
    });
    const double kernel = std::min(median(resident), median(fromHost));
    return {kernel, median(fromHost) - kernel, median(downloads)};
}

double Trial::onCpu(unsigned threads, const CancelCheck &checkpoint)
{
    makeFrames();
    const std::unique_lock turn = lockOrGiveUp(stopwatch, checkpoint);
    cpu::RowBands bands(checkpoint);
    bands.setThreadLimit(threads);
    const auto run = [&] { operation_->runOnCpu(in_->map(), out_->map(), bands); };

    run();
    std::vector<double> times;
    repeat(checkpoint, [&] { times.push_back(timeOf(run)); });
    return median(times);
}

bool Trial::beats(Runner &challenger, Runner &holder, double budget, const CancelCheck &checkpoint)
{
    const std::unique_lock turn = lockOrGiveUp(stopwatch, checkpoint);
    if (warmUp(challenger, budget, checkpoint))
        return false;
    if (warmUp(holder, budget, checkpoint))
        return true;

    // The best times, since the stream runs meanwhile and only ever adds to them.
    double challengers = HUGE_VAL;
    double holders = HUGE_VAL;
    repeat(checkpoint, [&] {
        challengers = std::min(challengers, time(challenger, checkpoint));
        holders = std::min(holders, time(holder, checkpoint));
    });
    return challengers * kClearGain < holders;
}

} // namespace clvideo
