// SPDX-License-Identifier: LGPL-2.1-or-later
#include "fft/precise.h"

#include "cpu/simd.h"

#include <complex>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fft/precise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These are plain loops that the compiler vectorises for each target, because 32-bit NEON has no
// doubles.
HWY_BEFORE_NAMESPACE();
namespace clvideo::fft::HWY_NAMESPACE {
namespace {

std::complex<double> twiddle(int index, int length)
{
    static const std::vector<std::complex<double>> table = [] {
        std::vector<std::complex<double>> roots(kMaxSide / 2);
        for (size_t at = 0; at < roots.size(); at++)
            roots[at] = std::polar(1.0, -2 * M_PI * static_cast<double>(at) / kMaxSide);
        return roots;
    }();
    return table[size_t{1} * index * (kMaxSide / length)];
}

template <bool Forward>
void butterflies(double *HWY_RESTRICT a, double *HWY_RESTRICT b, int width, std::complex<double> w)
{
    const double c = w.real();
    const double s = w.imag();
    for (int re = 0, im = width; re < width; re++, im++) {
        const double otherRe = Forward ? b[re] : b[re] * c + b[im] * s;
        const double otherIm = Forward ? b[im] : b[im] * c - b[re] * s;
        const double lessRe = a[re] - otherRe;
        const double lessIm = a[im] - otherIm;
        a[re] += otherRe;
        a[im] += otherIm;
        b[re] = Forward ? lessRe * c - lessIm * s : lessRe;
        b[im] = Forward ? lessIm * c + lessRe * s : lessIm;
    }
}

// Transforms every column. The forward transform leaves bit-reversed order, and the inverse undoes
// it.
template <bool Forward>
void columns(double *grid, int width, int rows)
{
    if (rows == 1)
        return;
    const ptrdiff_t pitch = ptrdiff_t{2} * width;
    double *lower = grid + pitch * (rows / 2);
    for (int row = 0; Forward && row < rows / 2; row++)
        butterflies<true>(grid + pitch * row, lower + pitch * row, width, twiddle(row, rows));
    columns<Forward>(grid, width, rows / 2);
    columns<Forward>(lower, width, rows / 2);
    for (int row = 0; !Forward && row < rows / 2; row++)
        butterflies<false>(grid + pitch * row, lower + pitch * row, width, twiddle(row, rows));
}

void transpose(const double *HWY_RESTRICT from, Size size, double *HWY_RESTRICT to)
{
    constexpr int kBlock = 8;
    for (ptrdiff_t top = 0; top < size.height; top += kBlock) {
        for (ptrdiff_t part = 0; part < 2; part++) {
            for (ptrdiff_t x = 0; x < size.width; x++) {
                for (ptrdiff_t y = top; y < top + kBlock; y++)
                    to[(2 * x + part) * size.height + y] = from[(2 * y + part) * size.width + x];
            }
        }
    }
}

template <bool Forward>
void bothAxes(double *from, Size size, double *to)
{
    columns<Forward>(from, size.width, size.height);
    transpose(from, size, to);
    columns<Forward>(to, size.height, size.width);
}

void transformOnTarget(double *from, Size size, double *to, bool forward)
{
    if (forward)
        bothAxes<true>(from, size, to);
    else
        bothAxes<false>(from, {size.height, size.width}, to);
}

} // namespace
} // namespace clvideo::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::fft {

HWY_EXPORT(transformOnTarget);

void transformPrecisely(double *grid, Size size, double *spectrum)
{
    HWY_DYNAMIC_DISPATCH(transformOnTarget)(grid, size, spectrum, true);
}

void addCorrelation(const double *frame, const double *pattern, Size size, double *total)
{
    const size_t half = size.height;
    for (size_t row = 0; row < 2 * size.area(); row += 2 * half) {
        for (size_t re = row, im = row + half; re < row + half; re++, im++) {
            total[re] += frame[re] * pattern[re] + frame[im] * pattern[im];
            total[im] += frame[im] * pattern[re] - frame[re] * pattern[im];
        }
    }
}

void invertPrecisely(double *spectrum, Size size, double *grid)
{
    HWY_DYNAMIC_DISPATCH(transformOnTarget)(spectrum, size, grid, false);
}

} // namespace clvideo::fft
#endif
