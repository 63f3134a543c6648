// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cldebayer/debayer_caps.h"

#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_formats.h"

#include <functional>

namespace clvideo {
namespace {

constexpr const char *kDeepGrey = "GRAY16_LE";
constexpr const char *kAspect = "pixel-aspect-ratio";

// Returns whether a frame of the very largest size reaches 2 GiB.
bool isHeavy(const PixelFormat &format)
{
    uint64_t bytes = 0;
    for (int plane = 0; plane < format.planeCount; plane++)
        bytes += format.tightPlane(plane, kMaxDimension, kMaxDimension).span();
    return bytes >= kFrameByteLimit;
}

Ref<GstCaps> lightCaps()
{
    return writableCaps(
        [](const PixelFormat &format) { return !format.codec && !isHeavy(format); });
}

FormatNames usualFormats()
{
    FormatNames names = rgbFamilyNames();
    names.insert(names.end(), {"NV12", "I420", "GRAY8"});
    return names;
}

Ref<GstCaps> merged(Ref<GstCaps> first, Ref<GstCaps> second)
{
    return Ref<GstCaps>(gst_caps_merge(first.release(), second.release()));
}

void setSide(GstStructure *structure, const char *side, std::pair<int, int> range)
{
    if (range.first < range.second)
        gst_structure_set(structure, side, GST_TYPE_INT_RANGE, range.first, range.second, nullptr);
    else
        gst_structure_set(structure, side, G_TYPE_INT, range.first, nullptr);
}

// Replaces a side's lowest and highest length by map(lowest, highest), which returns a pair. Any
// other kind of value becomes open.
template <typename Map>
void mapSide(GstStructure *structure, const char *side, const Map &map)
{
    const GValue *value = gst_structure_get_value(structure, side);
    std::pair range(1, kMaxDimension);
    if (value && G_VALUE_HOLDS_INT(value))
        range = {g_value_get_int(value), g_value_get_int(value)};
    else if (value && GST_VALUE_HOLDS_INT_RANGE(value))
        range = {gst_value_get_int_range_min(value), gst_value_get_int_range_max(value)};
    setSide(structure, side, map(range.first, range.second));
}

// Returns the caps with the sizes that the other pad can have without scaling. The caps are within
// their template.
Ref<GstCaps> withSizesAcross(const GstCaps *caps, const RawOptions &options, bool forward)
{
    Ref<GstCaps> resized(gst_caps_copy(caps));
    const int binning = options.binning;
    for (guint index = 0; !options.keepsSize() && index < gst_caps_get_size(caps); index++) {
        GstStructure *structure = gst_caps_get_structure(resized.get(), index);
        Rect size;
        if (forward && gst_structure_get_int(structure, "width", &size.width) &&
            gst_structure_get_int(structure, "height", &size.height)) {
            size = options.outputFor(size.width, size.height);
            gst_structure_set(structure, "width", G_TYPE_INT, size.width, "height", G_TYPE_INT,
                              size.height, nullptr);
            continue;
        }
        for (const char *side : {"width", "height"}) {
            mapSide(structure, side, [&](int lowest, int highest) {
                // What a crop leaves depends on both sides of the frame.
                if (options.crop)
                    return std::pair(1, kMaxDimension);
                return forward ? std::pair(lowest / binning, highest / binning)
                               : std::pair(lowest * binning, (highest + 1) * binning - 1);
            });
        }
    }
    return resized;
}

// Scaling would mix the fields of interlaced frames, so those keep their size.
Ref<GstCaps> withAnySize(const GstCaps *caps)
{
    Ref<GstCaps> open(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        Ref<GstCaps> one(gst_caps_copy_nth(caps, index));
        GstStructure *structure = gst_caps_get_structure(one.get(), 0);
        const gchar *mode = gst_structure_get_string(structure, "interlace-mode");
        if (mode && !g_str_equal(mode, "progressive"))
            continue;
        gst_structure_remove_fields(structure, "width", "height", nullptr);
        openPixelAspect(structure);
        gst_caps_append(open.get(), one.release());
    }
    return open;
}

// Returns the caps of a picture that is not scaled, with any features.
Ref<GstCaps> ownSizeCaps(const GstCaps *in, const Rect &size)
{
    Ref<GstCaps> own(gst_caps_new_simple("video/x-raw", "width", G_TYPE_INT, size.width, "height",
                                         G_TYPE_INT, size.height, nullptr));
    if (const GValue *aspect = gst_structure_get_value(gst_caps_get_structure(in, 0), kAspect))
        gst_caps_set_value(own.get(), kAspect, aspect);
    gst_caps_set_features(own.get(), 0, gst_caps_features_new_any());
    return own;
}

bool anyStructure(const GstCaps *caps, const std::function<bool(const GstStructure *)> &test)
{
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        if (test(gst_caps_get_structure(caps, index)))
            return true;
    }
    return false;
}

// Narrows the caps to the picture's own size if they allow it, and otherwise to its shape.
bool narrowSize(Ref<GstCaps> &caps, const GstCaps *in, const Rect &size)
{
    const PictureShape shown{size.width, size.height, shapeOf(in).aspect};
    if (narrow(caps, ownSizeCaps(in, size)))
        return true;

    // Borders are better than pixels of a new shape, which a crop could then change with each
    // frame.
    const Ref<GstStructure> allowed(gst_structure_copy(gst_caps_get_structure(caps.get(), 0)));
    if (!gst_structure_has_field(allowed.get(), kAspect))
        gst_structure_set(allowed.get(), kAspect, GST_TYPE_FRACTION, 1, 1, nullptr);
    gst_structure_fixate_field_nearest_fraction(allowed.get(), kAspect, shown.aspect.numerator,
                                                shown.aspect.denominator);
    return narrowShape(caps, allowed.get(), shown);
}

Ref<GstCaps> fixatedTo(const GstCaps *choices, const FormatNames &formats)
{
    Ref<GstCaps> caps = intersect(choices, templateCaps("video/x-raw", formats).get());
    return gst_caps_is_empty(caps.get()) ? nullptr : Ref<GstCaps>(gst_caps_fixate(caps.release()));
}

Ref<GstCaps> chooseFormat(Ref<GstCaps> choices, const debayer::RawFormat *mono)
{
    if (mono) {
        // The format keeps the sensor's depth if it can.
        const bool deep = mono->depth > 8;
        for (const char *name : {deep ? kDeepGrey : "GRAY8", deep ? "GRAY8" : kDeepGrey}) {
            Ref<GstCaps> grey = fixatedTo(choices.get(), {name});
            if (grey && !statesLimitedRange(grey.get()))
                return grey;
        }
    }

    Ref<GstCaps> yuv = fixatedTo(choices.get(), {"NV12", "I420"});
    FormatNames usual = usualFormats();
    usual.push_back(kArgb64.name);
    // A colour sensor gives 16-bit grey only if downstream takes none of those.
    if (!narrow(choices, templateCaps("video/x-raw", usual)) &&
        !prefer(choices, "format", kDeepGrey)) {
        const GstVideoFormatInfo &rgb = *gst_video_format_get_info(GST_VIDEO_FORMAT_BGRx);
        prefer(choices, "format", leastLossyFormat(rgb, choices.get()));
    }
    Ref<GstCaps> out = fixatePreferringRgb(choices.get());
    // Our RGB has full range, so downstream gets YUV if it asks for limited range and allows YUV.
    if (yuv && statesLimitedRange(out.get()))
        out = std::move(yuv);
    if (GST_VIDEO_FORMAT_INFO_IS_YUV(formatInfoOf(out.get())))
        labelYuv(out.get());
    return out;
}

} // namespace

