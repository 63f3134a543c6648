// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/image.h"

#include <memory>
#include <vector>

namespace clvideo::cpu {

// Working memory that lasts from frame to frame, and starts on a cache line.
template <typename T>
class Scratch {
public:
    // Returns room for `count` values. If the memory has to grow, all of it becomes zero.
    T *reserve(size_t count)
    {
        constexpr size_t kAlignment = 64;
        if (values_.size() < count + kAlignment)
            values_.assign(count + kAlignment, T{});
        void *start = values_.data();
        size_t room = values_.size() * sizeof(T);
        return data_ = static_cast<T *>(std::align(kAlignment, count * sizeof(T), start, room));
    }

    T *data() const { return data_; }

private:
    std::vector<T> values_;
    T *data_ = nullptr;
};

} // namespace clvideo::cpu
