// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/binding.h"

#include "opencl/device_memory.h"

#include <algorithm>
#include <utility>

namespace clvideo {

void Leases::complete()
{
    for (opencl::Storage::Lease &lease : ours) {
        if (lease)
            lease.complete();
    }
}

void Leases::abandon()
{
    for (int plane = 0; plane < kMaxPlanes; plane++) {
        if (ours[plane])
            ours[plane].abandon();
        if (foreign[plane])
            foreign[plane].abandon();
    }
}

Leases Binding::bind(std::shared_ptr<Frame> frame, const std::shared_ptr<opencl::Context> &context,
                     opencl::ElementCounters &counters)
{
    frame_ = std::move(frame);
    static_cast<Geometry &>(image_) = frame_->geometry();

    // An operation may have had a look, and a mapping can keep memory from the device.
    if (frame_->residence(0).storage || frame_->foreign(0))
        frame_->unmap();

    Leases leases;
    route_ = Route::Pool;
    staged_ = false;
    for (int index = 0; index < image_.planeCount && !staged_; index++)
        staged_ = !borrow(index, leases, context, counters);
    if (staged_) {
        leases = {}; // Mapping takes the locks that they hold.
        stage();
    }
    return leases;
}

void Binding::forgetMemories()
{
    for (Plane &plane : planes_) {
        plane.side.reset();
        plane.import.reset();
    }
}

void Binding::unbind()
{
    forgetMemories();
    frame_.reset();
}

bool Binding::borrow(int index, Leases &leases, const std::shared_ptr<opencl::Context> &context,
                     opencl::ElementCounters &counters)
{
    const Frame::Residence residence = frame_->residence(index);
    opencl::ExternalMemory *foreign = residence.storage ? nullptr : frame_->foreign(index);
    if (!residence.storage && !foreign)
        return false;
    memories_[index] = foreign ? static_cast<void *>(foreign) : residence.storage;
    image_.offsets[index] = static_cast<int>(residence.offset);

    const PlaneShape &shape = image_.planes[index];
    const auto lowest = static_cast<size_t>(residence.offset + shape.lowest());
    const auto span = static_cast<size_t>(shape.span());
    Plane &plane = planes_[index];
    plane.holder = static_cast<int>(
        std::find(memories_.begin(), memories_.end(), memories_[index]) - memories_.begin());
    if (plane.holder != index) {
        opencl::Import::Use &use = planes_[plane.holder].use;
        const size_t end = std::max(use.offset + use.size, lowest + span);
        use.offset = std::min(use.offset, lowest);
        use.size = end - use.offset;
        return true;
    }

    if (foreign) {
        const opencl::ExternalMemory::Lease &lease =
            leases.foreign[index] = {*foreign, context, access_, counters};
        if (!lease)
            return false;
        plane.import = lease.import();
        plane.use = {access_, lowest, span};
        route_ = plane.import->route;
        return true;
    }
    const opencl::Storage::Lease &lease =
        leases.ours[index] = {*residence.storage, context, access_};
    if (!lease)
        return false;
    plane.side = lease.side();
    plane.upload = lease.needsUpload();
    return true;
}

void Binding::stage()
{
    forgetMemories();
    const HostImage &host = frame_->map();
    for (int index = 0; index < image_.planeCount; index++) {
        const int64_t lowest = image_.planes[index].lowest();
        planes_[index].lowestByte = host.data[index] + lowest;
        image_.offsets[index] = static_cast<int>(-lowest);
    }
}

cl_mem Binding::acquirePlane(opencl::Queue &queue, int index)
{
    Plane &plane = planes_[index];
    if (staged_) {
        const PlaneShape &shape = image_.planes[index];
        // Some drivers check a rectangular read against the last row's padding too.
        plane.staging.reserve(queue, shape.span() - shape.rowBytes + std::abs(shape.stride));
        if (access_ == Access::Read)
            queue.write(plane.staging.buffer(), shape.span(), plane.lowestByte);
        return plane.staging.handle();
    }
    if (plane.side) {
        plane.side->acquire(queue, plane.upload);
        return plane.side->buffer();
    }
    if (plane.import) {
        plane.import->acquire(queue, plane.use);
        plane.acquired = true;
        return plane.import->buffer();
    }
    return image_.buffers[plane.holder];
}

const opencl::DeviceImage &Binding::acquire(opencl::Queue &queue)
{
    for (int index = 0; index < image_.planeCount; index++)
        image_.buffers[index] = acquirePlane(queue, index);
    return image_;
}

void Binding::release(opencl::Queue &queue)
{
    for (int index = 0; index < image_.planeCount; index++) {
        Plane &plane = planes_[index];
        if (staged_ && access_ == Access::Write)
            queue.readRows(plane.staging.buffer(), image_.planes[index], plane.lowestByte);
        else if (plane.side && access_ == Access::Read)
            plane.side->afterRead(queue);
        else if (std::exchange(plane.acquired, false))
            plane.import->giveBack(queue, plane.use);
    }
}

void Binding::abort(opencl::Queue &queue) noexcept
{
    for (Plane &plane : planes_) {
        try {
            queue.drain();
            if (std::exchange(plane.acquired, false))
                plane.import->giveBack(queue, plane.use);
        } catch (const std::exception &) {
            // The first failure is the one to report.
        }
    }
}

} // namespace clvideo
