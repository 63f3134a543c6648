// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/passthrough.h"

#include "base/ref.h"

#include <algorithm>

namespace clvideo {
namespace {

bool isCropped(const BufferLayout &layout)
{
    const Geometry &geometry = layout.geometry;
    return !(geometry.picture == Rect{0, 0, geometry.width, geometry.height});
}

bool isPadded(const GstVideoInfo &info, GstBuffer *buffer)
{
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    if (!meta)
        return false;
    const guint planes = std::min(meta->n_planes, GST_VIDEO_INFO_N_PLANES(&info));
    return !std::equal(meta->stride, meta->stride + planes, info.stride) ||
           !std::equal(meta->offset, meta->offset + planes, info.offset);
}

} // namespace

bool isPlainFrame(const BufferLayout &layout, const VideoFormat &format, GstBuffer *buffer)
{
    return !isCropped(layout) && !isPadded(format.info(), buffer);
}

bool PassthroughGate::admits(GstPad *srcpad, const BufferLayout &layout, const VideoFormat &format,
                             GstBuffer *buffer, bool passing)
{
    closed_ = closed_ || (isCropped(layout) && !downstreamMetas(srcpad).crop);
    return !closed_ &&
           (passing || !isPadded(format.info(), buffer) || downstreamMetas(srcpad).video);
}

const PassthroughGate::Metas &PassthroughGate::downstreamMetas(GstPad *srcpad)
{
    if (!metas_) {
        const Ref<GstCaps> caps(gst_pad_get_current_caps(srcpad));
        const Ref<GstQuery> query(gst_query_new_allocation(caps.get(), FALSE));
        const bool answered = caps && gst_pad_peer_query(srcpad, query.get());
        const auto has = [&](GType api) {
            return answered && gst_query_find_allocation_meta(query.get(), api, nullptr);
        };
        metas_ = Metas{has(GST_VIDEO_META_API_TYPE), has(GST_VIDEO_CROP_META_API_TYPE)};
    }
    return *metas_;
}

} // namespace clvideo
