// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <string>

namespace clvideo::files {

inline constexpr size_t kMaxTextBytes = size_t{16} << 20;

// Throws std::runtime_error with the cause unless `path` is a regular file, and returns its size in
// bytes. Opening a FIFO or reading a device can block for ever.
size_t requireRegularFile(const std::string &path);

// Returns a file's bytes, which its parser decodes. Throws std::runtime_error with the cause, such
// as "it is empty". The caller names the file.
std::string readText(const std::string &path);

} // namespace clvideo::files
