// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/request.h"

namespace clvideo::chain {
namespace {

std::array<int, 3> sizesOf(const PixelFormat &format, const Geometry &geometry)
{
    // Interlaced 4:2:0 output may have one more chroma row than half its height.
    const int chromaRows = format.packing == Packing::Words
                               ? geometry.planes[format.u().plane].rows
                               : divideUp(geometry.height, 1 << format.chromaShiftY);
    return {geometry.width, geometry.height, chromaRows};
}

std::string describe(const PixelFormat &format, int width, int height)
{
    return std::string(format.name) + " " + std::to_string(width) + "x" + std::to_string(height);
}

} // namespace

PlanKey::PlanKey(const Request &request, const Framing &framing, const Geometry &input,
                 const Geometry &output)
    : transform(framing.transform(input.picture, output.width, output.height)),
      interlaced(input.interlaced && !transform.orientation.transposed),
      in(sizesOf(*request.in.format, input)), out(sizesOf(*request.out.format, output))
{
}

bool PlanKey::operator==(const PlanKey &other) const
{
    return transform == other.transform && interlaced == other.interlaced && in == other.in &&
           out == other.out;
}

std::string describePlan(const Request &request, const PlanKey &key, const std::string &steps)
{
    const Rect &source = key.transform.source;
    return describe(*request.in.format, source.width, source.height) + steps + " -> " +
           describe(*request.out.format, key.out[0], key.out[1]) +
           (request.tensor ? " tensor" : "");
}

} // namespace clvideo::chain
