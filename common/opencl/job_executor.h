// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/trace.h"

struct _cl_mem;

namespace clvideo::opencl {

class Queue;

// A cl_mem, for what also builds without OpenCL's headers.
using BufferHandle = _cl_mem *;

// 0 is for ever.
using Timeout = std::chrono::milliseconds;

// A method that enqueues commands, and the object that keeps their memory alive.
// Unlike a std::function, making one allocates nothing.
struct Job {
    std::shared_ptr<void> object;
    void (*run)(void *, Queue &) = nullptr;

    template <auto Method, typename T>
    static Job of(std::shared_ptr<T> object)
    {
        return {std::move(object),
                [](void *self, Queue &queue) { (static_cast<T *>(self)->*Method)(queue); }};
    }
};

// What memory needs of an open device. Any thread may use it.
class JobExecutor {
public:
    virtual ~JobExecutor() = default;

    // Runs the job to its end, and returns its commands' times if they are traced. Callers never
    // wait for each other, so one element's download overlaps another's upload. Throws DeviceError.
    // After a DeviceTimeout, all calls fail until the driver returns. A job that is only a `trial`
    // may just be slow, so its timeout stops nobody else.
    virtual trace::Stages run(Job job, Timeout timeout, bool trial) = 0;

    // Runs a job that releases something: now, or when a hung driver returns.
    virtual void retire(Job job, Timeout timeout) noexcept = 0;
};

} // namespace clvideo::opencl
