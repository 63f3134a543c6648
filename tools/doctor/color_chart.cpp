// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color_chart.h"

#include "color_difference.h"
#include "image/transform.h"
#include "smoothness.h"

#include <cmath>

namespace clvideo::doctor {
namespace {

constexpr int kColumns = 6;
constexpr int kPatches = 24;
constexpr int kWhite = 18;

struct Patch {
    const char *name;
    std::array<int, 3> srgb;
};

// These are the values that the chart's maker, X-Rite, has published.
constexpr std::array<Patch, kPatches> kChart = {{
    {"dark skin", {115, 82, 68}},     {"light skin", {194, 150, 130}},
    {"blue sky", {98, 122, 157}},     {"foliage", {87, 108, 67}},
    {"blue flower", {133, 128, 177}}, {"bluish green", {103, 189, 170}},
    {"orange", {214, 126, 44}},       {"purplish blue", {80, 91, 166}},
    {"moderate red", {193, 90, 99}},  {"purple", {94, 60, 108}},
    {"yellow green", {157, 188, 64}}, {"orange yellow", {224, 163, 46}},
    {"blue", {56, 61, 150}},          {"green", {70, 148, 73}},
    {"red", {175, 54, 60}},           {"yellow", {231, 199, 31}},
    {"magenta", {187, 86, 149}},      {"cyan", {8, 133, 161}},
    {"white", {243, 243, 242}},       {"neutral 8", {200, 200, 200}},
    {"neutral 6.5", {160, 160, 160}}, {"neutral 5", {122, 122, 121}},
    {"neutral 3.5", {85, 85, 85}},    {"black", {52, 52, 52}},
}};

using Colors = std::array<Rgb, kPatches>;

Rgb trueColor(int patch)
{
    const std::array<int, 3> &srgb = kChart[patch].srgb;
    return {decodeSrgb(srgb[0] / 255.0), decodeSrgb(srgb[1] / 255.0), decodeSrgb(srgb[2] / 255.0)};
}

// Returns the area of the parallelogram on the sides from a to b and from a to c, with a sign.
double cross(Point a, Point b, Point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Under perspective, each corner has a weight: the area of the triangle of the other three.
Point centreOf(int patch, const ChartCorners &corners)
{
    const int row = patch / kColumns;
    const double u = patch % kColumns / (kColumns - 1.0);
    const double v = row / 3.0;
    const std::array<double, 4> nearness = {(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v};
    Point sum{0, 0};
    double total = 0;
    for (size_t at = 0; at < 4; at++) {
        const double weight = nearness[at] * cross(corners[(at + 1) % 4], corners[(at + 2) % 4],
                                                   corners[(at + 3) % 4]);
        sum = {sum.x + weight * corners[at].x, sum.y + weight * corners[at].y};
        total += weight;
    }
    return {sum.x / total, sum.y / total};
}

// Returns half the side of a square that lies well within every patch, however the chart is turned.
int patchRadius(const RawFrame &chart, const ChartCorners &corners)
{
    double pitch = kMaxDimension;
    for (size_t at = 0; at < 4; at++) {
        const Point next = corners[(at + 1) % 4];
        // A mirrored picture has its corners in the other direction.
        if (cross(corners[at], next, corners[(at + 2) % 4]) *
                cross(corners[0], corners[1], corners[2]) <=
            0)
            chart.refuse("the points of --patches do not go round the chart");
        const double side = std::hypot(next.x - corners[at].x, next.y - corners[at].y);
        pitch = std::min(pitch, side / (at % 2 == 0 ? kColumns - 1 : 3));
    }
    if (pitch < 5)
        chart.refuse("the points of --patches leave fewer than 5 pixels for a patch");
    return static_cast<int>(pitch / 5);
}

double meanGain(const RawFrame &chart, const Rect &area, int channel,
                const debayer::ShadingTable &shading)
{
    double sum = 0;
    int count = 0;
    chart.forEachSample(area, channel, [&](int x, int y, int /*sample*/) {
        sum += shading.gain(x, y);
        count++;
    });
    return std::ldexp(sum / count, -debayer::ShadingTable::kShift);
}

Colors measurePatches(const RawFrame &chart, const ChartCorners &corners, SensorLevels levels,
                      const debayer::ShadingTable *shading)
{
    const int radius = patchRadius(chart, corners);
    Colors colors{};
    std::vector<Rect> areas;
    for (int patch = 0; patch < kPatches; patch++) {
        const Point centre = centreOf(patch, corners);
        const Rect area{static_cast<int>(std::lround(centre.x)) - radius,
                        static_cast<int>(std::lround(centre.y)) - radius, 2 * radius, 2 * radius};
        const std::string name = std::string("the patch \"") + kChart[patch].name + "\"";
        if (!(intersection(area, chart.whole()) == area))
            chart.refuse(name + " is not inside the frame. Check --patches and --size");
        if (chart.partAtLeast(area, levels.saturated()) > 0.05)
            chart.refuse(name + " is clipped. Take the chart with a shorter exposure, or check the "
                                "depth in --format");
        areas.push_back(area);
        for (int channel = 0; channel < 4; channel++) {
            double level = (chart.typical(area, channel) - levels.black) / levels.span();
            if (shading)
                level *= meanGain(chart, area, channel, *shading);
            colors[patch][(channel + 1) / 2] += channel % 3 == 0 ? level : level / 2;
        }
    }
    requireSmoothPatches(chart, areas, levels.black);
    return colors;
}

// The greys must fall in every colour. That also finds corners that were named in the wrong order.
void checkGreys(const RawFrame &chart, const Colors &colors)
{
    for (int patch = kWhite + 1; patch < kPatches; patch++) {
        for (size_t color = 0; color < 3; color++) {
            if (std::max(colors[patch][color], 0.0) < 0.95 * colors[patch - 1][color])
                continue;
            chart.refuse("its grey row does not descend from white to black. --patches takes the "
                         "centres of dark skin, bluish green, black and white, in that order. "
                         "Check --format and --size too");
        }
    }
}

// A line through the greys meets true black at the sensor's black level. Stray light lifts that
// point by a few hundredths of white, and the usual black levels by a sixteenth or more.
void requireNoBlackLevel(const RawFrame &chart, const Colors &colors)
{
    constexpr double kMostStrayLight = 0.04;
    constexpr int kBlack = kPatches - 1;
    const double white = colors[kWhite][1];
    const double slope =
        (white - colors[kBlack][1]) / (trueColor(kWhite)[1] - trueColor(kBlack)[1]);
    if (white - slope * trueColor(kWhite)[1] > kMostStrayLight * white) {
        chart.refuse("its black patch is too light for a black level of 0. Give --dark or "
                     "--black-level");
    }
}

// These are the matrix's six entries beside its diagonal, and the logarithm of the exposure.
using Unknowns = std::array<double, 7>;

// Each row adds up to 1, so that grey stays grey.
chain::ColorMatrix matrixOf(const Unknowns &x)
{
    return {1 - x[0] - x[1], x[0], x[1], x[2], 1 - x[2] - x[3], x[3], x[4], x[5], 1 - x[4] - x[5]};
}

double meanError(const Colors &balanced, const Unknowns &unknowns)
{
    const chain::ColorMatrix matrix = matrixOf(unknowns);
    double sum = 0;
    for (int patch = 0; patch < kPatches; patch++) {
        Rgb rgb{};
        for (size_t entry = 0; entry < matrix.size(); entry++)
            rgb[entry / 3] += matrix[entry] * balanced[patch][entry % 3];
        for (double &value : rgb)
            value = std::clamp(value * std::exp(unknowns.back()), 0.0, 1.0);
        sum += ciede2000(toLab(rgb), toLab(trueColor(patch)));
    }
    return sum / kPatches;
}

// Lowers the mean error by a pattern search over the unknowns from `first` on, and returns it. The
// unknowns also move in pairs, because the two entries of a row can partly replace each other.
double minimize(const Colors &balanced, Unknowns &unknowns, size_t first)
{
    double error = meanError(balanced, unknowns);
    const auto tryStep = [&](size_t one, size_t other, double step, double otherStep) {
        Unknowns moved = unknowns;
        moved[one] += step;
        moved[other] += otherStep;
        const double movedError = meanError(balanced, moved);
        if (std::abs(moved[one]) > 7 || std::abs(moved[other]) > 7 || movedError > error - 1e-6)
            return false;
        unknowns = moved;
        error = movedError;
        return true;
    };
    for (int halvings = 2; halvings < 13;) {
        const double step = std::ldexp(1, -halvings);
        bool improved = false;
        for (size_t one = first; one < unknowns.size(); one++) {
            for (size_t other = one; other < unknowns.size(); other++) {
                for (const double sign : {1, -1}) {
                    improved |= tryStep(one, other, sign * step, step) ||
                                tryStep(one, other, -sign * step, -step);
                }
            }
        }
        halvings += improved ? 0 : 1;
    }
    return error;
}

} // namespace

ColorCalibration calibrateColor(const RawFrame &chart, const ChartCorners &corners,
                                SensorLevels levels, const debayer::ShadingTable *shading)
{
    Colors colors = measurePatches(chart, corners, levels, shading);
    checkGreys(chart, colors);
    if (!levels.blackIsKnown)
        requireNoBlackLevel(chart, colors);

    // The white patch is slightly yellow, and the two darkest suffer from stray light.
    Rgb grey{};
    double trueGrey = 0;
    for (int patch = kWhite + 1; patch < kWhite + 4; patch++) {
        for (size_t color = 0; color < 3; color++)
            grey[color] += colors[patch][color];
        trueGrey += trueColor(patch)[1];
    }
    ColorCalibration result{};
    result.redGain = grey[1] / grey[0];
    result.blueGain = grey[1] / grey[2];
    if (std::max({result.redGain, result.blueGain, 1 / result.redGain, 1 / result.blueGain}) >
        debayer::kMaxGain)
        chart.refuse("its greys have almost none of one colour. Check --format and the light");
    for (Rgb &color : colors)
        color = {color[0] / grey[0] * trueGrey, color[1] / grey[1] * trueGrey,
                 color[2] / grey[2] * trueGrey};

    Unknowns unknowns{};
    result.errorBefore = minimize(colors, unknowns, unknowns.size() - 1);
    result.errorAfter = minimize(colors, unknowns, 0);
    result.matrix = matrixOf(unknowns);
    // cldebayer itself raises all colours until none has less gain than green.
    result.exposure = trueGrey / grey[1] * std::exp(unknowns.back()) *
                      std::min({1.0, result.redGain, result.blueGain});
    return result;
}

} // namespace clvideo::doctor
