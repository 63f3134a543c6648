// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/memory_import.h"

#include "base/process.h"
#include "memory/memory.h"
#include "opencl/host_block.h"

#include <gst/allocators/gstdmabuf.h>

#include <optional>

namespace clvideo {
namespace {

// Drivers copy what does not start on a page and fill its last cache line.
std::optional<opencl::ImportSource> wrappable(GstMemory *whole)
{
    // Other kinds of memory may map to the same address again, but with other pages behind it.
    const bool stays =
        gst_memory_is_type(whole, GST_ALLOCATOR_SYSMEM) || gst_memory_is_type(whole, "V4l2Memory");
    GstMapInfo mapping{};
    if (!stays || GST_MEMORY_IS_READONLY(whole) || !gst_memory_map(whole, &mapping, GST_MAP_READ))
        return std::nullopt;
    uint8_t *address = mapping.data - whole->offset;
    gst_memory_unmap(whole, &mapping);
    if (reinterpret_cast<uintptr_t>(address) % opencl::HostBlock::kAlignment != 0)
        return std::nullopt;
    return opencl::ImportSource{nullptr, address, whole->maxsize / kCacheLine * kCacheLine};
}

// An allocator with a map function of its own needs it to be called. VA's may wait or untile in it,
// and gstreamer-imx's keeps the caches coherent, which the kernel's ioctl does not do there.
bool isBareDmabuf(GstMemory *memory)
{
    static const auto stock = [] {
        const Ref<GstAllocator> allocator(gst_dmabuf_allocator_new());
        return std::pair(allocator->mem_map, allocator->mem_map_full);
    }();
    return gst_is_dmabuf_memory(memory) &&
           std::pair(memory->allocator->mem_map, memory->allocator->mem_map_full) == stock;
}

// After a tee, two elements may attach to one memory at the same time.
struct Attachments {
    std::mutex mutex;
};

std::optional<opencl::ImportSource> sourceOf(GstMemory *whole)
{
    if (!isBareDmabuf(whole))
        return wrappable(whole);
    const auto buffer =
        std::make_shared<dmabuf::Buffer>(gst_dmabuf_memory_get_fd(whole), whole->maxsize);
    return opencl::ImportSource{buffer, nullptr, buffer->size()};
}

opencl::ExternalMemory *attached(GstMemory *memory)
{
    static const GQuark key = g_quark_from_static_string("clvideo-external-memory");
    GstMemory *whole = memory->parent ? memory->parent : memory;

    const std::lock_guard lock(processWide<Attachments>().mutex);
    if (gpointer known = gst_mini_object_get_qdata(GST_MINI_OBJECT_CAST(whole), key))
        return static_cast<opencl::ExternalMemory *>(known);
    std::optional<opencl::ImportSource> source = sourceOf(whole);
    if (!source)
        return nullptr;
    auto *external = new opencl::ExternalMemory(std::move(*source));
    gst_mini_object_set_qdata(GST_MINI_OBJECT_CAST(whole), key, external, [](gpointer data) {
        delete static_cast<opencl::ExternalMemory *>(data);
    });
    return external;
}

} // namespace

dmabuf::Buffer *dmabufOf(GstMemory *memory)
{
    const opencl::ExternalMemory *external = isBareDmabuf(memory) ? attached(memory) : nullptr;
    return external ? external->source().dmabuf.get() : nullptr;
}

opencl::ExternalMemory *externalMemoryOf(GstMemory *memory)
{
    opencl::ExternalMemory *external = attached(memory);
    const bool covered = external && (external->source().dmabuf ||
                                      memory->offset + memory->size <= external->source().size);
    return covered ? external : nullptr;
}

bool mayBeUncached(GstMemory *memory)
{
    return !poolMemoryOf(memory) && !gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM);
}

} // namespace clvideo
