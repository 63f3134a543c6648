// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/caps_forms.h"

#include "base/compat.h"

#include <gst/allocators/gstdmabuf.h>

#include <initializer_list>

namespace clvideo {
namespace {

constexpr const char *kDrm = "DMA_DRM";

bool hasFeature(const GstCaps *caps, guint index)
{
    return namesFeature(caps, index, GST_CAPS_FEATURE_MEMORY_DMABUF);
}

// Returns whether the features are those of system memory, perhaps with single fields or overlays.
bool isInSystemMemory(const GstCaps *caps, guint index)
{
    guint known = 0;
    for (const char *feature : {GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY, kFieldsFeature,
                                GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION})
        known += namesFeature(caps, index, feature) ? 1 : 0;
    return known > 0 && known == gst_caps_features_get_size(gst_caps_get_features(caps, index));
}

bool hasNoFeature(const GstCaps *caps, guint index)
{
    const GstCapsFeatures *features = gst_caps_get_features(caps, index);
    return gst_caps_features_is_any(features) ||
           gst_caps_features_is_equal(features, GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY);
}

using Rename = Ref<gchar> (*)(const gchar *);

void renameInto(GValue *list, const GValue *value, Rename rename)
{
    if (GST_VALUE_HOLDS_LIST(value)) {
        for (guint index = 0; index < gst_value_list_get_size(value); index++)
            renameInto(list, gst_value_list_get_value(value, index), rename);
    } else if (Ref<gchar> name =
                   G_VALUE_HOLDS_STRING(value) ? rename(g_value_get_string(value)) : nullptr) {
        GValue entry = G_VALUE_INIT;
        g_value_take_string(g_value_init(&entry, G_TYPE_STRING), name.release());
        gst_value_list_append_and_take_value(list, &entry);
    }
}

// Moves the formats to the field `to` and translates their names. Returns whether any format has a
// translation.
bool moveFormats(GstStructure *structure, const char *from, const char *to, Rename rename)
{
    GValue list = G_VALUE_INIT;
    g_value_init(&list, GST_TYPE_LIST);
    if (const GValue *formats = gst_structure_get_value(structure, from))
        renameInto(&list, formats, rename);
    gst_structure_remove_field(structure, from);
    const guint count = gst_value_list_get_size(&list);
    if (count > 0)
        gst_structure_set_value(structure, to,
                                count == 1 ? gst_value_list_get_value(&list, 0) : &list);
    g_value_unset(&list);
    return count > 0;
}

void appendWithFeature(GstCaps *caps, Ref<GstStructure> structure)
{
    gst_caps_append_structure_full(caps, structure.release(),
                                   gst_caps_features_from_string(GST_CAPS_FEATURE_MEMORY_DMABUF));
}

} // namespace

bool namesFeature(const GstCaps *caps, guint index, const char *feature)
{
    const GstCapsFeatures *features = gst_caps_get_features(caps, index);
    return !gst_caps_features_is_any(features) && gst_caps_features_contains(features, feature);
}

bool promisesDmabuf(const GstCaps *fixed)
{
    return hasFeature(fixed, 0);
}

Ref<GstCaps> plainForm(const GstCaps *caps)
{
    GstCaps *plain = gst_caps_new_empty();
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        Ref<GstStructure> structure(gst_structure_copy(gst_caps_get_structure(caps, index)));
        if (g_strcmp0(gst_structure_get_string(structure.get(), "format"), kDrm) != 0 ||
            moveFormats(structure.get(), "drm-format", "format", compat::formatOfDrmName)) {
            gst_structure_remove_field(structure.get(), "drm-format");
            const bool keepsFeatures = !hasNoFeature(caps, index) && isInSystemMemory(caps, index);
            plain = gst_caps_merge_structure_full(
                plain, structure.release(),
                keepsFeatures ? gst_caps_features_copy(gst_caps_get_features(caps, index))
                              : nullptr);
        }
    }
    return Ref<GstCaps>(plain);
}

