// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cldebayer/debayer_caps.h"

#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"

namespace clvideo {
namespace {

constexpr const char *kDeepGrey = "GRAY16_LE";

// These are all output formats but 16-bit grey.
Ref<GstCaps> usualOutputCaps()
{
    FormatNames names = rgbFamilyNames();
    names.insert(names.end(), {"NV12", "I420", "GRAY8"});
    Ref<GstCaps> caps = templateCaps("video/x-raw", names);

    // Only at the very largest size does a frame of ARGB64 reach 2 GiB.
    for (const char *shorter : {"height", "width"}) {
        Ref<GstCaps> deep = templateCaps("video/x-raw", {kArgb64.name});
        gst_caps_set_simple(deep.get(), shorter, GST_TYPE_INT_RANGE, 1, kMaxDimension - 1, nullptr);
        gst_caps_append(caps.get(), deep.release());
    }
    return caps;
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

// Returns the caps with the sizes that the other pad can have. The caps are within their template.
Ref<GstCaps> withSizesAcross(const GstCaps *caps, const RawOptions &options, bool forward)
{
    Ref<GstCaps> resized(gst_caps_copy(caps));
    const int binning = options.binning;
    for (guint index = 0; !options.keepsSize() && index < gst_caps_get_size(caps); index++) {
        GstStructure *structure = gst_caps_get_structure(resized.get(), index);
        Rect size;
        if (forward && gst_structure_get_int(structure, "width", &size.width) &&
            gst_structure_get_int(structure, "height", &size.height)) {
            const bool black = options.cropMisses(size);
            size = options.outputFor(size.width, size.height);
            // A picture that is too small is refused later, where the cause can be named.
            for (const auto &[side, length] : {std::pair{"width", std::max(size.width, 1)},
                                               {"height", std::max(size.height, 1)}})
                setSide(structure, side, {black ? 1 : length, length});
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

// Keeps the order of downstream's preference.
Ref<GstCaps> among(const GstCaps *choices, const Ref<GstCaps> &wanted)
{
    return Ref<GstCaps>(gst_caps_intersect_full(const_cast<GstCaps *>(choices), wanted.get(),
                                                GST_CAPS_INTERSECT_FIRST));
}

} // namespace

Ref<GstCaps> debayerOutputCaps()
{
    Ref<GstCaps> caps = usualOutputCaps();
    gst_caps_append(caps.get(), templateCaps("video/x-raw", {kDeepGrey}).release());
    return caps;
}

Ref<GstCaps> debayerOutputsFor(const GstCaps *in, const RawOptions &options)
{
    return withFormatsOf(withSizesAcross(in, options, true).get(), debayerOutputCaps().get());
}

Ref<GstCaps> debayerInputsFor(const GstCaps *out, const RawOptions &options, bool withGrey)
{
    const Ref<GstCaps> sizes = withSizesAcross(out, options, false);
    Ref<GstCaps> in = withFormatsOf(sizes.get(), BayerFormat::bayerCaps().get());
    if (!withGrey)
        return in;
    return Ref<GstCaps>(gst_caps_merge(
        in.release(), withFormatsOf(sizes.get(), BayerFormat::greyCaps().get()).release()));
}

bool upstreamOffersBayer(GstPad *sinkpad)
{
    const Ref<GstCaps> offer(gst_pad_peer_query_caps(sinkpad, nullptr));
    for (guint index = 0; index < gst_caps_get_size(offer.get()); index++) {
        if (gst_structure_has_name(gst_caps_get_structure(offer.get(), index), "video/x-bayer"))
            return true;
    }
    return false;
}

Ref<GstCaps> withSizeNearest(const GstCaps *choices, const Rect &size)
{
    Ref<GstCaps> sized(gst_caps_copy(choices));
    for (guint index = 0; index < gst_caps_get_size(choices); index++) {
        GstStructure *structure = gst_caps_get_structure(sized.get(), index);
        gst_structure_fixate_field_nearest_int(structure, "width", size.width);
        gst_structure_fixate_field_nearest_int(structure, "height", size.height);
    }
    return sized;
}

Ref<GstCaps> chooseDebayerOutput(const GstCaps *choices, const debayer::RawFormat *mono)
{
    if (mono) {
        // The format keeps the sensor's depth if it can.
        const bool deep = mono->depth > 8;
        for (const char *name : {deep ? kDeepGrey : "GRAY8", deep ? "GRAY8" : kDeepGrey}) {
            Ref<GstCaps> grey = among(choices, templateCaps("video/x-raw", {name}));
            if (gst_caps_is_empty(grey.get()))
                continue;
            grey.reset(gst_caps_fixate(grey.release()));
            if (!statesLimitedRange(grey.get()))
                return grey;
        }
    }

    // A colour sensor gives 16-bit grey only if downstream takes nothing else.
    const Ref<GstCaps> usual = among(choices, usualOutputCaps());
    Ref<GstCaps> out = fixatePreferringRgb(gst_caps_is_empty(usual.get()) ? choices : usual.get());
    // Our RGB has full range, so downstream gets YUV if it asks for limited range and allows YUV.
    Ref<GstCaps> yuv = among(choices, templateCaps("video/x-raw", {"NV12", "I420"}));
    if (statesLimitedRange(out.get()) && !gst_caps_is_empty(yuv.get()))
        out.reset(gst_caps_fixate(yuv.release()));
    if (VideoFormat(out.get()).pixels().hasChroma())
        labelYuv(out.get());
    return out;
}

} // namespace clvideo
