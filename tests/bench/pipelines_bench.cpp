// SPDX-License-Identifier: LGPL-2.1-or-later
// These benchmarks time whole pipelines on a graphics card, from host memory to host memory.
#include "bench/scoreboard.h"
#include "bench/tasks.h"
#include "opencl/device.h"
#include "schedule/times.h"
#include "support/matches.h"
#include "support/pipeline.h"

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <iostream>
#include <list>
#include <thread>

namespace clvideo::bench {
namespace {

const cv::Size kSize(1920, 1080);
constexpr std::chrono::milliseconds kInterval(400);

// A camera would write the whole frame, but this source only writes the frame's number, as the grey
// level of the first pixels. The rest is a grey ramp that is specific to the pipeline. The sink
// checks the ends of some rows, or every pixel while `thorough` is set.
class Conveyor {
public:
    explicit Conveyor(int index)
        : index_(index),
          pipeline_("appsrc name=source block=true max-bytes=1 caps=" +
                    test::videoCaps("UYVY", kSize.width, kSize.height, ",colorimetry=1:4:0:0") +
                    " ! queue max-size-buffers=2 ! clyuv2rgb name=it backend=opencl qos=false ! "
                    "video/x-raw,format=RGB ! "
                    "queue max-size-buffers=2 max-size-bytes=0 ! fakesink name=sink sync=false "
                    "enable-last-sample=false")
    {
        pipeline_.watch("sink", [this](GstBuffer *buffer) {
            const test::Mapping rgb(buffer);
            const auto number = static_cast<uint8_t>(GST_BUFFER_OFFSET(buffer));
            bool right = true;
            const bool all = thorough;
            for (size_t row = 0; row < size_t{1} * kSize.height; row += all ? 1 : kMarkedRows) {
                const uint8_t *bytes = rgb.data() + 3 * row * kSize.width;
                for (size_t x = 0; x < size_t{1} * kSize.width; x += all ? 1 : kSize.width - 1) {
                    const uint8_t grey = x == 0 && row % kMarkedRows == 0 ? number : greyAt(x, row);
                    right &= bytes[3 * x] == grey && bytes[3 * x + 1] == grey &&
                             bytes[3 * x + 2] == grey;
                }
            }
            wrong += right ? 0 : 1;
            frames++;
        });
        gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
        feeder_ = std::thread([this] { feed(); });
    }
    ~Conveyor()
    {
        stopping_ = true;
        gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
        feeder_.join();
    }

    bool settled() const { return pipeline_.stats("it").settled() && frames > 200; }

    std::atomic<uint64_t> frames{0};
    std::atomic<uint64_t> wrong{0};
    std::atomic<bool> thorough{false};

private:
    static constexpr uint8_t kNoChroma = 128;
    static constexpr size_t kMarkedRows = 83;

    uint8_t greyAt(size_t x, size_t y) const { return static_cast<uint8_t>(x + 7 * y + index_); }

    void paint(uint8_t *uyvy) const
    {
        for (size_t at = 0; at < size_t{1} * kSize.area(); at++) {
            uyvy[2 * at] = kNoChroma;
            uyvy[2 * at + 1] = greyAt(at % kSize.width, at / kSize.width);
        }
    }

    // Another element's pool provides the same kind of memory as this element's pool.
    void feed()
    {
        test::Harness lender("clyuv2rgb backend=cpu",
                             test::videoCaps("UYVY", kSize.width, kSize.height), "video/x-raw");
        const Ref<GstElement> source = pipeline_.element("source");
        for (guint64 number = 0; !stopping_; number++) {
            const Ref<GstBuffer> buffer = lender.pooledBuffer();
            {
                const test::Mapping uyvy(buffer.get(), GST_MAP_WRITE);
                if (uyvy.data()[0] != kNoChroma)
                    paint(uyvy.data());
                for (size_t row = 0; row < size_t{1} * kSize.height; row += kMarkedRows)
                    uyvy.data()[2 * row * kSize.width + 1] = static_cast<uint8_t>(number);
            }
            GST_BUFFER_OFFSET(buffer.get()) = number;
            GstFlowReturn flow = GST_FLOW_OK;
            g_signal_emit_by_name(source.get(), "push-buffer", buffer.get(), &flow);
        }
    }

