// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/scale.h"

#include "reference/yuv2rgb.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clvideo::reference {
namespace {

using Mix = std::array<std::array<double, 3>, 3>;

constexpr int kAlpha = GST_VIDEO_COMP_A;
constexpr Mix kIdentity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

bool isRgb(const GstVideoFormatInfo &format)
{
    return GST_VIDEO_FORMAT_INFO_IS_RGB(&format);
}

bool isYuv(const GstVideoFormatInfo &format)
{
    return GST_VIDEO_FORMAT_INFO_IS_YUV(&format);
}

bool isChroma(const GstVideoFormatInfo &format, int component)
{
    return isYuv(format) && (component == 1 || component == 2);
}

// Relates a component's codes to levels, which run from 0 to 1, or from -0.5 to 0.5 for chroma.
// RGB16 counts as having 8 bits.
struct Range {
    Range(const GstVideoFormatInfo &format, int component, bool full)
    {
        const int unit = 1 << (std::max<int>(format.depth[component], 8) - 8);
        top = span = 256 * unit - 1;
        if (isChroma(format, component))
            zero = 128 * unit;
        if (full || component == kAlpha)
            return;
        span = (isChroma(format, component) ? 224 : 219) * unit;
        zero = std::max(zero, 16.0 * unit);
    }

    double zero = 0;
    double span;
    double top;
};

// Grey is luma with BT.601's weights, unless the other side is YUV.
Mix rgbTo(const GstVideoFormatInfo &format, Matrix matrix)
{
    if (isRgb(format))
        return kIdentity;
    const auto [kr, kb] = weightsOf(isYuv(format) ? matrix : Matrix::Bt601);
    const double kg = 1 - kr - kb;
    return {{{kr, kg, kb},
             {-kr / (2 - 2 * kb), -kg / (2 - 2 * kb), 0.5},
             {0.5, -kg / (2 - 2 * kr), -kb / (2 - 2 * kr)}}};
}

Mix toRgb(const GstVideoFormatInfo &format, Matrix matrix)
{
    if (isRgb(format))
        return kIdentity;
    const auto [kr, kb] = weightsOf(matrix);
    const double kg = 1 - kr - kb;
    return {{{1, 0, 2 - 2 * kr},
             {1, -kb * (2 - 2 * kb) / kg, -kr * (2 - 2 * kr) / kg},
             {1, 2 - 2 * kb, 0}}};
}

bool needsMatrix(const GstVideoFormatInfo &in, const GstVideoFormatInfo &out,
                 const Scaling &scaling)
{
    if (isYuv(in) && isYuv(out))
        return scaling.in.colorimetry.matrix != scaling.out.colorimetry.matrix;
    return isRgb(in) != isRgb(out);
}

Mix product(const Mix &second, const Mix &first)
{
    Mix result{};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            for (int step = 0; step < 3; step++)
                result[row][column] += second[row][step] * first[step][column];
        }
    }
    return result;
}

bool changesSize(const Transform &transform)
{
    const Rect &from = transform.source;
    const Rect &to = transform.destination;
    return transform.orientation.transposed ? from.width != to.height || from.height != to.width
                                            : from.width != to.width || from.height != to.height;
}

std::optional<int> fieldOf(const HostImage &in, const Scaling &scaling)
{
    const Transform &transform = scaling.transform;
    if (in.interlaced &&
        (scaling.deinterlaces || transform.orientation.transposed || scaling.warp) &&
        (scaling.warp ? in.picture : transform.source).height > 1)
        return in.bottomFieldFirst ? 1 : 0;
    return std::nullopt;
}

// Calls visit(component, x, y) until it returns false.
template <typename Visit>
void eachSample(const Samples &samples, int step, const Visit &visit)
{
    for (int component = 0; component < samples.components(); component++) {
        for (int y = 0; y < samples.rows(component); y += step) {
            for (int x = 0; x < samples.columns(component); x += step) {
                if (!visit(component, x, y))
                    return;
            }
        }
    }
}

} // namespace

