// SPDX-License-Identifier: LGPL-2.1-or-later
// Porter and Duff's operators in real numbers, on colours that are not multiplied by their alpha.
#pragma once

#include "blend/arithmetic.h"

namespace clvideo::reference {

// Alphas run from 0 to 1.
struct Blended {
    Blended(blend::Operator op, double alphaOver, double alphaUnder)
    {
        const double both = alphaOver + alphaUnder * (1 - alphaOver);
        share = op == blend::Operator::Source ? 1 : both > 0 ? alphaOver / both : 0;
        alpha = op == blend::Operator::Source ? alphaOver
                : op == blend::Operator::Over ? both
                                              : std::min(alphaOver + alphaUnder, 1.0);
    }

    double color(double over, double under) const { return under + share * (over - under); }

    double share;
    double alpha;
};

// Returns the mean alpha at the corners of the pixels that a sample stands for. at(x, y) gives that
// of a pixel, in an image of this size.
template <typename At>
double meanAlpha(const At &at, int x, int y, int shiftX, int shiftY, int width, int height)
{
    double sum = 0;
    for (const int row : {y << shiftY, std::min((y + 1) << shiftY, height) - 1}) {
        for (const int column : {x << shiftX, std::min((x + 1) << shiftX, width) - 1})
            sum += at(column, row);
    }
    return sum / 4;
}

} // namespace clvideo::reference
