// SPDX-License-Identifier: LGPL-2.1-or-later
// Correlation in double precision. For bytes in the largest tile and pattern, the worst error is
// below 0.02, so rounding gives the exact sums.
//
// A grid's sides are powers of two, and each row has its real parts and then its imaginary ones.
// A spectrum is as large, in an order of its own.
#pragma once

#include "match/parameters.h"

namespace clvideo::match {

// Spoils the grid.
void transformPrecisely(double *grid, Size size, double *spectrum);
// Adds the product of `frame` and the conjugate of `pattern`.
void addCorrelation(const double *frame, const double *pattern, Size size, double *total);
// Spoils the spectrum. The result is size.area() times too large.
void invertPrecisely(double *spectrum, Size size, double *grid);

} // namespace clvideo::match