ScaledFrame::ScaledFrame(const HostImage &in, const Scaling &scaling)
    : scaling_(scaling), in_(in, scaling.in.format), out_(formatInfo(scaling.out.format)),
      field_(fieldOf(in, scaling)),
      scaled_(changesSize(scaling.transform) || field_ || scaling.warp), fromInput_(kIdentity),
      fromRgb_(rgbTo(out_, scaling.out.colorimetry.matrix))
{
    ColorSpace space = scaling.in.space;
    if (GST_VIDEO_FORMAT_INFO_IS_GRAY(&in_.format()))
        space.primaries = scaling.out.space.primaries;
    if (!(space == scaling.out.space)) {
        steps_.emplace(space, scaling.out.space, scaling.peak);
        fromInput_ = toRgb(in_.format(), scaling.in.colorimetry.matrix);
    } else if (needsMatrix(in_.format(), out_, scaling)) {
        fromInput_ = product(fromRgb_, toRgb(in_.format(), scaling.in.colorimetry.matrix));
    }
    for (int from = 0; from <= isYuv(in_.format()); from++) {
        for (int to = 0; to <= isYuv(out_); to++)
            taps_[from][to] = gridTaps(from, to);
    }
}

ScaledFrame::GridTaps ScaledFrame::gridTaps(int from, int to) const
{
    const auto grids = [](const GstVideoFormatInfo &format, int component, ChromaSite site,
                          int width, int height, const Rect &picture) {
        const int factorX = 1 << format.w_sub[component];
        const int factorY = 1 << format.h_sub[component];
        return std::array{
            Grid{factorX, site.cositedX, divideUp(width, factorX), picture.x, picture.width},
            Grid{factorY, site.cositedY, divideUp(height, factorY), picture.y, picture.height}};
    };
    const Transform &transform = scaling_.transform;
    const Orientation &turn = transform.orientation;
    const HostImage &image = in_.image();
    // With a warp, these taps only tell the picture from its borders.
    const auto in = grids(in_.format(), from, scaling_.in.site, image.width, image.height,
                          scaling_.warp ? image.picture : transform.source);
    const auto out =
        grids(out_, to, scaling_.out.site, scaling_.width, scaling_.height, transform.destination);

    const auto along = [&](const Grid &inGrid, const Grid &outGrid, bool flipped, int fields) {
        const Axis axis{inGrid,
                        outGrid,
                        flipped,
                        fields,
                        scaled_,
                        scaling_.method,
                        scaling_.linear,
                        out[0].factor * out[1].factor > 1,
                        &inGrid == &in[1] ? field_ : std::nullopt};
        std::vector<Taps> taps(outGrid.samples);
        for (int index = 0; index < outGrid.samples && !transform.destination.empty(); index++)
            taps[index] = tapsOf(axis, index);
        return taps;
    };
    return {along(in[turn.transposed], out[0], turn.flipX, 1),
            along(in[!turn.transposed], out[1], turn.flipY,
                  image.interlaced && !turn.transposed && !scaling_.deinterlaces && !scaling_.warp
                      ? 2
                      : 1)};
}

void ScaledFrame::Interval::add(double share, const Interval &other)
{
    low += share * (share > 0 ? other.low : other.high);
    high += share * (share > 0 ? other.high : other.low);
}

void ScaledFrame::Interval::include(double value)
{
    low = std::min(low, value);
    high = std::max(high, value);
}

// Returns the mean alpha of the pixels that a sample of this component covers.
double ScaledFrame::alphaAt(int from, int x, int y) const
{
    const HostImage &image = in_.image();
    const int columns = 1 << in_.format().w_sub[from];
    const int rows = 1 << in_.format().h_sub[from];
    const int fields = image.interlaced && (field_ || !(scaling_.deinterlaces ||
                                                        scaling_.transform.orientation.transposed ||
                                                        scaling_.warp))
                           ? 2
                           : 1;
    double sum = 0;
    for (int pixel = 0; pixel < columns * rows; pixel++) {
        // A warp reads no alpha from outside the input's picture.
        const Rect area = scaling_.warp ? image.picture : Rect{0, 0, image.width, image.height};
        const int step = scaling_.warp ? fields : 1;
        int row = (y / fields * rows + pixel / columns) * fields + y % fields;
        row += divideUp(std::max(area.y - row, 0), step) * step;
        row -= divideUp(std::max(row + 1 - area.y - area.height, 0), step) * step;
        sum +=
            in_.at(kAlpha,
                   std::clamp(x * columns + pixel % columns, area.x, area.x + area.width - 1), row);
    }
    return sum / (columns * rows);
}

