// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/binding.h"

#include "opencl/device_memory.h"

#include <algorithm>
#include <utility>

namespace clvideo {

void Binding::bind(std::shared_ptr<Frame> frame, Access access, bool shared,
                   const std::shared_ptr<opencl::Context> &context, ElementRun &run)
{
    frame_ = std::move(frame);
    access_ = access;
    static_cast<Geometry &>(image_) = frame_->geometry();

    // The operation may have mapped the frame, and a mapping can keep memory from the device.
    if (frame_->residence(0).memory || frame_->external(0))
        frame_->unmap();

    route_ = Route::Pool;
    staged_ = false;
    for (int index = 0; index < image_.planeCount && !staged_; index++)
        staged_ = !lease(index, shared, context, run);
    if (staged_)
        stage();
}

void Binding::complete()
{
    for (auto &lease : poolLeases_) {
        if (lease)
            lease->complete();
    }
}

void Binding::endLeases()
{
    for (int index = 0; index < kMaxPlanes; index++) {
        poolLeases_[index].reset();
        externalLeases_[index].reset();
    }
}

void Binding::forgetMemories()
{
    endLeases();
    for (Plane &plane : planes_) {
        plane.memory.reset();
        plane.import.reset();
    }
}

void Binding::unbind()
{
    forgetMemories();
    frame_.reset();
}

void Binding::abandon()
{
    for (int index = 0; index < kMaxPlanes; index++) {
        if (auto &lease = poolLeases_[index])
            lease->abandon();
        if (auto &lease = externalLeases_[index])
            lease->abandon();
    }
    endLeases();
}

bool Binding::lease(int index, bool shared, const std::shared_ptr<opencl::Context> &context,
                    ElementRun &run)
{
    const Frame::Residence residence = frame_->residence(index);
    opencl::ExternalMemory *external = residence.memory ? nullptr : frame_->external(index);
    if (!residence.memory && !external)
        return false;
    memories_[index] = external ? static_cast<void *>(external) : residence.memory;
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

    if (external) {
        const auto &lease =
            externalLeases_[index].emplace(*external, context, access_, shared, run.jobOptions());
        if (!lease)
            return false;
        run.transfers.imports += lease.madeTheImport() ? 1 : 0;
        plane.import = lease.import();
        plane.shared = lease.shared();
        plane.use = {access_, lowest, span};
        route_ = plane.import->route;
        return true;
    }
    const auto &lease =
        poolLeases_[index].emplace(residence.memory->storage(), context, access_, shared);
    plane.memory = lease.memory();
    plane.shared = lease.shared();
    plane.upload = lease.needsUpload();
    return static_cast<bool>(lease);
}

void Binding::stage()
{
    forgetMemories(); // A map would wait for the leases.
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
    if (plane.memory) {
        if (!plane.shared)
            plane.memory->acquire(queue, plane.upload);
        return plane.memory->buffer();
    }
    if (plane.import) {
        if (!plane.shared)
            plane.import->acquire(queue, plane.use);
        plane.acquired = !plane.shared;
        return plane.import->buffer();
    }
    return image_.buffers[plane.holder];
}

void Binding::acquire(opencl::Queue &queue, Span<PlaneArea> footprint)
{
    for (int index = 0; index < image_.planeCount; index++)
        image_.buffers[index] = acquirePlane(queue, index);
    for (const auto &[index, bytes] : staged_ ? footprint : Span<PlaneArea>())
        queue.writeArea(planes_[index].staging.buffer(), image_.planes[index], bytes,
                        planes_[index].lowestByte);
}

void Binding::release(opencl::Queue &queue, Span<PlaneArea> footprint)
{
    const auto read = [&](int index, const Rect &bytes) {
        queue.readArea(planes_[index].staging.buffer(), image_.planes[index], bytes,
                       planes_[index].lowestByte);
    };
    for (const auto &[index, bytes] : staged_ ? footprint : Span<PlaneArea>())
        read(index, bytes);
    for (int index = 0; index < image_.planeCount; index++) {
        Plane &plane = planes_[index];
        if (staged_ && access_ == Access::Write)
            read(index, {0, 0, image_.planes[index].rowBytes, image_.planes[index].rows});
        else if (plane.memory && !plane.shared && access_ == Access::Read)
            plane.memory->afterRead(queue);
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
