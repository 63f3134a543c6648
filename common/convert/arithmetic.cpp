// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/arithmetic.h"

#include <algorithm>
#include <cmath>

namespace clvideo::convert {
namespace {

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

// The chroma of a row lies `eighths` of the way from one chroma row to its neighbour.
struct RowTap {
    int row;
    int neighbour;
    int eighths;
};

RowTap chromaRows(const Plan &plan, const Geometry &in, int y)
{
    const Parameters &parameters = plan.parameters;
    if (parameters.in->chromaShiftY == 0)
        return {y, y, 0};

    // The fields alternate in the chroma planes too, and each field is resampled on its own.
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

} // namespace

Plan::Plan(const Parameters &from)
    : parameters(from), a(from.out->blueFirst() ? from.in->u() : from.in->v()),
      b(from.out->blueFirst() ? from.in->v() : from.in->u()),
      matrix(from.colorimetry, from.in->depth, from.out->blueFirst(), from.limitedOutput)
{
}

int Plan::eighthsX(int x) const
{
    if (!parameters.interpolates())
        return 0;
    const int shift = parameters.in->chromaShiftX;
    const int phase = x & ((1 << shift) - 1);
    return (8 * phase >> shift) - (parameters.site.cositedX ? 0 : 4 - (4 >> shift));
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

std::array<int, 3> samplesAt(const Plan &plan, const RowInput &input, int x)
{
    const PixelFormat &format = *plan.parameters.in;
    const int index = x >> format.chromaShiftX;
    ChromaPair chroma = chromaAt(plan, input, index);
    if (const int eighths = plan.eighthsX(x)) {
        const ChromaPair other = chromaAt(plan, input, index + (eighths < 0 ? -1 : 1));
        chroma = {blend(chroma.a, other.a, std::abs(eighths)),
                  blend(chroma.b, other.b, std::abs(eighths))};
    }
    return {sampleAt(input.own.luma, format.y(), format.depth, x), chroma.a, chroma.b};
}

void convertPixels(const Plan &plan, const RowInput &input, int begin, int end, uint8_t *out)
{
    for (int x = begin; x < end; x++) {
        const auto [luma, a, b] = samplesAt(plan, input, x);
        const auto [first, green, last] = plan.matrix(luma, a, b);
        out = plan.parameters.out->store(first, green, last, out);
    }
}

} // namespace clvideo::convert