// Returns a code whose taps are weighted by their alpha, or nothing if those are all equal.
std::optional<ScaledFrame::Interval> ScaledFrame::weighted(int from, const Taps &across,
                                                           const Taps &down) const
{
    const double first = alphaAt(from, across[0].index, down[0].index);
    Interval alphas{first, first};
    double plain = 0;
    double premultiplied = 0;
    double alpha = 0;
    for (const Tap &row : down) {
        for (const Tap &column : across) {
            const double weight = row.weight * column.weight;
            const double own = alphaAt(from, column.index, row.index);
            const int code = in_.at(from, column.index, row.index);
            alphas.include(own);
            plain += weight * code;
            premultiplied += weight * own * code;
            alpha += weight * own;
        }
    }
    if (alphas.low == alphas.high)
        return std::nullopt;
    if (from == kAlpha)
        return Interval{plain, plain};

    // The running sums of the weights are rounded to 14 bits. So each step from a tap to the next
    // may add 2^-15 of the largest term, and the other axis's weights add up to less than 2 in
    // size. That shows only where the result is far more transparent than one of its taps. In a
    // warp, each of four shares is rounded to 15 bits of the highest alpha.
    const double top = (1 << in_.format().depth[from]) - 1;
    const auto steps = static_cast<double>(across.size() + down.size() - 2);
    const double doubt = scaling_.warp ? std::ldexp(top + 1, -12)
                                       : std::max(steps, 2.0) * std::ldexp(alphas.high, -14);
    if (alpha < -doubt)
        return Interval{plain, plain};
    if (alpha <= 2 * doubt)
        return Interval{0, 2 * top};
    const double code = premultiplied / alpha;
    const double error = (top + std::abs(code)) * doubt / (alpha - doubt);
    return Interval{code - error, code + error};
}

// Returns the level of the input's component `from` at a sample of the output's component `to`,
// with the horizontal pass first and with it last. They differ only where a filter overshoots.
std::array<ScaledFrame::Interval, 2> ScaledFrame::resampled(int from, int to, int x, int y) const
{
    const GridTaps &taps = taps_[isChroma(in_.format(), from)][isChroma(out_, to)];
    const bool transposed = scaling_.transform.orientation.transposed;
    const Taps &across = transposed ? taps.rows[y] : taps.columns[x];
    const Taps &down = transposed ? taps.columns[x] : taps.rows[y];
    const double top = (1 << in_.format().depth[from]) - 1;

    // Each pass is clamped. A sample of fewer than 16 bits has 15 between the steps, and so reaches
    // almost one code above the highest.
    const Range range(in_.format(), from, scaling_.in.colorimetry.fullRange);
    const double ceiling = top == 65535 ? top : (range.top + 1) * 32767 / 32768 * top / range.top;
    const auto clamped = [ceiling](double value) { return std::clamp(value, 0.0, ceiling); };
    const auto levelOf = [&](double code) {
        return (clamped(code) / top * range.top - range.zero) / range.span;
    };
    if (scaling_.warp) {
        const Interval codes = warpedCode(from, to, x, y);
        const Interval result{levelOf(codes.low), levelOf(codes.high)};
        return {result, result};
    }
    const bool weights =
        scaled_ && in_.components() > kAlpha && GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&out_);
    if (const std::optional<Interval> codes =
            weights ? weighted(from, across, down) : std::nullopt) {
        const Interval result{levelOf(codes->low), levelOf(codes->high)};
        return {result, result};
    }

    std::array<double, 2> sums{};
    double unclamped = 0;
    std::vector<double> columns(across.size());
    for (const Tap &row : down) {
        double rowSum = 0;
        for (size_t tap = 0; tap < across.size(); tap++) {
            const int code = in_.at(from, across[tap].index, row.index);
            rowSum += across[tap].weight * code;
            columns[tap] += row.weight * code;
        }
        sums[0] += row.weight * clamped(rowSum);
        unclamped += row.weight * rowSum;
    }
    for (size_t tap = 0; tap < across.size(); tap++)
        sums[1] += across[tap].weight * clamped(columns[tap]);
    std::array<Interval, 2> results;
    for (int order = 0; order < 2; order++) {
        results[order] = {levelOf(sums[order]), levelOf(sums[order])};
        // If the pixel's other grid is weighted, this one has no step between its passes either.
        if (weights)
            results[order].include(levelOf(unclamped));
    }
    return results;
}

