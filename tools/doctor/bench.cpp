// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/trace.h"
#include "cpu/simd.h"
#include "element_harness.h"
#include "opencl/driver_probe.h"
#include "schedule/times.h"
#include "verdict.h"

#include <cmath>
#include <ctime>
#include <iomanip>
#include <iostream>

namespace clvideo::doctor {
namespace {

// Each backend runs kFrames frames, or stops early after kEnoughMs.
constexpr size_t kFrames = 200;
constexpr size_t kFewestFrames = 3;
constexpr double kEnoughMs = 1000;
// Benchmarking the kernel variants takes hundreds of frames, so it needs short frames.
constexpr double kLongestFrameToTuneMs = 40;

double milliseconds(trace::Duration time)
{
    return std::chrono::duration<double, std::milli>(time).count();
}

// Stopwatch adds up the time of each stage of the current frame, in ms.
class Stopwatch final : public trace::Listener {
public:
    void frame(const trace::Label & /*label*/, bool /*onDevice*/, const trace::Stages &stages,
               trace::Duration /*total*/) override
    {
        current.upload += milliseconds(stages.upload);
        current.kernel += milliseconds(stages.kernel);
    }
    void fetch(const trace::Label & /*label*/, bool /*moved*/, trace::Duration time) override
    {
        current.download += milliseconds(time);
    }

    Timing current;
};

Timing measure(ElementHarness &harness)
{
    const auto stopwatch = std::make_shared<Stopwatch>();
    trace::listen(stopwatch);
    const auto frame = [&] { harness.processFrame(); };
    const double first = timeOf(frame);
    if (timeOf(frame) < kLongestFrameToTuneMs) {
        while (!harness.settled())
            frame();
    }

    std::vector<Timing> timings;
    const Clock::time_point start = Clock::now();
    const std::clock_t cpuBefore = std::clock();
    while (timings.size() < (millisecondsSince(start) < kEnoughMs ? kFrames : kFewestFrames)) {
        stopwatch->current = {};
        stopwatch->current.frame = timeOf(frame);
        timings.push_back(stopwatch->current);
    }

    Timing result;
    result.cpu = 1000.0 * static_cast<double>(std::clock() - cpuBefore) / CLOCKS_PER_SEC /
                 static_cast<double>(timings.size());
    for (const auto field : {&Timing::upload, &Timing::kernel, &Timing::download, &Timing::frame}) {
        std::vector<double> values(timings.size());
        std::transform(timings.begin(), timings.end(), values.begin(), std::mem_fn(field));
        result.*field = medianOf(values.begin(), values.end());
    }
    result.compile = std::max(0.0, first - result.frame);
    return result;
}

struct Result {
    std::string title;
    Timing cpu;
    std::optional<Timing> device;
    Verdict verdict;
    bool failed = false;
};

Result examine(const Case &work, const Options &options, const std::optional<Hardware> &hardware)
{
    Result result;
    {
        ElementHarness harness(work, "cpu", {});
        result.title = harness.title();
        progress(result.title + ": on the CPU");
        result.cpu = measure(harness);
    }
    result.verdict = {"cpu", nullptr, "Use the CPU: there is no OpenCL device that works."};
    if (!hardware)
        return result;
    try {
        progress(result.title + ": compiling, and on OpenCL");
        ElementHarness harness(work, "opencl", {options.device, kNoCache});
        result.device = measure(harness);
        result.verdict = judge(result.cpu, *result.device, *hardware, harness.bytesMoved());
    } catch (const std::runtime_error &error) {
        result.verdict.text = std::string("Use the CPU. ") + error.what();
        result.failed = true;
    }
    return result;
}

// Returns the CPU load at 30 frames per second, in percent of one core.
double loadOf(const Timing &timing)
{
    return 100 * timing.cpu / kUsualPeriodMs;
}

void print(const Result &result)
{
    const auto row = [](const char *name, const Timing &timing) {
        std::cout << "  " << std::left << std::setw(8) << name << std::right << std::setw(9)
                  << inWords(timing.frame) << " a frame, and at 30 a second " << std::fixed
                  << std::setprecision(1) << loadOf(timing) << "% of a core\n";
    };
    std::cout << "\n" << result.title << "\n";
    row("CPU", result.cpu);
    if (const std::optional<Timing> &device = result.device) {
        row("OpenCL", *device);
        std::cout << "          upload " << inWords(device->upload) << ", kernel "
                  << inWords(device->kernel) << ", download " << inWords(device->download)
                  << ", other " << inWords(device->other()) << "; once, "
                  << inWords(device->compile) << " to compile or load from the driver's cache\n";
    }
    std::cout << "  " << result.verdict.text << std::endl;
}

Json jsonOf(const Result &result)
{
    const std::optional<Timing> &device = result.device;
    return Json::object({{"work", result.title},
                         {"cpu", Json::object({{"frame-ms", result.cpu.frame},
                                               {"load-percent", loadOf(result.cpu)}})},
                         {"opencl", !device ? Json()
                                            : Json::object({{"compile-ms", device->compile},
                                                            {"upload-ms", device->upload},
                                                            {"kernel-ms", device->kernel},
                                                            {"download-ms", device->download},
                                                            {"frame-ms", device->frame},
                                                            {"load-percent", loadOf(*device)}})},
                         {"backend", result.verdict.backend},
                         {"limit", result.verdict.limit ? Json(result.verdict.limit) : Json()},
                         {"verdict", result.verdict.text}});
}

} // namespace

bool bench(const Options &options)
{
    const std::vector<Case> cases = casesFor(options.wanted);
    if (!cpu::optimised())
        std::cerr << "WARNING: this is a debug build, whose CPU path is ten times as slow or more. "
                     "Build with --buildtype=release before you trust a verdict.\n";

    std::optional<Hardware> hardware;
    std::string whyNoHardware;
    try {
        progress("measuring the device's launches and memory");
        describeDevices(options.device);
        hardware = measureHardware(options.device);
    } catch (const opencl::NoDevice &error) {
        whyNoHardware = error.what();
    } catch (const opencl::ProbeFailure &error) {
        whyNoHardware = error.what();
    }
    if (!hardware)
        std::cerr << whyNoHardware << "\n";
    if (!options.json)
        std::cout << "CPU     " << cpu::simdTargetName() << ", " << g_get_num_processors()
                  << " cores\n";
    if (hardware && !options.json)
        std::cout << "OpenCL  " << hardware->name << "\n        A launch costs "
                  << inWords(hardware->launchMs) << ", and its memory moves " << std::fixed
                  << std::setprecision(1) << hardware->bytesPerSecond / 1e9 << " GB/s\n";

    bool well = hardware.has_value();
    std::vector<Json> results;
    for (const Case &work : cases) {
        const Result result = examine(work, options, hardware);
        well &= !result.failed;
        results.push_back(jsonOf(result));
        if (!options.json)
            print(result);
    }
    if (options.json) {
        std::vector<Json::Member> members = {
            {"optimised", cpu::optimised()},
            {"simd", cpu::simdTargetName()},
            {"device", !hardware ? Json()
                                 : Json::object({{"name", hardware->name},
                                                 {"launch-ms", hardware->launchMs},
                                                 {"bytes-per-second", hardware->bytesPerSecond}})},
            {"results", Json::array(results)}};
        if (!hardware)
            members.emplace_back("error", whyNoHardware);
        std::cout << Json::object(members).text() << "\n";
    }
    return well;
}

} // namespace clvideo::doctor
