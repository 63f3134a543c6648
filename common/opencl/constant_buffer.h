// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/queue.h"

#include <cstring>
#include <type_traits>

namespace clvideo::opencl {

// Holds an operation's settings on the device, for a kernel's __constant argument. Vivante allows
// only 256 bytes of arguments, so those are kept for geometry, which changes with every launch.
//
// Settings must have the layout of the kernel's struct. With only cl_int4 and cl_uint4 members, it
// has no padding, and the same layout on every device.
template <typename Settings>
class ConstantBuffer {
    static_assert(std::is_trivially_copyable_v<Settings>);
    static_assert(sizeof(Settings) <= 1024, "The embedded profile promises only 1 KB of constants");

public:
    // Uploads the settings if they differ from the last ones, and returns the buffer, which this
    // object owns. The queue must have finished before the next call.
    cl_mem update(Queue &queue, const Settings &settings)
    {
        if (!buffer_())
            buffer_ = cl::Buffer(queue.context(), CL_MEM_READ_ONLY, sizeof(Settings));
        const auto *bytes = reinterpret_cast<const uint8_t *>(&settings);
        if (!uploaded_ || std::memcmp(bytes_.data(), bytes, sizeof(Settings)) != 0) {
            uploaded_ = false; // The write may throw.
            std::memcpy(bytes_.data(), bytes, sizeof(Settings));
            queue.write(buffer_, sizeof(Settings), bytes_.data());
            uploaded_ = true;
        }
        return buffer_();
    }

private:
    cl::Buffer buffer_;
    std::array<uint8_t, sizeof(Settings)> bytes_{};
    bool uploaded_ = false;
};

} // namespace clvideo::opencl
