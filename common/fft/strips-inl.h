// SPDX-License-Identifier: LGPL-2.1-or-later
// This file has FFTs of grids that are stored in strips. The forward transform leaves the
// frequencies in a permuted order, and the inverse expects that order. A product of two spectra
// does not depend on the order.
// Highway includes this once per target.
#if defined(CLVIDEO_FFT_STRIPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_FFT_STRIPS_INL_H
#undef CLVIDEO_FFT_STRIPS_INL_H
#else
#define CLVIDEO_FFT_STRIPS_INL_H
#endif

#include "cpu/lanes-inl.h"
#include "fft/grid.h"

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace clvideo::fft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DReal = hn::CappedTag<float, kStripWidth>;
using Real = hn::Vec<DReal>;
constexpr DReal kReal;
constexpr int kRealLanes = static_cast<int>(hn::MaxLanes(kReal));

struct Complex {
    Real re;
    Real im;
};

HWY_INLINE Complex load(const float *at)
{
    return {hn::Load(kReal, at), hn::Load(kReal, at + kStripWidth)};
}

HWY_INLINE void store(const Complex &value, float *at)
{
    hn::Store(value.re, kReal, at);
    hn::Store(value.im, kReal, at + kStripWidth);
}

HWY_INLINE Complex plus(const Complex &a, const Complex &b)
{
    return {a.re + b.re, a.im + b.im};
}

HWY_INLINE Complex minus(const Complex &a, const Complex &b)
{
    return {a.re - b.re, a.im - b.im};
}

// These return a + ib and a - ib.
HWY_INLINE Complex plusITimes(const Complex &a, const Complex &b)
{
    return {a.re - b.im, a.im + b.re};
}

HWY_INLINE Complex minusITimes(const Complex &a, const Complex &b)
{
    return {a.re + b.im, a.im - b.re};
}

HWY_INLINE Complex times(const Complex &a, const Complex &b)
{
    return {hn::NegMulAdd(a.im, b.im, a.re * b.re), hn::MulAdd(a.re, b.im, a.im * b.re)};
}

HWY_INLINE Complex timesConjugate(const Complex &a, const Complex &b)
{
    return {hn::MulAdd(a.im, b.im, a.re * b.re), hn::NegMulAdd(a.re, b.im, a.im * b.re)};
}

using Roots = std::array<std::array<float, 2>, kMaxSide>;

inline const Roots &rootsOfUnity()
{
    static const Roots roots = [] {
        Roots values{};
        for (int index = 0; index < kMaxSide; index++) {
            const double angle = -2 * M_PI * index / kMaxSide;
            values[index] = {static_cast<float>(std::cos(angle)),
                             static_cast<float>(std::sin(angle))};
        }
        return values;
    }();
    return roots;
}

using Twiddles = std::array<Complex, 3>;

template <bool Forward, bool Twiddled>
HWY_INLINE void butterfly(float *at, ptrdiff_t step, const Twiddles &w)
{
    const Complex a = load(at);
    Complex b = load(at + step);
    Complex c = load(at + 2 * step);
    Complex d = load(at + 3 * step);
    if constexpr (Forward) {
        const Complex even = plus(a, c);
        const Complex odd = plus(b, d);
        const Complex evenGap = minus(a, c);
        const Complex oddGap = minus(b, d);
        b = minus(even, odd);
        c = minusITimes(evenGap, oddGap);
        d = plusITimes(evenGap, oddGap);
        store(plus(even, odd), at);
        store(Twiddled ? times(b, w[1]) : b, at + step);
        store(Twiddled ? times(c, w[0]) : c, at + 2 * step);
        store(Twiddled ? times(d, w[2]) : d, at + 3 * step);
    } else {
        if constexpr (Twiddled) {
            b = timesConjugate(b, w[1]);
            c = timesConjugate(c, w[0]);
            d = timesConjugate(d, w[2]);
        }
        const Complex even = plus(a, b);
        const Complex odd = minus(a, b);
        const Complex evenGap = plus(c, d);
        const Complex oddGap = minus(c, d);
        store(plus(even, evenGap), at);
        store(plusITimes(odd, oddGap), at + step);
        store(minus(even, evenGap), at + 2 * step);
        store(minusITimes(odd, oddGap), at + 3 * step);
    }
}

// Runs one radix-4 pass over each group of `span` rows of a strip.
template <bool Forward>
void passOfFour(float *strip, int rows, int span)
{
    const Roots &roots = rootsOfUnity();
    const ptrdiff_t step = ptrdiff_t{kStripRow} * span / 4;
    float *const end = strip + ptrdiff_t{kStripRow} * rows;
    for (int offset = 0; offset < span / 4; offset++) {
        Twiddles w;
        for (size_t power = 1; power <= w.size(); power++) {
            const auto &root = roots[power * offset * (kMaxSide / span)];
            w[power - 1] = {hn::Set(kReal, root[0]), hn::Set(kReal, root[1])};
        }
        for (float *first = strip; first != end; first += 4 * step) {
            float *row = first + ptrdiff_t{kStripRow} * offset;
            for (int x = 0; x < kStripWidth; x += kRealLanes) {
                if (offset == 0)
                    butterfly<Forward, false>(row + x, step, w);
                else
                    butterfly<Forward, true>(row + x, step, w);
            }
        }
    }
}

