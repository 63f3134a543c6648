// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/video_caps.h"

#include "base/compat.h"
#include "caps/caps_forms.h"
#include "image/pixel_format.h"

#include <stdexcept>

namespace clvideo {
namespace {

constexpr int kTallestStandardDefinition = 576;

const GstStructure *first(const GstCaps *caps)
{
    return gst_caps_get_structure(caps, 0);
}

bool isHighDefinition(const GstCaps *caps)
{
    int height = 0;
    gst_structure_get_int(first(caps), "height", &height);
    return height > kTallestStandardDefinition;
}

bool isYuv(const GstCaps *caps)
{
    const GstVideoFormatInfo *format = formatInfoOf(caps);
    return !GST_VIDEO_FORMAT_INFO_IS_RGB(format) && !GST_VIDEO_FORMAT_INFO_IS_GRAY(format);
}

bool storesFieldsApart(const GstStructure *structure)
{
    const gchar *mode = gst_structure_get_string(structure, "interlace-mode");
    return g_strcmp0(mode, "fields") == 0 || g_strcmp0(mode, "alternate") == 0;
}

} // namespace

FormatNames rgbFamilyNames()
{
    FormatNames names;
    for (const PixelFormat &format : rgbFormats()) {
        if (format.inRgbFamily())
            names.push_back(format.name);
    }
    return names;
}

Ref<GstCaps> templateCaps(const char *mediaType, const FormatNames &formats, int minDimension)
{
    GValue list = G_VALUE_INIT;
    g_value_init(&list, GST_TYPE_LIST);
    for (const char *name : formats) {
        GValue format = G_VALUE_INIT;
        g_value_set_static_string(g_value_init(&format, G_TYPE_STRING), name);
        gst_value_list_append_and_take_value(&list, &format);
    }

    GstStructure *structure = gst_structure_new_empty(mediaType);
    gst_structure_take_value(structure, "format", &list);
    gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, minDimension, kMaxDimension, "height",
                      GST_TYPE_INT_RANGE, minDimension, kMaxDimension, "framerate",
                      GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, nullptr);
    return Ref<GstCaps>(gst_caps_new_full(structure, nullptr));
}

Ref<GstCaps> analysisCaps()
{
    FormatNames names = rgbFamilyNames();
    for (const PixelFormat &format : yuvFormats()) {
        if (format.depth == 8)
            names.push_back(format.name);
    }
    return templateCaps("video/x-raw", names);
}

Ref<GstCaps> wholeFramesOf(const GstCaps *caps)
{
    Ref<GstCaps> kept(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        if (!storesFieldsApart(gst_caps_get_structure(caps, index)) ||
            namesFeature(caps, index, kFieldsFeature))
            gst_caps_append(kept.get(), gst_caps_copy_nth(caps, index));
    }
    return kept;
}

Ref<GstCaps> withFormatsOf(const GstCaps *from, const GstCaps *to)
{
    const Ref<GstCaps> whole = wholeFramesOf(from);
    const Ref<GstCaps> loosened(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(whole.get()); index++) {
        GstStructure *structure = gst_structure_copy(gst_caps_get_structure(whole.get(), index));
        gst_structure_set_name(structure, gst_structure_get_name(first(to)));
        gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site", nullptr);
        gst_caps_append_structure(loosened.get(), structure);
    }
    return intersect(loosened.get(), to);
}

void allowDeinterlacing(GstStructure *structure, GstPadDirection direction)
{
    const GValue *stated = gst_structure_get_value(structure, "interlace-mode");
    if (!stated)
        return;
    static GstStaticCaps interlaced =
        GST_STATIC_CAPS("video/x-raw, interlace-mode={ interleaved, mixed }");
    static GstStaticCaps progressive = GST_STATIC_CAPS("video/x-raw, interlace-mode=progressive");
    const bool forward = direction == GST_PAD_SINK;
    const Ref<GstCaps> own(gst_static_caps_get(forward ? &interlaced : &progressive));
    const Ref<GstCaps> other(gst_static_caps_get(forward ? &progressive : &interlaced));
    if (!gst_value_intersect(nullptr, stated,
                             gst_structure_get_value(first(own.get()), "interlace-mode")))
        return;
    GValue more = G_VALUE_INIT;
    gst_value_list_merge(&more, stated,
                         gst_structure_get_value(first(other.get()), "interlace-mode"));
    gst_structure_take_value(structure, "interlace-mode", &more);
}

bool isProgressive(const GstCaps *caps)
{
    const gchar *mode = gst_structure_get_string(first(caps), "interlace-mode");
    return !mode || g_str_equal(mode, "progressive");
}

Ref<GstCaps> withAnyFeatures(Ref<GstCaps> caps)
{
    for (guint index = 0; index < gst_caps_get_size(caps.get()); index++)
        gst_caps_set_features(caps.get(), index, gst_caps_features_new_any());
    return caps;
}

bool narrow(Ref<GstCaps> &caps, Ref<GstCaps> wanted)
{
    Ref<GstCaps> narrowed = intersect(caps.get(), withAnyFeatures(std::move(wanted)).get());
    if (gst_caps_is_empty(narrowed.get()))
        return false;
    caps = std::move(narrowed);
    return true;
}

Ref<GstCaps> preferDefaults(const GstCaps *choices)
{
    Ref<GstCaps> narrowed(gst_caps_copy(choices));
    for (guint index = 0; index < gst_caps_get_size(choices); index++) {
        GstStructure *structure = gst_caps_get_structure(narrowed.get(), index);
        if (gst_structure_has_field(structure, "pixel-aspect-ratio"))
            gst_structure_fixate_field_nearest_fraction(structure, "pixel-aspect-ratio", 1, 1);
        for (const auto &[field, value] :
             {std::pair{"interlace-mode", "progressive"}, {"multiview-mode", "mono"}}) {
            if (gst_structure_has_field(structure, field))
                gst_structure_fixate_field_string(structure, field, value);
        }
    }
    return narrowed;
}

