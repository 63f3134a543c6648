// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/benchmarks.h"
#include "device-sim/driver.h"
#include "support/harness.h"

#include <unistd.h>

#include <fstream>
#include <iostream>
#include <random>

namespace clvideo::bench {
namespace {

using namespace test;

constexpr int kPictures = 7;

struct Format {
    std::string caps;
    std::vector<Ref<GstBuffer>> inputs{};
    std::vector<std::vector<uint8_t>> outputs{};
};

struct Tally {
    uint64_t sent = 0;
    uint64_t right = 0;
    uint64_t flushed = 0;
    uint64_t stranded = 0;
    uint64_t onDevice = 0;
    uint64_t faults = 0;
    uint64_t seeks = 0;
    uint64_t capsChanges = 0;
};

std::string chain(const std::string &first, const std::string &second)
{
    return "clyuv2rgb name=first qos=false timeout=100 backend=" + first +
           " ! queue max-size-buffers=4 ! clhoggrad name=it timeout=100 backend=" + second;
}

void injectFault(int kind)
{
    Driver &device = driver();
    const std::array stages = {&device.onLaunch, &device.onRead, &device.onAllocate};
    if (kind == 2 * stages.size())
        device.lost = true;
    else
        *stages.at(kind / 2) = kind % 2 ? Fault::Hang : Fault::Fail;
}

// This is one run of the pipeline. A fault lasts until the run ends.
class Run {
public:
    Run(const std::vector<Format> &formats, const std::string &description, Tally &tally)
        : formats_(formats), harness_(description, formats[0].caps, "video/x-raw"), tally_(tally)
    {
    }

    void send()
    {
        const Ref<GstBuffer> &source = formats_[format_].inputs[sent_.size() % kPictures];
        Ref<GstBuffer> frame = harness_.pooledBuffer();
        const Mapping bytes(source.get());
        gst_buffer_fill(frame.get(), 0, bytes.data(), bytes.size());
        GST_BUFFER_OFFSET(frame.get()) = sent_.size();
        sent_.push_back(format_);
        tally_.sent++;
        if (harness_.push(std::move(frame)) != GST_FLOW_OK)
            throw std::runtime_error("the soak's pipeline has stopped");
        receive();
    }

    void changeCaps(size_t format)
    {
        format_ = format;
        harness_.setInput(formats_[format].caps);
        tally_.capsChanges++;
    }

    // Sends the events of a flushing seek.
    void seek()
    {
        gst_harness_push_event(harness_.get(), gst_event_new_flush_start());
        gst_harness_push_event(harness_.get(), gst_event_new_flush_stop(TRUE));
        GstSegment segment;
        gst_segment_init(&segment, GST_FORMAT_TIME);
        gst_harness_push_event(harness_.get(), gst_event_new_segment(&segment));
        receive();
        tally_.flushed += sent_.size() - std::exchange(next_, sent_.size());
        tally_.seeks++;
    }

    void end()
    {
        const Ref<GstQuery> drain(gst_query_new_drain());
        gst_pad_peer_query(harness_.get()->srcpad, drain.get());
        receive();
        missing_ += sent_.size() - next_;
        if (missing_ > harness_.stats()["frames-dropped"] || !harness_.errors().empty())
            throw std::runtime_error("the soak lost frames that nobody counted");
        tally_.stranded += missing_;
        tally_.onDevice += harness_.stats()["frames-opencl"];
    }

private:
    void receive()
    {
        while (const Ref<GstBuffer> frame = harness_.pull()) {
            const guint64 index = GST_BUFFER_OFFSET(frame.get());
            if (index < next_)
                throw std::runtime_error("a stale frame came out of the soak");
            missing_ += index - std::exchange(next_, index + 1);
            GstMapInfo map;
            if (!gst_buffer_map(frame.get(), &map, GST_MAP_READ)) {
                tally_.stranded++;
                continue;
            }
            const std::vector<uint8_t> &wanted = formats_[sent_[index]].outputs[index % kPictures];
            const bool right =
                std::equal(map.data, map.data + map.size, wanted.begin(), wanted.end());
            gst_buffer_unmap(frame.get(), &map);
            if (!right)
                throw std::runtime_error("a wrong frame came out of the soak");
            tally_.right++;
        }
        while (GstEvent *event = gst_harness_try_pull_event(harness_.get()))
            gst_event_unref(event);
    }

    const std::vector<Format> &formats_;
    Harness harness_;
    Tally &tally_;
    size_t format_ = 0;
    std::vector<size_t> sent_; // This holds each frame's format.
    uint64_t next_ = 0;
    uint64_t missing_ = 0;
};

long residentMiB()
{
    long total = 0;
    long resident = 0;
    std::ifstream("/proc/self/statm") >> total >> resident;
    return resident * sysconf(_SC_PAGESIZE) >> 20;
}

} // namespace

void soak(uint64_t frames)
{
    std::mt19937 random;
    std::vector<Format> formats;
    for (const std::string &caps :
         {videoCaps("UYVY", 32, 16), videoCaps("NV12", 24, 24), videoCaps("I420", 17, 9)}) {
        Format &format = formats.emplace_back(Format{caps});
        Harness cpu("clyuv2rgb backend=cpu ! clhoggrad backend=cpu", caps, "video/x-raw");
        for (int picture = 0; picture < kPictures; picture++) {
            GstBuffer *input = gst_buffer_new_allocate(nullptr, videoInfo(caps).size, nullptr);
            format.inputs.emplace_back(input);
            std::generate_n(Mapping(input, GST_MAP_WRITE).data(), videoInfo(caps).size,
                            std::ref(random));
            format.outputs.push_back(
                Mapping(cpu.process(Ref<GstBuffer>(gst_buffer_ref(input))).get()).bytes());
        }
    }

    Tally tally;
    std::string memory;
    for (uint64_t quarter = 1; tally.sent < frames;) {
        const std::array<const char *, 4> devices = {nullptr, "c66x", "mali", "discrete-gpu"};
        driver().identity = identityNamed(devices[random() % devices.size()]);
        {
            const auto backend = [&] { return random() % 8 != 0 ? "offload" : "auto"; };
            const std::string first = backend();
            Run run(formats, chain(first, backend()), tally);
            for (uint64_t left = 4000, fault = random() % 2000; left > 0; left--) {
                if (left == fault && ++tally.faults)
                    injectFault(static_cast<int>(random() % 7));
                if (random() % 1000 == 0)
                    run.changeCaps(random() % formats.size());
                if (random() % 300 == 0)
                    run.seek();
                run.send();
            }
            run.end();
        }
        driver().reset();
        if (!driver().awaitIdle())
            throw std::runtime_error("the soak leaks OpenCL objects");
        if (tally.sent >= quarter * frames / 4 && quarter++)
            memory += " " + std::to_string(residentMiB());
    }
    std::cout << "soak, simulated devices: of " << tally.sent << " frames " << tally.right
              << " right, " << tally.flushed << " flushed, " << tally.stranded << " stranded; "
              << tally.onDevice << " on a device, " << tally.faults << " faults, "
              << tally.capsChanges << " caps changes, " << tally.seeks
              << " seeks\n    resident MiB after each quarter:" << memory << std::endl;
}

} // namespace clvideo::bench
