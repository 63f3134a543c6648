// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "opencl/external_memory.h"
#include "opencl/growing_buffer.h"
#include "schedule/frame.h"
#include "schedule/pool_memory.h"

namespace clvideo {

// Makes one frame available to a kernel. That is in place if its memory is ours or can be imported,
// and otherwise through staging buffers, which are reused from frame to frame.
class Binding {
public:
    // Takes leases on the frame's memories. `shared` says that someone else may read them
    // meanwhile. Imports are counted for `run`. Throws DeviceError.
    void bind(std::shared_ptr<Frame> frame, Access access, bool shared,
              const std::shared_ptr<opencl::Context> &context, ElementRun &run);
    bool staged() const { return staged_; }
    // Returns the route of a frame that is not staged.
    Route route() const { return route_; }
    // The image has its buffers after acquire().
    const opencl::DeviceImage &image() const { return image_; }

    // The job calls these before and after its kernels, or abort() after a failure. Of a staged
    // frame that is modified, only the `footprint` moves.
    void acquire(opencl::Queue &queue, Span<PlaneArea> footprint = {});
    void release(opencl::Queue &queue, Span<PlaneArea> footprint = {});
    void abort(opencl::Queue &queue) noexcept;

    // The job has succeeded, so the memories now hold what it has put there.
    void complete();
    // The job has ended. This ends the leases, and releases the frame.
    void unbind();
    // The job has timed out. This ends the leases, and leaves the frame to the job.
    void abandon();

private:
    struct Plane {
        // This is the first plane in the same memory. Only that plane has leases, and the fields
        // from `memory` to `acquired`.
        int holder = 0;
        std::shared_ptr<opencl::DeviceMemory> memory;
        std::shared_ptr<opencl::Import> import;
        bool shared = false; // The lease acquires and returns the memory, and the job does not.
        bool upload = false;
        opencl::Import::Use use{};
        bool acquired = false;

        uint8_t *lowestByte = nullptr;
        opencl::GrowingBuffer staging;
    };

    bool lease(int index, bool shared, const std::shared_ptr<opencl::Context> &context,
               ElementRun &run);
    void endLeases();
    void forgetMemories();
    void stage();
    cl_mem acquirePlane(opencl::Queue &queue, int index);

    Access access_ = Access::Read;
    std::shared_ptr<Frame> frame_;
    bool staged_ = false;
    Route route_ = Route::None;
    std::array<const void *, kMaxPlanes> memories_{};
    std::array<Plane, kMaxPlanes> planes_;
    opencl::DeviceImage image_;

    // The job never touches the leases, so they can end while it hangs.
    std::array<std::optional<opencl::Storage::Lease>, kMaxPlanes> poolLeases_;
    std::array<std::optional<opencl::ExternalMemory::Lease>, kMaxPlanes> externalLeases_;
};

} // namespace clvideo
