// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/samples.h"

#include <algorithm>

namespace clvideo::reference {

bool knowsFormat(const std::string &name)
{
    return gst_video_format_from_string(name.c_str()) != GST_VIDEO_FORMAT_UNKNOWN;
}

Samples::Samples(const HostImage &image, const std::string &format)
    : image_(image), format_(formatInfo(format))
{
    if (format_.flags & (GST_VIDEO_FORMAT_FLAG_COMPLEX | GST_VIDEO_FORMAT_FLAG_TILED))
        unpack();
}

void Samples::unpack()
{
    GstVideoInfo info;
    gst_video_info_set_format(&info, format_.format, image_.width, image_.height);

    // GStreamer needs aligned rows, and rows of tiles with no gap between them.
    std::array<std::vector<uint8_t>, kMaxPlanes> planes;
    std::array<gpointer, kMaxPlanes> data{};
    for (int plane = 0; plane < image_.planeCount; plane++) {
        const PlaneShape &shape = image_.planes[plane];
        const size_t stride =
            GST_VIDEO_FORMAT_INFO_IS_TILED(&format_) ? shape.rowBytes : info.stride[plane];
        planes[plane].resize(stride * shape.rows + kCacheLine);
        for (int y = 0; y < shape.rows; y++)
            std::copy_n(image_.row(plane, y), shape.rowBytes, &planes[plane][stride * y]);
        data[plane] = planes[plane].data();
    }

    // The line receives A, Y, U and V for each pixel, in 8 or 16 bits.
    std::vector<uint16_t> words(size_t{4} * image_.width + kCacheLine);
    const auto *bytes = reinterpret_cast<const uint8_t *>(words.data());
    for (int y = 0; y < image_.height; y++) {
        format_.unpack_func(gst_video_format_get_info(format_.format), GST_VIDEO_PACK_FLAG_NONE,
                            words.data(), data.data(), info.stride, 0, y, image_.width);
        for (int c = 0; c < 3; c++) {
            if (y % (1 << format_.h_sub[c]) != 0)
                continue;
            for (int x = 0; x < image_.width; x += 1 << format_.w_sub[c]) {
                const int index = 4 * x + 1 + c;
                unpacked_[c].push_back(
                    format_.depth[c] > 8 ? words[index] >> (16 - format_.depth[c]) : bytes[index]);
            }
        }
    }
}

int Samples::at(int component, int x, int y) const
{
    if (!unpacked_[0].empty())
        return unpacked_[component][static_cast<size_t>(y) * columns(component) + x];
    const auto value = static_cast<uint16_t>(sample(image_, format_, component, x, y));
    return format_.format == GST_VIDEO_FORMAT_GRAY16_BE ? (value & 255) << 8 | value >> 8 : value;
}

std::string Samples::paddingMismatch() const
{
    const bool padded =
        GST_VIDEO_FORMAT_INFO_IS_RGB(&format_) && components() == 3 && format_.pixel_stride[0] == 4;
    const guint filler = 6 - format_.poffset[0] - format_.poffset[1] - format_.poffset[2];
    for (int y = 0; y < image_.height && padded; y++) {
        for (int x = 0; x < image_.width; x++) {
            if (image_.row(0, y)[4 * x + filler] != 255)
                return "the padding at " + positionText(x, y) + " is not 255";
        }
    }

    const bool spare = format_.depth[0] == 10 && unpacked_[0].empty();
    for (int plane = 0; plane < image_.planeCount && spare; plane++) {
        for (int y = 0; y < image_.planes[plane].rows; y++) {
            const uint8_t *row = image_.row(plane, y);
            for (int x = 0; x < image_.planes[plane].rowBytes; x += 2) {
                if ((row[x] | row[x + 1] << 8) & ~(1023 << format_.shift[0]))
                    return "a spare bit is set at byte " + positionText(x, y) + " of plane " +
                           std::to_string(plane);
            }
        }
    }
    return "";
}

} // namespace clvideo::reference
