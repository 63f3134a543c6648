// SPDX-License-Identifier: LGPL-2.1-or-later
#include "yuv2rgb/arithmetic.h"

#include <algorithm>
#include <cmath>

namespace clvideo::yuv2rgb {
namespace {

// The gain for a component whose nominal range is `span` codes and counts for `weight`.
int16_t gain(double weight, int span, int depth)
{
    return static_cast<int16_t>(std::lround(weight * 255 / span * (1 << (depth + kFractionBits))));
}

int sampleAt(const uint8_t *row, Component component, int depth, int index)
{
    const uint8_t *bytes = row + ptrdiff_t{index} * component.wordBytes + component.shift / 8;
    const int bits = depth == 8 ? bytes[0] : bytes[0] | bytes[1] << 8;
    return (bits >> (component.shift % 8) & ((1 << depth) - 1)) << (kSampleBits - depth);
}

int blend(int from, int to, int eighths)
{
    return from + (to - from) * eighths / 8;
}

uint8_t toByte(int sum)
{
    return static_cast<uint8_t>(std::clamp(sum >> kFractionBits, 0, 255));
}

} // namespace

Plan::Plan(const Parameters &from) : parameters(from)
{
    const int depth = from.in->depth;
    const bool full = from.colorimetry.fullRange;
    const int lumaSpan = full ? (1 << depth) - 1 : 219 << (depth - 8);
    const int chromaSpan = full ? (1 << depth) - 1 : 224 << (depth - 8);

    const LumaWeights weights = lumaWeights(from.colorimetry.matrix);
    const bool blueFirst = from.out->blueFirst();
    const double first = blueFirst ? weights.blue : weights.red;
    const double last = blueFirst ? weights.red : weights.blue;
    a = blueFirst ? from.in->u() : from.in->v();
    b = blueFirst ? from.in->v() : from.in->u();

    lumaGain = gain(1, lumaSpan, depth);
    firstGain = gain(2 * (1 - first), chromaSpan, depth);
    lastGain = gain(2 * (1 - last), chromaSpan, depth);
    greenGainA = gain(-2 * (1 - first) * first / weights.green(), chromaSpan, depth);
    greenGainB = gain(-2 * (1 - last) * last / weights.green(), chromaSpan, depth);

    // Subtracting the very products that grey gives leaves its three channels equal.
    const int black = full ? 0 : 16 << (kSampleBits - 8);
    const int common = (1 << (kFractionBits - 1)) - multiply(black, lumaGain);
    firstBias = static_cast<int16_t>(common - multiply(kNeutralChroma, firstGain));
    lastBias = static_cast<int16_t>(common - multiply(kNeutralChroma, lastGain));
    greenBias = static_cast<int16_t>(common - multiply(kNeutralChroma, greenGainA) -
                                     multiply(kNeutralChroma, greenGainB));
}

int Plan::eighthsX(int x) const
{
    if (!parameters.interpolates())
        return 0;
    const int shift = parameters.in->chromaShiftX;
    const int phase = x & ((1 << shift) - 1);
    return (8 * phase >> shift) - (parameters.site.cositedX ? 0 : 4 - (4 >> shift));
}

RowTap chromaRows(const Plan &plan, const Geometry &in, int y)
{
    const Parameters &parameters = plan.parameters;
    if (parameters.in->chromaShiftY == 0)
        return {y, y, 0};

    // Fields take turns in the chroma plane too, and each is resampled on its own.
    const int fields = in.interlaced ? 2 : 1;
    const int field = y % fields;
    const int fieldY = y / fields;
    const int row = fieldY / 2 * fields + field;

    int eighths = 0;
    if (parameters.interpolates()) {
        const int site = in.interlaced ? 1 + 2 * field : 2;
        eighths = 4 * (fieldY % 2) - (parameters.site.cositedY ? 0 : site);
    }

    const int lastRow = in.planes[plan.a.plane].rows - 1;
    const int lowest = std::min(field, lastRow);
    const int highest = lastRow - (lastRow - lowest) % fields;
    return {std::min(row, highest),
            std::clamp(row + (eighths < 0 ? -fields : fields), lowest, highest), std::abs(eighths)};
}

RowInput::RowInput(const Plan &plan, const HostImage &in, int y)
{
    const RowTap tap = chromaRows(plan, in, y);
    const uint8_t *luma = in.row(plan.parameters.in->y().plane, y);
    own = {luma, in.row(plan.a.plane, tap.row), in.row(plan.b.plane, tap.row)};
    neighbour = {luma, in.row(plan.a.plane, tap.neighbour), in.row(plan.b.plane, tap.neighbour)};
    eighths = tap.eighths;
    chromaWidth = plan.parameters.in->chromaWidth(in.width);
}

ChromaPair chromaAt(const Plan &plan, const RowInput &input, int index)
{
    const PixelFormat &format = *plan.parameters.in;
    if (!format.hasChroma())
        return {kNeutralChroma, kNeutralChroma};

    index = std::clamp(index, 0, input.chromaWidth - 1);
    const auto read = [&](const Rows &rows) {
        return ChromaPair{sampleAt(rows.a, plan.a, format.depth, index),
                          sampleAt(rows.b, plan.b, format.depth, index)};
    };
    const ChromaPair own = read(input.own);
    if (input.eighths == 0)
        return own;
    const ChromaPair other = read(input.neighbour);
    return {blend(own.a, other.a, input.eighths), blend(own.b, other.b, input.eighths)};
}

void convertPixels(const Plan &plan, const RowInput &input, int begin, int end, uint8_t *out)
{
    const PixelFormat &format = *plan.parameters.in;
    for (int x = begin; x < end; x++) {
        const int index = x >> format.chromaShiftX;
        ChromaPair chroma = chromaAt(plan, input, index);
        if (const int eighths = plan.eighthsX(x)) {
            const ChromaPair other = chromaAt(plan, input, index + (eighths < 0 ? -1 : 1));
            chroma = {blend(chroma.a, other.a, std::abs(eighths)),
                      blend(chroma.b, other.b, std::abs(eighths))};
        }

        const int luma =
            multiply(sampleAt(input.own.luma, format.y(), format.depth, x), plan.lumaGain);
        const int first = luma + multiply(chroma.a, plan.firstGain) + plan.firstBias;
        const int green = luma + multiply(chroma.a, plan.greenGainA) +
                          multiply(chroma.b, plan.greenGainB) + plan.greenBias;
        const int last = luma + multiply(chroma.b, plan.lastGain) + plan.lastBias;
        out = plan.parameters.out->store(toByte(first), toByte(green), toByte(last), out);
    }
}

} // namespace clvideo::yuv2rgb
