// SPDX-License-Identifier: LGPL-2.1-or-later
// Usage: find-people FILE [HEIGHT]
// This program runs OpenCV's default people detector on clhoggrad's blocks, for each frame of a
// picture or video. The detector finds people who are about 100 pixels tall, so you can scale the
// frames to HEIGHT first. The program prints the frame number, x, y and score of each 64x128 window
// that contains a person.
#include <gst/app/gstappsink.h>
#include <opencv2/objdetect.hpp>

#include <iostream>
#include <memory>
#include <numeric>

namespace {

// These sizes describe the model's window. clhoggrad's default properties match them.
constexpr int kCellSize = 8;
constexpr int kBlockLength = 36;
constexpr int kWindowBlocksX = 7;
constexpr int kWindowBlocksY = 15;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(gpointer)>;

Owned<GstElement> child(GstElement *pipeline, const char *name)
{
    return {gst_bin_get_by_name(GST_BIN(pipeline), name), gst_object_unref};
}

// The blocks are stored row by row, but OpenCV's weights are stored column by column. The last
// weight is the bias.
double score(const std::vector<float> &model, const float *corner, int blocksX)
{
    double sum = model.back();
    const float *weights = model.data();
    for (int x = 0; x < kWindowBlocksX; x++) {
        for (int y = 0; y < kWindowBlocksY; y++, weights += kBlockLength) {
            const float *block = corner + (y * blocksX + x) * kBlockLength;
            sum = std::inner_product(block, block + kBlockLength, weights, sum);
        }
    }
    return sum;
}

bool printPeople(const std::vector<float> &model, GstSample *sample, int frame)
{
    int blocksX = 0;
    int blocksY = 0;
    gst_structure_get(gst_caps_get_structure(gst_sample_get_caps(sample), 0), "blocks-x",
                      G_TYPE_INT, &blocksX, "blocks-y", G_TYPE_INT, &blocksY, nullptr);

    // On a graphics card, this map downloads the blocks.
    GstMapInfo map;
    if (!gst_buffer_map(gst_sample_get_buffer(sample), &map, GST_MAP_READ))
        return false;
    const auto *blocks = reinterpret_cast<const float *>(map.data);
    for (int y = 0; y + kWindowBlocksY <= blocksY; y++) {
        for (int x = 0; x + kWindowBlocksX <= blocksX; x++) {
            const double found = score(model, blocks + (y * blocksX + x) * kBlockLength, blocksX);
            if (found >= 0)
                std::cout << frame << ' ' << x * kCellSize << ' ' << y * kCellSize << ' ' << found
                          << '\n';
        }
    }
    gst_buffer_unmap(gst_sample_get_buffer(sample), &map);
    return true;
}

int fail(GError *error)
{
    std::cerr << "find-people: " << error->message << '\n';
    g_error_free(error);
    return 1;
}

int run(GstElement *pipeline)
{
    const std::vector<float> model = cv::HOGDescriptor::getDefaultPeopleDetector();
    const Owned<GstElement> element = child(pipeline, "sink");
    const Owned<GstBus> bus(gst_element_get_bus(pipeline), gst_object_unref);
    GstAppSink *sink = GST_APP_SINK(element.get());

    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    for (int frame = 0;;) {
        if (GstSample *sample = gst_app_sink_try_pull_sample(sink, GST_SECOND / 10)) {
            if (!printPeople(model, sample, frame++))
                std::cerr << "find-people: a frame was lost with its device\n";
            gst_sample_unref(sample);
        } else if (GstMessage *message = gst_bus_pop_filtered(bus.get(), GST_MESSAGE_ERROR)) {
            GError *error = nullptr;
            gst_message_parse_error(message, &error, nullptr);
            gst_message_unref(message);
            return fail(error);
        } else if (gst_app_sink_is_eos(sink)) {
            return 0;
        }
    }
}

} // namespace

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    guint64 height = 0;
    GError *error = nullptr;
    if (argc < 2 || argc > 3) {
        std::cerr << "Usage: find-people FILE [HEIGHT]\n";
        return 2;
    }
    if (argc == 3 && !g_ascii_string_to_unsigned(argv[2], 10, 128, 16384, &height, &error))
        return fail(error);

    const Owned<GstElement> pipeline(
        gst_parse_launch_full(
            "filesrc name=file ! decodebin ! videoconvert ! video/x-raw,format=BGR ! "
            "videoscale ! capsfilter name=size ! clhoggrad ! application/x-hog-blocks ! "
            "appsink name=sink sync=false max-buffers=2",
            nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error),
        gst_object_unref);
    if (!pipeline)
        return fail(error);

    // The user's arguments are set as properties, so they are never parsed as a pipeline.
    g_object_set(child(pipeline.get(), "file").get(), "location", argv[1], nullptr);
    if (height != 0) {
        GstCaps *size =
            gst_caps_new_simple("video/x-raw", "height", G_TYPE_INT, static_cast<int>(height),
                                "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, nullptr);
        g_object_set(child(pipeline.get(), "size").get(), "caps", size, nullptr);
        gst_caps_unref(size);
    }

    const int status = run(pipeline.get());
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    return status;
}
