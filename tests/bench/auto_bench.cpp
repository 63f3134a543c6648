// SPDX-License-Identifier: LGPL-2.1-or-later
// This program measures how well backend=auto chooses. See tools/bench for its usage.
#include "bench/benchmarks.h"
#include "device-sim/driver.h"
#include "schedule/times.h"
#include "support/element_cases.h"
#include "support/folder.h"
#include "support/matches.h"
#include "support/pipeline.h"

#include <hwy/targets.h>

#include <iostream>
#include <random>

using namespace clvideo;
using namespace clvideo::test;

namespace {

constexpr int kWidth = 1920;
constexpr int kHeight = 1080;
constexpr const char *kFirstFrame = "--first-frame";

// A Runner pushes one frame of noise, which counts as modified each time, and maps the output.
class Runner final : public bench::Contender {
public:
    Runner(const ElementCase &tested, const std::string &properties)
        : harness_(tested.start(properties, kWidth, kHeight)), input_(harness_->pooledBuffer())
    {
        if (tested.detects)
            harness_->set("display", "false");
        if (g_str_equal(tested.name, "clhogdetect")) {
            harness_->set("region", "<>");
            g_object_set(harness_->element(), "min-height", 0, "max-height", 0, "threshold", 0.0,
                         nullptr);
        }
        const Mapping bytes(input_.get(), GST_MAP_WRITE);
        std::generate_n(bytes.data(), bytes.size(), std::minstd_rand());
    }

    void run(const Look &look) override
    {
        static_cast<void>(Mapping(input_.get(), GST_MAP_WRITE));
        const Ref<GstBuffer> out = harness_->process(Ref<GstBuffer>(gst_buffer_ref(input_.get())));
        harness_->messages().pop(GST_MESSAGE_ELEMENT);
        const Mapping bytes(out.get());
        const int stride = static_cast<int>(bytes.size() / kHeight);
        look(rawImage(bytes.data(), kWidth, kHeight, stride));
    }

    bool settled() const override { return harness_->stats().settled(); }

    void verifyPath() const override
    {
        if (const std::vector<std::string> warnings = harness_->warnings(); !warnings.empty())
            throw std::runtime_error(warnings.front());
    }

private:
    std::unique_ptr<Harness> harness_;
    Ref<GstBuffer> input_;
};

// A Team runs several elements in turn, because the addresses of an element's frames change its
// time by more than the target allows.
class Team final : public bench::Contender {
public:
    Team(const ElementCase &tested, const std::string &properties)
    {
        for (std::unique_ptr<Runner> &runner : runners_) {
            runner = std::make_unique<Runner>(tested, properties);
            // The CPU path also needs time to settle: it times two kinds of store in its first
            // frames.
            const Clock::time_point start = Clock::now();
            while (!runner->settled() || millisecondsSince(start) < 300)
                runner->run([](const HostImage &) {});
        }
    }

    void run(const Look &look) override { runners_[frames_++ % runners_.size()]->run(look); }

