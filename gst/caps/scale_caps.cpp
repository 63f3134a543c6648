// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/scale_caps.h"

#include "base/compat.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "caps/video_formats.h"

namespace clvideo {
namespace {

constexpr const char *kInterlaceMode = "interlace-mode";
constexpr const char *kFieldOrder = "field-order";
constexpr const char *kColorimetry = "colorimetry";
constexpr const char *kChromaSite = "chroma-site";

GstStructure *first(const GstCaps *caps)
{
    return gst_caps_get_structure(caps, 0);
}

const gchar *stringOf(const GstCaps *caps, const char *field)
{
    return gst_structure_get_string(first(caps), field);
}

// A single field can only be converted and scaled. An overlay cannot be turned, so upstream is told
// to draw it.
bool suitsFeatures(const Framing &framing, const GstCaps *caps, guint index,
                   GstPadDirection direction)
{
    const bool upright = framing.isUpright();
    if (namesFeature(caps, index, kFieldsFeature))
        return upright && !framing.crop;
    return upright || direction == GST_PAD_SINK ||
           !namesFeature(caps, index, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
}

// Returns whether the output has these caps' format and size already.
bool staysAsItIs(const GstCaps *caps, const OutputRequest &request)
{
    if (!request.current || gst_caps_is_empty(request.current) || !fixesSize(first(caps)))
        return false;
    const PictureShape now = shapeOf(request.current);
    const PictureShape next = shapeOf(caps);
    return formatInfoOf(caps) == formatInfoOf(request.current) && now.width == next.width &&
           now.height == next.height;
}

// Returns false if downstream asks for a field order that neither the input nor the output has.
bool narrowFields(Ref<GstCaps> &caps, const OutputRequest &request)
{
    Framing framing = request.framing;
    if (!isProgressive(request.in) &&
        g_strcmp0(stringOf(caps.get(), kInterlaceMode), "progressive") == 0)
        return true;
    const gchar *order = stringOf(request.in, kFieldOrder);
    if (!order)
        return true;

    const PictureShape out = shapeOf(caps.get());
    framing.outAspect = out.aspect;
    if (framing.transform(request.picture, out.width, out.height).swapsFields()) {
        const GstVideoFieldOrder known = gst_video_field_order_from_string(order);
        if (known != GST_VIDEO_FIELD_ORDER_UNKNOWN &&
            prefer(caps, kFieldOrder,
                   known == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST ? "bottom-field-first"
                                                                  : "top-field-first"))
            return true;
    }
    return prefer(caps, kFieldOrder, order);
}

const char *ordinaryColorimetry(ColorModel model, bool bt709)
{
    return model == ColorModel::Rgb    ? "sRGB"
           : model == ColorModel::Gray ? "1:4:0:0"
           : bt709                     ? "bt709"
                                       : "bt601";
}

// Returns the colorimetry that keeps the input's colour space. `out` has its format and size.
Ref<gchar> colorimetryFor(const GstCaps *in, const GstCaps *out, bool reshaped)
{
    const ColorModel model = colorModelOf(*formatInfoOf(out));
    const bool sameModel = model == colorModelOf(*formatInfoOf(in));
    const gchar *text = stringOf(in, kColorimetry);
    GstVideoColorimetry colorimetry = statedColorimetry(in);
    const bool namesMatrix = colorimetry.matrix != GST_VIDEO_COLOR_MATRIX_UNKNOWN &&
                             colorimetry.matrix != GST_VIDEO_COLOR_MATRIX_RGB;
    const bool floats = compat::holdsFloats(*formatInfoOf(out));
    const bool rangeSuits = floats == (colorimetry.range == compat::kRangeOfFloats);
    if (text && sameModel && rangeSuits && (model != ColorModel::Yuv || namesMatrix || !reshaped))
        return Ref<gchar>(g_strdup(text));

    // YUV keeps what was inferred from the input's size. Other input has no matrix to keep.
    const Ref<GstCaps> unlabelled(gst_caps_copy_nth(out, 0));
    gst_structure_remove_field(first(unlabelled.get()), kColorimetry);
    const Colorimetry inferred = colorimetryOf(sameModel ? in : unlabelled.get());
    const bool bt709 = model == ColorModel::Yuv && inferred.matrix == Matrix::Bt709;
    if (!text && !floats)
        return Ref<gchar>(g_strdup(ordinaryColorimetry(model, bt709)));

    colorimetry.range = floats               ? compat::kRangeOfFloats
                        : inferred.fullRange ? GST_VIDEO_COLOR_RANGE_0_255
                                             : GST_VIDEO_COLOR_RANGE_16_235;
    colorimetry.matrix = model == ColorModel::Rgb ? GST_VIDEO_COLOR_MATRIX_RGB
                         : bt709                  ? GST_VIDEO_COLOR_MATRIX_BT709
                                                  : GST_VIDEO_COLOR_MATRIX_BT601;
    return Ref<gchar>(gst_video_colorimetry_to_string(&colorimetry));
}

// Defaults depend on the size, so YUV of a new size or direction names what was only inferred.
void narrowColors(Ref<GstCaps> &caps, const GstCaps *in, bool reshaped, bool ordinary)
{
    const GstVideoFormatInfo &format = *formatInfoOf(caps.get());
    const bool yuv = GST_VIDEO_FORMAT_INFO_IS_YUV(&format);
    const auto isAsked = [&](const char *field) {
        return gst_structure_has_field(first(caps.get()), field);
    };
    if (ordinary) {
        if (!prefer(caps, kColorimetry, ordinaryColorimetry(colorModelOf(format), true)) && yuv)
            prefer(caps, kColorimetry, "bt601");
    } else if (stringOf(in, kColorimetry) || isAsked(kColorimetry) || (yuv && reshaped)) {
        if (!prefer(caps, kColorimetry, colorimetryFor(in, caps.get(), reshaped).get()) && !yuv)
            prefer(caps, kColorimetry, "sRGB");
    }
    if (!yuv)
        return;

    const bool fromYuv = GST_VIDEO_FORMAT_INFO_IS_YUV(formatInfoOf(in));
    const bool subsampled = format.w_sub[1] + format.h_sub[1] != 0;
    if (const gchar *site = stringOf(in, kChromaSite); site && fromYuv)
        prefer(caps, kChromaSite, site);
    else if (isAsked(kChromaSite) || (subsampled && reshaped))
        prefer(caps, kChromaSite,
               chromaSiteOf(fromYuv ? in : caps.get()).cositedX ? "mpeg2" : "jpeg");
}

} // namespace

Ref<GstCaps> scaledCaps(const GstCaps *caps, GstPadDirection direction, const Framing &framing)
{
    const bool forward = direction == GST_PAD_SINK;
    const Ref<GstCaps> readable = withAnyFeatures(readableCaps());
    const Ref<GstCaps> writable = withAnyFeatures(writableCaps());
    const Ref<GstCaps> own =
        intersect(wholeFramesOf(caps).get(), forward ? readable.get() : writable.get());

    Ref<GstCaps> loosened(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(own.get()); index++) {
        if (!suitsFeatures(framing, own.get(), index, direction))
            continue;
        GstStructure *structure = gst_structure_copy(gst_caps_get_structure(own.get(), index));
        gst_structure_remove_fields(structure, "format", kColorimetry, kChromaSite, "width",
                                    "height", kFieldOrder, nullptr);
        openPixelAspect(structure);
        removeHdrMetadata(structure);
        if (!namesFeature(own.get(), index, kFieldsFeature))
            allowDeinterlacing(structure, direction);
        loosened.reset(gst_caps_merge_structure_full(
            loosened.release(), structure,
            gst_caps_features_copy(gst_caps_get_features(own.get(), index))));
    }
    return intersect(loosened.get(), forward ? writable.get() : readable.get());
}

OutputChoice chooseScaledCaps(const OutputRequest &request)
{
    OutputChoice none{Ref<GstCaps>(gst_caps_new_empty())};
    // Half the rows are a greater loss than any format's. A quarter turn or a warp cannot keep the
    // fields.
    Ref<GstCaps> choices(gst_caps_copy(request.choices));
    if (const gchar *mode = stringOf(request.in, kInterlaceMode);
        mode && (request.framing.orientation.transposed || request.framing.warps ||
                 !prefer(choices, kInterlaceMode, mode)))
        prefer(choices, kInterlaceMode, "progressive");
    Ref<GstCaps> caps(gst_caps_copy(choices.get()));
    if (!prefer(caps, "format", leastLossyFormat(*formatInfoOf(request.in), caps.get())))
        return none;

    // Muxers stop at any change of caps, so borders are better than a new pixel aspect ratio.
    const bool keepsAspect =
        request.framing.fit == Fit::Borders && staysAsItIs(caps.get(), request);
    const PictureShape shown = keepsAspect ? shapeOf(request.current) : request.shown;

    // The size of downstream's first choice counts, even if the format comes from a later one.
    bool sizeIsFixed = fixesSize(first(choices.get()));
    if (!narrowShape(caps, first(choices.get()), shown)) {
        sizeIsFixed = fixesSize(first(caps.get()));
        if (!narrowShape(caps, first(caps.get()), shown))
            return none;
    }
    if (!narrowFields(caps, request))
        return none;

    const PictureShape in = shapeOf(request.in);
    const PictureShape out = shapeOf(caps.get());
    // For the same reason, the matrix, the range and the chroma site are converted to the old ones.
    const bool ordinary =
        becomesOrdinary(request.in, *formatInfoOf(caps.get()), request.management);
    const Ref<GstCaps> model = withTrustedPrimaries(request.in, caps.get(), request.management);
    const ColorSpace space = ordinary ? ColorSpace{} : colorSpaceOf(model.get());
    if (staysAsItIs(caps.get(), request) && colorSpaceOf(request.current) == space) {
        narrowColors(caps, request.current, false, false);
    } else {
        narrowColors(caps, model.get(),
                     in.width != out.width || in.height != out.height ||
                         !request.framing.orientation.isIdentity(),
                     ordinary);
    }
    preferColorSpace(caps, space);
    caps.reset(gst_caps_make_writable(gst_caps_fixate(preferDefaults(caps.get()).release())));
    passHdrMetadata(caps.get(), request.in);
    return {std::move(caps), sizeIsFixed};
}

bool haveSameBytes(const GstCaps *in, const GstCaps *out)
{
    if (promisesDmabuf(in) || promisesDmabuf(out))
        return gst_caps_is_equal(in, out);
    const VideoFormat from(in);
    const VideoFormat to(out);
    const VideoType a = from.type(Access::Read);
    const VideoType b = to.type(Access::Read);
    const PixelFormat &format = *a.format;
    return a.format == b.format && from.info().width == to.info().width &&
           from.info().height == to.info().height &&
           from.info().interlace_mode == to.info().interlace_mode &&
           a.colorimetry.fullRange == b.colorimetry.fullRange &&
           (!format.hasChroma() || a.colorimetry.matrix == b.colorimetry.matrix) &&
           (format.chromaShiftX == 0 || a.site.cositedX == b.site.cositedX) &&
           (format.chromaShiftY == 0 || a.site.cositedY == b.site.cositedY);
}

} // namespace clvideo
