// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/dmabuf_allocator.h"

#include "base/messages.h"
#include "dmabuf/heap.h"

#include <gst/allocators/gstdmabuf.h>

struct GstClVideoDmabufAllocator {
    GstDmaBufAllocator parent;
};

struct GstClVideoDmabufAllocatorClass {
    GstDmaBufAllocatorClass parent;
};

G_DEFINE_TYPE(GstClVideoDmabufAllocator, gst_clvideo_dmabuf_allocator, GST_TYPE_DMABUF_ALLOCATOR)

namespace {

GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
try {
    const gsize total = params->prefix + size + params->padding;
    GstMemory *memory =
        gst_dmabuf_allocator_alloc(allocator, clvideo::dmabuf::allocate(total).release(), total);
    gst_memory_resize(memory, static_cast<gssize>(params->prefix), size);
    return memory;
} catch (const std::exception &error) {
    GST_ERROR_OBJECT(allocator, "cannot allocate %" G_GSIZE_FORMAT " bytes: %s", size,
                     clvideo::describeError(error));
    return nullptr;
}

} // namespace

static void gst_clvideo_dmabuf_allocator_class_init(GstClVideoDmabufAllocatorClass *klass)
{
    GST_ALLOCATOR_CLASS(klass)->alloc = allocate;
}

static void gst_clvideo_dmabuf_allocator_init(GstClVideoDmabufAllocator *self)
{
    GST_OBJECT_FLAG_UNSET(self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

clvideo::Ref<GstAllocator> clvideo::newDmabufAllocator()
{
    return Ref<GstAllocator>(GST_ALLOCATOR(
        gst_object_ref_sink(g_object_new(gst_clvideo_dmabuf_allocator_get_type(), nullptr))));
}
