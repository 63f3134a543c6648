// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/arithmetic.h"

namespace clvideo::debayer {

// The gains that bring red and blue to the level of green.
struct Balance {
    double red;
    double blue;
};

// Returns the balance that makes the picture grey on average, from a few thousand of its cells.
// Clipped cells say nothing about the light, so they are left out. Returns nothing if no cell is
// usable.
//
// This runs on the host, where raw frames come from. So the result is the same on every backend,
// and nothing has to be read back from a device.
std::optional<Balance> measureBalance(const HostImage &in, const RawFormat &format, Pattern pattern,
                                      Levels levels);

} // namespace clvideo::debayer
