// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/pool.h"

#include "base/messages.h"
#include "memory/memory.h"

#include <gst/video/video.h>

struct GstClVideoPool {
    GstVideoBufferPool parent;
    GstAllocator *allocator;
    bool rawVideo;
};

struct GstClVideoPoolClass {
    GstVideoBufferPoolClass parent;
};

G_DEFINE_TYPE(GstClVideoPool, gst_clvideo_pool, GST_TYPE_VIDEO_BUFFER_POOL)

namespace {

GstClVideoPool *self(gpointer pool)
{
    return static_cast<GstClVideoPool *>(pool);
}

GstBufferPoolClass *parentClass()
{
    return GST_BUFFER_POOL_CLASS(gst_clvideo_pool_parent_class);
}

// Bayer frames bypass GstVideoBufferPool, which would refuse them or add a meta without planes.
GstBufferPoolClass *classFor(GstBufferPool *pool)
{
    return self(pool)->rawVideo ? parentClass()
                                : GST_BUFFER_POOL_CLASS(g_type_class_peek_parent(parentClass()));
}

GstFlowReturn allocate(GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
    return classFor(pool)->alloc_buffer(pool, buffer, params);
}

gboolean setConfig(GstBufferPool *pool, GstStructure *config)
{
    GstAllocationParams params;
    gst_allocation_params_init(&params);
    gst_buffer_pool_config_get_allocator(config, nullptr, &params);
    gst_buffer_pool_config_set_allocator(config, self(pool)->allocator, &params);

    GstCaps *caps = nullptr;
    gst_buffer_pool_config_get_params(config, &caps, nullptr, nullptr, nullptr);
    self(pool)->rawVideo =
        !caps || gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
    return classFor(pool)->set_config(pool, config);
}

GstFlowReturn acquire(GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
    const GstFlowReturn flow = parentClass()->acquire_buffer(pool, buffer, params);
    if (flow != GST_FLOW_OK)
        return flow;
    try {
        clvideo::discardContents(*buffer);
        return GST_FLOW_OK;
    } catch (const std::exception &error) {
        GST_ERROR_OBJECT(pool, "cannot reuse a buffer: %s", clvideo::describeError(error));
        parentClass()->release_buffer(pool, *buffer);
        *buffer = nullptr;
        return GST_FLOW_ERROR;
    }
}

void finalize(GObject *object)
{
    gst_object_unref(self(object)->allocator);
    G_OBJECT_CLASS(gst_clvideo_pool_parent_class)->finalize(object);
}

} // namespace

static void gst_clvideo_pool_class_init(GstClVideoPoolClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    GST_BUFFER_POOL_CLASS(klass)->set_config = setConfig;
    GST_BUFFER_POOL_CLASS(klass)->alloc_buffer = allocate;
    GST_BUFFER_POOL_CLASS(klass)->acquire_buffer = acquire;
}

static void gst_clvideo_pool_init(GstClVideoPool * /*self*/) {}

namespace clvideo {

Ref<GstBufferPool> newPool(GstAllocator *allocator)
{
    gpointer pool = gst_object_ref_sink(g_object_new(gst_clvideo_pool_get_type(), nullptr));
    self(pool)->allocator = share(allocator).release();
    return Ref<GstBufferPool>(GST_BUFFER_POOL(pool));
}

bool isOurPool(GstBufferPool *pool)
{
    return G_TYPE_CHECK_INSTANCE_TYPE(pool, gst_clvideo_pool_get_type());
}

} // namespace clvideo
