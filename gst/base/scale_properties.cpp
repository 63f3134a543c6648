// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/scale_properties.h"

#include "base/messages.h"
#include "base/property.h"
#include "caps/color_space_caps.h"
#include "chain/request.h"

#include <utility>

namespace clvideo {

using chain::ChromaResampler;
using chain::ScaleMethod;

GParamSpec *newScaleMethodSpec(ScaleMethod initial)
{
    const GType type = enumType(
        "GstClVideoScaleMethod",
        {{ScaleMethod::Nearest, "nearest-neighbour", "The pixel under the centre"},
         {ScaleMethod::Bilinear, "bilinear", "Two taps along each axis"},
         {ScaleMethod::FourTap, "4-tap", "A sinc with four taps"},
         {ScaleMethod::Lanczos, "lanczos", "Lanczos with three lobes"},
         {ScaleMethod::Bilinear2, "bilinear2", "A triangle that widens with the reduction"},
         {ScaleMethod::Sinc, "sinc", "A sinc that widens with the reduction"},
         {ScaleMethod::Hermite, "hermite", "The Hermite cubic"},
         {ScaleMethod::Spline, "spline", "The cubic B-spline"},
         {ScaleMethod::CatmullRom, "catrom", "The Catmull-Rom cubic"},
         {ScaleMethod::Mitchell, "mitchell", "The Mitchell cubic"},
         {ScaleMethod::Auto, "auto", "bilinear down to half the size, and bilinear2 below that"}});
    return enumSpec("method", "Method", "The filter that scales the picture", initial, type);
}

GParamSpec *newResamplerSpec()
{
    const GType type = enumType(
        "GstClVideoChromaResampler",
        {{ChromaResampler::Nearest, "nearest", "Repeat each chroma sample"},
         {ChromaResampler::Linear, "linear", "Interpolate, following the caps' chroma-site"}});
    return enumSpec("chroma-resampler", "Chroma resampler",
                    "How subsampled chroma is brought to full size", ChromaResampler::Nearest,
                    type);
}

GParamSpec *newColorManagementSpec()
{
    const GType type = enumType(
        "GstClVideoColorManagement",
        {{ColorManagement::Auto, "auto", "Convert HDR and wide gamut to the output's colours"},
         {ColorManagement::None, "none", "Convert only the matrix and the range"}});
    return enumSpec("color-management", "Colour management",
                    "Whether the transfer function and the primaries are converted",
                    ColorManagement::Auto, type);
}

GParamSpec *newCropSpec()
{
    return numbersSpec(
        "crop", "Crop",
        "<x,y,width,height> of the input to use, after any warp (empty = the whole frame)");
}

// The interface's own specification is shared with other classes, so this is a copy of it.
GParamSpec *newDirectionSpec(GstVideoOrientationMethod initial)
{
    GParamSpec *shared = g_object_interface_find_property(
        g_type_default_interface_ref(GST_TYPE_VIDEO_DIRECTION), "video-direction");
    return g_param_spec_enum(shared->name, g_param_spec_get_nick(shared),
                             g_param_spec_get_blurb(shared), shared->value_type, initial,
                             shared->flags);
}

GstVideoOrientationMethod directionIn(const GValue *value)
{
    if (g_value_get_enum(value) == GST_VIDEO_ORIENTATION_CUSTOM)
        throw BadSetting("video-direction=custom has no meaning for this element, and is ignored");
    return valueAs<GstVideoOrientationMethod>(value);
}

void MissedCropWarning::update(GstElement *element, const std::optional<Rect> &missed,
                               const Rect &picture, const char *result)
{
    if (std::exchange(last_, missed) == missed || !missed)
        return;
    using std::to_string;
    const std::string fault = missed->empty() ? "has no area"
                                              : "misses the frame of " + to_string(picture.width) +
                                                    "x" + to_string(picture.height);
    postBadSetting(element, "The crop <" + to_string(missed->x) + "," + to_string(missed->y) + "," +
                                to_string(missed->width) + "," + to_string(missed->height) + "> " +
                                fault + ", so " + result);
}

} // namespace clvideo