    const int index_;
    const test::Pipeline pipeline_;
    std::atomic<bool> stopping_{false};
    std::thread feeder_;
};

// Returns the milliseconds per frame, counting the frames of all pipelines.
double periodOf(int pipelines)
{
    std::list<Conveyor> all;
    for (int index = 0; index < pipelines; index++)
        all.emplace_back(index);
    const Clock::time_point start = Clock::now();
    while (!std::all_of(all.begin(), all.end(), std::mem_fn(&Conveyor::settled))) {
        if (millisecondsSince(start) > 120'000)
            throw std::runtime_error("the pipelines do not settle");
        std::this_thread::sleep_for(kInterval / 8);
    }
    const auto done = [&] {
        uint64_t frames = 0;
        for (const Conveyor &each : all) {
            if (each.wrong != 0)
                throw std::runtime_error("a pipeline gave a wrong frame");
            frames += each.frames;
        }
        return static_cast<double>(frames);
    };
    const auto measureInterval = [&] {
        const double before = done();
        const double time = timeOf([] { std::this_thread::sleep_for(kInterval); });
        return time / (done() - before);
    };
    const double period = takeTurns({measureInterval}, 3)[0];
    for (Conveyor &each : all)
        each.thorough = true;
    measureInterval();
    return period;
}

// Returns the time to transfer one frame in each direction, with pinned memory and an idle device.
double busPeriod()
{
    constexpr int kFrames = 200;
    const cl::Device device = opencl::findDevice(opencl::DeviceSelector("")).handle;
    const cl::Context context(device);
    struct Direction {
        Direction(const cl::Context &owner, const cl::Device &target, size_t size)
            : bytes(size), queue(owner, target), buffer(owner, CL_MEM_READ_WRITE, bytes),
              pinned(owner, CL_MEM_ALLOC_HOST_PTR, bytes),
              host(queue.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes))
        {
        }
        size_t bytes;
        cl::CommandQueue queue;
        cl::Buffer buffer;
        cl::Buffer pinned;
        void *host;
    };
    const Direction up(context, device, size_t{2} * kSize.area());
    const Direction down(context, device, size_t{3} * kSize.area());
    const auto both = [&] {
        for (int frame = 0; frame < kFrames; frame++) {
            up.queue.enqueueWriteBuffer(up.buffer, CL_FALSE, 0, up.bytes, up.host);
            down.queue.enqueueReadBuffer(down.buffer, CL_FALSE, 0, down.bytes, down.host);
        }
        up.queue.flush();
        down.queue.finish();
        up.queue.finish();
    };
    return takeTurns({[&] { return timeOf(both) / kFrames; }}, 5)[0];
}

double openCvPeriod()
{
    if (!cv::ocl::useOpenCL())
        throw std::runtime_error("OpenCV finds no OpenCL device");
    cv::Mat uyvy(kSize, CV_8UC2);
    cv::randu(uyvy, 0, 256);
    cv::Mat rgb;
    cv::UMat in;
    cv::UMat out;
    const auto convert = [&] {
        uyvy.copyTo(in);
        cv::cvtColor(in, out, cv::COLOR_YUV2RGB_UYVY);
        out.copyTo(rgb);
    };
    return takeTurns({[&] { return timeOf(convert); }}, 100)[0];
}

void countChainsTransfers()
{
    constexpr guint64 kFrames = 50;
    const test::Pipeline pipeline("videotestsrc num-buffers=" + std::to_string(kFrames) + " ! " +
                                  test::bayerCaps("rggb", kSize.width, kSize.height) +
                                  " ! cldebayer name=cldebayer backend=opencl ! cltemplatematch "
                                  "name=cltemplatematch backend=opencl display=false ! "
                                  "clhoggrad name=clhoggrad backend=opencl ! "
                                  "application/x-hog-blocks ! filesink location=/dev/null");
    match::Template square;
    square.width = square.height = kTemplateSide;
    square.rgba.assign(size_t{4} * kTemplateSide * kTemplateSide, 200);
    test::addTemplate(pipeline.element("cltemplatematch").get(), "square", square);
    if (const std::string error = pipeline.play(); !error.empty())
        throw std::runtime_error(error);
    for (const char *name : {"cldebayer", "cltemplatematch", "clhoggrad"}) {
        const test::Stats stats = pipeline.stats(name);
        std::cout << "In the chain, " << name << " has " << stats["frames-opencl"]
                  << " frames on OpenCL, " << stats["uploads"] << " uploads, " << stats["downloads"]
                  << " downloads and " << stats["host-copies"] << " copies\n";
        const std::string element = name;
        if (stats["uploads"] != (element == "cldebayer" ? kFrames : 0) ||
            stats["downloads"] != (element == "clhoggrad" ? kFrames : 0))
            throw std::runtime_error("the chain moves more than its input and its blocks");
    }
}

} // namespace

void benchmarkGpuPipelines(Scoreboard &board)
{
    const std::string title = "1080p UYVY to RGB pipeline";
    if (!board.wants(title))
        return;
    const double alone = periodOf(1);
    board.add(title, alone, "OpenCV's OpenCL", openCvPeriod(), 4);
    board.add(title, alone, "the bus", busPeriod(), 1 / 1.4);
    board.add("16 such pipelines", periodOf(16), "one alone", alone, 1);
    countChainsTransfers();
}

} // namespace clvideo::bench
