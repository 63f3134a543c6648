// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltensor/tensor_caps.h"

#include "caps/caps_forms.h"
#include "files/excerpt.h"

#include <stdexcept>

namespace clvideo {
namespace {

// Returns nothing if the structure leaves the field open.
std::optional<std::string> stringField(const GstStructure *structure, const char *name)
{
    if (!gst_structure_has_field(structure, name))
        return std::nullopt;
    if (const gchar *text = gst_structure_get_string(structure, name))
        return text;
    // Without its type, GStreamer reads 28:28 as a set of flags.
    throw std::invalid_argument(std::string("The caps' ") + name + " must be a string. Write " +
                                name + "=(string) before the value");
}

// Returns the first reading of the dimensions that meets the request, or else the likeliest.
TensorShape readDimensions(const std::string &dimensions, TensorRequest request)
{
    request.type.reset();
    std::vector<TensorShape> shapes = parseTensorDimensions(dimensions);
    for (TensorShape &shape : shapes) {
        if (shape.channels == TensorChannels::Rgb && request.channels == TensorChannels::Bgr)
            shape.channels = TensorChannels::Bgr;
        if (request.unmetBy(shape).empty())
            return shape;
    }
    return shapes.front();
}

// Returns the shape that the structure fixes, with the rest from `fallback`.
TensorShape shapeIn(const GstStructure *structure, const TensorRequest &request,
                    const TensorShape &fallback)
{
    const std::optional<std::string> dimensions = stringField(structure, "dimensions");
    const std::optional<std::string> type = stringField(structure, "types");
    TensorShape shape = dimensions ? readDimensions(*dimensions, request) : fallback;
    shape.type = type ? parseTensorType(*type) : fallback.type;
    if (shape.bytes() >= kFrameByteLimit) {
        throw std::invalid_argument("A " + shape.dimensions() + " tensor of " + nameOf(shape.type) +
                                    " has " + std::to_string(shape.bytes()) +
                                    " bytes, and a tensor must be under 2 GiB");
    }
    return shape;
}

// `choice` has one structure, with no list.
TensorChoice fixateChoice(Ref<GstCaps> choice, const TensorRequest &request,
                          const TensorShape &fallback)
{
    GstStructure *structure = gst_caps_get_structure(choice.get(), 0);
    const bool sizeIsFixed = gst_structure_has_field(structure, "dimensions") ||
                             (request.width > 0 && request.height > 0);
    if (request.source == TensorSource::Regions && !sizeIsFixed) {
        throw std::invalid_argument("source=regions needs a tensor size. Set width and height, or "
                                    "give dimensions in the caps downstream");
    }
    const TensorShape shape = shapeIn(structure, request, request.applyTo(fallback));
    if (const std::string unmet = request.unmetBy(shape); !unmet.empty()) {
        throw std::invalid_argument("Downstream asks for " +
                                    files::excerpt(textOf(choice.get()), files::kLongestSentence) +
                                    ", which contradicts " + unmet);
    }
    if (request.source == TensorSource::Frame && shape.batch > 1) {
        const std::string asker = request.batch > 0
                                      ? "The property batch asks"
                                      : "The dimensions " + shape.dimensions() + " ask";
        throw std::invalid_argument(asker + " for several pictures, and source=frame needs a batch "
                                            "of 1. Set source=regions or source=tiles");
    }
    for (const auto &[field, text] : {std::pair{"types", std::string(nameOf(shape.type))},
                                      {"dimensions", shape.dimensions()}}) {
        if (!gst_structure_has_field(structure, field))
            gst_structure_set(structure, field, G_TYPE_STRING, text.c_str(), nullptr);
    }
    return {Ref<GstCaps>(gst_caps_fixate(choice.release())), sizeIsFixed};
}

// Appends a structure for each combination of the entries in the lists of `structure`. Unlike
// gst_caps_normalize(), this keeps downstream's order of preference.
void appendEachChoice(GstCaps *choices, const GstStructure *structure)
{
    for (const char *field : {"dimensions", "types"}) {
        const GValue *list = gst_structure_get_value(structure, field);
        if (!list || !GST_VALUE_HOLDS_LIST(list))
            continue;
        for (guint index = 0; index < gst_value_list_get_size(list); index++) {
            const Ref<GstStructure> one(gst_structure_copy(structure));
            gst_structure_set_value(one.get(), field, gst_value_list_get_value(list, index));
            appendEachChoice(choices, one.get());
        }
        return;
    }
    gst_caps_append_structure(choices, gst_structure_copy(structure));
}

} // namespace

Ref<GstCaps> tensorSourceCaps()
{
    return Ref<GstCaps>(gst_caps_new_simple("other/tensors", "format", G_TYPE_STRING, "static",
                                            "num_tensors", G_TYPE_INT, 1, "framerate",
                                            GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, nullptr));
}

Ref<GstCaps> withFrameRatesOf(const GstCaps *from, const GstCaps *to)
{
    GstCaps *result = gst_caps_new_empty();
    for (guint index = 0; index < gst_caps_get_size(from); index++) {
        GstCaps *limited = gst_caps_copy(to);
        if (const GValue *rate =
                gst_structure_get_value(gst_caps_get_structure(from, index), "framerate"))
            gst_caps_set_value(limited, "framerate", rate);
        result = gst_caps_merge(result, limited);
    }
    return Ref<GstCaps>(result);
}

TensorChoice chooseTensorCaps(const GstCaps *choices, const TensorRequest &request,
                              const TensorShape &fallback)
{
    const Ref<GstCaps> each(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(choices); index++)
        appendEachChoice(each.get(), gst_caps_get_structure(choices, index));
    if (gst_caps_is_empty(each.get()))
        throw std::invalid_argument("Downstream's list of dimensions or of types is empty");

    std::string firstCause;
    for (guint index = 0; index < gst_caps_get_size(each.get()); index++) {
        try {
            return fixateChoice(Ref<GstCaps>(gst_caps_copy_nth(each.get(), index)), request,
                                fallback);
        } catch (const std::invalid_argument &refusal) {
            if (firstCause.empty())
                firstCause = refusal.what();
        }
    }
    throw std::invalid_argument(firstCause);
}

TensorShape tensorShapeOf(const GstCaps *caps, const TensorRequest &request)
{
    const TensorShape shape = shapeIn(gst_caps_get_structure(caps, 0), request, {});
    if (shape.bytes() == 0)
        throw std::invalid_argument("A tensor's caps need dimensions");
    return shape;
}

} // namespace clvideo
