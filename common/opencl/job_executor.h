// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/trace.h"

struct _cl_mem;

namespace clvideo::opencl {

class Queue;

// This is a cl_mem, for code that also builds without OpenCL's headers.
using BufferHandle = _cl_mem *;

// The longest time that a device may go without finishing a command. 0 means no limit.
using Timeout = std::chrono::milliseconds;
constexpr Timeout kDefaultTimeout(2000);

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

struct JobOptions {
    Timeout timeout;
    // A trial only checks or times kernels, and may just be slow. Its timeout does not close the
    // device to other users.
    bool trial = false;
};

// The part of an open device that memory needs. Any thread may use it.
class JobExecutor {
public:
    virtual ~JobExecutor() = default;

    // Runs the job to its end, and returns its commands' times if they are traced. Callers never
    // wait for each other, so one element's download overlaps another's upload. Throws DeviceError.
    // After a DeviceTimeout, all calls fail until the driver returns.
    virtual trace::Stages run(Job job, JobOptions options) = 0;

    // Runs a job that releases something. If the driver is stuck, the job runs when it returns.
    virtual void retire(Job job, Timeout timeout) noexcept = 0;
};

} // namespace clvideo::opencl
