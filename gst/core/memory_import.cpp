// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/memory_import.h"

#include "core/memory.h"
#include "opencl/host_block.h"

#include <gst/allocators/gstdmabuf.h>

#include <optional>

namespace clvideo {
namespace {

// Drivers copy what does not start on a page and fill its last cache line.
std::optional<opencl::Source> wrappable(GstMemory *whole)
{
    // Others may map to the same address again, and yet to other pages.
    const bool stays =
        gst_memory_is_type(whole, GST_ALLOCATOR_SYSMEM) || gst_memory_is_type(whole, "V4l2Memory");
    GstMapInfo mapping{};
    if (!stays || GST_MEMORY_IS_READONLY(whole) || !gst_memory_map(whole, &mapping, GST_MAP_READ))
        return std::nullopt;
    uint8_t *address = mapping.data - whole->offset;
    gst_memory_unmap(whole, &mapping);
    if (reinterpret_cast<uintptr_t>(address) % opencl::HostBlock::kAlignment != 0)
        return std::nullopt;
    return opencl::Source{nullptr, address, whole->maxsize / kCacheLine * kCacheLine};
}

// An allocator with a map function of its own, such as VA's, may wait or untile in it.
bool isBareDmabuf(GstMemory *memory)
{
    static const GstMemoryMapFunction stock =
        Ref<GstAllocator>(gst_dmabuf_allocator_new())->mem_map;
    return gst_is_dmabuf_memory(memory) && memory->allocator->mem_map == stock;
}

std::optional<opencl::Source> sourceOf(GstMemory *whole)
{
    if (!isBareDmabuf(whole))
        return wrappable(whole);
    const auto buffer =
        std::make_shared<dmabuf::Buffer>(gst_dmabuf_memory_get_fd(whole), whole->maxsize);
    return opencl::Source{buffer, nullptr, buffer->size()};
}

opencl::ExternalMemory *attached(GstMemory *memory)
{
    // After a tee, two elements may meet a memory at once.
    static std::mutex mutex;
    static const GQuark key = g_quark_from_static_string("clvideo-foreign");
    GstMemory *whole = memory->parent ? memory->parent : memory;

    const std::lock_guard lock(mutex);
    if (gpointer known = gst_mini_object_get_qdata(GST_MINI_OBJECT_CAST(whole), key))
        return static_cast<opencl::ExternalMemory *>(known);
    std::optional<opencl::Source> source = sourceOf(whole);
    if (!source)
        return nullptr;
    auto *foreign = new opencl::ExternalMemory(std::move(*source));
    gst_mini_object_set_qdata(GST_MINI_OBJECT_CAST(whole), key, foreign, [](gpointer data) {
        delete static_cast<opencl::ExternalMemory *>(data);
    });
    return foreign;
}

} // namespace

dmabuf::Buffer *dmabufOf(GstMemory *memory)
{
    const opencl::ExternalMemory *foreign = isBareDmabuf(memory) ? attached(memory) : nullptr;
    return foreign ? foreign->source().dmabuf.get() : nullptr;
}

opencl::ExternalMemory *externalMemoryOf(GstMemory *memory)
{
    opencl::ExternalMemory *foreign = attached(memory);
    const bool covered = foreign && (foreign->source().dmabuf ||
                                     memory->offset + memory->size <= foreign->source().size);
    return covered ? foreign : nullptr;
}

bool mayBeUncached(GstMemory *memory)
{
    return !storageOf(memory) && !gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM);
}

} // namespace clvideo
