// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

namespace clvideo {

enum class Matrix { Bt601, Bt709, Bt2020, Smpte240m, Fcc };

struct Colorimetry {
    Matrix matrix = Matrix::Bt601;
    bool fullRange = false;
};

// Along each axis, chroma lies on the first luma sample that it covers, or amid them all.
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

} // namespace clvideo