inline void passOfTwo(float *strip, int rows)
{
    for (int row = 0; row < rows; row += 2, strip += ptrdiff_t{2} * kStripRow) {
        for (int x = 0; x < kStripWidth; x += kRealLanes) {
            const Complex a = load(strip + x);
            const Complex b = load(strip + kStripRow + x);
            store(plus(a, b), strip + x);
            store(minus(a, b), strip + kStripRow + x);
        }
    }
}

inline void forwardStrip(float *strip, int rows)
{
    int span = rows;
    for (; span >= 4; span /= 4)
        passOfFour<true>(strip, rows, span);
    if (span == 2)
        passOfTwo(strip, rows);
}

// The result is not normalised, so it is `rows` times too large.
inline void inverseStrip(float *strip, int rows)
{
    const bool oddPower = __builtin_ctz(rows) % 2 != 0;
    if (oddPower)
        passOfTwo(strip, rows);
    for (int span = oddPower ? 8 : 4; span <= rows; span *= 4)
        passOfFour<false>(strip, rows, span);
}

// Transposes a square of floats that is one vector wide, from one strip to another.
HWY_INLINE void transposeSquare(const float *from, float *to)
{
    std::array<Real, kRealLanes> rows;
    for (int row = 0; row < kRealLanes; row++)
        rows[row] = hn::Load(kReal, from + ptrdiff_t{kStripRow} * row);
#if HWY_TARGET != HWY_SCALAR
    for (int round = 1; round < kRealLanes; round *= 2) {
        std::array<Real, kRealLanes> mixed;
        for (size_t pair = 0; pair < rows.size() / 2; pair++) {
            mixed[pair] = hn::ConcatEven(kReal, rows[2 * pair + 1], rows[2 * pair]);
            mixed[pair + kRealLanes / 2] = hn::ConcatOdd(kReal, rows[2 * pair + 1], rows[2 * pair]);
        }
        rows = mixed;
    }
#endif
    for (int row = 0; row < kRealLanes; row++)
        hn::Store(rows[row], kReal, to + ptrdiff_t{kStripRow} * row);
}

// Transposes the first `rows` of a strip into kStripWidth rows of a grid, starting at `to`.
inline void transposeStrip(const float *strip, int rows, float *to, ptrdiff_t toPitch)
{
    for (ptrdiff_t y = 0; y < rows; y += kRealLanes) {
        float *target = to + y / kStripWidth * toPitch + y % kStripWidth;
        for (ptrdiff_t x = 0; x < kStripWidth; x += kRealLanes) {
            for (const ptrdiff_t part : {0, kStripWidth})
                transposeSquare(strip + y * kStripRow + x + part, target + x * kStripRow + part);
        }
    }
}

// Overwrites `grid`. The spectrum is transposed, so its strips have size.width rows.
inline void forwardGrid(float *grid, Size size, float *spectrum)
{
    for (ptrdiff_t x = 0; x < size.width; x += kStripWidth, grid += stripPitch(size.height)) {
        forwardStrip(grid, size.height);
        transposeStrip(grid, size.height, spectrum + x * kStripRow, stripPitch(size.width));
    }
    for (int y = 0; y < size.height; y += kStripWidth, spectrum += stripPitch(size.width))
        forwardStrip(spectrum, size.width);
}

// Correlates two sets of spectra and sums over the channels. Only the first `columns` of `grid` are
// computed.
template <int Channels>
void correlateGrids(const float *frame, const float *pattern, Size size, int columns, float *strip,
                    float *grid)
{
    const auto channelPitch = static_cast<ptrdiff_t>(gridLength(size));
    for (ptrdiff_t y = 0; y < size.height; y += kStripWidth) {
        for (ptrdiff_t row = 0; row < ptrdiff_t{kStripRow} * size.width; row += kStripRow) {
            for (ptrdiff_t at = row; at < row + kStripWidth; at += kRealLanes) {
                Complex sum = timesConjugate(load(frame + at), load(pattern + at));
                for (int channel = 1; channel < Channels; channel++) {
                    const ptrdiff_t other = at + channel * channelPitch;
                    sum = plus(sum, timesConjugate(load(frame + other), load(pattern + other)));
                }
                store(sum, strip + at);
            }
        }
        inverseStrip(strip, size.width);
        transposeStrip(strip, columns, grid + y * kStripRow, stripPitch(size.height));
        frame += stripPitch(size.width);
        pattern += stripPitch(size.width);
    }
    for (int x = 0; x < columns; x += kStripWidth, grid += stripPitch(size.height))
        inverseStrip(grid, size.height);
}

} // namespace clvideo::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
