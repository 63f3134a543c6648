// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace clvideo::opencl {

// What an element shares with its memories, which may outlive it and be mapped by any thread.
struct Account {
    std::atomic<unsigned> timeoutMs{0};
    std::atomic<uint64_t> uploads{0};
    std::atomic<uint64_t> downloads{0};
    std::atomic<uint64_t> hostCopies{0};
    std::atomic<uint64_t> imports{0};

    std::chrono::milliseconds timeout() const { return std::chrono::milliseconds(timeoutMs); }
};

} // namespace clvideo::opencl
