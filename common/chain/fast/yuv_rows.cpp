// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/fast/yuv_rows.h"

#include <algorithm>
#include <cmath>

namespace clvideo::chain {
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

RowTap chromaRowsOf(const YuvPlan &plan, int y)
{
    if (plan.in.chromaShiftY == 0)
        return {y, y, 0};

    // The fields alternate in the chroma planes too, and each field is resampled on its own.
    const int fields = plan.interlaced ? 2 : 1;
    const int field = y % fields;
    const int fieldY = y / fields;
    const int row = (fieldY >> plan.in.chromaShiftY) * fields + field;

    int eighths = 0;
    if (plan.interpolates) {
        const int site = plan.interlaced ? 1 + 2 * field : 2;
        eighths = 4 * (fieldY % 2) - (plan.site.cositedY ? 0 : site);
    }

    const int lastRow = plan.chromaRows - 1;
    const int lowest = std::min(field, lastRow);
    const int highest = lastRow - (lastRow - lowest) % fields;
    return {std::min(row, highest),
            std::clamp(row + (eighths < 0 ? -fields : fields), lowest, highest), std::abs(eighths)};
}

} // namespace

std::optional<YuvLayout> YuvLayout::of(const Request &request, const ColorConversion &color)
{
    PixelFormat in = *request.in.format;
    in.packing = Packing::Words;
    in.planeCount = std::max(in.u().plane, in.v().plane) + 1;
    const bool linear = request.resampler == ChromaResampler::Linear && in.isSubsampled(1);
    if (request.transposed) {
        if (linear || (in.hasChroma() && in.planeCount == 1))
            return std::nullopt;
        std::swap(in.chromaShiftX, in.chromaShiftY);
    }
    if (in.depth != 8 && (in.depth != 10 || in.chromaShiftX != 1))
        return std::nullopt;

    const PixelFormat &out = *request.out.format;
    const YuvToRgb &matrix = color.toRgb.value();
    if (out.blueFirst())
        return YuvLayout{in, out, request.in.site, linear, in.u(), in.v(), matrix.reversed()};
    return YuvLayout{in, out, request.in.site, linear, in.v(), in.u(), matrix};
}

int YuvLayout::eighthsX(int x) const
{
    if (!interpolates)
        return 0;
    const int shift = in.chromaShiftX;
    const int phase = x & ((1 << shift) - 1);
    return (8 * phase >> shift) - (site.cositedX ? 0 : 4 - (4 >> shift));
}

YuvPlan::YuvPlan(const YuvLayout &layout, const CpuPlan &plan)
    : YuvLayout(layout), picture(plan.key.transform.source),
      upsideDown(plan.key.transform.orientation.flipY), interlaced(plan.key.interlaced),
      chromaWidth(in.chromaWidth(plan.key.in[0])), chromaRows(plan.key.in[2])
{
    if (!plan.access.transposed)
        return;
    const PixelFormat &stored = *plan.request.in.format;
    const int extent = mirrorExtent(stored, 0, plan.key.in[1]);
    picture = {plan.access.mirrored ? extent - picture.y - picture.height : picture.y, picture.x,
               picture.height, picture.width};
    chromaWidth = in.chromaWidth(extent);
    chromaRows = stored.chromaWidth(plan.key.in[0]);
}

RowInput::RowInput(const YuvPlan &plan, RowReader &source, int y)
{
    y = plan.picture.y + (plan.upsideDown ? plan.picture.height - 1 - y : y);
    const RowTap tap = chromaRowsOf(plan, y);
    const uint8_t *luma = source.row(0, y);
    const auto rowsAt = [&](int row) {
        return Rows{luma, source.row(plan.a.plane, row), source.row(plan.b.plane, row)};
    };
    own = rowsAt(tap.row);
    neighbour = tap.eighths != 0 ? rowsAt(tap.neighbour) : own;
    eighths = tap.eighths;
}

ChromaPair chromaAt(const YuvPlan &plan, const RowInput &input, int index)
{
    const PixelFormat &format = plan.in;
    if (!format.hasChroma())
        return {kNeutralChroma, kNeutralChroma};

    index = std::clamp(index, 0, plan.chromaWidth - 1);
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

std::array<int, 3> samplesAt(const YuvPlan &plan, const RowInput &input, int x)
{
    const PixelFormat &format = plan.in;
    const int index = x >> format.chromaShiftX;
    ChromaPair chroma = chromaAt(plan, input, index);
    if (const int eighths = plan.eighthsX(x)) {
        const ChromaPair other = chromaAt(plan, input, index + (eighths < 0 ? -1 : 1));
        chroma = {blend(chroma.a, other.a, std::abs(eighths)),
                  blend(chroma.b, other.b, std::abs(eighths))};
    }
    return {sampleAt(input.own.luma, format.y(), format.depth, x), chroma.a, chroma.b};
}

void convertPixels(const YuvPlan &plan, const RowInput &input, int begin, int end, uint8_t *out)
{
    for (int x = begin; x < end; x++) {
        const auto [luma, a, b] = samplesAt(plan, input, x);
        const auto [first, green, last] = plan.matrix(luma, a, b);
        out = plan.out.store(first, green, last, out);
    }
}

} // namespace clvideo::chain
