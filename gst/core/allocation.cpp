// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/allocation.h"

#include "core/metas.h"
#include "core/pool.h"

#include <gst/video/video.h>

#include <algorithm>

namespace clvideo {
namespace {

struct Request {
    GstCaps *caps = nullptr;
    guint size = 0;
    guint minBuffers = 0;
    guint maxBuffers = 0;
    bool videoMeta = false;
    Ref<GstAllocator> allocator;
    GstAllocationParams params{};
};

bool configure(GstBufferPool *pool, const Request &request, GstAllocator *ours)
{
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, request.caps, request.size, request.minBuffers,
                                      request.maxBuffers);
    if (request.videoMeta && gst_buffer_pool_has_option(pool, GST_BUFFER_POOL_OPTION_VIDEO_META))
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);

    // A stock pool that asks for no special memory can as well hold ours, which saves a copy.
    GstAllocator *allocator = nullptr;
    gst_buffer_pool_config_get_allocator(config, &allocator, nullptr);
    if (!allocator) {
        const bool stock = G_OBJECT_TYPE(pool) == GST_TYPE_VIDEO_BUFFER_POOL;
        allocator = stock && !request.allocator ? ours : request.allocator.get();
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

} // namespace

bool proposeMemory(GstQuery *query, GstAllocator *allocator, gsize size)
{
    if (gst_query_get_n_allocation_pools(query) > 0 || parseRequest(query).allocator)
        return true;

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

bool proposeAllocation(GstQuery *query, GstQuery *downstream, GstAllocator *allocator, gsize size)
{
    if (!proposeMemory(query, allocator, size))
        return false;
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);

    for (guint index = 0; index < gst_query_get_n_allocation_metas(downstream); index++) {
        const GstStructure *params = nullptr;
        const GType api = gst_query_parse_nth_allocation_meta(downstream, index, &params);
        if (metaPassesThrough(api))
            gst_query_add_allocation_meta(query, api, params);
    }
    return true;
}

bool decideAllocation(GstQuery *query, GstAllocator *allocator, gsize size)
{
    Request request = parseRequest(query);
    if (gst_query_get_n_allocation_pools(query) == 0)
        gst_query_add_allocation_pool(query, nullptr, 0, 0, 0);

    GstBufferPool *offered = nullptr;
    gst_query_parse_nth_allocation_pool(query, 0, &offered, &request.size, &request.minBuffers,
                                        &request.maxBuffers);
    Ref<GstBufferPool> pool(offered);
    request.size = std::max(request.size, static_cast<guint>(size));

    // Another of our elements offers nothing that we lack, and a frame should count on its maker.
    if (!pool || isOurPool(pool.get()) || !configure(pool.get(), request, allocator)) {
        pool = newPool(allocator);
        request.size = static_cast<guint>(size);
        request.maxBuffers = 0;
        if (!configure(pool.get(), request, allocator))
            return false;
    }
    gst_query_set_nth_allocation_pool(query, 0, pool.get(), request.size, request.minBuffers,
                                      request.maxBuffers);
    return true;
}

} // namespace clvideo
