// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts, crops, turns, scales and pads in real numbers, one sample at a time.
#pragma once

#include "image/colorimetry.h"
#include "image/transform.h"
#include "reference/samples.h"
#include "reference/taps.h"

namespace clvideo::reference {

struct VideoType {
    std::string format;
    Colorimetry colorimetry{};
    ChromaSite site{};
};

struct Scaling {
    VideoType in;
    VideoType out;
    int width = 0; // This is the size of the output frame.
    int height = 0;
    Transform transform;
    chain::ScaleMethod method = chain::ScaleMethod::Bilinear;
    bool linear = false; // Chroma is interpolated where the picture keeps its size.
    uint32_t background = 0xff000000;
};

class ScaledFrame {
public:
    // The bytes of `in` must outlive this object.
    ScaledFrame(const HostImage &in, const Scaling &scaling);

    // Returns a code of the output, clamped but not rounded. RGB16 has 8-bit codes here. x and y
    // count the component's own samples. Where a filter overshoots the range, the order of the two
    // passes matters, and the result is that of the order that comes closest to `near`.
    double at(int component, int x, int y, double near = 0) const;

    // Returns an empty string if `out` is as accurate as the manual promises, and its padding is
    // right. Otherwise it says where the first difference is. It looks at every `step`th column of
    // every `step`th row.
    std::string mismatch(const HostImage &out, int step = 1) const;
    // Returns the mean error of those samples, in 8-bit codes.
    double meanError(const HostImage &out, int step) const;

private:
    // These are the taps for each column and each row of an output grid.
    struct GridTaps {
        std::vector<Taps> columns;
        std::vector<Taps> rows;
    };
    using Mix = std::array<std::array<double, 3>, 3>;
    // The input's chroma and its other components may each take the two passes in either order.
    using Candidates = std::array<double, 4>;

    GridTaps gridTaps(int from, int to) const;
    std::array<double, 2> resampled(int from, int to, int x, int y) const;
    Candidates levels(int component, int x, int y) const;
    int slack() const;

    Scaling scaling_;
    Samples in_;
    GstVideoFormatInfo out_;
    bool scaled_;
    // These turn the input's levels, and those of RGB, into the output's.
    Mix fromInput_;
    Mix fromRgb_;
    // The indices say whether the input's and the output's component are chroma.
    std::array<std::array<GridTaps, 2>, 2> taps_;
};

} // namespace clvideo::reference
