// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes a colour from one space to another in real numbers, step by step as the manual says.
#pragma once

#include "image/color_space.h"

namespace clvideo::reference {

// Returns BT.2390's curve down to SDR's white. All values are in cd/m².
double toneMapped(double light, double peak);

class ColorSteps {
public:
    using Signals = std::array<double, 3>;

    // The peak is in cd/m².
    ColorSteps(const ColorSpace &from, const ColorSpace &to, double peak);

    // R', G' and B' run from 0 to 1. Each channel's light gains `error` times the highest one's,
    // which shows how much a rounding there would matter.
    Signals operator()(const Signals &signals, double error = 0) const;

private:
    ColorSpace from_;
    ColorSpace to_;
    double peak_;
    Signals inLuminance_{};
    std::array<Signals, 3> gamut_{};
};

} // namespace clvideo::reference
