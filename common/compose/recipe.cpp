// SPDX-License-Identifier: LGPL-2.1-or-later
#include "compose/recipe.h"

#include "blend/layer_format.h"
#include "blend/samples.h"
#include "rows/row.h"

namespace clvideo::compose {
namespace {

using blend::Paint;

VideoType canvasFor(VideoType out)
{
    out.format = &blend::inWords(*out.format);
    return out;
}

// As in the stock compositor, the greys are stored codes, whatever the range.
Paint checkerOf(const VideoType &type)
{
    constexpr int kSide = 8;
    constexpr std::array kGreys = {80, 160};
    const PixelFormat &format = *type.format;
    Paint paint{Paint::Kind::Checker, {}, {}, kSide};
    for (size_t index = 0; index < kGreys.size(); index++) {
        paint.colors[index] = blend::colorOf(0xff000000, type);
        for (int component = 0; component < (format.isRgb() ? 3 : 1); component++)
            paint.colors[index][component] = static_cast<uint16_t>(
                kGreys[index] << blend::SampleLayout(format, component).bits >> 8);
    }
    return paint;
}

} // namespace

Recipe::Recipe(const VideoType &out, std::vector<InputKind> kinds)
    : out_(out), canvas_(canvasFor(out)),
      kinds_(std::move(kinds)), backgrounds_{checkerOf(canvas_),
                                             Paint::solid(blend::colorOf(0xff000000, canvas_)),
                                             Paint::solid(blend::colorOf(0xffffffff, canvas_)),
                                             Paint::solid(blend::colorOf(0, canvas_))}
{
}

size_t Recipe::indexOf(const InputKind &kind) const
{
    return std::find(kinds_.begin(), kinds_.end(), kind) - kinds_.begin();
}

std::optional<chain::Request> Recipe::packing() const
{
    if (canvas_.format == out_.format)
        return std::nullopt;
    return chain::Request::unscaled(canvas_, out_);
}

chain::Request Recipe::requestFor(const InputKind &kind) const
{
    chain::Request request{kind.type, canvas_, kind.method};
    request.transposed = kind.transposed;
    request.sameSize = request.deinterlaces = true;
    request.blends = kind.type.format->hasAlpha();
    if (request.blends)
        request.out.format = &blend::layerFormatFor(*canvas_.format);
    return request;
}

blend::Blending Recipe::blendingOf(const Layer &layer) const
{
    return {layer.op, layer.opacity, chain::sampleDepth(*canvas_.format)};
}

void Recipe::drawBackground(const Arrangement &arrangement, Size size,
                            blend::Drawing &drawing) const
{
    drawing.clear();
    const int paint = drawing.add(backgrounds_[static_cast<size_t>(arrangement.background)]);
    // The spare luma of a last pixel pair is painted too, so that no byte is left from before.
    const int pair = canvas_.format->packsPixelPairs() ? 2 : 1;
    drawing.paints.back().area = {0, 0, roundUp(size.width, pair), size.height};
    for (const Rect &part : arrangement.backgroundParts)
        drawing.patches.push_back(
            {{part.x, part.y, roundUp(part.width, pair), part.height}, paint});
}

void describePlan(const Arrangement &arrangement, std::string_view firstPicture, std::string &plan)
{
    const std::vector<Step> &steps = arrangement.steps;
    if (steps.empty()) {
        plan = "background";
        return;
    }
    plan.assign(std::to_string(steps.size()))
        .append(steps.size() == 1 ? " picture, " : " pictures, ")
        .append(
            std::to_string(std::count_if(steps.begin(), steps.end(), std::mem_fn(&Step::blends))))
        .append(" blended: ")
        .append(firstPicture);
}

} // namespace clvideo::compose
