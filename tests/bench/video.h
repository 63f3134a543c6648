// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace clvideo::bench {

struct Video {
    std::string format;
    int width;
    int height;

    Video as(const std::string &other) const { return {other, width, height}; }
    std::string text() const
    {
        return format + " " + std::to_string(width) + "x" + std::to_string(height);
    }
};

} // namespace clvideo::bench
