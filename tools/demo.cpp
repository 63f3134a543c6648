// SPDX-License-Identifier: LGPL-2.1-or-later
// Usage: clvideo-demo OUTPUT.png [VIDEO OR PICTURE]
// This program makes a wall on each backend, prints the times, and saves one frame. The wall has
// the picture itself, two warps of it, and the picture with a mask.
#include "base/ref.h"

#include <gst/app/gstappsink.h>
#include <gst/pbutils/pbutils.h>
#include <gst/video/video.h>

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

using clvideo::Ref;

namespace {

constexpr size_t kFrames = 60;
constexpr const char *kWall =
    " ! clconvertscale name=scaler method=bilinear2 video-direction=auto"
    " ! video/x-raw,format=NV12,width=960,pixel-aspect-ratio=1/1 ! tee name=t"
    " t. ! queue ! wall.sink_0"
    " t. ! queue ! clwarp name=lens lens-fov=140 fov=100 pan=15 ! wall.sink_1"
    " t. ! queue ! clwarp name=turn angle=15 ! wall.sink_2"
    " t. ! queue ! cloverlay name=mask masks=330,100,300,240 ! wall.sink_3"
    " clcompositor name=wall layout=grid background=black"
    " ! video/x-raw,format=BGRx,width=1280,height=720,pixel-aspect-ratio=1/1"
    " ! appsink name=sink sync=false max-buffers=1";
constexpr std::array kElements = {"scaler", "lens", "turn", "mask", "wall"};

// If a GLib call has set `error`, this function frees it and throws its message.
void check(GError *error, const std::string &doing)
{
    if (error)
        throw std::runtime_error(doing + ": " + Ref<GError>(error)->message);
}

struct Source {
    // The description never contains the user's text. The file's URI is set as a property.
    std::string description;
    std::string uri;
};

Source sourceFor(const char *path)
{
    if (!path)
        return {"videotestsrc ! video/x-raw,format=UYVY,width=1920,height=1080", ""};

    GError *error = nullptr;
    const Ref<gchar> uri(gst_filename_to_uri(path, &error));
    check(error, path);
    const std::unique_ptr<GstDiscoverer, decltype(&g_object_unref)> discoverer(
        gst_discoverer_new(30 * GST_SECOND, &error), g_object_unref);
    check(error, path);
    const std::unique_ptr<GstDiscovererInfo, decltype(&g_object_unref)> info(
        gst_discoverer_discover_uri(discoverer.get(), uri.get(), &error), g_object_unref);
    const std::unique_ptr<GList, decltype(&gst_discoverer_stream_info_list_free)> streams(
        info ? gst_discoverer_info_get_video_streams(info.get()) : nullptr,
        gst_discoverer_stream_info_list_free);
    if (!streams) {
        check(error, std::string("cannot read ") + path);
        throw std::runtime_error(std::string(path) + " holds no video or picture");
    }
    g_clear_error(&error); // A missing audio decoder does not affect the video.

    const bool still = gst_discoverer_video_info_is_image(GST_DISCOVERER_VIDEO_INFO(streams->data));
    // With caps that hide the audio, uridecodebin would not find libav's video decoders.
    return {std::string("uridecodebin name=file") + (still ? " ! imagefreeze" : ""), uri.get()};
}

// A Run plays the wall with one setting of `backend`.
class Run {
public:
    Run(const Source &source, const char *backend)
    {
        const std::string description = source.description + kWall;
        GError *error = nullptr;
        GstElement *parsed = gst_parse_launch_full(description.c_str(), nullptr,
                                                   GST_PARSE_FLAG_FATAL_ERRORS, &error);
        check(error, "cannot build the pipeline");
        pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));