    void verifyPath() const override
    {
        for (const std::unique_ptr<Runner> &runner : runners_)
            runner->verifyPath();
    }

private:
    std::array<std::unique_ptr<Runner>, 5> runners_;
    size_t frames_ = 0;
};

void benchmarkBackends(bench::Benchmarks &benchmarks, const std::string &device,
                       const std::string &properties)
{
    for (const ElementCase &tested : kElementCases) {
        // Every contender must produce the same bytes as the first one.
        std::string expected;
        const auto check = [&](const HostImage &image) {
            const std::string bytes(image.data[0], image.row(0, image.height));
            expected = expected.empty() ? bytes : expected;
            return bytes == expected ? "" : "its pixels differ";
        };
        const auto entry = [&](const std::string &backend) {
            const std::string name = "backend=" + backend;
            const std::string all = (name + " ").append(properties);
            return bench::Entry{
                name, [&tested, all](bench::Ring) { return std::make_unique<Team>(tested, all); },
                check, 1 / 1.1};
        };
        // This control shows how much identical contenders differ on this machine.
        if (!driver().identity && properties.empty()) {
            benchmarks.run(std::string("control, cpu against itself, ") + tested.name, entry("cpu"),
                           {entry("cpu")}, {bench::Setting::Warm});
        }
        // Only two contenders run at a time, because the device's threads slow down the next one.
        for (const char *fixed : {"cpu", "opencl"}) {
            benchmarks.run("auto, " + device + ", " + tested.name, entry("auto"), {entry(fixed)},
                           {bench::Setting::Warm});
        }
    }
    driver().awaitIdle();
    driver().reset();
}

// Returns the time from creating the element to reading its output, in a process that has not yet
// used OpenCL.
double firstFrame(const std::string &self, size_t tested, const std::string &backend)
{
    std::array<double, 5> times{};
    for (double &time : times) {
        const Folder cold;
        const std::string index = std::to_string(tested);
        std::array<const char *, 6> words = {self.c_str(), kFirstFrame, index.c_str(),
                                             backend.c_str(), cold.path().c_str()};
        gchar *output = nullptr;
        gint status = -1;
        g_spawn_sync(nullptr, const_cast<gchar **>(words.data()), nullptr, {}, nullptr, nullptr,
                     &output, nullptr, &status, nullptr);
        const Ref<gchar> text(output);
        if (status != 0)
            throw std::runtime_error("a first frame failed");
        time = std::stod(output);
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

// Stops a pipeline during a search that takes far longer than the time allowed for stopping.
void timeStops()
{
    for (const auto &[backend, side] : {std::pair{"opencl", 128}, {"cpu", 1024}}) {
        std::array<double, 5> times{};
        for (double &time : times) {
            const Pipeline pipeline(
                "videotestsrc pattern=snow ! " + videoCaps("BGRx", kWidth, kHeight) +
                " ! cltemplatematch name=it backend=" + backend + " ! fakesink");
            const Pipeline snow("videotestsrc pattern=snow num-buffers=1 ! " +
                                videoCaps("RGBA", side, side) + " ! fakesink name=sink");
            match::Template picture;
            picture.width = picture.height = side;
            picture.rgba = snow.playForLastBuffer("sink");
            addTemplate(pipeline.element("it").get(), "snow", picture);

            gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
            while (g_str_equal(backend, "opencl") &&
                   pipeline.stats("it").text("kernel-shape").empty())
                g_usleep(10'000);
            g_usleep(g_random_int_range(200'000, 800'000));
            time = timeOf([&] { gst_element_set_state(pipeline.get(), GST_STATE_NULL); });
        }
        std::cout << "stop in a " << side << "x" << side << " search, backend=" << backend
                  << ": at most " << *std::max_element(times.begin(), times.end()) << " ms"
                  << std::endl;
    }
}

void runLiveOnASlowDevice()
{
    constexpr guint64 kFrames = 1200;
    driver().identity = identityNamed("c66x");
    driver().buildMs = 30'000;
    driver().launchMs = 452;
    guint64 arrived = 0;
    guint64 late = 0;
    GstClockTimeDiff longest = 0;
    const Pipeline pipeline("videotestsrc is-live=true pattern=black num-buffers=" +
                            std::to_string(kFrames) + " ! " + videoCaps("UYVY", kWidth, kHeight) +
                            " ! clyuv2rgb name=it ! fakesink name=sink sync=true qos=true");
    pipeline.watch("sink", [&](GstBuffer *frame) {
        const Ref<GstObject> clock(GST_OBJECT(gst_element_get_clock(pipeline.get())));
        const GstClockTimeDiff age =
            GST_CLOCK_DIFF(gst_element_get_base_time(pipeline.get()) + GST_BUFFER_PTS(frame),
                           gst_clock_get_time(GST_CLOCK(clock.get())));
        longest = std::max(longest, age);
        late += age > static_cast<GstClockTimeDiff>(GST_BUFFER_DURATION(frame));
        arrived++;
    });
    if (const std::string error = pipeline.play(); !error.empty())
        throw std::runtime_error(error);
    std::cout << "live 1080p30, simulated 30 s compile and 452 ms kernel: " << kFrames - arrived
              << " lost and " << late << " late of " << kFrames << ", the oldest "
              << longest / GST_MSECOND << " ms after capture, "
              << pipeline.stats("it")["frames-opencl"] << " on the device\n    "
              << pipeline.stats("it").text("reason") << std::endl;
    driver().awaitIdle();
    driver().reset();
}

} // namespace

int main(int argc, char **argv)
try {
    gst_init(nullptr, nullptr);
    if (argc == 5 && g_str_equal(argv[1], kFirstFrame)) {
        g_setenv("GST_CLVIDEO_CACHE_DIR", argv[4], TRUE);
        const Clock::time_point start = Clock::now();
        Runner runner(kElementCases.at(std::stoul(argv[2])), std::string("backend=") + argv[3]);
        runner.run([&](const HostImage &) { std::cout << millisecondsSince(start) << "\n"; });
        return 0;
    }

    // The driver probe does not see this program's simulated devices, and would reject PoCL.
    g_setenv("GST_CLVIDEO_DEVICE", "0:0", FALSE);
    const std::string filter = argc > 1 ? argv[1] : "";
    const auto wanted = [&](const std::string &title) {
        return title.find(filter) != std::string::npos;
    };
    // Each part starts with an empty disk cache.
    const auto part = [](const std::function<void()> &run) {
        const Folder cache;
        g_setenv("GST_CLVIDEO_CACHE_DIR", cache.path().c_str(), TRUE);
        run();
    };

    bench::Benchmarks benchmarks(filter);
    part([&] { benchmarkBackends(benchmarks, "the real device", ""); });
    part([&] {
        driver().identity = identityNamed("c66x");
        driver().launchMs = 10;
        benchmarkBackends(benchmarks, "simulated slow DSP", "");
    });
    // The simulator cannot speed a device up, so this limits the CPU path to scalar code.
    part([&] {
        hwy::SetSupportedTargetsForTest(HWY_STATIC_TARGET);
        benchmarkBackends(benchmarks, "simulated slow CPU", "n-threads=1");
        hwy::SetSupportedTargetsForTest(0);
    });

    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    for (size_t index = 0; index < kElementCases.size() && wanted("first frame"); index++) {
        std::cout << "first frame, cold cache, " << kElementCases[index].name << ": auto "
                  << firstFrame(self, index, "auto") << " ms, cpu "
                  << firstFrame(self, index, "cpu") << " ms" << std::endl;
    }
    if (wanted("stop"))
        part(timeStops);
    if (wanted("live"))
        part(runLiveOnASlowDevice);
    if (wanted("soak"))
        part([] { bench::soak(1'000'000); });
    return 0;
} catch (const std::exception &error) {
    std::cerr << "clvideo-auto-bench: " << error.what() << "\n";
    return 1;
}
