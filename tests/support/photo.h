// SPDX-License-Identifier: LGPL-2.1-or-later
// This file loads real photographs, for the tests against peers and for the benchmark.
#pragma once

#include "elements/cltemplatematch/pixbuf.h"
#include "support/harness.h"

#include <opencv2/imgproc.hpp>

namespace clvideo::test {

// Returns the photograph as BGR. Throws if it cannot be loaded.
inline cv::Mat loadPhoto(const std::string &path)
{
    GError *error = nullptr;
    const Pixbuf pixbuf(gdk_pixbuf_new_from_file(path.c_str(), &error));
    if (!pixbuf)
        throw std::runtime_error(Ref<GError>(error)->message);
    const cv::Mat pixels(gdk_pixbuf_get_height(pixbuf.get()), gdk_pixbuf_get_width(pixbuf.get()),
                         CV_8UC(gdk_pixbuf_get_n_channels(pixbuf.get())),
                         gdk_pixbuf_get_pixels(pixbuf.get()),
                         gdk_pixbuf_get_rowstride(pixbuf.get()));
    cv::Mat bgr;
    cv::cvtColor(pixels, bgr, cv::COLOR_RGB2BGR);
    return bgr;
}

inline void savePng(const cv::Mat &bgr, const std::string &path)
{
    cv::Mat rgb;
    cv::cvtColor(bgr, rgb, bgr.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_BGR2RGB);
    const Pixbuf pixbuf(gdk_pixbuf_new_from_data(rgb.data, GDK_COLORSPACE_RGB, FALSE, 8, rgb.cols,
                                                 rgb.rows, static_cast<int>(rgb.step), nullptr,
                                                 nullptr));
    if (!gdk_pixbuf_save(pixbuf.get(), path.c_str(), "png", nullptr, nullptr))
        throw std::runtime_error("cannot write " + path);
}

inline std::string formatOf(const cv::Mat &picture)
{
    return picture.channels() == 1 ? "GRAY8" : "BGR";
}

inline std::string capsOf(const cv::Mat &picture)
{
    return videoCaps(formatOf(picture), picture.cols, picture.rows);
}

inline HostImage imageOf(const cv::Mat &picture)
{
    return rawImage(picture.data, picture.cols, picture.rows, static_cast<int>(picture.step));
}

inline Ref<GstBuffer> bufferOf(const cv::Mat &picture)
{
    const GstVideoInfo info = videoInfo(capsOf(picture));
    Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
    gst_buffer_memset(buffer.get(), 0, 0, info.size);
    picture.copyTo(cv::Mat(picture.size(), picture.type(),
                           Mapping(buffer.get(), GST_MAP_WRITE).data(), info.stride[0]));
    return buffer;
}

} // namespace clvideo::test
