// SPDX-License-Identifier: LGPL-2.1-or-later
// Colour spaces in real numbers, as BT.2100 and BT.2390 define them.
#pragma once

#include "image/color_space.h"
#include "image/matrix3.h"

namespace clvideo::chain {

using Rgb = Vector3;

// Returns the cd/m² of a white whose signal is 1.
double brightestOf(Transfer transfer);
// A display raises HLG's luminance to this power. It is 1 for the others.
double systemGammaOf(Transfer transfer);

// These convert between a signal and its light, which are both 1 at the most. HLG's light is the
// scene's.
double toLinear(Transfer transfer, double signal);
double toSignal(Transfer transfer, double linear);

// Returns the weights of red, green and blue in the luminance.
Rgb luminanceWeights(const Primaries &primaries);
// Returns the matrix between two sets of primaries. White stays white.
Matrix3 gamutMatrix(const Primaries &from, const Primaries &to);

// BT.2390's curve, from a peak above SDR's white down to that white. All values are in cd/m².
class ToneCurve {
public:
    explicit ToneCurve(double peak);

    // The curve leaves light below this as it is.
    double knee() const;
    // The light must lie between the knee and the peak.
    double operator()(double light) const;

private:
    double peak_; // This is a PQ signal, and the others are parts of it.
    double top_;
    double knee_;
};

// Returns the signals that show a colour of ordinary video in another space.
Rgb signalsIn(const ColorSpace &space, const Rgb &ordinary);

} // namespace clvideo::chain