Ref<GstCaps> dmabufForms(const GstCaps *plain)
{
    Ref<GstCaps> forms(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(plain); index++) {
        if (!hasNoFeature(plain, index))
            continue;
        const GstStructure *structure = gst_caps_get_structure(plain, index);
        Ref<GstStructure> drm(gst_structure_copy(structure));
        if (gst_structure_has_name(structure, "video/x-raw") &&
            moveFormats(drm.get(), "format", "drm-format", compat::drmNameOfFormat)) {
            gst_structure_set(drm.get(), "format", G_TYPE_STRING, kDrm, nullptr);
            appendWithFeature(forms.get(), std::move(drm));
        }
        if (g_str_has_prefix(gst_structure_get_name(structure), "video/"))
            appendWithFeature(forms.get(), Ref<GstStructure>(gst_structure_copy(structure)));
    }
    return forms;
}

Ref<GstCaps> everyForm(const GstCaps *plain)
{
    Ref<GstCaps> all(gst_caps_copy(plain));
    gst_caps_append(all.get(), dmabufForms(plain).release());
    return all;
}

Ref<GstCaps> alsoWithOverlays(const GstCaps *caps)
{
    Ref<GstCaps> all(gst_caps_copy(caps));
    const auto append = [&](guint index, const char *memory) {
        GstCapsFeatures *features = gst_caps_features_from_string(memory);
        gst_caps_features_add(features, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
        gst_caps_append_structure_full(
            all.get(), gst_structure_copy(gst_caps_get_structure(caps, index)), features);
    };
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        const bool dmabuf = hasFeature(caps, index);
        append(index,
               dmabuf ? GST_CAPS_FEATURE_MEMORY_DMABUF : GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
        // Caps may leave system memory unnamed, and then count as different.
        if (!dmabuf)
            append(index, "");
    }
    return all;
}

Ref<GstCaps> withoutOverlays(const GstCaps *caps)
{
    GstCaps *rest = gst_caps_new_empty();
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        rest = gst_caps_merge_structure_full(
            rest, gst_structure_copy(gst_caps_get_structure(caps, index)),
            hasFeature(caps, index) ? gst_caps_features_from_string(GST_CAPS_FEATURE_MEMORY_DMABUF)
                                    : nullptr);
    }
    return Ref<GstCaps>(rest);
}

Ref<GstCaps> withoutDmabuf(const GstCaps *caps)
{
    Ref<GstCaps> kept(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        if (!hasFeature(caps, index))
            gst_caps_append(kept.get(), gst_caps_copy_nth(caps, index));
    }
    return kept;
}

Ref<GstCaps> mappableOf(const GstCaps *caps)
{
    Ref<GstCaps> kept(gst_caps_new_empty());
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        const GstCapsFeatures *features = gst_caps_get_features(caps, index);
        if (hasNoFeature(caps, index) || isInSystemMemory(caps, index) ||
            (hasFeature(caps, index) && gst_caps_features_get_size(features) == 1))
            gst_caps_append(kept.get(), gst_caps_copy_nth(caps, index));
    }
    return kept;
}

Ref<GstCaps> intersect(const GstCaps *first, const GstCaps *second)
{
    return Ref<GstCaps>(gst_caps_intersect_full(
        const_cast<GstCaps *>(first), const_cast<GstCaps *>(second), GST_CAPS_INTERSECT_FIRST));
}

Ref<GstCaps> possibleOn(GstPad *pad, GstCaps *caps)
{
    return intersect(caps, Ref<GstCaps>(gst_pad_get_pad_template_caps(pad)).get());
}

Ref<GstCaps> applyFilter(GstCaps *caps, GstCaps *filter, GstPadDirection direction)
{
    Ref<GstCaps> shared = intersect(filter, caps);
    if (direction == GST_PAD_SINK || gst_caps_is_any(filter))
        return shared;
    // Upstream gets plain caps if possible. Decoders prefer dmabuf caps, but with those, old
    // decoders send tiled frames without saying so, and new ones fail if the sink does not support
    // video meta.
    Ref<GstCaps> plain = withoutDmabuf(shared.get());
    return gst_caps_is_empty(plain.get()) ? std::move(shared) : std::move(plain);
}

std::string textOf(const GstCaps *caps)
{
    return Ref<gchar>(gst_caps_to_string(caps)).get();
}

} // namespace clvideo
