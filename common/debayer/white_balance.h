// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/arithmetic.h"

namespace clvideo::debayer {

// What red and blue must be multiplied by to match green.
struct Balance {
    double red;
    double blue;
};

// The balance that makes the picture grey on average, from a few thousand of its cells. Clipped
// ones say nothing about the light and are left out. Empty if none is of use.
//
// Raw frames come from the host, so this runs there: it is then the same on every backend, and
// nothing has to come back from a device.
std::optional<Balance> measureBalance(const HostImage &in, const RawFormat &format, Pattern pattern,
                                      Levels levels);

} // namespace clvideo::debayer
