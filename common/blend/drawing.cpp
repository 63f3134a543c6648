// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/drawing.h"

#include "blend/samples.h"
#include "color/conversion.h"

namespace clvideo::blend {

Color colorOf(uint32_t argb, const VideoType &type)
{
    const std::array<chain::Sample, 4> samples = chain::ColorConversion(type, type).colorOf(argb);
    const int depth = chain::sampleDepth(*type.format);
    Color color{};
    forEachComponent(*type.format, [&](int component) {
        color[component] =
            static_cast<uint16_t>(chain::toCode(samples[component], depth) >>
                                  (depth - SampleLayout(*type.format, component).bits));
    });
    return color;
}

Sprite::Sprite(const Geometry &geometry) : image{geometry}
{
    std::array<int64_t, kMaxPlanes + 1> offsets{};
    for (int plane = 0; plane < image.planeCount; plane++)
        offsets[plane + 1] = offsets[plane] + image.planes[plane].span();
    bytes.resize(offsets[image.planeCount]);
    for (int plane = 0; plane < image.planeCount; plane++)
        image.data[plane] = bytes.data() + offsets[plane];
}

} // namespace clvideo::blend
