// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/allocation.h"

#include "base/log.h"
#include "caps/caps_forms.h"
#include "dmabuf/heap.h"
#include "memory/dmabuf_allocator.h"
#include "memory/pool.h"
#include "metas/metas.h"

#include <gst/allocators/gstdmabuf.h>
#include <gst/video/video.h>

#include <algorithm>

namespace clvideo {
namespace {

// No GPU asks for a larger alignment of a linear dmabuf's rows.
constexpr guint kImportablePitch = 256;

struct Request {
    GstCaps *caps = nullptr;
    guint size = 0;
    guint minBuffers = 0;
    guint maxBuffers = 0;
    bool videoMeta = false;
    bool padded = false;
    Ref<GstAllocator> allocator;
    GstAllocationParams params{};
};

bool isStock(GstBufferPool *pool)
{
    return G_OBJECT_TYPE(pool) == GST_TYPE_VIDEO_BUFFER_POOL;
}

bool configure(GstBufferPool *pool, const Request &request, GstAllocator *ours)
{
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, request.caps, request.size, request.minBuffers,
                                      request.maxBuffers);
    if (request.videoMeta && gst_buffer_pool_has_option(pool, GST_BUFFER_POOL_OPTION_VIDEO_META))
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    if (request.padded) {
        GstVideoAlignment alignment{};
        std::fill_n(alignment.stride_align, GST_VIDEO_MAX_PLANES, kImportablePitch - 1);
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
        gst_buffer_pool_config_set_video_alignment(config, &alignment);
    }

    // A stock pool that asks for no special memory can as well hold ours, which saves a copy.
    GstAllocator *allocator = nullptr;
    gst_buffer_pool_config_get_allocator(config, &allocator, nullptr);
    if (!allocator) {
        allocator = isStock(pool) && !request.allocator ? ours : request.allocator.get();
        gst_buffer_pool_config_set_allocator(config, allocator, &request.params);
    }
    if (gst_buffer_pool_set_config(pool, config))
        return true;

    // The pool has made a counter-offer, or is in use and keeps the configuration that it has.
    Ref<GstStructure> offer(gst_buffer_pool_get_config(pool));
    return gst_buffer_pool_config_validate_params(offer.get(), request.caps, request.size,
                                                  request.minBuffers, request.maxBuffers) &&
           (gst_buffer_pool_set_config(pool, offer.release()) ||
            gst_buffer_pool_set_active(pool, TRUE));
}

Request parseRequest(GstQuery *query)
{
    Request request;
    gst_query_parse_allocation(query, &request.caps, nullptr);
    request.videoMeta = gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    if (gst_query_get_n_allocation_params(query) > 0) {
        GstAllocator *allocator = nullptr;
        gst_query_parse_nth_allocation_param(query, 0, &allocator, &request.params);
        request.allocator.reset(allocator);
    }
    return request;
}

// A stock GstDmaBufAllocator cannot allocate. It only says what downstream would like.
bool onlyNamesDmabufs(GstAllocator *allocator)
{
    return allocator && GST_IS_DMABUF_ALLOCATOR(allocator) &&
           GST_OBJECT_FLAG_IS_SET(allocator, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

// Some sinks offer their pool of shared memory whatever the caps say.
bool yieldsDmabufs(GstBufferPool *pool)
{
    GstBuffer *acquired = nullptr;
    GstBufferPoolAcquireParams params{};
    params.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT;
    if (gst_buffer_pool_set_active(pool, TRUE))
        gst_buffer_pool_acquire_buffer(pool, &acquired, &params);
    const Ref<GstBuffer> buffer(acquired);
    if (buffer && gst_buffer_n_memory(acquired) > 0 &&
        gst_is_dmabuf_memory(gst_buffer_peek_memory(acquired, 0)))
        return true;
    gst_buffer_pool_set_active(pool, FALSE);
    return false;
}

} // namespace

bool proposeMemory(GstElement *element, GstQuery *query, GstAllocator *allocator, gsize size)
{
    // An element whose caps promise dmabufs has its own way to get them.
    if (const Request asked = parseRequest(query); gst_query_get_n_allocation_pools(query) > 0 ||
                                                   asked.allocator || promisesDmabuf(asked.caps)) {
        CLVIDEO_LOG(Allocation, "%s: offering upstream no memory, since it has other memory to use",
                    GST_OBJECT_NAME(element));
        return true;
    }
    CLVIDEO_LOG(Allocation, "%s: offering upstream our memory, %" G_GSIZE_FORMAT " bytes a frame",
                GST_OBJECT_NAME(element), size);

    Request request;
    gboolean needsPool = FALSE;
    gst_query_parse_allocation(query, &request.caps, &needsPool);
    request.size = static_cast<guint>(size);

    Ref<GstBufferPool> pool;
    if (needsPool) {
        pool = newPool(allocator);
        if (!configure(pool.get(), request, allocator))
            return false;
    }
    gst_query_add_allocation_pool(query, pool.get(), request.size, 0, 0);
    gst_query_add_allocation_param(query, allocator, nullptr);
    return true;
}

void proposeMetas(GstQuery *query, GstQuery *downstream)
{
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);

    for (guint index = 0; index < gst_query_get_n_allocation_metas(downstream); index++) {
        const GstStructure *params = nullptr;
        const GType api = gst_query_parse_nth_allocation_meta(downstream, index, &params);
        if (metaPassesThrough(api))
            gst_query_add_allocation_meta(query, api, params);
    }
}

bool choosePool(GstElement *element, GstQuery *query, GstAllocator *allocator, gsize size)
{
    Request request = parseRequest(query);
    const bool promised = promisesDmabuf(request.caps);
    const bool preferred = onlyNamesDmabufs(request.allocator.get());
    if (preferred)
        request.allocator.reset();
    const Ref<GstAllocator> dmabufs =
        promised || (preferred && dmabuf::canAllocate()) ? newDmabufAllocator() : nullptr;
    allocator = dmabufs ? dmabufs.get() : allocator;
    const bool takesPadding = request.videoMeta;
    // DMA_DRM caps say nothing of the layout.
    request.videoMeta |= promised;

    if (gst_query_get_n_allocation_pools(query) == 0)
        gst_query_add_allocation_pool(query, nullptr, 0, 0, 0);

    GstBufferPool *offered = nullptr;
    gst_query_parse_nth_allocation_pool(query, 0, &offered, &request.size, &request.minBuffers,
                                        &request.maxBuffers);
    Ref<GstBufferPool> pool(offered);
    request.size = std::max(request.size, static_cast<guint>(size));

    const Ref<GstCaps> plain = plainForm(request.caps);
    if (pool && promised && isStock(pool.get()))
        request.caps = plain.get();

    // The pool of another of our elements is no better than our own, and would count our transfers
    // in that element's stats.
    if (!pool || isOurPool(pool.get()) || !configure(pool.get(), request, allocator) ||
        (promised && !yieldsDmabufs(pool.get()))) {
        pool = newPool(allocator);
        request.caps = plain.get();
        request.size = static_cast<guint>(size);
        request.maxBuffers = 0;
        request.padded = promised && takesPadding;
        if (!configure(pool.get(), request, allocator))
            return false;
    }
    CLVIDEO_LOG(Allocation, "%s: writing into %s pool of %s, %u bytes a frame",
                GST_OBJECT_NAME(element), isOurPool(pool.get()) ? "our" : "downstream's",
                dmabufs ? "dmabufs" : "memory", request.size);
    gst_query_set_nth_allocation_pool(query, 0, pool.get(), request.size, request.minBuffers,
                                      request.maxBuffers);
    return true;
}

} // namespace clvideo
