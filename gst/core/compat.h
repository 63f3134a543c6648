// SPDX-License-Identifier: LGPL-2.1-or-later
// This file wraps all API that differs between GStreamer 1.14 and later versions.
#pragma once

#include "core/ref.h"

#include <gst/video/video.h>

namespace clvideo::compat {

inline GstVideoChromaSite chromaSiteFromString(const gchar *text)
{
#if GST_CHECK_VERSION(1, 20, 0)
    return gst_video_chroma_site_from_string(text);
#else
    return gst_video_chroma_from_string(text);
#endif
}

#if GST_CHECK_VERSION(1, 24, 0)

// These two functions return null if the format has no such name, or if the layout is tiled.
inline Ref<gchar> drmNameOfFormat(const gchar *name)
{
    const guint32 fourcc = gst_video_dma_drm_fourcc_from_format(gst_video_format_from_string(name));
    return Ref<gchar>(fourcc != 0 ? gst_video_dma_drm_fourcc_to_string(fourcc, 0) : nullptr);
}

inline Ref<gchar> formatOfDrmName(const gchar *name)
{
    guint64 modifier = 0;
    const GstVideoFormat format =
        gst_video_dma_drm_fourcc_to_format(gst_video_dma_drm_fourcc_from_string(name, &modifier));
    const bool linear = format != GST_VIDEO_FORMAT_UNKNOWN && modifier == 0;
    return Ref<gchar>(linear ? g_strdup(gst_video_format_to_string(format)) : nullptr);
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
