// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "opencl/growing_buffer.h"
#include "opencl/storage.h"
#include "schedule/frame.h"

namespace clvideo {

using Loans = std::array<opencl::Storage::Loan, kMaxPlanes>;

// Puts one frame in reach of a kernel: in place if it is in our memory, else through staging
// buffers that last from frame to frame.
class Binding {
public:
    explicit Binding(Access access) : access_(access) {}

    // On the caller's thread, which keeps the loans for the length of the launch.
    Loans bind(std::shared_ptr<Frame> frame, const std::shared_ptr<opencl::Context> &context);
    void unbind();
    bool staged() const { return staged_; }

    // On the lane, before and after the kernels.
    const opencl::DeviceImage &acquire(opencl::Queue &queue);
    void release(opencl::Queue &queue);

private:
    struct Plane {
        std::shared_ptr<opencl::DeviceSide> side; // Set on the first plane in each storage.
        int sidePlane = 0;
        bool upload = false;

        uint8_t *lowestByte = nullptr;
        opencl::GrowingBuffer staging;
    };

    bool borrow(Loans &loans, const std::shared_ptr<opencl::Context> &context);
    void stage();
    void acquireStaging(opencl::Queue &queue, int index);

    const Access access_;
    std::shared_ptr<Frame> frame_;
    bool staged_ = false;
    std::array<Plane, kMaxPlanes> planes_;
    opencl::DeviceImage image_;
};

} // namespace clvideo