        if (!source.uri.empty())
            g_object_set(element("file").get(), "uri", source.uri.c_str(), nullptr);
        for (const char *name : kElements)
            gst_util_set_object_arg(G_OBJECT(element(name).get()), "backend", backend);
    }
    Run(const Run &) = delete;
    Run &operator=(const Run &) = delete;
    ~Run() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

    // This function plays up to kFrames frames, and returns the last one.
    Ref<GstSample> play()
    {
        const Ref<GstElement> sink = element("sink");
        gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
        Ref<GstSample> last;
        for (size_t frames = 0; frames < kFrames;) {
            if (GstSample *sample =
                    gst_app_sink_try_pull_sample(GST_APP_SINK(sink.get()), GST_SECOND / 10)) {
                last.reset(sample);
                frames++;
                continue;
            }
            throwAnyError();
            if (gst_app_sink_is_eos(GST_APP_SINK(sink.get())))
                break;
        }
        gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
        if (!last)
            throw std::runtime_error("the file holds no frame");
        return last;
    }

    void report(const char *backend) const
    {
        std::printf("backend=%s\n", backend);
        std::string reason;
        for (const char *name : kElements) {
            GstStructure *raw = nullptr;
            g_object_get(element(name).get(), "stats", &raw, nullptr);
            const Ref<GstStructure> stats(raw);
            const std::string ran = gst_structure_get_string(raw, "backend");
            guint64 frames = 0;
            guint64 time = 0;
            gst_structure_get(raw, ("frames-" + ran).c_str(), G_TYPE_UINT64, &frames,
                              (ran + "-time").c_str(), G_TYPE_UINT64, &time, nullptr);
            if (frames == 0) {
                std::printf("  %-6s had nothing to do\n", name);
                continue;
            }
            std::printf("  %-6s %5.2f ms a frame on %s (%s)\n", name,
                        static_cast<double>(time) / GST_MSECOND, ran.c_str(),
                        gst_structure_get_string(raw, ran == "cpu" ? "simd" : "device"));
            if (ran != backend)
                reason = gst_structure_get_string(raw, "reason");
        }
        if (!reason.empty())
            std::printf("  %s\n", reason.c_str());
    }

private:
    Ref<GstElement> element(const char *name) const
    {
        return Ref<GstElement>(gst_bin_get_by_name(GST_BIN(pipeline_.get()), name));
    }

    void throwAnyError() const
    {
        const Ref<GstBus> bus(gst_element_get_bus(pipeline_.get()));
        const Ref<GstMessage> message(gst_bus_pop_filtered(bus.get(), GST_MESSAGE_ERROR));
        GError *error = nullptr;
        if (message)
            gst_message_parse_error(message.get(), &error, nullptr);
        check(error, "the pipeline failed");
    }

    Ref<GstElement> pipeline_;
};

std::string bytesOf(GstSample *sample)
{
    GstBuffer *buffer = gst_sample_get_buffer(sample);
    std::string bytes(gst_buffer_get_size(buffer), '\0');
    gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
    return bytes;
}

void savePng(GstSample *frame, const char *path)
{
    GError *error = nullptr;
    const Ref<GstCaps> caps(gst_caps_new_empty_simple("image/png"));
    const Ref<GstSample> png(gst_video_convert_sample(frame, caps.get(), 30 * GST_SECOND, &error));
    check(error, "cannot encode the PNG");
    const std::string bytes = bytesOf(png.get());
    g_file_set_contents(path, bytes.data(), static_cast<gssize>(bytes.size()), &error);
    check(error, "cannot save the PNG");

    GstVideoInfo info;
    gst_video_info_from_caps(&info, gst_sample_get_caps(frame));
    std::printf("Saved a %dx%d frame as %s\n", info.width, info.height, path);
}

} // namespace

int main(int argc, char **argv)
try {
    gst_init(nullptr, nullptr);
    if (argc < 2 || argc > 3 || argv[1][0] == '-')
        throw std::runtime_error("usage: clvideo-demo OUTPUT.png [VIDEO OR PICTURE]");
    const Source source = sourceFor(argc == 3 ? argv[2] : nullptr);

    Ref<GstSample> frame;
    for (const char *backend : {"auto", "cpu", "opencl"}) {
        Run run(source, backend);
        Ref<GstSample> last;
        try {
            last = run.play();
        } catch (const std::runtime_error &error) {
            // The demo still saves a picture if the OpenCL driver is missing or broken.
            if (!g_str_equal(backend, "opencl"))
                throw;
            std::printf("backend=opencl did not run: %s\n", error.what());
            continue;
        }
        run.report(backend);
        if (frame && bytesOf(frame.get()) != bytesOf(last.get()))
            throw std::runtime_error("the backends gave different pixels");
        frame = std::move(last);
    }
    std::printf("All that ran gave the same pixels\n");
    savePng(frame.get(), argv[1]);
    return 0;
} catch (const std::exception &error) {
    g_printerr("clvideo-demo: %s\n", error.what());
    return 1;
}
