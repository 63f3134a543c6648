// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/scale_properties.h"

#include "base/property.h"
#include "convert/parameters.h"
#include "pipeline/scale_method.h"

namespace clvideo {

using convert::Resampler;
using pipeline::ScaleMethod;

GParamSpec *newScaleMethodSpec()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(ScaleMethod::Nearest, "nearest-neighbour", "The pixel under the centre"),
        enumValue(ScaleMethod::Bilinear, "bilinear", "Two taps along each axis"),
        enumValue(ScaleMethod::FourTap, "4-tap", "A sinc with four taps"),
        enumValue(ScaleMethod::Lanczos, "lanczos", "Lanczos with three lobes"),
        enumValue(ScaleMethod::Bilinear2, "bilinear2", "A triangle that widens with the reduction"),
        enumValue(ScaleMethod::Sinc, "sinc", "A sinc that widens with the reduction"),
        enumValue(ScaleMethod::Hermite, "hermite", "The Hermite cubic"),
        enumValue(ScaleMethod::Spline, "spline", "The cubic B-spline"),
        enumValue(ScaleMethod::CatmullRom, "catrom", "The Catmull-Rom cubic"),
        enumValue(ScaleMethod::Mitchell, "mitchell", "The Mitchell cubic"),
        {},
    };
    return g_param_spec_enum("method", "Method", "The filter that scales the picture",
                             enumType<ScaleMethod>("GstClVideoScaleMethod", kValues),
                             static_cast<gint>(ScaleMethod::Bilinear), kAnyState);
}

GParamSpec *newResamplerSpec()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(Resampler::Nearest, "nearest", "Repeat each chroma sample"),
        enumValue(Resampler::Linear, "linear", "Interpolate, following the caps' chroma-site"),
        {},
    };
    return g_param_spec_enum("chroma-resampler", "Chroma resampler",
                             "How subsampled chroma is brought to full size",
                             enumType<Resampler>("GstClVideoChromaResampler", kValues),
                             static_cast<gint>(Resampler::Nearest), kAnyState);
}

} // namespace clvideo
