// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <cstdint>

namespace clvideo {

enum class Matrix { Bt601, Bt709, Bt2020, Smpte240m, Fcc };

struct Colorimetry {
    Matrix matrix = Matrix::Bt601;
    bool fullRange = false;
};

// Cosited chroma lies on the first luma sample that it covers. Other chroma lies at their centre.
struct ChromaSite {
    bool cositedX = false;
    bool cositedY = false;
};

struct LumaWeights {
    double red;
    double blue;

    double green() const { return 1 - red - blue; }
};

LumaWeights lumaWeights(Matrix matrix);

// Returns Y, U and V from the real-number formula, rounded.
std::array<uint8_t, 3> ycbcrOf(uint8_t red, uint8_t green, uint8_t blue, Colorimetry colorimetry);

} // namespace clvideo
