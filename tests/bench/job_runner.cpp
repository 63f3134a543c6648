// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/job_runner.h"

#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace clvideo::bench {
namespace {

double processMilliseconds()
{
    return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

// A thread has the name of its task, and hands it on to those that it starts. FFmpeg names its own.
double codecMilliseconds()
{
    double total = 0;
    for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        double nanoseconds = 0;
        std::ifstream(task.path() / "comm") >> name;
        std::ifstream(task.path() / "schedstat") >> nanoseconds;
        total += name.rfind("codec", 0) == 0 || name.rfind("av:", 0) == 0 ? nanoseconds / 1e6 : 0;
    }
    return total;
}

std::string sourceName(const Feed &feed, size_t index)
{
    return (feed.decoder.empty() ? "camera" : "codec") + std::to_string(index);
}

std::string withSources(const Feed &feed, const std::string &pipeline)
{
    std::string text = "SOURCE ! " + pipeline;
    for (size_t index = 0, at = 0; (at = text.find("SOURCE")) != std::string::npos; index++) {
        text.replace(at, std::strlen("SOURCE"),
                     "appsrc format=time name=" + sourceName(feed, index) + " caps=" + feed.caps +
                         (feed.decoder.empty() ? "" : " ! " + feed.decoder + " ! queue"));
    }
    return text;
}

} // namespace

Feed Feed::of(const std::string &caps, const cv::Mat &frame)
{
    constexpr int kCameraBuffers = 4;
    const size_t bytes = frame.total() * frame.elemSize();
    Feed feed{caps, {}};
    for (int index = 0; index < kCameraBuffers; index++) {
        feed.buffers.emplace_back(gst_buffer_new_allocate(nullptr, bytes, nullptr), Release());
        gst_buffer_fill(feed.buffers.back().get(), 0, frame.data, bytes);
    }
    return feed;
}

JobRunner::JobRunner(const Feed &feed, const Way &way)
    : feed_(feed), way_(way), pipeline_(withSources(feed, way.pipeline))
{
    while (Ref<GstElement> source = pipeline_.element(sourceName(feed, sources_.size()).c_str()))
        sources_.push_back(std::move(source));
    pipeline_.watch(pipeline_.element("codec") ? "codec" : "out",
                    [this](GstBuffer *buffer) { keep(buffer); });
    for (const char *name : {"out", "second"}) {
        const Ref<GstElement> sink = pipeline_.element(name);
        if (!sink)
            continue;
        g_object_set(sink.get(), "sync", FALSE, "async", FALSE, nullptr);
        sinks_++;
        pipeline_.watch(name, [this](GstBuffer *buffer) {
            static_cast<void>(test::Mapping(buffer));
            arrive();
        });
    }
    if (way.prepare)
        way.prepare(pipeline_);
    gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
}

void JobRunner::keep(GstBuffer *buffer)
{
    const test::Mapping mapping(buffer);
    cv::Mat result(1, static_cast<int>(mapping.size()), CV_8U, mapping.data());
    if (way_.finish)
        result = way_.finish(result);
    const std::lock_guard lock(mutex_);
    if (keepsResult_)
        result_ = {result.clone().reshape(1, 1),
                   gst_buffer_get_n_meta(buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)};
}

void JobRunner::arrive()
{
    const std::lock_guard lock(mutex_);
    awaited_--;
    arrived_.notify_one();
}

void JobRunner::runFrame()
{
    std::unique_lock lock(mutex_);
    awaited_ = sinks_;
    const Ref<GstBuffer> buffer(
        gst_buffer_copy(feed_.buffers[frames_ % feed_.buffers.size()].get()));
    GST_BUFFER_PTS(buffer.get()) = GST_BUFFER_DTS(buffer.get()) =
        gst_util_uint64_scale(frames_, GST_SECOND, 30);
    GST_BUFFER_DURATION(buffer.get()) =
        gst_util_uint64_scale(++frames_, GST_SECOND, 30) - GST_BUFFER_PTS(buffer.get());
    for (const Ref<GstElement> &source : sources_) {
        GstFlowReturn flow = GST_FLOW_OK;
        g_signal_emit_by_name(source.get(), "push-buffer", buffer.get(), &flow);
    }
    if (!arrived_.wait_for(lock, std::chrono::seconds(60), [this] { return awaited_ == 0; }))
        throw std::runtime_error("no frame came through " + way_.pipeline);
}

JobTimes JobRunner::cpuTimes()
{
    const double enoughMilliseconds = pipeline_.element("codec") ? 300 : 60;
    const double codecsAtStart = codecMilliseconds();
    const double start = processMilliseconds();
    int frames = 0;
    for (; processMilliseconds() - start < enoughMilliseconds; frames++)
        runFrame();
    const double all = processMilliseconds() - start;
    const double codecs = codecMilliseconds() - codecsAtStart;
    return {(all - codecs) / frames, codecs / frames};
}

std::pair<cv::Mat, int> JobRunner::result()
{
    keepsResult_ = true;
    runFrame();
    keepsResult_ = false;
    return result_;
}

} // namespace clvideo::bench
