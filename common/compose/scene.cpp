// SPDX-License-Identifier: LGPL-2.1-or-later
#include "compose/scene.h"

namespace clvideo::compose {
namespace {

// Less than this changes no code of 16 bits.
constexpr double kLeastOpacity = 1.0 / (1 << 17);

// Whole rows come above and below the hole, because long rows are quickest.
void subtract(std::vector<Rect> &parts, const Rect &cover)
{
    for (size_t index = parts.size(); index-- > 0;) {
        const Rect part = parts[index];
        const Rect hole = intersection(part, cover);
        if (hole.empty())
            continue;
        parts.erase(parts.begin() + static_cast<ptrdiff_t>(index));
        const int right = hole.x + hole.width;
        const int bottom = hole.y + hole.height;
        for (const Rect &rest : {Rect{part.x, part.y, part.width, hole.y - part.y},
                                 {part.x, hole.y, hole.x - part.x, hole.height},
                                 {right, hole.y, part.x + part.width - right, hole.height},
                                 {part.x, bottom, part.width, part.y + part.height - bottom}}) {
            if (!rest.empty())
                parts.push_back(rest);
        }
    }
}

// A picture of odd size shares its last chroma samples with what lies under it. That is painted
// there too, and the picture then paints over it. So is the spare luma of a last pixel pair.
Rect coveredSamples(Rect area, const PixelFormat &format, Size size)
{
    if (area.x + area.width < size.width || format.packsPixelPairs())
        area.width -= area.width % (1 << format.chromaShiftX);
    if (area.y + area.height < size.height)
        area.height -= area.height % (1 << format.chromaShiftY);
    return area;
}

} // namespace

bool InputKind::operator==(const InputKind &other) const
{
    const auto fields = [](const InputKind &each) {
        const VideoType &own = each.type;
        return std::tie(own.format, own.colorimetry.matrix, own.colorimetry.fullRange,
                        own.site.cositedX, own.site.cositedY, own.space, each.method,
                        each.transposed);
    };
    return fields(*this) == fields(other);
}

chain::Settings Step::settingsFor(const Rect &part) const
{
    chain::Settings settings = layer.settings;
    Rect &destination = settings.framing.destination.value();
    destination.x -= part.x;
    destination.y -= part.y;
    return settings;
}

Arrangement::Arrangement(const Scene &scene, const PixelFormat &format, Size size)
    : background(scene.background)
{
    const Rect whole{0, 0, size.width, size.height};
    std::vector<Rect> covers;
    const auto uncovered = [&](const Rect &area) {
        std::vector<Rect> parts(area.empty() ? 0 : 1, area);
        for (const Rect &cover : covers)
            subtract(parts, cover);
        return parts;
    };
    for (size_t index = scene.layers.size(); index-- > 0;) {
        const Layer &layer = scene.layers[index];
        const Rect area = intersection(layer.settings.framing.destination.value(), whole);
        std::vector<Rect> parts = uncovered(area);
        if (parts.empty() || layer.opacity < kLeastOpacity)
            continue;
        const bool replaces = layer.op == blend::Operator::Source;
        const bool hasAlpha = layer.kind.type.format->hasAlpha();
        const bool direct = replaces ? (format.hasAlpha() ? layer.opacity == 1 : !hasAlpha)
                                     : layer.opacity == 1 && !hasAlpha;
        steps.push_back({index, layer, !direct, std::move(parts)});
        if (replaces || direct)
            covers.push_back(coveredSamples(area, format, size));
    }
    std::reverse(steps.begin(), steps.end());
    backgroundParts = uncovered(whole);
}

} // namespace clvideo::compose
