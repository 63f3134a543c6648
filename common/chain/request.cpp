// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/request.h"

#include <tuple>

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

// Returns the part of a picture of its own size that lies within `area` of the output.
Transform clipped(const Transform &transform, const Rect &area)
{
    const Transform back{transform.destination, transform.source, transform.orientation.inverse()};
    return {back.toOutput(area), intersection(transform.destination, area), transform.orientation};
}

} // namespace

bool Request::sharesKernelsWith(const Request &other) const
{
    const auto fields = [](const Request &each) {
        return std::tie(each.method, each.resampler, each.transposed, each.out.format, each.tensor,
                        each.in.space, each.out.space, each.warps, each.batches);
    };
    return fields(*this) == fields(other);
}

PlanKey::PlanKey(const Request &request, const Settings &settings, const Geometry &input,
                 const Geometry &output)
    : PictureMap(settings.framing, input.picture, output.width, output.height), peak(settings.peak),
      in(sizesOf(*request.in.format, input)), out(sizesOf(*request.out.format, output))
{
    if (!request.deinterlaces && !request.transposed && !warp)
        interlaced = input.interlaced;
    else if (input.interlaced && (warp ? picture : transform.source).height > 1)
        field = input.bottomFieldFirst ? 1 : 0;
    weightsByAlpha = request.weightsByAlpha() &&
                     (scales() || (request.blends && request.out.format->isSubsampled(1)));
    // The fast paths take a crop. Deeper samples round between the two passes, whose order a crop
    // could change.
    if (settings.framing.destination && !scales() && request.in.format->depth <= 10)
        transform = clipped(transform, whole());
}

bool PlanKey::operator==(const PlanKey &other) const
{
    return transform == other.transform && warp == other.warp &&
           (!warp || picture == other.picture) && field == other.field &&
           interlaced == other.interlaced && peak == other.peak && in == other.in &&
           out == other.out;
}

Rect PlanKey::reach() const
{
    // Taps for chroma may lie this many pixels beyond the picture.
    constexpr int kReach = 8;
    const Rect &source = transform.source;
    return intersection({source.x - kReach, source.y - kReach, source.width + 2 * kReach,
                         source.height + 2 * kReach},
                        {0, 0, in[0], in[1]});
}

std::string describePlan(const Request &request, const PlanKey &key, const std::string &steps)
{
    const Rect &source = key.warp ? key.picture : key.transform.source;
    return describe(*request.in.format, source.width, source.height) +
           (key.field ? " -> first-field" : "") + steps + " -> " +
           describe(*request.out.format, key.out[0], key.out[1]) +
           (request.tensor ? " tensor" : "");
}

} // namespace clvideo::chain
