// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/descriptor.h"
#include "image/image.h"

#include <mutex>

namespace clvideo::dmabuf {

// A Buffer owns a descriptor and a lasting mapping of a dmabuf that was allocated elsewhere. A new
// mapping for each frame would cost a page fault per page, and would give a device no stable
// address. This class is thread-safe.
class Buffer {
public:
    // Duplicates `descriptor`, which the caller keeps. `claimedSize` is the size in bytes to use if
    // the kernel reports none. Throws std::system_error.
    Buffer(int descriptor, size_t claimedSize);
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer();

    int descriptor() const { return descriptor_.get(); }
    Descriptor duplicate() const;
    size_t size() const { return size_; }
    bool writable() const { return writable_; }
    // Returns whether the CPU's mapping is known to be uncached.
    bool uncached() const;

    // Returns the mapping, which lives as long as this object, or null if the exporter allows none.
    uint8_t *bytes();

    // Call these before and after every access through bytes().
    void beginCpuAccess(Access access) const;
    void endCpuAccess(Access access) const;
    // Waits until other devices have finished the work that must precede this kind of access.
    void awaitFences(Access access) const;

private:
    Descriptor descriptor_;
    size_t size_;
    bool writable_;
    std::once_flag mapped_;
    uint8_t *bytes_ = nullptr;
};

} // namespace clvideo::dmabuf
