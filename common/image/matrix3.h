// SPDX-License-Identifier: LGPL-2.1-or-later
// The 3x3 matrices of colour and of projective geometry.
#pragma once

#include <array>

namespace clvideo {

using Vector3 = std::array<double, 3>;
// It has three rows.
using Matrix3 = std::array<Vector3, 3>;

inline constexpr Matrix3 kIdentity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// Takes nine numbers, row by row.
template <typename Numbers>
Matrix3 matrixOf(const Numbers &numbers)
{
    return {{{numbers[0], numbers[1], numbers[2]},
             {numbers[3], numbers[4], numbers[5]},
             {numbers[6], numbers[7], numbers[8]}}};
}

inline double dot(const Vector3 &first, const Vector3 &second)
{
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}

inline Vector3 operator*(const Matrix3 &matrix, const Vector3 &vector)
{
    return {dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector)};
}

inline Matrix3 operator*(const Matrix3 &second, const Matrix3 &first)
{
    Matrix3 product{};
    for (int column = 0; column < 3; column++) {
        const Vector3 values =
            second * Vector3{first[0][column], first[1][column], first[2][column]};
        for (int row = 0; row < 3; row++)
            product[row][column] = values[row];
    }
    return product;
}

inline Matrix3 diagonal(const Vector3 &values)
{
    return {{{values[0], 0, 0}, {0, values[1], 0}, {0, 0, values[2]}}};
}

inline double cofactor(const Matrix3 &matrix, int row, int column)
{
    const auto at = [&](int down, int across) {
        return matrix[(row + down) % 3][(column + across) % 3];
    };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

inline double determinant(const Matrix3 &matrix)
{
    return dot(matrix[0], {cofactor(matrix, 0, 0), cofactor(matrix, 0, 1), cofactor(matrix, 0, 2)});
}

inline Matrix3 inverse(const Matrix3 &matrix)
{
    const double whole = determinant(matrix);
    Matrix3 result{};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            result[column][row] = cofactor(matrix, row, column) / whole;
    }
    return result;
}

} // namespace clvideo
