// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "opencl/external_memory.h"
#include "opencl/growing_buffer.h"
#include "opencl/storage.h"
#include "schedule/frame.h"

namespace clvideo {

// A frame's memories, for the length of one launch.
struct Leases {
    std::array<opencl::Storage::Lease, kMaxPlanes> ours;
    std::array<opencl::ExternalMemory::Lease, kMaxPlanes> foreign;

    // The launch has finished, or has timed out. One that merely failed needs neither call.
    void complete();
    void abandon();
};

// Puts one frame in reach of a kernel: in place if its memory is ours or can be imported, else
// through staging buffers that last from frame to frame.
class Binding {
public:
    explicit Binding(Access access) : access_(access) {}

    // On the caller's thread, which keeps the leases. Imports count on `counters`.
    Leases bind(std::shared_ptr<Frame> frame, const std::shared_ptr<opencl::Context> &context,
                opencl::ElementCounters &counters);
    void unbind();
    bool staged() const { return staged_; }
    // Of a frame that is not staged.
    Route route() const { return route_; }

    // On the lane, before and after the kernels.
    const opencl::DeviceImage &acquire(opencl::Queue &queue);
    void release(opencl::Queue &queue);
    // In place of release(), after a failure.
    void abort(opencl::Queue &queue) noexcept;

private:
    struct Plane {
        int holder = 0; // The first plane in the same memory, which alone has the next five.
        std::shared_ptr<opencl::DeviceMemory> side;
        bool upload = false;
        std::shared_ptr<opencl::Import> import;
        opencl::Import::Use use{};
        bool acquired = false;

        uint8_t *lowestByte = nullptr;
        opencl::GrowingBuffer staging;
    };

    bool borrow(int index, Leases &leases, const std::shared_ptr<opencl::Context> &context,
                opencl::ElementCounters &counters);
    void forgetMemories();
    void stage();
    cl_mem acquirePlane(opencl::Queue &queue, int index);

    const Access access_;
    std::shared_ptr<Frame> frame_;
    bool staged_ = false;
    Route route_ = Route::None;
    std::array<const void *, kMaxPlanes> memories_{};
    std::array<Plane, kMaxPlanes> planes_;
    opencl::DeviceImage image_;
};

} // namespace clvideo
