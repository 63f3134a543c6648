// SPDX-License-Identifier: LGPL-2.1-or-later
// Gives the elements an application's OpenCL context, and gives its kernels their buffers.
#include "failure.h"
#include "gst/clvideo/clvideo.h"

#if CLVIDEO_OPENCL
#include "base/context.h"
#include "memory/memory.h"
#include "opencl/device_map.h"
#include "schedule/lazy_context.h"

using namespace clvideo;

namespace {

struct Mapped {
    Mapped(GstBuffer *owner, GstMemory *held, std::shared_ptr<opencl::Context> context,
           Access access)
        : buffer(gst_buffer_ref(owner)), memory(gst_memory_ref(held)),
          map(poolMemoryOf(held)->storage(), std::move(context), access)
    {
    }

    // Without this reference, the pool would hand the buffer out again while it is mapped.
    Ref<GstBuffer> buffer;
    Ref<GstMemory> memory;
    opencl::DeviceMap map;
};

std::shared_ptr<opencl::Context> contextFor(opencl::Storage &storage, const GstContext *given)
{
    const DeviceConfig config = given ? deviceConfigOf(given) : DeviceConfig();
    if (const auto current = storage.context(); current && !config.context)
        return std::static_pointer_cast<opencl::Context>(current);
    return LazyContext(config).open();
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
        if (!memory || !poolMemoryOf(memory)) {
            throw std::invalid_argument("The buffer's memory is not the clvideo elements' own. "
                                        "Another element has made it, or has offered its pool");
        }
        const Access access = flags & GST_MAP_WRITE ? Access::Write : Access::Read;
        if (access == Access::Write &&
            (!gst_buffer_is_writable(buffer) || !gst_memory_is_writable(memory) ||
             GST_MEMORY_IS_READONLY(memory)))
            throw std::invalid_argument("The buffer is not writable: someone else holds it too");

        auto *mapped = new Mapped(buffer, memory,
                                  contextFor(poolMemoryOf(memory)->storage(), context), access);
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
    return clvideo::orError(error, []() -> GstContext * {
        throw clvideo::opencl::NoDevice(clvideo::opencl::kNotBuiltText);
    });
}

gboolean gst_clvideo_buffer_map(GstBuffer * /*buffer*/, GstContext * /*context*/,
                                GstMapFlags /*flags*/, GstClVideoMap *map, GError **error)
{
    *map = {};
    return clvideo::orError(
        error, []() -> bool { throw clvideo::opencl::NoDevice(clvideo::opencl::kNotBuiltText); });
}

void gst_clvideo_buffer_unmap(GstClVideoMap * /*map*/) {}

#endif
