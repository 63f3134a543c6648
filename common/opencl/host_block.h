// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace clvideo::opencl {

// Host memory that a driver can wrap: drivers copy unless both address and size are aligned.
class HostBlock {
public:
    static constexpr size_t kAlignment = 4096;

    explicit HostBlock(size_t size)
        : size_(roundUp(std::max<size_t>(size, 1), kAlignment)),
          data_(static_cast<uint8_t *>(::operator new (size_, std::align_val_t{kAlignment})))
    {
        // Nothing writes the padding between rows, and it must be the same on every backend.
        std::memset(data_, 0, size_);
    }
    HostBlock(const HostBlock &) = delete;
    HostBlock &operator=(const HostBlock &) = delete;
    ~HostBlock() { ::operator delete (data_, std::align_val_t{kAlignment}); }

    uint8_t *data() const { return data_; }
    size_t size() const { return size_; }

private:
    size_t size_;
    uint8_t *data_;
};

} // namespace clvideo::opencl
