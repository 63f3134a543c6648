// SPDX-License-Identifier: LGPL-2.1-or-later
// The one place for API that differs between GStreamer 1.14 and later versions.
#pragma once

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

} // namespace clvideo::compat
