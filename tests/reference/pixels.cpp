// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/pixels.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace clvideo::reference {
namespace {

uint8_t *address(const HostImage &image, const GstVideoFormatInfo &format, int component, int x,
                 int y)
{
    return image.row(static_cast<int>(format.plane[component]), y) + format.poffset[component] +
           ptrdiff_t{x} * format.pixel_stride[component];
}

bool isWord(const GstVideoFormatInfo &format)
{
    return format.bits > 8 || format.format == GST_VIDEO_FORMAT_RGB16;
}

} // namespace

std::string positionText(int x, int y)
{
    return "(" + std::to_string(x) + ", " + std::to_string(y) + ")";
}

GstVideoFormatInfo formatInfo(const std::string &name)
{
    const GstVideoFormat format = gst_video_format_from_string(name.c_str());
    if (format == GST_VIDEO_FORMAT_UNKNOWN)
        throw std::invalid_argument("GStreamer knows no format " + name);

    // For these two formats, the table in some GStreamer versions contradicts its own unpacking.
    GstVideoFormatInfo info = *gst_video_format_get_info(format);
    if (format == GST_VIDEO_FORMAT_VYUY) {
        info.poffset[GST_VIDEO_COMP_V] = 0;
        info.poffset[GST_VIDEO_COMP_U] = 2;
    } else if (format == GST_VIDEO_FORMAT_P010_10LE) {
        std::fill_n(info.shift, 3, 6);
        info.poffset[GST_VIDEO_COMP_V] = 2;
    }
    return info;
}

int sample(const HostImage &image, const GstVideoFormatInfo &format, int component, int x, int y)
{
    const uint8_t *at = address(image, format, component, x, y);
    const int bits = isWord(format) ? at[0] | at[1] << 8 : *at;
    return bits >> format.shift[component] & ((1 << format.depth[component]) - 1);
}

void setSample(const HostImage &image, const GstVideoFormatInfo &format, int component, int x,
               int y, int value)
{
    uint8_t *at = address(image, format, component, x, y);
    value <<= format.shift[component];
    at[0] = static_cast<uint8_t>(value);
    if (isWord(format))
        at[1] = static_cast<uint8_t>(value >> 8);
}

std::string mismatch(const HostImage &image, const std::string &format, const Picture &expected,
                     int slack)
{
    const GstVideoFormatInfo info = formatInfo(format);
    const guint filler = 6 - info.poffset[0] - info.poffset[1] - info.poffset[2];
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            const Rgb rgb = expected(x, y);
            for (int channel = 0; channel < 3; channel++) {
                const int top = (1 << info.depth[channel]) - 1;
                const double wanted = std::clamp(rgb[channel], 0.0, 255.0) * top / 255;
                const int found = sample(image, info, channel, x, y);
                if (std::abs(found - std::round(wanted)) > slack) {
                    return "channel " + std::to_string(channel) + " at " + positionText(x, y) +
                           " is " + std::to_string(found) + ", not " + std::to_string(wanted);
                }
            }
            if (info.pixel_stride[0] == 4 && image.row(0, y)[4 * x + filler] != 255)
                return "the filler at " + positionText(x, y) + " is not 255";
            if (info.pixel_stride[0] == 8 && sample(image, info, GST_VIDEO_COMP_A, x, y) != 65535)
                return "the alpha at " + positionText(x, y) + " is not 65535";
        }
    }
    return "";
}

std::string mismatch(const HostImage &image, const HostImage &expected)
{
    for (int plane = 0; plane < expected.planeCount; plane++) {
        const PlaneShape &shape = expected.planes[plane];
        for (int y = 0; y < shape.rows; y++) {
            const uint8_t *wanted = expected.row(plane, y);
            const uint8_t *end = wanted + shape.rowBytes;
            const auto [left, found] = std::mismatch(wanted, end, image.row(plane, y));
            if (left != end) {
                return "byte " + positionText(static_cast<int>(left - wanted), y) + " of plane " +
                       std::to_string(plane) + " is " + std::to_string(*found) + ", not " +
                       std::to_string(*left);
            }
        }
    }
    return "";
}

} // namespace clvideo::reference
