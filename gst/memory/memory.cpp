// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/memory.h"

#include "base/log.h"
#include "base/messages.h"
#include "base/sole_owner.h"
#include "opencl/host_block.h"
#include "schedule/memory_free_list.h"

using namespace clvideo;

struct GstClVideoAllocator {
    GstAllocator parent;
    std::shared_ptr<ElementRun> owner;
    MemoryFreeList freeList;
};

struct GstClVideoAllocatorClass {
    GstAllocatorClass parent;
};

G_DEFINE_TYPE(GstClVideoAllocator, gst_clvideo_allocator, GST_TYPE_ALLOCATOR)

namespace {

struct Memory : GstMemory {
    std::shared_ptr<PoolMemory> pooled;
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
        memory->pooled = self(allocator)->freeList.take(total);
    if (!memory->pooled) {
        const std::shared_ptr<ElementRun> &owner = self(allocator)->owner;
        CLVIDEO_LOG(Allocation, "%s: allocating %" G_GSIZE_FORMAT " bytes", owner->name.c_str(),
                    total);
        memory->pooled = std::make_shared<PoolMemory>(total, owner);
    }
    gst_memory_init(memory.get(), params->flags, allocator, nullptr, total, params->align,
                    params->prefix, size);
    return memory.release();
} catch (const std::exception &error) {
    GST_ERROR_OBJECT(allocator, "cannot allocate %" G_GSIZE_FORMAT " bytes: %s", size,
                     describeError(error));
    return nullptr;
}

void release(GstAllocator *allocator, GstMemory *memory)
{
    const std::unique_ptr<Memory> owned(static_cast<Memory *>(memory));
    // A sub-memory releases its parent before it is freed itself, so either may be the last.
    if (isSoleOwner(owned->pooled))
        self(allocator)->freeList.offer(std::move(owned->pooled));
}

gpointer map(GstMemory *memory, GstMapInfo *info, gsize /*maxsize*/)
try {
    PoolMemory &pooled = *static_cast<Memory *>(memory)->pooled;
    if (!(info->flags & kMapForCpuPath))
        pooled.noteOutsideMap(accessOf(info));
    return pooled.storage().map(accessOf(info));
} catch (const std::exception &error) {
    GST_ERROR_OBJECT(memory->allocator, "cannot map: %s", error.what());
    return nullptr;
}

void unmap(GstMemory *memory, GstMapInfo *info)
{
    static_cast<Memory *>(memory)->pooled->storage().unmap(accessOf(info));
}

GstMemory *sharePart(GstMemory *memory, gssize offset, gssize size)
{
    auto *part = new (std::nothrow) Memory();
    if (!part)
        return nullptr;
    part->pooled = static_cast<Memory *>(memory)->pooled;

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
    new (&self->owner) std::shared_ptr<ElementRun>();
    new (&self->freeList) MemoryFreeList();
    self->parent.mem_type = "ClVideoMemory";
    self->parent.mem_map_full = map;
    self->parent.mem_unmap_full = unmap;
    self->parent.mem_share = sharePart;
}

namespace clvideo {

Ref<GstAllocator> newAllocator(std::shared_ptr<ElementRun> owner)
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

PoolMemory *poolMemoryOf(GstMemory *memory)
{
    if (!G_TYPE_CHECK_INSTANCE_TYPE(memory->allocator, gst_clvideo_allocator_get_type()))
        return nullptr;
    return static_cast<Memory *>(memory)->pooled.get();
}

void discardContents(GstBuffer *buffer)
{
    for (guint index = 0; index < gst_buffer_n_memory(buffer); index++) {
        GstMemory *memory = gst_buffer_peek_memory(buffer, index);
        PoolMemory *pooled = poolMemoryOf(memory);
        if (pooled && gst_memory_is_writable(memory))
            pooled->discard();
    }
}

} // namespace clvideo
