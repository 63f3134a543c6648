// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/descriptor.h"
#include "image/image.h"

#include <mutex>

namespace clvideo::dmabuf {

// Someone's dmabuf, with a descriptor and a mapping of our own. Mapping for each frame would cost
// a page fault for each page, and give a device no address to keep. Thread-safe.
class Buffer {
public:
    // `claimedSize` stands in where the kernel does not tell. Throws std::system_error.
    Buffer(int descriptor, size_t claimedSize);
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer();

    int descriptor() const { return descriptor_.get(); }
    Descriptor duplicate() const;
    size_t size() const { return size_; }
    bool writable() const { return writable_; }
    // False where that is not known.
    bool uncached() const;

    // Null if its exporter allows no mapping.
    uint8_t *bytes();

    // These two surround every access through bytes().
    void beginCpuAccess(Access access) const;
    void endCpuAccess(Access access) const;
    // Waits for the devices whose work must come before such an access.
    void awaitFences(Access access) const;

private:
    Descriptor descriptor_;
    size_t size_;
    bool writable_;
    std::once_flag mapped_;
    uint8_t *bytes_ = nullptr;
};

} // namespace clvideo::dmabuf
