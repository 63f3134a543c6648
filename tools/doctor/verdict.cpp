// SPDX-License-Identifier: LGPL-2.1-or-later
#include "verdict.h"

#include "schedule/times.h"

#include <algorithm>
#include <cmath>

namespace clvideo::doctor {
namespace {

// A smaller ratio is within the variation between two runs.
constexpr double kClearGain = 1.15;
// Few kernels that do any work reach more than this fraction of a copy's speed.
constexpr double kNearCopySpeed = 0.5;

std::string times(double ratio)
{
    const long tenths = std::lround(10 * ratio);
    return ratio < 10 ? std::to_string(tenths / 10) + "." + std::to_string(tenths % 10)
                      : std::to_string(std::lround(ratio));
}

std::string percent(double part, double whole)
{
    return std::to_string(std::lround(100 * part / whole)) + "%";
}

void chooseBackend(const Timing &cpu, const Timing &device, Verdict &verdict)
{
    if (device.frame * kClearGain < cpu.frame) {
        verdict.backend = "opencl";
        verdict.text =
            "Use OpenCL: it is " + times(cpu.frame / device.frame) + " times as fast as the CPU.";
        return;
    }
    const bool close = device.frame < cpu.frame * kClearGain;
    verdict.backend = close ? "auto" : "cpu";
    verdict.text = close ? "Use either: the two are about as fast."
                         : "Use the CPU: it is " + times(device.frame / cpu.frame) +
                               " times as fast as OpenCL.";
    if (device.frame < kUsualPeriodMs && 2 * device.cpu < cpu.cpu) {
        verdict.text += " backend=offload keeps up with 30 frames a second, and saves " +
                        percent(cpu.cpu - device.cpu, cpu.cpu) + " of the CPU's load.";
    }
}

void findLimit(const Timing &device, double copyMs, Verdict &verdict)
{
    const double transfers = device.upload + device.download;
    // The parts are separate medians, so their sum can exceed the median of whole frames.
    const double whole = transfers + device.kernel + device.other();
    if (transfers > device.kernel && transfers > device.other()) {
        verdict.limit = "transfers";
        verdict.text +=
            " On the device, transfers are the limit: they take " + percent(transfers, whole) +
            " of a frame's time. Elements that feed each other save those between them.";
    } else if (device.other() > device.kernel) {
        verdict.limit = "launches";
        verdict.text += " On the device, launches are the limit: starting them, waiting for them "
                        "and the host's work between them take " +
                        percent(device.other(), whole) + " of a frame's time.";
    } else {
        const bool memory = copyMs > kNearCopySpeed * device.kernel;
        verdict.limit = memory ? "memory" : "arithmetic";
        verdict.text += std::string(" On the device, ") + verdict.limit +
                        " is the limit: the kernels take " + inWords(device.kernel);
        verdict.text +=
            copyMs < device.kernel
                ? ", and just copying the same bytes would take " + inWords(copyMs) + "."
                : ", which is as fast as just copying the same bytes.";
    }
}

} // namespace

Verdict judge(const Timing &cpu, const Timing &device, const Hardware &hardware, size_t bytes)
{
    Verdict verdict{};
    // The copy was timed earlier, perhaps under more load, and on buffers too large for any cache.
    // The kernels moved the same bytes, so their time is an upper bound for it.
    const double copyMs =
        std::min(1000 * static_cast<double>(bytes) / hardware.bytesPerSecond, device.kernel);
    chooseBackend(cpu, device, verdict);
    findLimit(device, copyMs, verdict);
    if (copyMs > cpu.frame * kClearGain)
        verdict.text += " The device's memory is too slow for any kernel to beat the CPU.";
    return verdict;
}

} // namespace clvideo::doctor
