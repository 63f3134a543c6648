// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/clhoggrad/hog_caps.h"

#include "caps/video_caps.h"

#include <functional>

namespace clvideo {
namespace {

constexpr const char *kGradient = "application/x-hog-gradient";
constexpr const char *kBlocks = "application/x-hog-blocks";

struct Span {
    int low;
    int high;
};

using Convert = std::function<Span(Span)>;

// Converts each integer or range in `value`, and appends the results to `list`.
void convertInto(GValue *list, const GValue *value, const Convert &convert)
{
    if (GST_VALUE_HOLDS_LIST(value)) {
        for (guint index = 0; index < gst_value_list_get_size(value); index++)
            convertInto(list, gst_value_list_get_value(value, index), convert);
        return;
    }
    const Span to =
        convert(G_VALUE_HOLDS_INT(value)
                    ? Span{g_value_get_int(value), g_value_get_int(value)}
                    : Span{gst_value_get_int_range_min(value), gst_value_get_int_range_max(value)});
    if (to.low > to.high)
        return;
    GValue converted = G_VALUE_INIT;
    if (to.low == to.high)
        g_value_set_int(g_value_init(&converted, G_TYPE_INT), to.low);
    else
        gst_value_set_int_range(g_value_init(&converted, GST_TYPE_INT_RANGE), to.low, to.high);
    gst_value_list_append_and_take_value(list, &converted);
}

using SizeFields = std::array<const char *, 2>;

SizeFields sizeFields(const GstStructure *structure)
{
    return gst_structure_has_name(structure, kBlocks) ? SizeFields{"blocks-x", "blocks-y"}
                                                      : SizeFields{"width", "height"};
}

// Returns a structure called `name` with the frame rate and the converted size of `from`. Returns
// null if no valid size remains.
Ref<GstStructure> renamed(const GstStructure *from, const char *name, const Convert &convert)
{
    Ref<GstStructure> to(gst_structure_new_empty(name));
    for (size_t axis = 0; axis < 2; axis++) {
        GValue list = G_VALUE_INIT;
        convertInto(g_value_init(&list, GST_TYPE_LIST),
                    gst_structure_get_value(from, sizeFields(from)[axis]), convert);
        const guint count = gst_value_list_get_size(&list);
        if (count > 0) {
            gst_structure_set_value(to.get(), sizeFields(to.get())[axis],
                                    count == 1 ? gst_value_list_get_value(&list, 0) : &list);
        }
        g_value_unset(&list);
        if (count == 0)
            return nullptr;
    }
    gst_structure_set_value(to.get(), "framerate", gst_structure_get_value(from, "framerate"));
    return to;
}

Span unchanged(Span span)
{
    return span;
}

// The result has no planes unless the size is fixed.
Geometry geometryOf(const GstStructure *structure)
{
    int x = 0;
    int y = 0;
    int bins = 0;
    if (!gst_structure_get(structure, sizeFields(structure)[0], G_TYPE_INT, &x,
                           sizeFields(structure)[1], G_TYPE_INT, &y, "bins", G_TYPE_INT, &bins,
                           nullptr))
        return {};
    return gst_structure_has_name(structure, kBlocks) ? hog::blockGeometry(x, y, bins)
                                                      : hog::gradientGeometry(x, y);
}

bool withinByteLimit(const Geometry &geometry)
{
    uint64_t bytes = 0;
    for (int plane = 0; plane < geometry.planeCount; plane++)
        bytes += geometry.planes[plane].span();
    return bytes < kFrameByteLimit;
}

void applySettings(GstStructure *structure, const hog::Settings &settings)
{
    gst_structure_set(structure, "bins", G_TYPE_INT, settings.bins, "signed", G_TYPE_BOOLEAN,
                      static_cast<gboolean>(settings.isSigned), nullptr);
    if (gst_structure_has_name(structure, kBlocks))
        gst_structure_set(structure, "cell-size", G_TYPE_INT, settings.cellSize, nullptr);
}

Ref<GstCaps> glyphCaps()
{
    return templateCaps("video/x-raw", rgbFamilyNames());
}

} // namespace

Ref<GstCaps> hogSourceCaps()
{
    Ref<GstCaps> caps(gst_caps_new_empty());
    for (const char *name : {kGradient, kBlocks}) {
        GstStructure *structure = gst_structure_new_empty(name);
        const int most = name == kBlocks ? kMaxDimension / hog::kMinCellSize - 1 : kMaxDimension;
        for (const char *field : sizeFields(structure))
            gst_structure_set(structure, field, GST_TYPE_INT_RANGE, 1, most, nullptr);
        gst_structure_set(structure, "bins", GST_TYPE_INT_RANGE, hog::kMinBins, hog::kMaxBins,
                          nullptr);
        if (name == kBlocks) {
            gst_structure_set(structure, "cell-size", GST_TYPE_INT_RANGE, hog::kMinCellSize,
                              hog::kMaxCellSize, nullptr);
        }
        GValue either = G_VALUE_INIT;
        g_value_init(&either, GST_TYPE_LIST);
        for (const bool isSigned : {false, true}) {
            GValue each = G_VALUE_INIT;
            g_value_set_boolean(g_value_init(&each, G_TYPE_BOOLEAN), isSigned);
            gst_value_list_append_and_take_value(&either, &each);
        }
        gst_structure_take_value(structure, "signed", &either);
        gst_structure_set(structure, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1,
                          nullptr);
        gst_caps_append_structure(caps.get(), structure);
    }
    gst_caps_append(caps.get(), glyphCaps().release());
    return caps;
}

Ref<GstCaps> hogOutputsFor(const GstCaps *video, const hog::Settings &settings)
{
    const Convert toBlocks = [&](Span pixels) {
        return Span{std::max(1, settings.blocksIn(pixels.low)), settings.blocksIn(pixels.high)};
    };
    Ref<GstCaps> glyphs = withFormatsOf(video, glyphCaps().get());
    GstCaps *outputs = gst_caps_new_empty();
    for (const char *name : {kGradient, kBlocks}) {
        for (guint index = 0; index < gst_caps_get_size(glyphs.get()); index++) {
            Ref<GstStructure> output = renamed(gst_caps_get_structure(glyphs.get(), index), name,
                                               name == kBlocks ? toBlocks : unchanged);
            if (!output)
                continue;
            applySettings(output.get(), settings);
            if (withinByteLimit(geometryOf(output.get())))
                outputs = gst_caps_merge_structure(outputs, output.release());
        }
    }
    return Ref<GstCaps>(gst_caps_merge(outputs, glyphs.release()));
}

Ref<GstCaps> hogInputsFor(const GstCaps *outputs, const hog::Settings &settings)
{
    const Convert toPixels = [&](Span blocks) {
        return Span{(blocks.low + 1) * settings.cellSize,
                    (blocks.high + 2) * settings.cellSize - 1};
    };
    const Ref<GstCaps> inputs(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(outputs); index++) {
        const GstStructure *output = gst_caps_get_structure(outputs, index);
        if (gst_structure_has_name(output, "video/x-raw")) {
            gst_caps_append_structure(inputs.get(), gst_structure_copy(output));
            continue;
        }
        const Ref<GstStructure> ours(gst_structure_copy(output));
        applySettings(ours.get(), settings);
        if (!gst_structure_can_intersect(ours.get(), output) ||
            !withinByteLimit(geometryOf(ours.get())))
            continue;
        const bool blocks = gst_structure_has_name(output, kBlocks);
        gst_caps_append_structure(
            inputs.get(), renamed(output, "video/x-raw", blocks ? toPixels : unchanged).release());
    }
    return withFormatsOf(inputs.get(), analysisCaps().get());
}

hog::Output hogOutputOf(const GstCaps *caps)
{
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    if (gst_structure_has_name(structure, kGradient))
        return hog::Output::Gradient;
    return gst_structure_has_name(structure, kBlocks) ? hog::Output::Blocks : hog::Output::Glyphs;
}

hog::Settings hogSettingsOf(const GstCaps *caps, hog::Settings settings)
{
    const hog::Output output = hogOutputOf(caps);
    if (output == hog::Output::Glyphs)
        return settings;
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    gboolean isSigned = FALSE;
    gst_structure_get(structure, "bins", G_TYPE_INT, &settings.bins, "signed", G_TYPE_BOOLEAN,
                      &isSigned, nullptr);
    settings.isSigned = isSigned;
    if (output == hog::Output::Blocks)
        gst_structure_get_int(structure, "cell-size", &settings.cellSize);
    return settings;
}

TightFormat hogFormatOf(const GstCaps *caps)
{
    const Geometry geometry = geometryOf(gst_caps_get_structure(caps, 0));
    if (geometry.planeCount == 0 || !withinByteLimit(geometry))
        throw std::invalid_argument("HOG caps need a size and bins, and a frame under 2 GiB");
    return TightFormat(geometry);
}

} // namespace clvideo
