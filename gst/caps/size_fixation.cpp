// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/size_fixation.h"

#include "caps/video_caps.h"

#include <algorithm>
#include <numeric>

namespace clvideo {
namespace {

constexpr const char *kAspect = "pixel-aspect-ratio";

bool isFixed(const GstStructure *allowed, const char *field)
{
    const GValue *value = gst_structure_get_value(allowed, field);
    return value && gst_value_is_fixed(value);
}

int nearestLength(const GstStructure *allowed, const char *field, int wanted)
{
    const Ref<GstStructure> copy(gst_structure_copy(allowed));
    gst_structure_fixate_field_nearest_int(copy.get(), field, wanted);
    gst_structure_get_int(copy.get(), field, &wanted);
    return wanted;
}

PixelAspect nearestAspect(const GstStructure *allowed, PixelAspect wanted)
{
    if (!gst_structure_has_field(allowed, kAspect))
        return wanted;
    const Ref<GstStructure> copy(gst_structure_copy(allowed));
    gst_structure_fixate_field_nearest_fraction(copy.get(), kAspect, wanted.numerator,
                                                wanted.denominator);
    gst_structure_get_fraction(copy.get(), kAspect, &wanted.numerator, &wanted.denominator);
    return wanted.numerator > 0 ? wanted : PixelAspect{};
}

// Returns the pixel aspect ratio with which this size has the shape of `shown`.
PixelAspect aspectKeeping(const PictureShape &shown, int width, int height)
{
    const int64_t above = int64_t{shown.width} * height * shown.aspect.numerator;
    const int64_t below = int64_t{shown.height} * width * shown.aspect.denominator;
    const int64_t common = std::max<int64_t>(std::gcd(above, below), 1);
    // A ratio whose terms are too large for caps loses its last digits.
    const int64_t divisor = common * (1 + (std::max(above, below) / common - 1) / G_MAXINT);
    const auto term = [&](int64_t value) {
        return static_cast<int>(std::max<int64_t>(value / divisor, 1));
    };
    return {term(above), term(below)};
}

// Returns length * above / below, rounded, and at most G_MAXINT.
int scaled(int length, int64_t above, int64_t below)
{
    return static_cast<int>(
        std::min<guint64>(gst_util_uint64_scale_round(length, above, below), G_MAXINT));
}

} // namespace

PictureShape shapeOf(const GstCaps *caps)
{
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    PictureShape shape;
    gst_structure_get_int(structure, "width", &shape.width);
    gst_structure_get_int(structure, "height", &shape.height);
    gst_structure_get_fraction(structure, "pixel-aspect-ratio", &shape.aspect.numerator,
                               &shape.aspect.denominator);
    // A source that knows no ratio, such as multifilesrc, takes the lowest one that we offer.
    if (shape.aspect.numerator <= 0 || shape.aspect.denominator == G_MAXINT)
        shape.aspect = {};
    return shape;
}

PictureShape chooseShape(const GstStructure *allowed, const PictureShape &shown)
{
    const int width = nearestLength(allowed, "width", shown.width);
    const int height = nearestLength(allowed, "height", shown.height);
    const PixelAspect ideal = aspectKeeping(shown, width, height);
    const PixelAspect aspect = nearestAspect(allowed, ideal);

    // With that aspect ratio, one side must change by this factor to keep the shape.
    const int64_t above = int64_t{ideal.numerator} * aspect.denominator;
    const int64_t below = int64_t{ideal.denominator} * aspect.numerator;
    const int idealWidth = scaled(width, above, below);
    const int idealHeight = scaled(height, below, above);
    const PictureShape newWidth{nearestLength(allowed, "width", idealWidth), height, aspect};
    const PictureShape newHeight{width, nearestLength(allowed, "height", idealHeight), aspect};

    if (isFixed(allowed, "width"))
        return newHeight;
    if (isFixed(allowed, "height") || newWidth.width == idealWidth)
        return newWidth;
    if (newHeight.height == idealHeight)
        return newHeight;
    if (!isFixed(allowed, kAspect))
        return {width, height, aspect};
    // The shape cannot be kept, so the smaller error in area wins.
    return int64_t{width} * std::abs(newHeight.height - idealHeight) <
                   int64_t{height} * std::abs(newWidth.width - idealWidth)
               ? newHeight
               : newWidth;
}

bool narrowShape(Ref<GstCaps> &caps, const GstStructure *allowed, const PictureShape &shown)
{
    const auto [width, height, aspect] = chooseShape(allowed, shown);
    const bool named = gst_structure_has_field(allowed, kAspect) ||
                       gst_structure_has_field(gst_caps_get_structure(caps.get(), 0), kAspect) ||
                       aspect.numerator != aspect.denominator;
    if (!named)
        return narrow(caps, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height);
    return narrow(caps, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, kAspect,
                  GST_TYPE_FRACTION, aspect.numerator, aspect.denominator);
}

bool fixesSize(const GstStructure *structure)
{
    return gst_structure_has_field_typed(structure, "width", G_TYPE_INT) &&
           gst_structure_has_field_typed(structure, "height", G_TYPE_INT);
}

void openPixelAspect(GstStructure *structure)
{
    if (gst_structure_has_field(structure, kAspect))
        gst_structure_set(structure, kAspect, GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1,
                          nullptr);
}

} // namespace clvideo