// A channel that is near 0 beside a bright one magnifies any rounding. So this allows the signals
// the error of slack()'s two passes and matrix, 64 parts in 65535. The light has 13 bits of its
// highest channel, and the gains of a matrix of primaries add up to less than 4.
ScaledFrame::Interval ScaledFrame::mapped(int component,
                                          const std::array<Interval, 3> &signals) const
{
    constexpr double kSignalError = 0x1p-10;
    constexpr double kLightError = 0x1p-12;
    std::array<Interval, 3> outputs{{{1, 0}, {1, 0}, {1, 0}}};
    for (int corner = 0; corner < 8; corner++) {
        ColorSteps::Signals values{};
        for (int channel = 0; channel < 3; channel++) {
            values[channel] = corner >> channel & 1 ? signals[channel].high + kSignalError
                                                    : signals[channel].low - kSignalError;
        }
        for (const double error : {-kLightError, kLightError}) {
            const ColorSteps::Signals results = steps_.value()(values, error);
            for (int channel = 0; channel < 3; channel++)
                outputs[channel].include(results[channel]);
        }
    }
    Interval level;
    for (int channel = 0; channel < 3; channel++)
        level.add(fromRgb_[component][channel], outputs[channel]);
    return level;
}

double ScaledFrame::backgroundLevel(int component) const
{
    const auto part = [&](int shift) { return (scaling_.background >> shift & 255) / 255.0; };
    if (component == kAlpha)
        return part(24);
    ColorSteps::Signals rgb = {part(16), part(8), part(0)};
    if (!(scaling_.out.space == ColorSpace{}))
        rgb = ColorSteps({}, scaling_.out.space, 0)(rgb);
    return std::inner_product(rgb.begin(), rgb.end(), fromRgb_[component].begin(), 0.0);
}

ScaledFrame::Candidates ScaledFrame::levels(int component, int x, int y) const
{
    const GridTaps &taps = taps_[0][isChroma(out_, component)];
    std::pair sight{!taps.columns[x].empty() && !taps.rows[y].empty(), false};
    if (sight.first && scaling_.warp)
        sight = sightOf(component, x, y);
    if (sight.first && !sight.second)
        return pictureLevels(component, x, y);
    // A warp has only one order, which leaves room for the background.
    const Interval background{backgroundLevel(component), backgroundLevel(component)};
    return {sight.first ? pictureLevels(component, x, y)[0] : background, background, background,
            background};
}

