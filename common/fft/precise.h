// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions correlate in double precision. With byte samples, the largest grid and a
// pattern of 1024x1024, the worst error is below 0.02. So rounding gives the exact sums.
//
// Each row of a grid holds its real parts and then its imaginary parts. A spectrum has the same
// size as its grid, in a permuted order.
#pragma once

#include "fft/grid.h"

namespace clvideo::fft {

// Writes the grid's spectrum, and overwrites the grid.
void transformPrecisely(double *grid, Size size, double *spectrum);
// Adds the product of `frame` and the conjugate of `pattern` to `total`.
void addCorrelation(const double *frame, const double *pattern, Size size, double *total);
// Writes the inverse transform, and overwrites the spectrum. The result is size.area() times too
// large.
void invertPrecisely(double *spectrum, Size size, double *grid);

} // namespace clvideo::fft
