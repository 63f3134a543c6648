// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/color_space_caps.h"

#include "base/compat.h"
#include "caps/video_caps.h"

#include <algorithm>

namespace clvideo {
namespace {

constexpr std::array kHdrMetadata = {"mastering-display-info", "content-light-level"};

Primaries primariesOf(const GstVideoColorimetry &colorimetry)
{
    // Those of SD and HD video differ too little to be told apart by their tags.
    constexpr std::array<guint, 5> kOrdinary = {
        GST_VIDEO_COLOR_PRIMARIES_UNKNOWN, GST_VIDEO_COLOR_PRIMARIES_BT709,
        GST_VIDEO_COLOR_PRIMARIES_BT470BG, GST_VIDEO_COLOR_PRIMARIES_SMPTE170M,
        GST_VIDEO_COLOR_PRIMARIES_SMPTE240M};
    const guint number = compat::numberOf(colorimetry.primaries);
    static const auto *const known =
        static_cast<GEnumClass *>(g_type_class_ref(GST_TYPE_VIDEO_COLOR_PRIMARIES));
    if (std::count(kOrdinary.begin(), kOrdinary.end(), number) != 0 ||
        number > static_cast<guint>(known->maximum))
        return {};
    const GstVideoColorPrimariesInfo &info =
        *gst_video_color_primaries_get_info(colorimetry.primaries);
    return {{info.Rx, info.Gx, info.Bx, info.Wx}, {info.Ry, info.Gy, info.By, info.Wy}};
}

ColorSpace spaceOf(const GstVideoColorimetry &colorimetry)
{
    return {compat::transferOf(colorimetry), primariesOf(colorimetry)};
}

bool isUltraHighDefinition(const GstCaps *caps)
{
    constexpr int kLeastRows = 2160;
    int height = 0;
    gst_structure_get_int(gst_caps_get_structure(caps, 0), "height", &height);
    return height >= kLeastRows;
}

// Before 1.20, GStreamer itself tags all video of that height as BT.2020.
bool primariesMayBeAGuess(const GstCaps *caps)
{
    return !compat::runsOnAtLeast(20) && isUltraHighDefinition(caps) &&
           !colorSpaceOf(caps).isHdr() &&
           statedColorimetry(caps).primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020;
}

Ref<GstCaps> withoutHdrMetadata(const GstCaps *caps)
{
    Ref<GstCaps> copy(gst_caps_copy(caps));
    removeHdrMetadata(gst_caps_get_structure(copy.get(), 0));
    return copy;
}

} // namespace

ColorSpace colorSpaceOf(const GstCaps *caps)
{
    return spaceOf(statedColorimetry(caps));
}

void preferColorSpace(Ref<GstCaps> &caps, const ColorSpace &wanted)
{
    const Ref<GstCaps> each(gst_caps_new_empty());
    const auto take = [&](const GValue *value) {
        GstVideoColorimetry colorimetry{};
        if (G_VALUE_HOLDS_STRING(value) &&
            gst_video_colorimetry_from_string(&colorimetry, g_value_get_string(value)) &&
            spaceOf(colorimetry) == wanted)
            gst_caps_append_structure(each.get(),
                                      gst_structure_new("video/x-raw", "colorimetry", G_TYPE_STRING,
                                                        g_value_get_string(value), nullptr));
    };
    for (guint index = 0; index < gst_caps_get_size(caps.get()); index++) {
        const GValue *named =
            gst_structure_get_value(gst_caps_get_structure(caps.get(), index), "colorimetry");
        // Such a structure comes before the others, and allows any space.
        if (!named && gst_caps_is_empty(each.get()))
            return;
        if (named && GST_VALUE_HOLDS_LIST(named)) {
            for (guint entry = 0; entry < gst_value_list_get_size(named); entry++)
                take(gst_value_list_get_value(named, entry));
        } else if (named) {
            take(named);
        }
    }
    if (!gst_caps_is_empty(each.get()))
        narrow(caps, Ref<GstCaps>(gst_caps_copy_nth(each.get(), 0)));
    else if (!(wanted == ColorSpace{}))
        preferColorSpace(caps, {});
}

Ref<GstCaps> withTrustedPrimaries(const GstCaps *in, const GstCaps *out, ColorManagement management)
{
    Ref<GstCaps> caps(gst_caps_copy(in));
    if (management == ColorManagement::Auto && primariesMayBeAGuess(in) &&
        !isUltraHighDefinition(out)) {
        GstVideoColorimetry colorimetry = statedColorimetry(in);
        colorimetry.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
        gst_caps_set_simple(caps.get(), "colorimetry", G_TYPE_STRING,
                            Ref<gchar>(gst_video_colorimetry_to_string(&colorimetry)).get(),
                            nullptr);
    }
    return caps;
}

bool becomesOrdinary(const GstCaps *in, const GstVideoFormatInfo &out, ColorManagement management)
{
    return management == ColorManagement::Auto && out.depth[0] < 10 &&
           !(colorSpaceOf(in) == ColorSpace{}) && !primariesMayBeAGuess(in);
}

void manageColors(chain::Request &request, const GstCaps *in, const ColorSpace &out,
                  ColorManagement management)
{
    if (management == ColorManagement::None)
        return;
    request.in.space = colorSpaceOf(in);
    request.out.space = out;
    if (primariesMayBeAGuess(in))
        request.in.space.primaries = out.primaries;
}

double peakOf(const GstCaps *caps)
{
    const double stated =
        colorSpaceOf(caps).transfer == Transfer::Pq ? compat::statedPeakOf(caps) : 0;
    return stated > 0 ? stated : kUsualPeak;
}

void removeHdrMetadata(GstStructure *structure)
{
    for (const char *field : kHdrMetadata)
        gst_structure_remove_field(structure, field);
}

void passHdrMetadata(GstCaps *out, const GstCaps *in)
{
    GstStructure *structure = gst_caps_get_structure(out, 0);
    const Transfer transfer = colorSpaceOf(out).transfer;
    if (transfer == Transfer::Sdr || transfer != colorSpaceOf(in).transfer)
        return;
    for (const char *field : kHdrMetadata) {
        const GValue *value = gst_structure_get_value(gst_caps_get_structure(in, 0), field);
        if (value && !gst_structure_has_field(structure, field))
            gst_structure_set_value(structure, field, value);
    }
}

bool differOnlyInHdrMetadata(const GstCaps *one, const GstCaps *other)
{
    return gst_caps_is_equal(withoutHdrMetadata(one).get(), withoutHdrMetadata(other).get());
}

} // namespace clvideo
