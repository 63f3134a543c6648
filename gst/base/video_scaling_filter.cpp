// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/video_scaling_filter.h"

#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_formats.h"

namespace clvideo {
namespace {

// The last structure is for frames that only pass through, such as those in a GPU's own memory.
Ref<GstCaps> withAnyMemory(const Ref<GstCaps> &plain)
{
    Ref<GstCaps> caps = everyForm(plain.get());
    GstStructure *any = gst_structure_copy(gst_caps_get_structure(plain.get(), 0));
    gst_structure_remove_field(any, "format");
    gst_caps_append_structure_full(caps.get(), any, gst_caps_features_new_any());
    return caps;
}

} // namespace

void VideoScalingFilter::initClass(GstElementClass *klass)
{
    addPad(klass, GST_PAD_SINK, withAnyMemory(readableCaps()));
    addPad(klass, GST_PAD_SRC, withAnyMemory(writableCaps()));

    const Properties<ScalingSettings> properties = ScalingFilter::initClass(klass, {});
    properties.add(newResamplerSpec(), &ScalingSettings::resampler);
    properties.add(
        g_param_spec_boolean("add-borders", "Add borders",
                             "Add borders if that is needed to keep the picture's shape", TRUE,
                             kAnyState),
        [](const ScalingSettings &settings) { return settings.fit == Fit::Borders; },
        [](ScalingSettings &settings, const GValue *value) {
            settings.fit = valueAs<bool>(value) ? Fit::Borders : Fit::Stretch;
        });
}

Ref<GstCaps> VideoScalingFilter::otherPlainCaps(GstPadDirection direction, const GstCaps *caps,
                                                const Framing &framing) const
{
    return scaledCaps(caps, direction, framing);
}

OutputChoice VideoScalingFilter::choosePlainOutput(const OutputRequest &request)
{
    return chooseScaledCaps(request);
}

ScaledOutput VideoScalingFilter::describeOutput(const GstCaps *out) const
{
    const VideoFormat format(out, CropSizes::Any);
    return {std::make_unique<VideoFormat>(format), format.type(Access::Write), shapeOf(out),
            colorSpaceOf(out), isProgressive(out)};
}

} // namespace clvideo
