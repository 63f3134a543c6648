// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts, warps, crops, turns, scales and pads in real numbers, one sample at a time.
#pragma once

#include "image/colorimetry.h"
#include "image/transform.h"
#include "reference/light.h"
#include "reference/samples.h"
#include "reference/taps.h"

#include <functional>

namespace clvideo::reference {

struct VideoType {
    std::string format;
    Colorimetry colorimetry{};
    ChromaSite site{};
    ColorSpace space{};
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
    bool deinterlaces = false; // A quarter turn always does.
    double peak = kUsualPeak;
    // If this is set, it takes the transform's source to the input's picture. A place may then be
    // off by 1/16 pixel. Samples are averaged as the map's slope at each of them asks.
    std::function<std::optional<Point>(Point)> warp{};
};

class ScaledFrame {
public:
    // The bytes of `in` must outlive this object.
    ScaledFrame(const HostImage &in, const Scaling &scaling);

    // Returns a code of the output, clamped but not rounded. RGB16 has 8-bit codes here. x and y
    // count the component's own samples. Where a filter overshoots the range, the order of the two
    // passes matters, and the result is that of the order that comes closest to `near`. So it is
    // where a rounding on the way is magnified.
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
    struct Interval {
        double low = 0;
        double high = 0;

        void add(double share, const Interval &other);
        void include(double value);
    };
    // The input's chroma and its other components may each take the two passes in either order.
    using Candidates = std::array<Interval, 4>;

    GridTaps gridTaps(int from, int to) const;
    double alphaAt(int from, int x, int y) const;
    std::optional<Interval> weighted(int from, const Taps &across, const Taps &down) const;
    std::array<Interval, 2> resampled(int from, int to, int x, int y) const;
    // These three are in warped.cpp. x and y may lie between the samples.
    std::optional<Point> placeOf(int to, double x, double y) const;
    // Returns whether a sample may show the picture, and whether it may show the background.
    std::pair<bool, bool> sightOf(int to, int x, int y) const;
    Interval warpedCode(int from, int to, int x, int y) const;
    Interval mapped(int component, const std::array<Interval, 3> &signals) const;
    Candidates levels(int component, int x, int y) const;
    double backgroundLevel(int component) const;
    Candidates pictureLevels(int component, int x, int y) const;
    int slack() const;

    Scaling scaling_;
    Samples in_;
    GstVideoFormatInfo out_;
    std::optional<int> field_;
    bool scaled_;
    std::optional<ColorSteps> steps_;
    // These turn the input's levels, and those of RGB, into the output's. If there are steps, the
    // first only leads to the input's RGB.
    Mix fromInput_;
    Mix fromRgb_;
    // The indices say whether the input's and the output's component are chroma.
    std::array<std::array<GridTaps, 2>, 2> taps_;
};

} // namespace clvideo::reference
