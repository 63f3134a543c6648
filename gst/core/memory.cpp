// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/memory.h"

#include "core/messages.h"
#include "opencl/host_block.h"
#include "opencl/storage_free_list.h"

using namespace clvideo;

struct GstClVideoAllocator {
    GstAllocator parent;
    std::shared_ptr<opencl::ElementCounters> owner;
    opencl::StorageFreeList freeList;
};

struct GstClVideoAllocatorClass {
    GstAllocatorClass parent;
};

G_DEFINE_TYPE(GstClVideoAllocator, gst_clvideo_allocator, GST_TYPE_ALLOCATOR)

namespace {

struct Memory : GstMemory {
    std::shared_ptr<opencl::Storage> storage;
};

GstClVideoAllocator *self(gpointer allocator)
{
    return static_cast<GstClVideoAllocator *>(allocator);
}

Access accessOf(const GstMapInfo *info)
{
    return info->flags & GST_MAP_WRITE ? Access::Write : Access::Read;
}

GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
try {
    if (params->align >= opencl::HostBlock::kAlignment)
        throw std::invalid_argument("its alignment is more than a page");

    const gsize total = params->prefix + size + params->padding;
    auto memory = std::make_unique<Memory>();
    // Only fresh memory has the zeros that a prefix or padding may be asked to hold.
    if (total == size)
        memory->storage = self(allocator)->freeList.take(total);
    if (!memory->storage)
        memory->storage = std::make_shared<opencl::Storage>(total, self(allocator)->owner);
    gst_memory_init(memory.get(), params->flags, allocator, nullptr, total, params->align,
                    params->prefix, size);
    return memory.release();
} catch (const std::exception &error) {
    GST_ERROR_OBJECT(allocator, "cannot allocate %" G_GSIZE_FORMAT " bytes: %s", size,
                     error.what());
    return nullptr;
}

void release(GstAllocator *allocator, GstMemory *memory)
{
    const std::unique_ptr<Memory> owned(static_cast<Memory *>(memory));
    // A part lets go of the whole before it is freed itself, so either may be the last.
    if (owned->storage.use_count() == 1)
        self(allocator)->freeList.offer(std::move(owned->storage));
}

gpointer map(GstMemory *memory, GstMapInfo *info, gsize /*maxsize*/)
try {
    opencl::Storage &storage = *static_cast<Memory *>(memory)->storage;
    if (!(info->flags & kMapForCpuPath))
        storage.noteOutsideMap(accessOf(info));
    return storage.map(accessOf(info));
} catch (const std::exception &error) {
    GST_ERROR_OBJECT(memory->allocator, "cannot map: %s", error.what());
    return nullptr;
}

void unmap(GstMemory *memory, GstMapInfo *info)
{
    static_cast<Memory *>(memory)->storage->unmap(accessOf(info));
}

GstMemory *sharePart(GstMemory *memory, gssize offset, gssize size)
{
    auto *part = new (std::nothrow) Memory();
    if (!part)
        return nullptr;
    part->storage = static_cast<Memory *>(memory)->storage;

    GstMemory *whole = memory->parent ? memory->parent : memory;
    const auto flags = GST_MINI_OBJECT_FLAGS(whole) | GST_MINI_OBJECT_FLAG_LOCK_READONLY;
    gst_memory_init(part, static_cast<GstMemoryFlags>(flags), memory->allocator, whole,
                    memory->maxsize, memory->align, memory->offset + offset,
                    size < 0 ? memory->size - offset : size);
    return part;
}

void finalize(GObject *object)
{
    std::destroy_at(&self(object)->freeList);
    std::destroy_at(&self(object)->owner);
    G_OBJECT_CLASS(gst_clvideo_allocator_parent_class)->finalize(object);
}

} // namespace

static void gst_clvideo_allocator_class_init(GstClVideoAllocatorClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    klass->parent.alloc = allocate;
    klass->parent.free = release;
}

static void gst_clvideo_allocator_init(GstClVideoAllocator *self)
{
    new (&self->owner) std::shared_ptr<opencl::ElementCounters>();
    new (&self->freeList) opencl::StorageFreeList();
    self->parent.mem_type = "ClVideoMemory";
    self->parent.mem_map_full = map;
    self->parent.mem_unmap_full = unmap;
    self->parent.mem_share = sharePart;
}

namespace clvideo {

Ref<GstAllocator> newAllocator(std::shared_ptr<opencl::ElementCounters> owner)
{
    gpointer allocator =
        gst_object_ref_sink(g_object_new(gst_clvideo_allocator_get_type(), nullptr));
    self(allocator)->owner = std::move(owner);
    return Ref<GstAllocator>(GST_ALLOCATOR(allocator));
}

void stopRecycling(GstAllocator *allocator)
{
    self(allocator)->freeList.close();
}

opencl::Storage *storageOf(GstMemory *memory)
{
    if (!G_TYPE_CHECK_INSTANCE_TYPE(memory->allocator, gst_clvideo_allocator_get_type()))
        return nullptr;
    return static_cast<Memory *>(memory)->storage.get();
}

void discardContents(GstBuffer *buffer)
{
    for (guint index = 0; index < gst_buffer_n_memory(buffer); index++) {
        GstMemory *memory = gst_buffer_peek_memory(buffer, index);
        opencl::Storage *storage = storageOf(memory);
        if (storage && gst_memory_is_writable(memory))
            storage->discard();
    }
}

} // namespace clvideo
