// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/buffer_frame.h"

#include "core/memory.h"
#include "core/memory_import.h"

#include <string>
#include <system_error>

namespace clvideo {
namespace {

void check(const BufferLayout &layout, gsize size)
{
    guint64 needed = layout.minimumSize;
    for (int plane = 0; plane < layout.geometry.planeCount; plane++) {
        const PlaneShape &shape = layout.geometry.planes[plane];
        const guint64 offset = layout.offsets[plane];
        const auto before = static_cast<guint64>(-shape.lowest());
        if (std::abs(int64_t{shape.stride}) < shape.rowBytes || offset < before) {
            throw BadBuffer("a stride of " + std::to_string(shape.stride) +
                            " cannot hold its rows of " + std::to_string(shape.rowBytes) +
                            " bytes");
        }
        if (offset >= kFrameByteLimit || offset - before + shape.span() >= kFrameByteLimit)
            throw BadBuffer("its strides and offsets reach past the limit of 2 GiB");
        needed = std::max<guint64>(needed, offset - before + shape.span());
    }
    if (size < needed) {
        throw BadBuffer("it has " + std::to_string(size) + " bytes, and a whole frame needs " +
                        std::to_string(needed));
    }
}

} // namespace

void BufferFrame::assign(Ref<GstBuffer> buffer, const BufferLayout &layout)
{
    release();
    check(layout, gst_buffer_get_size(buffer.get()));
    buffer_ = std::move(buffer);
    static_cast<Geometry &>(image_) = layout.geometry;
    if (locate(layout)) {
        findDmabufs();
        return;
    }

    joined_.reset(gst_buffer_get_all_memory(buffer_.get()));
    if (!joined_)
        throw LostFrame("Its memory cannot be mapped");
    if (access_ == Access::Write)
        gst_buffer_replace_all_memory(buffer_.get(), gst_memory_ref(joined_.get()));
    for (int plane = 0; plane < image_.planeCount; plane++)
        places_[plane] = {joined_.get(), layout.offsets[plane]};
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
        places_[plane] = {gst_buffer_peek_memory(buffer_.get(), index), skip + before};
    }
    return true;
}

void BufferFrame::findDmabufs()
try {
    for (int plane = 0; plane < image_.planeCount; plane++) {
        Place &place = places_[plane];
        const PlaneShape &shape = image_.planes[plane];
        place.dmabuf = dmabufOf(place.memory);
        const guint64 end = residence(plane).offset + shape.lowest() + shape.span();
        if (place.dmabuf && end > place.dmabuf->size()) {
            throw BadBuffer("its dmabuf has " + std::to_string(place.dmabuf->size()) +
                            " bytes, and the frame in it needs " + std::to_string(end));
        }
    }
} catch (const std::system_error &error) {
    throw LostFrame(error.what());
}

void BufferFrame::unmap()
{
    for (; mappedPlanes_ > 0; mappedPlanes_--) {
        Place &place = places_[mappedPlanes_ - 1];
        if (std::exchange(place.accessBegun, false))
            place.dmabuf->endCpuAccess(access_);
        else if (place.mapping.memory)
            gst_memory_unmap(place.memory, &place.mapping);
        place.mapping = {};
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
    const Place &place = places_[plane];
    return {storageOf(place.memory), place.memory->offset + place.offset};
}

opencl::ExternalMemory *BufferFrame::foreign(int plane)
{
    return joined_ ? nullptr : externalMemoryOf(places_[plane].memory);
}

uint8_t *BufferFrame::mapMemory(int plane)
{
    Place &place = places_[plane];
    const bool allowed = place.dmabuf && (access_ == Access::Read || place.dmabuf->writable());
    if (uint8_t *bytes = allowed ? place.dmabuf->bytes() : nullptr) {
        place.accessBegun = plane == 0 || places_[plane - 1].dmabuf != place.dmabuf;
        if (place.accessBegun)
            place.dmabuf->beginCpuAccess(access_);
        return bytes + place.memory->offset;
    }

    const int flags = (access_ == Access::Read ? GST_MAP_READ : GST_MAP_WRITE) |
                      (storageOf(place.memory) ? kMapForCpuPath : 0);
    if (!gst_memory_map(place.memory, &place.mapping, static_cast<GstMapFlags>(flags)))
        throw LostFrame("Its memory cannot be mapped, or was on a device that has failed");
    return place.mapping.data;
}

const HostImage &BufferFrame::map()
{
    for (; mappedPlanes_ < image_.planeCount; mappedPlanes_++)
        image_.data[mappedPlanes_] = mapMemory(mappedPlanes_) + places_[mappedPlanes_].offset;
    image_.uncached = mayBeUncached(places_[0].memory);
    return image_;
}

} // namespace clvideo