ScaledFrame::Candidates ScaledFrame::pictureLevels(int component, int x, int y) const
{
    if (component == kAlpha && in_.components() <= kAlpha)
        return {{{1, 1}, {1, 1}, {1, 1}, {1, 1}}};

    const auto mix = [&](const std::array<double, 4> &shares) {
        Candidates sums{};
        for (int from = 0; from < in_.components(); from++) {
            if (std::abs(shares[from]) < 1e-12)
                continue;
            const std::array<Interval, 2> inEachOrder = resampled(from, component, x, y);
            for (size_t orders = 0; orders < sums.size(); orders++)
                sums[orders].add(shares[from],
                                 inEachOrder[orders >> isChroma(in_.format(), from) & 1]);
        }
        return sums;
    };
    const auto mixRow = [&](int row) {
        return mix({fromInput_[row][0], fromInput_[row][1], fromInput_[row][2]});
    };
    if (component == kAlpha)
        return mix({0, 0, 0, 1});
    if (!steps_)
        return mixRow(component);

    const std::array signals = {mixRow(0), mixRow(1), mixRow(2)};
    Candidates results;
    for (size_t orders = 0; orders < results.size(); orders++) {
        const bool asBefore =
            orders > 0 && std::all_of(signals.begin(), signals.end(), [&](const Candidates &each) {
                return std::abs(each[orders].low - each[orders - 1].low) < 1e-9;
            });
        results[orders] =
            asBefore
                ? results[orders - 1]
                : mapped(component, {signals[0][orders], signals[1][orders], signals[2][orders]});
    }
    return results;
}

double ScaledFrame::at(int component, int x, int y, double near) const
{
    const Range range(out_, component, scaling_.out.colorimetry.fullRange);
    const auto codeOf = [&](double level) {
        return std::clamp(range.zero + range.span * level, 0.0, range.top);
    };
    double best = HUGE_VAL;
    for (const Interval &each : levels(component, x, y)) {
        const double code = std::clamp(near, codeOf(each.low), codeOf(each.high));
        best = std::abs(code - near) < std::abs(best - near) ? code : best;
    }
    return best;
}

// These are the manual's limits. A pass is off by half a step of its 15 or 16 bits, and by 2^-15 of
// the differences between its taps, because running sums of the weights are rounded to 14 bits.
// Two passes over noise stay under 16 parts in 65535, which is far below one code of 10 bits. A
// matrix multiplies that by up to 3.3, the sum of blue's gains, and adds its own rounding.
//
// That holds up to 16 steps from a tap to the next. Each step adds an independent error of 0.55
// parts on noise, so the limit is seven standard deviations there, and then grows as their root.
int ScaledFrame::slack() const
{
    const bool loose = scaled_ && needsMatrix(in_.format(), out_, scaling_);
    if (out_.depth[0] < 16)
        return loose ? 2 : 1;
    const auto most = [](const std::vector<Taps> &axis) {
        return std::max_element(axis.begin(), axis.end(),
                                [](const Taps &a, const Taps &b) { return a.size() < b.size(); })
            ->size();
    };
    const auto taps = static_cast<double>(most(taps_[0][0].columns) + most(taps_[0][0].rows));
    return static_cast<int>((loose || steps_ ? 64 : 16) *
                            std::sqrt(std::max((taps - 2) / 16, 1.0)));
}

std::string ScaledFrame::mismatch(const HostImage &out, int step) const
{
    const Samples samples(out, scaling_.out.format);
    const int limit = slack();
    std::string text;
    eachSample(samples, step, [&](int component, int x, int y) {
        // RGB16 keeps the top bits of an 8-bit result.
        const int dropped = std::max(8 - static_cast<int>(out_.depth[component]), 0);
        const int found = samples.at(component, x, y);
        const double wanted = at(component, x, y, (found + 0.5) * (1 << dropped) - 0.5);
        const int rounded = static_cast<int>(std::lround(wanted));
        if (found >= std::max(rounded - limit, 0) >> dropped &&
            found <= (rounded + limit) >> dropped)
            return true;
        text = "component " + std::to_string(component) + " at " + positionText(x, y) + " is " +
               std::to_string(found) + ", not " + std::to_string(wanted / (1 << dropped));
        return false;
    });
    return text.empty() && step == 1 ? samples.paddingMismatch() : text;
}

double ScaledFrame::meanError(const HostImage &out, int step) const
{
    const Samples samples(out, scaling_.out.format);
    double total = 0;
    int count = 0;
    eachSample(samples, step, [&](int component, int x, int y) {
        const double top = Range(out_, component, true).top;
        const double found = samples.at(component, x, y) / ((1 << out_.depth[component]) - 1.0);
        total += 255 * std::abs(found - at(component, x, y, found * top) / top);
        count++;
        return true;
    });
    return total / count;
}

} // namespace clvideo::reference
