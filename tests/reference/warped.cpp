// SPDX-License-Identifier: LGPL-2.1-or-later
// The part of ScaledFrame that samples through a warp.
#include "reference/scale.h"

#include <algorithm>
#include <cmath>

namespace clvideo::reference {
namespace {

// The manual allows a place to be this far off, in samples of its grid.
constexpr double kDoubt = 1.0 / 16;

// The samples of one field of a component, along one axis of the input's picture.
struct Line {
    Line(int shift, bool cosited, int pixels, int begin, int length, std::optional<int> field)
        : factor(1 << shift), step(field ? 2 : 1),
          parity(divideUp(pixels, factor) > 1 ? field.value_or(0) : 0),
          origin((cosited ? parity + 0.5 : (parity + 0.5) * factor) - begin)
    {
        const int last = (divideUp(pixels, factor) - 1 - parity) / step;
        const auto sampleOf = [&](int pixel) { return std::min(pixel / (step * factor), last); };
        const int end = begin + length - 1;
        lowest = sampleOf(begin + (begin - parity + step) % step);
        highest = std::max(sampleOf(std::max(end - (end - parity + step) % step, 0)), lowest);
    }

    // Returns the taps at the ends of the doubt, and at the sample that lies between them. Between
    // those places a result moves only one way.
    std::vector<Taps> tapsAround(double place, double doubt, bool nearest) const
    {
        const double centre = (place - origin) / (step * factor);
        std::vector<Taps> choices;
        for (double at :
             {centre - doubt, std::clamp(std::round(centre), centre - doubt, centre + doubt),
              centre + doubt}) {
            at = std::clamp<double>(nearest ? std::round(at) : at, lowest, highest);
            const int first = static_cast<int>(at);
            choices.push_back({{parity + step * first, 1 - (at - first)}});
            if (at > first)
                choices.back().push_back({parity + step * (first + 1), at - first});
        }
        return choices;
    }

    int factor;
    int step;
    int parity;
    double origin;
    int lowest = 0;
    int highest = 0;
};

} // namespace

std::optional<Point> ScaledFrame::placeOf(int to, double x, double y) const
{
    const auto pixel = [](double sample, int shift, bool cosited) {
        return sample * (1 << shift) + (cosited ? 0.5 : (1 << shift) / 2.0);
    };
    const ChromaSite site = scaling_.out.site;
    return scaling_.warp(scaling_.transform.toInput()(pixel(x, out_.w_sub[to], site.cositedX),
                                                      pixel(y, out_.h_sub[to], site.cositedY)));
}

std::pair<bool, bool> ScaledFrame::sightOf(int to, int x, int y) const
{
    const std::optional<Point> place = placeOf(to, x, y);
    if (!place)
        return {false, true};
    const Rect &picture = in_.image().picture;
    const double depth =
        std::min({place->x, place->y, picture.width - place->x, picture.height - place->y});
    // Subsampled chroma reaches an eighth of a pixel further.
    const double reach = out_.w_sub[to] + out_.h_sub[to] > 0 ? 0.125 : 0;
    return {depth > -reach - kDoubt, depth < kDoubt - reach};
}

ScaledFrame::Interval ScaledFrame::warpedCode(int from, int to, int x, int y) const
{
    const HostImage &image = in_.image();
    const auto linesOf = [&](int component) {
        return std::array{Line(in_.format().w_sub[component], scaling_.in.site.cositedX,
                               image.width, image.picture.x, image.picture.width, {}),
                          Line(in_.format().h_sub[component], scaling_.in.site.cositedY,
                               image.height, image.picture.y, image.picture.height, field_)};
    };
    const auto [across, down] = linesOf(from);
    const Point place = placeOf(to, x, y).value();
    const bool nearest = scaling_.method == chain::ScaleMethod::Nearest;

    // The finest of the grids that this component is made from decides how many are averaged.
    const bool readsLuma = steps_ || to == 0 || to == GST_VIDEO_COMP_A ||
                           std::abs(fromInput_[to][0]) > 1e-12 ||
                           out_.w_sub[to] + out_.h_sub[to] == 0;
    const auto [fineX, fineY] = linesOf(readsLuma ? 0 : from);
    std::array<Point, 2> moves{};
    std::array<int, 2> counts{1, 1};
    for (int axis = 0; axis < 2 && !nearest && scaling_.method != chain::ScaleMethod::Bilinear;
         axis++) {
        moves[axis] = placeOf(to, x + 1 - axis, y + axis).value() - place;
        const double reduction =
            std::hypot(moves[axis].x / fineX.factor, moves[axis].y / (fineY.factor * fineY.step));
        counts[axis] = std::clamp(static_cast<int>(std::ceil(reduction / 2 - 1e-3)), 1, 16);
    }
    // The step between them is rounded to 1/64 pixel.
    const double doubt = kDoubt + (counts[0] + counts[1] - 2) / 256.0;
    const bool weights =
        in_.components() > GST_VIDEO_COMP_A && GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&out_) && !nearest;

    Interval mean;
    for (int index = 0; index < counts[0] * counts[1]; index++) {
        const int row = index / counts[0];
        const Point own = place + ((index % counts[0] + 0.5) / counts[0] - 0.5) * moves[0] +
                          ((row + 0.5) / counts[1] - 0.5) * moves[1];
        Interval codes{HUGE_VAL, -HUGE_VAL};
        for (const Taps &columns : across.tapsAround(own.x, doubt, nearest)) {
            for (const Taps &rows : down.tapsAround(own.y, doubt, nearest)) {
                double plain = 0;
                for (size_t tap = 0; tap < columns.size() * rows.size(); tap++) {
                    const Tap &column = columns[tap % columns.size()];
                    const Tap &line = rows[tap / columns.size()];
                    plain += column.weight * line.weight * in_.at(from, column.index, line.index);
                }
                const Interval result = (weights ? weighted(from, columns, rows) : std::nullopt)
                                            .value_or(Interval{plain, plain});
                codes.include(result.low);
                codes.include(result.high);
            }
        }
        mean.add(1.0 / (counts[0] * counts[1]), codes);
    }
    return mean;
}

} // namespace clvideo::reference
