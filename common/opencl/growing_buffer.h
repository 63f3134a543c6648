// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/queue.h"

#include <algorithm>

namespace clvideo::opencl {

// Device memory that is reused from frame to frame.
class GrowingBuffer {
public:
    // Growing loses the contents. Even 0 bytes give a buffer, for an argument that goes unused.
    const cl::Buffer &reserve(const Queue &queue, size_t bytes)
    {
        if (!buffer_() || size_ < bytes) {
            buffer_ = cl::Buffer(queue.context(), CL_MEM_READ_WRITE, std::max<size_t>(bytes, 1));
            size_ = bytes;
        }
        return buffer_;
    }

    // The values must stay as they are until the queue has finished.
    template <typename Value>
    void upload(Queue &queue, const std::vector<Value> &values)
    {
        const size_t bytes = values.size() * sizeof(Value);
        queue.write(reserve(queue, bytes), bytes, values.data());
    }

    const cl::Buffer &buffer() const { return buffer_; }
    cl_mem handle() const { return buffer_(); }

private:
    cl::Buffer buffer_;
    size_t size_ = 0;
};

} // namespace clvideo::opencl
