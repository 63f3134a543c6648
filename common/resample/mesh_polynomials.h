// SPDX-License-Identifier: LGPL-2.1-or-later
// The polynomials from which a Mesh is made. Their terms have an x and a y.
#pragma once

#include "image/point.h"

#include <array>
#include <cmath>

namespace clvideo::chain {

// One instruction works on both coordinates.
using Pair = double __attribute__((vector_size(2 * sizeof(double))));

inline Pair pairOf(Point point)
{
    return Pair{point.x, point.y};
}

// These have the terms of the rising powers of a variable from -1 to 1.
using Quartic = std::array<Pair, 5>;
using Quadratic = std::array<Pair, 3>;
// Chebyshev's extrema spread the error evenly. It is largest near kProbe.
constexpr std::array<double, 5> kNodes = {-1, -0.7071067811865476, 0, 0.7071067811865476, 1};
constexpr double kProbe = 0.4;

inline Pair sizeOf(Pair pair)
{
    return pair < -pair ? -pair : pair;
}

inline bool isWithin(Pair error, double tolerance)
{
    return std::abs(error[0]) <= tolerance && std::abs(error[1]) <= tolerance;
}

inline Quartic through(const Quartic &values)
{
    const Pair outerEven = 0.5 * (values[4] + values[0]) - values[2];
    const Pair innerEven = 0.5 * (values[3] + values[1]) - values[2];
    const Pair outerOdd = 0.5 * (values[4] - values[0]);
    const Pair innerOdd = kNodes[3] * (values[3] - values[1]);
    return {values[2], 2 * innerOdd - outerOdd, 4 * innerEven - outerEven,
            2 * (outerOdd - innerOdd), 2 * outerEven - 4 * innerEven};
}

inline Pair valueOf(const Quartic &terms, double at)
{
    return terms[0] + at * (terms[1] + at * (terms[2] + at * (terms[3] + at * terms[4])));
}

// A part of a block along one axis, in the block's variable.
struct Part {
    // `unit` is 1 divided by the block's length.
    Part(int offset, int length, double unit)
        : centre((2.0 * offset + length) * unit - 1), half(length * unit)
    {
    }

    // Returns the closest quadratic in the part's own variable, and adds to the bound on its error.
    Quadratic narrow(Quartic terms, Pair &error) const
    {
        for (int done = 0; done < 4; done++) {
            for (int power = 3; power >= done; power--)
                terms[power] += centre * terms[power + 1];
        }
        const Pair cubic = half * half * half * terms[3];
        const Pair quartic = half * half * half * half * terms[4];
        error += 0.25 * sizeOf(cubic) + 0.125 * sizeOf(quartic);
        return {terms[0] - 0.125 * quartic, half * terms[1] + 0.75 * cubic,
                half * half * terms[2] + quartic};
    }

    double centre;
    double half;
};

// A block's polynomial. The first index is the power along x.
using Surface = std::array<Quartic, 5>;

// A row of cells in a block. The index is the power along y.
struct Strip {
    Strip(const Surface &surface, const Part &rows)
    {
        for (size_t power = 0; power < surface.size(); power++) {
            const Quadratic down = rows.narrow(surface[power], error);
            for (size_t index = 0; index < down.size(); index++)
                terms[index][power] = down[index];
        }
    }

    std::array<Quartic, 3> terms;
    Pair error{};
};

// Takes a quadratic over this many samples to the terms of 1, n and q(n).
inline Quadratic perSample(const Quadratic &terms, int samples)
{
    const double unit = 2.0 / samples;
    return {terms[0] + unit / 2 * terms[1] + unit * unit / 4 * terms[2], unit * terms[1],
            2 * unit * unit * terms[2]};
}

} // namespace clvideo::chain
