// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/scale.h"

#include "reference/yuv2rgb.h"

#include <algorithm>
#include <cmath>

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
      scaled_(changesSize(scaling.transform)), fromInput_(kIdentity),
      fromRgb_(rgbTo(out_, scaling.out.colorimetry.matrix))
{
    if (needsMatrix(in_.format(), out_, scaling))
        fromInput_ = product(fromRgb_, toRgb(in_.format(), scaling.in.colorimetry.matrix));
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
    const auto in =
        grids(in_.format(), from, scaling_.in.site, image.width, image.height, transform.source);
    const auto out =
        grids(out_, to, scaling_.out.site, scaling_.width, scaling_.height, transform.destination);

    const auto along = [&](const Grid &inGrid, const Grid &outGrid, bool flipped, int fields) {
        const Axis axis{
            inGrid,  outGrid,         flipped,         fields,
            scaled_, scaling_.method, scaling_.linear, out[0].factor * out[1].factor > 1};
        std::vector<Taps> taps(outGrid.samples);
        for (int index = 0; index < outGrid.samples && !transform.destination.empty(); index++)
            taps[index] = tapsOf(axis, index);
        return taps;
    };
    return {along(in[turn.transposed], out[0], turn.flipX, 1),
            along(in[!turn.transposed], out[1], turn.flipY,
                  image.interlaced && !turn.transposed ? 2 : 1)};
}

// Returns the level of the input's component `from` at a sample of the output's component `to`,
// with the horizontal pass first and with it last. They differ only where a filter overshoots.
std::array<double, 2> ScaledFrame::resampled(int from, int to, int x, int y) const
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
    std::array<double, 2> sums{};
    std::vector<double> columns(across.size());
    for (const Tap &row : down) {
        double rowSum = 0;
        for (size_t tap = 0; tap < across.size(); tap++) {
            const int code = in_.at(from, across[tap].index, row.index);
            rowSum += across[tap].weight * code;
            columns[tap] += row.weight * code;
        }
        sums[0] += row.weight * clamped(rowSum);
    }
    for (size_t tap = 0; tap < across.size(); tap++)
        sums[1] += across[tap].weight * clamped(columns[tap]);
    for (double &sum : sums)
        sum = (clamped(sum) / top * range.top - range.zero) / range.span;
    return sums;
}

ScaledFrame::Candidates ScaledFrame::levels(int component, int x, int y) const
{
    const GridTaps &taps = taps_[0][isChroma(out_, component)];
    const bool border = taps.columns[x].empty() || taps.rows[y].empty();
    const auto background = [&](int shift) { return (scaling_.background >> shift & 255) / 255.0; };
    Candidates sums{};
    const auto add = [&](double share, int from, std::array<double, 2> inEachOrder) {
        for (size_t orders = 0; orders < sums.size(); orders++)
            sums[orders] += share * inEachOrder[orders >> isChroma(in_.format(), from) & 1];
    };
    if (component == kAlpha) {
        if (border || in_.components() <= kAlpha)
            sums.fill(border ? background(24) : 1);
        else
            add(1, kAlpha, resampled(kAlpha, kAlpha, x, y));
        return sums;
    }

    for (int from = 0; from < 3; from++) {
        const double share = (border ? fromRgb_ : fromInput_)[component][from];
        if (border)
            add(share * background(16 - 8 * from), from, {1, 1});
        else if (from < in_.components() && std::abs(share) > 1e-12)
            add(share, from, resampled(from, component, x, y));
    }
    return sums;
}

double ScaledFrame::at(int component, int x, int y, double near) const
{
    const Range range(out_, component, scaling_.out.colorimetry.fullRange);
    Candidates codes = levels(component, x, y);
    for (double &code : codes)
        code = std::clamp(range.zero + range.span * code, 0.0, range.top);
    return *std::min_element(codes.begin(), codes.end(), [near](double a, double b) {
        return std::abs(a - near) < std::abs(b - near);
    });
}

// These are the manual's limits. A pass is off by half a step of its 15 or 16 bits, and by 2^-15 of
// the differences between its taps, because running sums of the weights are rounded to 14 bits.
// Two passes over noise stay under 16 parts in 65535, which is far below one code of 10 bits. A
// matrix multiplies that by up to 3.3, the sum of blue's gains, and adds its own rounding.
int ScaledFrame::slack() const
{
    const bool loose = scaled_ && needsMatrix(in_.format(), out_, scaling_);
    if (out_.depth[0] == 16)
        return loose ? 64 : 16;
    return loose ? 2 : 1;
}

std::string ScaledFrame::mismatch(const HostImage &out, int step) const
{
    const Samples samples(out, scaling_.out.format);
    std::string text;
    eachSample(samples, step, [&](int component, int x, int y) {
        // RGB16 keeps the top bits of an 8-bit result.
        const int dropped = std::max(8 - static_cast<int>(out_.depth[component]), 0);
        const int found = samples.at(component, x, y);
        const double wanted = at(component, x, y, (found + 0.5) * (1 << dropped) - 0.5);
        const int rounded = static_cast<int>(std::lround(wanted));
        if (found >= std::max(rounded - slack(), 0) >> dropped &&
            found <= (rounded + slack()) >> dropped)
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
