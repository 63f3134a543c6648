// SPDX-License-Identifier: LGPL-2.1-or-later
// This file wraps all API that differs between GStreamer 1.14 and later versions.
#pragma once

#include "base/ref.h"
#include "image/color_space.h"

#include <gst/video/video.h>

#include <cstring>
#include <vector>

namespace clvideo::compat {

inline GstVideoChromaSite chromaSiteFromString(const gchar *text)
{
#if GST_CHECK_VERSION(1, 20, 0)
    return gst_video_chroma_site_from_string(text);
#else
    // The old function knows only the sites that are named after a standard.
    return g_str_equal(text, "cosited") ? GST_VIDEO_CHROMA_SITE_COSITED
                                        : gst_video_chroma_from_string(text);
#endif
}

// Returns the formats of the running GStreamer, in the order in which its own elements list them.
inline std::vector<GstVideoFormat> rawFormats()
{
#if GST_CHECK_VERSION(1, 18, 0)
    guint count = 0;
    const GstVideoFormat *formats = gst_video_formats_raw(&count);
    return {formats, formats + count};
#else
    std::vector<GstVideoFormat> formats;
    auto *all = static_cast<GEnumClass *>(g_type_class_ref(GST_TYPE_VIDEO_FORMAT));
    for (int format = GST_VIDEO_FORMAT_ENCODED + 1; format <= all->maximum; format++)
        formats.push_back(static_cast<GstVideoFormat>(format));
    g_type_class_unref(all);
    return formats;
#endif
}

// Caps, or a newer GStreamer, can put a number outside its range into an enum. C++ may not read
// that.
template <typename Enum>
guint numberOf(const Enum &value)
{
    guint number = 0;
    static_assert(sizeof value == sizeof number);
    std::memcpy(&number, &value, sizeof number);
    return number;
}

inline bool hasFlag(const GstVideoFormatInfo &format, guint anyOf)
{
    return (numberOf(format.flags) & anyOf) != 0;
}

// These came with GStreamer 1.30, and a build against an older one may run on it. So they are given
// by their numbers.
constexpr auto kRangeOfFloats = static_cast<GstVideoColorRange>(3);

inline bool holdsFloats(const GstVideoFormatInfo &format)
{
    constexpr guint kFloatFlag = 1 << 10;
    return hasFlag(format, kFloatFlag);
}

// A build against an older GStreamer may run on a newer one.
inline bool runsOnAtLeast(guint minor)
{
    std::array<guint, 4> version{};
    gst_version(&version[0], &version[1], &version[2], &version[3]);
    return version[1] >= minor;
}

// PQ and HLG came with GStreamer 1.18, so they are given by their numbers too.
inline Transfer transferOf(const GstVideoColorimetry &colorimetry)
{
    constexpr guint kPq = 14;
    constexpr guint kHlg = 15;
    const guint number = numberOf(colorimetry.transfer);
    return number == kPq ? Transfer::Pq : number == kHlg ? Transfer::Hlg : Transfer::Sdr;
}

// Returns MaxCLL, or else the mastering display's peak, in cd/m². It is 0 if neither is known.
inline double statedPeakOf([[maybe_unused]] const GstCaps *caps)
{
#if GST_CHECK_VERSION(1, 18, 0)
    GstVideoContentLightLevel level{};
    if (gst_video_content_light_level_from_caps(&level, caps) && level.max_content_light_level != 0)
        return level.max_content_light_level;
    GstVideoMasteringDisplayInfo display{};
    if (gst_video_mastering_display_info_from_caps(&display, caps))
        return display.max_display_mastering_luminance / 1e4;
#endif
    return 0;
}

inline bool holdsOneField([[maybe_unused]] const GstVideoInfo &info)
{
#if GST_CHECK_VERSION(1, 16, 0)
    return info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
#else
    return false;
#endif
}

struct Tile {
    int bytes;
    int height;
};

inline Tile tileOf(const GstVideoFormatInfo &format, [[maybe_unused]] int plane)
{
#if GST_CHECK_VERSION(1, 22, 0)
    const GstVideoTileInfo &tile = format.tile_info[plane];
    return {static_cast<int>(tile.size), static_cast<int>(tile.height)};
#else
    return {1 << (format.tile_ws + format.tile_hs), 1 << format.tile_hs};
#endif
}

#if GST_CHECK_VERSION(1, 24, 0)

// These two functions return null if the format has no such name. Before GStreamer 1.26, no tiled
// format has one.
inline Ref<gchar> drmNameOfFormat(const gchar *name)
{
    const GstVideoFormat format = gst_video_format_from_string(name);
    guint64 modifier = 0;
#if GST_CHECK_VERSION(1, 26, 0)
    const guint32 fourcc = gst_video_dma_drm_format_from_gst_format(format, &modifier);
#else
    const guint32 fourcc = gst_video_dma_drm_fourcc_from_format(format);
#endif
    return Ref<gchar>(fourcc != 0 ? gst_video_dma_drm_fourcc_to_string(fourcc, modifier) : nullptr);
}

inline Ref<gchar> formatOfDrmName(const gchar *name)
{
    guint64 modifier = 0;
    const guint32 fourcc = gst_video_dma_drm_fourcc_from_string(name, &modifier);
#if GST_CHECK_VERSION(1, 26, 0)
    const GstVideoFormat format = gst_video_dma_drm_format_to_gst_format(fourcc, modifier);
#else
    const GstVideoFormat format =
        modifier == 0 ? gst_video_dma_drm_fourcc_to_format(fourcc) : GST_VIDEO_FORMAT_UNKNOWN;
#endif
    const bool known = format != GST_VIDEO_FORMAT_UNKNOWN;
    return Ref<gchar>(known ? g_strdup(gst_video_format_to_string(format)) : nullptr);
}

// A video meta with the format DMA_DRM leaves the real format to the caps.
inline bool isDrm(GstVideoFormat format)
{
    return format == GST_VIDEO_FORMAT_DMA_DRM;
}

#else

inline Ref<gchar> drmNameOfFormat(const gchar * /*name*/)
{
    return nullptr;
}

inline Ref<gchar> formatOfDrmName(const gchar * /*name*/)
{
    return nullptr;
}

inline bool isDrm(GstVideoFormat /*format*/)
{
    return false;
}

#endif

} // namespace clvideo::compat
