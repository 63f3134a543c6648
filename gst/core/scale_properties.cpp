// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/scale_properties.h"

#include "convert/parameters.h"
#include "core/property.h"
#include "pipeline/scale_method.h"

namespace clvideo {
namespace {

using convert::Resampler;
using pipeline::ScaleMethod;

struct Direction {
    GstVideoOrientationMethod method;
    const char *tag;
    Orientation orientation;
};

constexpr std::array<Direction, 8> kDirections = {{
    {GST_VIDEO_ORIENTATION_IDENTITY, "rotate-0", {false, false, false}},
    {GST_VIDEO_ORIENTATION_90R, "rotate-90", {true, true, false}},
    {GST_VIDEO_ORIENTATION_180, "rotate-180", {false, true, true}},
    {GST_VIDEO_ORIENTATION_90L, "rotate-270", {true, false, true}},
    {GST_VIDEO_ORIENTATION_HORIZ, "flip-rotate-0", {false, true, false}},
    {GST_VIDEO_ORIENTATION_UL_LR, "flip-rotate-90", {true, false, false}},
    {GST_VIDEO_ORIENTATION_VERT, "flip-rotate-180", {false, false, true}},
    {GST_VIDEO_ORIENTATION_UR_LL, "flip-rotate-270", {true, true, true}},
}};

} // namespace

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

Orientation orientationOf(GstVideoOrientationMethod direction)
{
    for (const Direction &each : kDirections) {
        if (each.method == direction)
            return each.orientation;
    }
    return {};
}

std::optional<Orientation> orientationIn(const GstTagList *tags)
{
    const gchar *text = nullptr;
    gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &text);
    for (const Direction &each : kDirections) {
        if (g_strcmp0(each.tag, text) == 0)
            return each.orientation;
    }
    return std::nullopt;
}

} // namespace clvideo
