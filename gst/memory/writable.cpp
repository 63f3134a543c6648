// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/writable.h"

#include "caps/caps_forms.h"
#include "dmabuf/heap.h"
#include "memory/dmabuf_allocator.h"
#include "memory/memory_import.h"
#include "schedule/frame.h"

#include <gst/video/video.h>

namespace clvideo {

Ref<GstBuffer> withOwnMetas(Ref<GstBuffer> buffer)
{
    if (gst_buffer_is_writable(buffer.get()))
        return buffer;
    Ref<GstBuffer> copy(gst_buffer_copy(buffer.get()));
    if (!copy)
        throw LostFrame("Its memory can be neither shared nor copied");
    // A pool discards a buffer that returns while its memory is in use, so the copy holds the
    // original.
    gst_buffer_add_parent_buffer_meta(copy.get(), buffer.get());
    return copy;
}

bool pixelsAreOwn(GstBuffer *buffer)
{
    for (guint index = 0; index < gst_buffer_n_memory(buffer); index++) {
        GstMemory *memory = gst_buffer_peek_memory(buffer, index);
        const dmabuf::Buffer *dmabuf = dmabufOf(memory);
        if (!gst_memory_is_writable(memory) || GST_MEMORY_IS_READONLY(memory) ||
            (dmabuf && !dmabuf->writable()))
            return false;
    }
    return gst_buffer_is_writable(buffer);
}

Ref<GstAllocator> allocatorForCopies(GstPad *source, GstAllocator *own)
{
    const Ref<GstCaps> caps(gst_pad_get_current_caps(source));
    if (!caps || !promisesDmabuf(caps.get()))
        return share(own);
    return dmabuf::canAllocate() ? newDmabufAllocator() : nullptr;
}

Ref<GstBuffer> blankCopy(GstBuffer *buffer, GstAllocator *allocator)
{
    const gsize size = gst_buffer_get_size(buffer);
    Ref<GstBuffer> copy(gst_buffer_new_allocate(allocator, size, nullptr));
    if (!copy)
        throw std::bad_alloc();
    gst_buffer_copy_into(copy.get(), buffer, GST_BUFFER_COPY_METADATA, 0, size);

    // Some GStreamer versions do not copy the video meta unless they also copy the memory.
    const GstVideoMeta *layout = gst_buffer_get_video_meta(buffer);
    if (layout && !gst_buffer_get_video_meta(copy.get())) {
        GstVideoMeta meta = *layout;
        gst_buffer_add_video_meta_full(copy.get(), meta.flags, meta.format, meta.width, meta.height,
                                       meta.n_planes, meta.offset, meta.stride);
    }
    return copy;
}

Ref<GstBuffer> copyPixels(GstBuffer *buffer, GstAllocator *allocator)
{
    Ref<GstBuffer> copy = blankCopy(buffer, allocator);
    GstMapInfo to{};
    if (!gst_buffer_map(copy.get(), &to, GST_MAP_WRITE))
        throw std::bad_alloc();
    const bool whole = gst_buffer_extract(buffer, 0, to.data, to.size) == to.size;
    gst_buffer_unmap(copy.get(), &to);
    if (!whole)
        throw LostFrame("Its memory cannot be mapped, or was on a device that has failed");
    return copy;
}

} // namespace clvideo
