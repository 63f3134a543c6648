// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <vector>

namespace clvideo {

// A read-only view of consecutive values, like C++20's std::span<const T>. A single value converts
// to a list of one. The values must outlive the view, so use it for parameters.
template <typename T>
class Span {
public:
    Span() = default;
    Span(const T &only) : data_(&only), size_(1) {}
    Span(const std::vector<T> &values) : data_(values.data()), size_(values.size()) {}

    const T *begin() const { return data_; }
    const T *end() const { return data_ + size_; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    const T &operator[](size_t index) const { return data_[index]; }

private:
    const T *data_ = nullptr;
    size_t size_ = 0;
};

} // namespace clvideo
