// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/metas.h"

#include <gst/video/video.h>

#include <initializer_list>

namespace clvideo {

bool metaPassesThrough(GType api)
{
    // A parent buffer meta would hold the camera's buffer for as long as the output lives.
    if (api == GST_VIDEO_CROP_META_API_TYPE || api == GST_PARENT_BUFFER_META_API_TYPE)
        return false;
    for (const char *tag :
         {GST_META_TAG_MEMORY_STR, "memory-reference", GST_META_TAG_VIDEO_COLORSPACE_STR}) {
        if (gst_meta_api_type_has_tag(api, g_quark_from_static_string(tag)))
            return false;
    }
    return true;
}

} // namespace clvideo
