// SPDX-License-Identifier: LGPL-2.1-or-later
// An application's context for the elements, and their buffers for its kernels.
#include "failure.h"
#include "gst/clvideo/clvideo.h"

#if CLVIDEO_OPENCL
#include "core/context.h"
#include "core/memory.h"
#include "opencl/device_map.h"
#include "schedule/lazy_context.h"

using namespace clvideo;

namespace {

struct Mapped {
    Mapped(GstBuffer *owner, GstMemory *held, std::shared_ptr<opencl::Context> context,
           Access access)
        : buffer(gst_buffer_ref(owner)), memory(gst_memory_ref(held)),
          map(*storageOf(held), std::move(context), access)
    {
    }

    Ref<GstBuffer> buffer; // Or else its pool would hand it out again while it is mapped.
    Ref<GstMemory> memory;
    opencl::DeviceMap map;
};

std::shared_ptr<opencl::Context> contextFor(opencl::Storage &storage, const GstContext *given)
{
    const DeviceConfig place = given ? deviceConfigOf(given) : DeviceConfig();
    if (const auto current = storage.context(); current && !place.context)
        return std::static_pointer_cast<opencl::Context>(current);
    return LazyContext(place).open([] {});
}

} // namespace

GstContext *gst_clvideo_context_new(cl_context context, cl_device_id device, GError **error)
{
    g_return_val_if_fail(context, nullptr);
    return orError(error, [&] {
        return newContext({"", "", opencl::Context::wrap(context, device)}).release();
    });
}

gboolean gst_clvideo_buffer_map(GstBuffer *buffer, GstContext *context, GstMapFlags flags,
                                GstClVideoMap *map, GError **error)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer) && map, FALSE);
    *map = {};
    return orError(error, [&] {
        GstMemory *memory =
            gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : nullptr;
        if (!memory || !storageOf(memory)) {
            throw std::invalid_argument("The buffer's memory is not the clvideo elements' own. "
                                        "Another element has made it, or has offered its pool");
        }
        const Access access = flags & GST_MAP_WRITE ? Access::Write : Access::Read;
        if (access == Access::Write &&
            (!gst_buffer_is_writable(buffer) || !gst_memory_is_writable(memory) ||
             GST_MEMORY_IS_READONLY(memory)))
            throw std::invalid_argument("The buffer is not writable: someone else holds it too");

        auto *mapped = new Mapped(buffer, memory, contextFor(*storageOf(memory), context), access);
        const opencl::Context &used = mapped->map.context();
        *map = {mapped->map.buffer(), memory->offset,         memory->size,
                used.handle()(),      used.device().handle(), {mapped}};
        return true;
    });
}

void gst_clvideo_buffer_unmap(GstClVideoMap *map)
{
    g_return_if_fail(map);
    delete static_cast<Mapped *>(map->reserved[0]);
    *map = {};
}

#else
#include "opencl/error.h"

GstContext *gst_clvideo_context_new(_cl_context * /*context*/, _cl_device_id * /*device*/,
                                    GError **error)
{
    return clvideo::orError(error, []() -> GstContext * { throw clvideo::opencl::NotBuilt(); });
}

gboolean gst_clvideo_buffer_map(GstBuffer * /*buffer*/, GstContext * /*context*/,
                                GstMapFlags /*flags*/, GstClVideoMap *map, GError **error)
{
    *map = {};
    return clvideo::orError(error, []() -> bool { throw clvideo::opencl::NotBuilt(); });
}

void gst_clvideo_buffer_unmap(GstClVideoMap * /*map*/) {}

#endif
