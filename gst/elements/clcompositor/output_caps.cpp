// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/clcompositor/output_caps.h"

#include "base/filter.h"
#include "caps/caps_forms.h"
#include "caps/scale_caps.h"
#include "caps/video_caps.h"
#include "caps/video_formats.h"
#include "dmabuf/heap.h"
#include "elements/clcompositor/layout.h"

#include <map>

namespace clvideo::compositor {
namespace {

constexpr const char *kAspect = "pixel-aspect-ratio";
// This stands in for the inputs while none has caps.
constexpr const char *kNoInput = "video/x-raw,format=I420,width=320,height=240,framerate=25/1";

bool hasAlpha(const Candidate &input)
{
    return input.format->video.pixels().hasAlpha();
}

bool takesAlpha(const GstCaps *choices)
{
    const gchar *best =
        leastLossyFormat(*gst_video_format_get_info(GST_VIDEO_FORMAT_ARGB), choices);
    return best && GST_VIDEO_FORMAT_INFO_HAS_ALPHA(
                       gst_video_format_get_info(gst_video_format_from_string(best)));
}

// Returns an input of the format that has the most pixels. Inputs with alpha come first if the
// output can keep it, and otherwise last.
const Candidate &modelOf(const std::vector<Candidate> &inputs, bool keepsAlpha)
{
    std::map<const PixelFormat *, int64_t> pixels;
    for (const Candidate &input : inputs)
        pixels[&input.format->video.pixels()] +=
            int64_t{input.format->shape.width} * input.format->shape.height;
    const auto rank = [&](const Candidate &input) {
        return std::pair(hasAlpha(input) == keepsAlpha, pixels[&input.format->video.pixels()]);
    };
    return *std::max_element(
        inputs.begin(), inputs.end(),
        [&](const Candidate &a, const Candidate &b) { return rank(a) < rank(b); });
}

// Only downstream can ask for HDR.
Ref<GstCaps> inSdr(const GstCaps *caps)
{
    Ref<GstCaps> copy(gst_caps_copy(caps));
    if (colorSpaceOf(caps).isHdr()) {
        gst_caps_set_simple(copy.get(), "colorimetry", G_TYPE_STRING,
                            GST_VIDEO_FORMAT_INFO_IS_YUV(formatInfoOf(caps)) ? "bt709" : "sRGB",
                            nullptr);
    }
    return copy;
}

void fixateRate(GstStructure *fields, const std::vector<Candidate> &inputs)
{
    gint frames = 0;
    gint seconds = 1;
    for (const Candidate &input : inputs) {
        const GstVideoInfo &info = input.format->video.info();
        if (info.fps_d > 0 &&
            gst_util_fraction_compare(info.fps_n, info.fps_d, frames, seconds) > 0) {
            frames = info.fps_n;
            seconds = info.fps_d;
        }
    }
    gst_structure_fixate_field_nearest_fraction(fields, "framerate", frames > 0 ? frames : 25,
                                                seconds);
}

PixelAspect fixateAspect(GstStructure *fields)
{
    if (gst_structure_has_field(fields, kAspect))
        gst_structure_fixate_field_nearest_fraction(fields, kAspect, 1, 1);
    else
        gst_structure_set(fields, kAspect, GST_TYPE_FRACTION, 1, 1, nullptr);
    PixelAspect aspect;
    gst_structure_get_fraction(fields, kAspect, &aspect.numerator, &aspect.denominator);
    return aspect;
}

Size sizeFor(const std::vector<Candidate> &inputs, const Settings &settings,
             const GstStructure *fields, PixelAspect aspect)
{
    if (settings.layout == Layout::Grid) {
        const PictureShape shape = chooseShape(fields, inputs.front().shown);
        return {shape.width, shape.height};
    }
    Size size{1, 1};
    for (const Candidate &input : inputs) {
        const Size own = manualExtent(input.shown, input.settings, settings, aspect);
        size = {std::max(size.width, own.width), std::max(size.height, own.height)};
    }
    return size;
}

Ref<GstCaps> choosePlain(const std::vector<Candidate> &inputs, const Settings &settings,
                         const GstCaps *choices, const GstCaps *current)
{
    const bool keepsAlpha = takesAlpha(choices);
    const Candidate &model = modelOf(inputs, keepsAlpha);
    const bool addsAlphas = std::any_of(inputs.begin(), inputs.end(), [](const Candidate &input) {
        return input.settings.op == blend::Operator::Add;
    });
    const GstVideoFormatInfo &wanted = keepsAlpha && addsAlphas && !hasAlpha(model)
                                           ? *gst_video_format_get_info(GST_VIDEO_FORMAT_ARGB)
                                           : *model.format->video.info().finfo;
    Ref<GstCaps> caps(gst_caps_copy(choices));
    if (!prefer(caps, "format", leastLossyFormat(wanted, choices)))
        return Ref<GstCaps>(gst_caps_new_empty());

    caps.reset(gst_caps_make_writable(gst_caps_truncate(caps.release())));
    GstStructure *fields = gst_caps_get_structure(caps.get(), 0);
    const Size size = sizeFor(inputs, settings, fields, fixateAspect(fields));
    gst_structure_fixate_field_nearest_int(fields, "width", size.width);
    gst_structure_fixate_field_nearest_int(fields, "height", size.height);
    fixateRate(fields, inputs);

    const GstCaps *in = model.format->progressiveCaps.get();
    Ref<GstCaps> chosen = chooseScaledCaps({inSdr(in).get(),
                                            caps.get(),
                                            current,
                                            shapeOf(caps.get()),
                                            model.format->shape.whole(),
                                            {},
                                            ColorManagement::Auto})
                              .caps;
    if (!gst_caps_is_empty(chosen.get()))
        passHdrMetadata(chosen.get(), in);
    return chosen;
}

} // namespace

Ref<GstCaps> inputCaps()
{
    return everyForm(readableCaps().get());
}

Ref<GstCaps> outputCaps()
{
    // Threads share a picture in bands that start on even rows.
    const Ref<GstCaps> caps =
        writableCaps([](const PixelFormat &format) { return format.chromaShiftY <= 1; });
    gst_caps_set_simple(caps.get(), "interlace-mode", G_TYPE_STRING, "progressive", nullptr);
    return everyForm(caps.get());
}

Ref<GstCaps> inputCapsFor(GstPad *sink, GstPad *source, GstCaps *filter)
{
    const Ref<GstCaps> all(gst_pad_get_pad_template_caps(sink));
    const Ref<GstCaps> downstream =
        possibleOn(source, Ref<GstCaps>(gst_pad_peer_query_caps(source, nullptr)).get());
    // The template's first structure has the formats with SIMD code and kernels.
    const Ref<GstCaps> own(gst_caps_copy_nth(all.get(), 0));
    Ref<GstCaps> caps(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(downstream.get()); index++) {
        const Ref<GstCaps> formats(gst_caps_new_empty_simple("video/x-raw"));
        gst_caps_set_value(
            formats.get(), "format",
            gst_structure_get_value(gst_caps_get_structure(downstream.get(), index), "format"));
        caps.reset(gst_caps_merge(caps.release(), intersect(formats.get(), own.get()).release()));
    }
    // Elements such as videobox and alpha take the first format, and would lose their alpha.
    if (takesAlpha(downstream.get())) {
        const Ref<GstCaps> withAlpha = readableCaps(
            [](const PixelFormat &format) { return format.hasAlpha() && format.depth == 8; });
        caps.reset(gst_caps_merge(gst_caps_copy_nth(withAlpha.get(), 0), caps.release()));
    }
    caps.reset(gst_caps_merge(caps.release(), gst_caps_ref(all.get())));
    return filter ? applyFilter(caps.get(), filter, GST_PAD_SRC) : std::move(caps);
}

Ref<GstCaps> chooseOutputCaps(const std::vector<Candidate> &inputs, const Settings &settings,
                              GstCaps *choices, const GstCaps *current)
{
    const Ref<GstCaps> plain = current ? plainForm(current) : nullptr;
    if (inputs.empty()) {
        const Ref<GstCaps> caps(current ? gst_caps_copy(plain.get())
                                        : gst_caps_from_string(kNoInput));
        const auto format = std::make_shared<InputFormat>(caps.get());
        return chooseOutputCaps({{format, {}, format->shape}}, settings, choices, current);
    }
    const Ref<GstCaps> possible =
        dmabuf::canAllocate() ? Ref<GstCaps>(gst_caps_ref(choices)) : withoutDmabuf(choices);
    return chooseAmongForms(inputs.front().format->caps.get(), possible.get(),
                            [&](const GstCaps * /*in*/, const GstCaps *own) {
                                return choosePlain(inputs, settings, own, plain.get());
                            });
}

} // namespace clvideo::compositor