Ref<GstCaps> fixatePreferringRgb(const GstCaps *choices)
{
    for (guint index = 0; index < gst_caps_get_size(choices); index++) {
        const Ref<GstCaps> choice(gst_caps_copy_nth(choices, index));
        for (const PixelFormat &format : rgbFormats()) {
            const Ref<GstCaps> wanted(
                gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format.name, nullptr));
            if (!format.inRgbFamily() || !gst_caps_can_intersect(choice.get(), wanted.get()))
                continue;
            GstCaps *rgb = gst_caps_intersect(choice.get(), wanted.get());
            if (gst_structure_has_field(first(rgb), "colorimetry"))
                gst_structure_fixate_field_string(gst_caps_get_structure(rgb, 0), "colorimetry",
                                                  "sRGB");
            return Ref<GstCaps>(gst_caps_fixate(rgb));
        }
    }
    return Ref<GstCaps>(gst_caps_fixate(gst_caps_copy(choices)));
}

const GstVideoFormatInfo *formatInfoOf(const GstCaps *caps)
{
    const gchar *name = gst_structure_get_string(first(caps), "format");
    return gst_video_format_get_info(name ? gst_video_format_from_string(name)
                                          : GST_VIDEO_FORMAT_UNKNOWN);
}

GstVideoColorimetry statedColorimetry(const GstCaps *caps)
{
    GstVideoColorimetry stated{};
    const gchar *text = gst_structure_get_string(first(caps), "colorimetry");
    if (text)
        gst_video_colorimetry_from_string(&stated, text);
    // Caps may hold any numbers, and a guess at their meaning would give wrong colours in silence.
    if (compat::numberOf(stated.range) > compat::kRangeOfFloats ||
        compat::numberOf(stated.matrix) > GST_VIDEO_COLOR_MATRIX_BT2020) {
        throw std::invalid_argument(std::string("The colorimetry ") + text +
                                    " has a range or a matrix that this element does not know");
    }
    return stated;
}

Colorimetry colorimetryOf(const GstCaps *caps)
{
    const bool yuv = isYuv(caps);
    GstVideoColorimetry stated = statedColorimetry(caps);
    // Cameras tag YUV as sRGB. That tag says nothing about YUV, so we ignore it, as GStreamer does.
    if (stated.matrix == GST_VIDEO_COLOR_MATRIX_RGB && yuv)
        stated = {};

    Colorimetry colorimetry;
    colorimetry.fullRange = stated.range == GST_VIDEO_COLOR_RANGE_UNKNOWN
                                ? !yuv
                                : stated.range != GST_VIDEO_COLOR_RANGE_16_235;
    switch (stated.matrix) {
    case GST_VIDEO_COLOR_MATRIX_BT601:
        colorimetry.matrix = Matrix::Bt601;
        break;
    case GST_VIDEO_COLOR_MATRIX_BT709:
        colorimetry.matrix = Matrix::Bt709;
        break;
    case GST_VIDEO_COLOR_MATRIX_BT2020:
        colorimetry.matrix = Matrix::Bt2020;
        break;
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
        colorimetry.matrix = Matrix::Smpte240m;
        break;
    case GST_VIDEO_COLOR_MATRIX_FCC:
        colorimetry.matrix = Matrix::Fcc;
        break;
    default:
        colorimetry.matrix = isHighDefinition(caps) ? Matrix::Bt709 : Matrix::Bt601;
    }
    return colorimetry;
}

bool statesLimitedRange(const GstCaps *caps)
{
    return statedColorimetry(caps).range == GST_VIDEO_COLOR_RANGE_16_235;
}

void requireFullRange(const GstCaps *rgb)
{
    if (statesLimitedRange(rgb)) {
        throw std::invalid_argument(
            "Downstream asks for limited-range RGB or grey, and the output is "
            "full range. Leave colorimetry out of its caps");
    }
}

ChromaSite chromaSiteOf(const GstCaps *caps)
{
    // We read the caps directly, because GstVideoInfo loses the site if they have no colorimetry.
    const gchar *text = gst_structure_get_string(first(caps), "chroma-site");
    const GstVideoChromaSite site =
        text ? compat::chromaSiteFromString(text) : GST_VIDEO_CHROMA_SITE_UNKNOWN;
    if (site == GST_VIDEO_CHROMA_SITE_UNKNOWN)
        return {isHighDefinition(caps), false};
    return {(site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0,
            (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0};
}

void labelYuv(GstCaps *yuv)
{
    GstStructure *structure = gst_caps_get_structure(yuv, 0);
    if (!gst_structure_has_field(structure, "colorimetry")) {
        gst_structure_set(structure, "colorimetry", G_TYPE_STRING,
                          isHighDefinition(yuv) ? "bt709" : "bt601", nullptr);
    }
    if (!gst_structure_has_field(structure, "chroma-site"))
        gst_structure_set(structure, "chroma-site", G_TYPE_STRING, "jpeg", nullptr);
}

void inheritColorimetry(GstCaps *rgb, const GstCaps *in)
{
    GstVideoColorimetry colorimetry = statedColorimetry(in);
    if (gst_structure_has_field(first(rgb), "colorimetry") ||
        (colorimetry.transfer == GST_VIDEO_TRANSFER_UNKNOWN &&
         colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN))
        return;
    colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
    colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
    const Ref<gchar> text(gst_video_colorimetry_to_string(&colorimetry));
    gst_caps_set_simple(rgb, "colorimetry", G_TYPE_STRING, text.get(), nullptr);
}

} // namespace clvideo