Ref<GstCaps> debayerOutputCaps()
{
    // Other elements choose by this order.
    Ref<GstCaps> caps = templateCaps("video/x-raw", usualFormats());
    for (const char *shorter : {"height", "width"}) {
        Ref<GstCaps> heavy = writableCaps(
            [](const PixelFormat &format) { return !format.codec && isHeavy(format); });
        gst_caps_set_simple(heavy.get(), shorter, GST_TYPE_INT_RANGE, 1, kMaxDimension - 1,
                            nullptr);
        gst_caps_append(caps.get(), heavy.release());
    }
    return merged(std::move(caps), lightCaps());
}

Ref<GstCaps> debayerOutputsFor(const GstCaps *in, const RawOptions &options)
{
    const Ref<GstCaps> sizes = withSizesAcross(in, options, true);
    // A picture that is too large for a format must not lose a row in silence, just to fit.
    const bool isLargest = gst_caps_get_size(sizes.get()) == 1 &&
                           shapeOf(sizes.get()).whole() == Rect{0, 0, kMaxDimension, kMaxDimension};
    const Ref<GstCaps> formats = isLargest ? lightCaps() : debayerOutputCaps();
    return merged(withFormatsOf(sizes.get(), debayerOutputCaps().get()),
                  withFormatsOf(withAnySize(in).get(), formats.get()));
}

