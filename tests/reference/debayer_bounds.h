// SPDX-License-Identifier: LGPL-2.1-or-later
// Carries the rounding errors of cldebayer's fixed-point arithmetic through its stages, as an
// interval for each value. So a steep stage widens the bounds only where it is steep.
#pragma once

#include "reference/debayer.h"

namespace clvideo::reference {

// These are parts of full scale. NaN matches anything.
struct Bounds {
    Rgb low;
    Rgb high;
};
using BoundedPicture = std::function<Bounds(int x, int y)>;

// This is debayer() for the named gamma curves. `deep` is for an output of 16 bits.
BoundedPicture debayerBounds(const HostImage &in, const std::string &format, debayer::Method method,
                             const debayer::Settings &settings, const CameraStages &stages,
                             bool deep);

// Returns an empty string if every sample is what some value within its bounds would be stored as.
std::string outOfBounds(const HostImage &image, const std::string &format, Colorimetry colorimetry,
                        const BoundedPicture &expected);

} // namespace clvideo::reference
