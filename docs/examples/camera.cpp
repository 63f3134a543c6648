// SPDX-License-Identifier: LGPL-2.1-or-later
// Usage: camera [SOURCE]
// This program takes the middle of a camera's first frame as a template, and tracks it. While the
// pipeline plays, the program changes properties and reads the matches. SOURCE is an element that
// produces YUV. The default is v4l2src.
//
//   c++ -std=c++17 camera.cpp $(pkg-config --cflags --libs gstreamer-video-1.0) -o camera
#include <gst/video/video.h>

#include <cstdio>
#include <memory>

namespace {

constexpr int kWidth = 320;
constexpr int kHeight = 240;
constexpr int kSide = 48;
constexpr int kFrames = 60;

template <typename T>
using Owned = std::unique_ptr<T, decltype(&gst_object_unref)>;

Owned<GstElement> named(GstElement *pipeline, const char *name)
{
    return {gst_bin_get_by_name(GST_BIN(pipeline), name), gst_object_unref};
}

// This probe runs on the streaming thread, before the matcher receives the frame.
GstPadProbeReturn learnMiddle(GstPad *pad, GstPadProbeInfo *info, gpointer matcher)
{
    GstBuffer *frame = gst_buffer_copy(GST_PAD_PROBE_INFO_BUFFER(info));
    if (!gst_buffer_get_video_meta(frame))
        gst_buffer_add_video_meta(frame, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_BGRx, kWidth,
                                  kHeight);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(frame);
    crop->x = (kWidth - kSide) / 2;
    crop->y = (kHeight - kSide) / 2;
    crop->width = crop->height = kSide;

    GstCaps *caps = gst_caps_make_writable(gst_pad_get_current_caps(pad));
    gst_caps_set_simple(caps, "width", G_TYPE_INT, kSide, "height", G_TYPE_INT, kSide, nullptr);
    GstSample *sample = gst_sample_new(frame, caps, nullptr, nullptr);
    gboolean added = FALSE;
    g_signal_emit_by_name(matcher, "add-template", "middle", sample, &added);
    gst_sample_unref(sample);
    gst_caps_unref(caps);
    gst_buffer_unref(frame);
    return GST_PAD_PROBE_REMOVE;
}

void printMatches(int frame, const GstStructure *report)
{
    const GValue *matches = gst_structure_get_value(report, "matches");
    for (guint index = 0; index < gst_value_array_get_size(matches); index++) {
        guint x = 0;
        guint y = 0;
        gdouble result = 0;
        gst_structure_get(gst_value_get_structure(gst_value_array_get_value(matches, index)), "x",
                          G_TYPE_UINT, &x, "y", G_TYPE_UINT, &y, "result", G_TYPE_DOUBLE, &result,
                          nullptr);
        std::printf("frame %d: at %u,%u with %.3f\n", frame, x, y, result);
    }
}

// The result is false if the pipeline posted an error.
bool follow(GstElement *pipeline, GstElement *matcher)
{
    const Owned<GstBus> bus(gst_element_get_bus(pipeline), gst_object_unref);
    for (int frame = 0; frame < kFrames;) {
        const std::unique_ptr<GstMessage, decltype(&gst_message_unref)> message(
            gst_bus_timed_pop(bus.get(), GST_CLOCK_TIME_NONE), gst_message_unref);
        if (GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_ERROR) {
            GError *error = nullptr;
            gst_message_parse_error(message.get(), &error, nullptr);
            std::fprintf(stderr, "%s\n", error->message);
            g_error_free(error);
            return false;
        }
        if (!gst_message_has_name(message.get(), "template_match"))
            continue;
        printMatches(frame++, gst_message_get_structure(message.get()));

        // Any thread may set properties. The changes apply from the next frame.
        if (frame == kFrames / 2) {
            g_object_set(matcher, "max-matches", 2, nullptr);
            gst_util_set_object_arg(G_OBJECT(named(pipeline, "converter").get()),
                                    "chroma-resampler", "linear");
        }
    }
    return true;
}

} // namespace

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    // The source is created separately, so that the user's text is never parsed as a pipeline.
    GstElement *source = gst_element_factory_make(argc > 1 ? argv[1] : "v4l2src", nullptr);
    GError *error = nullptr;
    const Owned<GstElement> pipeline(
        gst_parse_launch("capsfilter name=size caps=video/x-raw,width=320,height=240 ! "
                         "clyuv2rgb name=converter ! video/x-raw,format=BGRx ! "
                         "cltemplatematch name=matcher method=sqdiff-normed ! fakesink sync=true",
                         &error),
        gst_object_unref);
    if (error || !source) {
        std::fprintf(stderr, "%s\n", error ? error->message : "There is no such source");
        return 1;
    }
    gst_bin_add(GST_BIN(pipeline.get()), source);
    gst_element_link(source, named(pipeline.get(), "size").get());

    const Owned<GstElement> matcher = named(pipeline.get(), "matcher");
    const Owned<GstPad> pad(gst_element_get_static_pad(matcher.get(), "sink"), gst_object_unref);
    gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, learnMiddle, matcher.get(), nullptr);

    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    const bool succeeded = follow(pipeline.get(), matcher.get());
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    return succeeded ? 0 : 1;
}
