// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/binding.h"

#include "opencl/device_side.h"

namespace clvideo {

Loans Binding::bind(std::shared_ptr<Frame> frame, const std::shared_ptr<opencl::Context> &context)
{
    frame_ = std::move(frame);
    static_cast<Geometry &>(image_) = frame_->geometry();

    // An operation may have had a look, and a mapping can keep memory from the device.
    if (frame_->residence(0).storage)
        frame_->unmap();

    Loans loans;
    staged_ = !borrow(loans, context);
    if (staged_) {
        loans = {}; // Mapping takes the locks that they hold.
        stage();
    }
    return loans;
}

void Binding::unbind()
{
    for (Plane &plane : planes_)
        plane.side.reset();
    frame_.reset();
}

bool Binding::borrow(Loans &loans, const std::shared_ptr<opencl::Context> &context)
{
    for (int index = 0; index < image_.planeCount; index++) {
        const Frame::Residence residence = frame_->residence(index);
        if (!residence.storage)
            return false;
        image_.offsets[index] = static_cast<int>(residence.offset);

        Plane &plane = planes_[index];
        plane.sidePlane = 0;
        while (frame_->residence(plane.sidePlane).storage != residence.storage)
            plane.sidePlane++;
        if (plane.sidePlane != index)
            continue;

        loans[index] = {*residence.storage, context, access_};
        if (!loans[index])
            return false;
        plane.side = loans[index].side();
        plane.upload = loans[index].needsUpload();
    }
    return true;
}

void Binding::stage()
{
    const HostImage &host = frame_->map();
    for (int index = 0; index < image_.planeCount; index++) {
        const int64_t lowest = image_.planes[index].lowest();
        planes_[index].side.reset();
        planes_[index].lowestByte = host.data[index] + lowest;
        image_.offsets[index] = static_cast<int>(-lowest);
    }
}

void Binding::acquireStaging(opencl::Queue &queue, int index)
{
    Plane &plane = planes_[index];
    const PlaneShape &shape = image_.planes[index];
    // Some drivers check a rectangular read against the last row's padding too.
    const auto size = static_cast<size_t>(shape.span() - shape.rowBytes + std::abs(shape.stride));
    plane.staging.reserve(queue, size);
    if (access_ == Access::Read)
        queue.write(plane.staging.buffer(), shape.span(), plane.lowestByte);
}

const opencl::DeviceImage &Binding::acquire(opencl::Queue &queue)
{
    for (int index = 0; index < image_.planeCount; index++) {
        Plane &plane = planes_[index];
        if (staged_)
            acquireStaging(queue, index);
        else if (plane.side)
            plane.side->acquire(queue, plane.upload);
        image_.buffers[index] =
            staged_ ? plane.staging.handle() : planes_[plane.sidePlane].side->buffer();
    }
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
    }
}

} // namespace clvideo
