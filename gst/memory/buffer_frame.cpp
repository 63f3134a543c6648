// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/buffer_frame.h"

#include "memory/memory.h"
#include "memory/memory_import.h"

#include <algorithm>
#include <string>
#include <system_error>

namespace clvideo {
namespace {

// Says why a buffer of this size cannot hold the layout. The text is empty if it can.
std::string defectOf(const BufferLayout &layout, gsize size)
{
    if (!layout.defect.empty())
        return layout.defect;
    guint64 needed = layout.minimumSize;
    for (int plane = 0; plane < layout.geometry.planeCount; plane++) {
        const PlaneShape &shape = layout.geometry.planes[plane];
        const guint64 offset = layout.offsets[plane];
        const auto before = static_cast<guint64>(-shape.lowest());
        if (std::abs(int64_t{shape.stride}) < shape.rowBytes || offset < before) {
            return "a stride of " + std::to_string(shape.stride) + " cannot hold its rows of " +
                   std::to_string(shape.rowBytes) + " bytes";
        }
        if (offset >= kFrameByteLimit || offset - before + shape.span() >= kFrameByteLimit)
            return "its strides and offsets reach past the limit of 2 GiB";
        needed = std::max<guint64>(needed, offset - before + shape.span());
    }
    if (size < needed) {
        return "it has " + std::to_string(size) + " bytes, and a whole frame needs " +
               std::to_string(needed);
    }
    return {};
}

} // namespace

void BufferFrame::assign(Ref<GstBuffer> buffer, const BufferLayout &layout)
{
    if (const std::string defect = tryAssign(std::move(buffer), layout); !defect.empty())
        throw std::invalid_argument(defect);
}

std::string BufferFrame::tryAssign(Ref<GstBuffer> buffer, const BufferLayout &layout)
{
    release();
    if (std::string defect = defectOf(layout, gst_buffer_get_size(buffer.get())); !defect.empty())
        return defect;
    buffer_ = std::move(buffer);
    static_cast<Geometry &>(image_) = layout.geometry;
    if (locate(layout))
        return findDmabufs();

    joined_.reset(gst_buffer_get_all_memory(buffer_.get()));
    if (!joined_)
        throw LostFrame("Its memory cannot be mapped");
    if (access_ != Access::Read)
        gst_buffer_replace_all_memory(buffer_.get(), gst_memory_ref(joined_.get()));
    for (int plane = 0; plane < image_.planeCount; plane++)
        locations_[plane] = {joined_.get(), layout.offsets[plane]};
    return {};
}

bool BufferFrame::locate(const BufferLayout &layout)
{
    for (int plane = 0; plane < image_.planeCount; plane++) {
        const PlaneShape &shape = image_.planes[plane];
        const auto before = static_cast<gsize>(-shape.lowest());
        guint index = 0;
        guint count = 0;
        gsize skip = 0;
        if (!gst_buffer_find_memory(buffer_.get(), layout.offsets[plane] - before,
                                    static_cast<gsize>(shape.span()), &index, &count, &skip) ||
            count != 1)
            return false;
        locations_[plane] = {gst_buffer_peek_memory(buffer_.get(), index), skip + before};
    }
    return true;
}

std::string BufferFrame::findDmabufs()
try {
    for (int plane = 0; plane < image_.planeCount; plane++) {
        Location &location = locations_[plane];
        const PlaneShape &shape = image_.planes[plane];
        location.dmabuf = dmabufOf(location.memory);
        const guint64 end = residence(plane).offset + shape.lowest() + shape.span();
        if (location.dmabuf && end > location.dmabuf->size()) {
            return "its dmabuf has " + std::to_string(location.dmabuf->size()) +
                   " bytes, and the frame in it needs " + std::to_string(end);
        }
    }
    return {};
} catch (const std::system_error &error) {
    throw LostFrame(error.what());
}

void BufferFrame::unmap()
{
    for (; mappedPlanes_ > 0; mappedPlanes_--) {
        Location &location = locations_[mappedPlanes_ - 1];
        if (std::exchange(location.accessBegun, false))
            location.dmabuf->endCpuAccess(access_);
        else if (location.mapping.memory)
            gst_memory_unmap(location.memory, &location.mapping);
        location.mapping = {};
    }
}

Ref<GstBuffer> BufferFrame::release()
{
    unmap();
    joined_.reset();
    return std::move(buffer_);
}

Frame::Residence BufferFrame::residence(int plane) const
{
    const Location &location = locations_[plane];
    return {poolMemoryOf(location.memory), location.memory->offset + location.offset};
}

opencl::ExternalMemory *BufferFrame::external(int plane)
{
    return joined_ ? nullptr : externalMemoryOf(locations_[plane].memory);
}

bool BufferFrame::isShared() const
{
    const auto shared = [](const Location &each) { return !gst_memory_is_writable(each.memory); };
    return !gst_buffer_is_writable(buffer_.get()) ||
           std::any_of(locations_.begin(), locations_.begin() + image_.planeCount, shared);
}

uint8_t *BufferFrame::mapMemory(int plane)
{
    Location &location = locations_[plane];
    const bool allowed =
        location.dmabuf && (access_ == Access::Read || location.dmabuf->writable());
    if (uint8_t *bytes = allowed ? location.dmabuf->bytes() : nullptr) {
        location.accessBegun = plane == 0 || locations_[plane - 1].dmabuf != location.dmabuf;
        if (location.accessBegun)
            location.dmabuf->beginCpuAccess(access_);
        return bytes + location.memory->offset;
    }

    const int flags = (access_ != Access::Write ? GST_MAP_READ : 0) |
                      (access_ != Access::Read ? GST_MAP_WRITE : 0) |
                      (poolMemoryOf(location.memory) ? kMapForCpuPath : 0);
    if (!gst_memory_map(location.memory, &location.mapping, static_cast<GstMapFlags>(flags)))
        throw LostFrame("Its memory cannot be mapped, or was on a device that has failed");
    return location.mapping.data;
}

uint64_t BufferFrame::revision() const
{
    GstMemory *memory = locations_[0].memory;
    PoolMemory *pooled = access_ == Access::Write ? poolMemoryOf(memory) : nullptr;
    const bool inOne = std::all_of(locations_.begin(), locations_.begin() + image_.planeCount,
                                   [&](const Location &each) { return each.memory == memory; });
    return pooled && inOne ? pooled->storage().revision(mappedPlanes_) : 0;
}

const HostImage &BufferFrame::map()
{
    if (mappedPlanes_ == image_.planeCount)
        return image_;
    image_.oldRevision = revision();
    for (; mappedPlanes_ < image_.planeCount; mappedPlanes_++)
        image_.data[mappedPlanes_] = mapMemory(mappedPlanes_) + locations_[mappedPlanes_].offset;
    image_.newRevision = revision();
    image_.uncached = mayBeUncached(locations_[0].memory);
    return image_;
}

} // namespace clvideo
