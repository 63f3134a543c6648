// SPDX-License-Identifier: LGPL-2.1-or-later
// This reference matches templates by trying every position.
#pragma once

#include "match/controls.h"
#include "reference/pixels.h"

#include <ostream>

namespace clvideo::reference {

struct Match {
    unsigned index = 0;
    int x = 0;
    int y = 0;
    double result = 0;

    bool operator==(const Match &other) const
    {
        return index == other.index && x == other.x && y == other.y && result == other.result;
    }
};
using Matches = std::vector<Match>;

std::ostream &operator<<(std::ostream &stream, const Match &match);

// Searches frame.picture. The number of hits is not limited.
Matches searchAll(const HostImage &frame, const std::string &format, Colorimetry colorimetry,
                  const match::Templates &templates, match::Method method,
                  const match::Settings &settings);

// Returns a template that is a copy of a part of frame.picture. A template from a YUV frame is
// grey, and also keeps the luma samples.
std::shared_ptr<match::Template> cutOut(const HostImage &frame, const std::string &format,
                                        Colorimetry colorimetry, Rect area);

} // namespace clvideo::reference