Ref<GstCaps> debayerInputsFor(const GstCaps *out, const RawOptions &options, const GstCaps *offer,
                              bool forcesMono)
{
    // A source chooses by its own order. So it is not offered grey if it has Bayer, nor other sizes
    // if it has a mode of the right one.
    const bool withGrey = forcesMono || !anyStructure(offer, [](const GstStructure *each) {
                              return gst_structure_has_name(each, "video/x-bayer");
                          });
    const auto inputsWith = [&](const Ref<GstCaps> &sizes) {
        // Behind filesrc, a capsfilter fails if it gets an open field that it does not name itself.
        for (guint index = 0; index < gst_caps_get_size(sizes.get()); index++) {
            GstStructure *structure = gst_caps_get_structure(sizes.get(), index);
            if (!gst_structure_has_field_typed(structure, kAspect, GST_TYPE_FRACTION))
                gst_structure_remove_field(structure, kAspect);
        }
        Ref<GstCaps> in = withFormatsOf(sizes.get(), BayerFormat::bayerCaps().get());
        if (!withGrey)
            return in;
        return merged(std::move(in), withFormatsOf(sizes.get(), BayerFormat::greyCaps().get()));
    };
    Ref<GstCaps> unscaled = inputsWith(withSizesAcross(out, options, false));
    const bool hasMode = anyStructure(offer, [&](const GstStructure *mode) {
        return fixesSize(mode) && anyStructure(unscaled.get(), [&](const GstStructure *ours) {
                   return gst_structure_can_intersect(mode, ours);
               });
    });
    return hasMode ? std::move(unscaled)
                   : merged(std::move(unscaled), inputsWith(withAnySize(out)));
}

Ref<GstCaps> unscaledOf(const GstCaps *outputs, const GstCaps *in, const Rect &size)
{
    return intersect(outputs, ownSizeCaps(in, size).get());
}

bool hasOnlySize(const GstCaps *caps, const Rect &size)
{
    return !anyStructure(caps, [&](const GstStructure *each) {
        Rect other;
        gst_structure_get_int(each, "width", &other.width);
        gst_structure_get_int(each, "height", &other.height);
        return !(other == size);
    });
}

Ref<GstCaps> chooseDebayerOutput(const GstCaps *in, const GstCaps *choices, const Rect &size,
                                 const debayer::RawFormat *mono)
{
    Ref<GstCaps> caps(gst_caps_copy(choices));
    if (gst_caps_is_empty(choices) || !narrowSize(caps, in, size))
        return Ref<GstCaps>(gst_caps_new_empty());
    return chooseFormat(preferDefaults(caps.get()), mono);
}

} // namespace clvideo
