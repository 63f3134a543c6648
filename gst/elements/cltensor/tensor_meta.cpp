// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltensor/tensor_meta.h"

#include "metas/detection_message.h"

namespace clvideo {
namespace {

constexpr const char *kName = "GstClVideoTensorMeta";
const gchar *noTags[] = {nullptr}; // GStreamer does not take these as constants.

// Every language binding can read a custom meta, but older versions have none.
#if GST_CHECK_VERSION(1, 20, 0)

GstStructure *addStructure(GstBuffer *buffer)
{
    [[maybe_unused]] static const GstMetaInfo *const info =
        gst_meta_register_custom(kName, noTags, nullptr, nullptr, nullptr);
    return gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, kName));
}

GstStructure *findStructure(GstBuffer *buffer)
{
    GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, kName);
    return meta ? gst_custom_meta_get_structure(meta) : nullptr;
}

#else

struct TensorMeta {
    GstMeta parent;
    GstStructure *structure;
};

GstStructure *&structureOf(GstMeta *meta)
{
    return reinterpret_cast<TensorMeta *>(meta)->structure;
}

gboolean initMeta(GstMeta *meta, gpointer original, GstBuffer * /*buffer*/)
{
    structureOf(meta) = original ? gst_structure_copy(static_cast<GstStructure *>(original))
                                 : gst_structure_new_empty(kName);
    return TRUE;
}

void freeMeta(GstMeta *meta, GstBuffer * /*buffer*/)
{
    gst_structure_free(structureOf(meta));
}

gboolean transformMeta(GstBuffer *to, GstMeta *meta, GstBuffer * /*from*/, GQuark type,
                       gpointer /*data*/)
{
    return GST_META_TRANSFORM_IS_COPY(type) &&
           gst_buffer_add_meta(to, meta->info, structureOf(meta));
}

const GstMetaInfo *metaInfo()
{
    static const GstMetaInfo *const info =
        gst_meta_register(gst_meta_api_type_register("GstClVideoTensorMetaAPI", noTags), kName,
                          sizeof(TensorMeta), initMeta, freeMeta, transformMeta);
    return info;
}

GstStructure *addStructure(GstBuffer *buffer)
{
    return structureOf(gst_buffer_add_meta(buffer, metaInfo(), nullptr));
}

GstStructure *findStructure(GstBuffer *buffer)
{
    GstMeta *meta = gst_buffer_get_meta(buffer, metaInfo()->api);
    return meta ? structureOf(meta) : nullptr;
}

#endif

// Each number is a field, which is the easiest to read in any language.
void setAffineMap(GstStructure *structure, const PictureMap &map)
{
    const std::optional<AffineMap> toInput = map.affine();
    if (!toInput)
        return;
    const auto [a, b, c, d, e, f] = *toInput;
    gst_structure_set(structure, "a", G_TYPE_DOUBLE, a, "b", G_TYPE_DOUBLE, b, "c", G_TYPE_DOUBLE,
                      c, "d", G_TYPE_DOUBLE, d, "e", G_TYPE_DOUBLE, e, "f", G_TYPE_DOUBLE, f,
                      nullptr);
}

GstStructure *newSlot(const FoundObject &slot, const PictureMap &map)
{
    // A structure takes only UTF-8, and a quark may hold any bytes.
    const Ref<gchar> label(
        g_utf8_make_valid(slot.label != 0 ? g_quark_to_string(slot.label) : "", -1));
    GstStructure *fields = gst_structure_new("slot", "id", G_TYPE_INT, slot.id, "label",
                                             G_TYPE_STRING, label.get(), nullptr);
    if (!slot.box.empty())
        setBoxFields(fields, slot.box);
    setAffineMap(fields, map);
    return fields;
}

} // namespace

void addTensorMeta(GstBuffer *buffer, const std::vector<PictureMap> &maps, const FoundObject *slots,
                   bool last)
{
    GstStructure *structure = addStructure(buffer);
    setAffineMap(structure, maps.front());
    std::vector<Ref<GstStructure>> entries;
    entries.reserve(maps.size());
    for (const PictureMap &map : maps)
        entries.emplace_back(newSlot(*slots++, map));
    setStructures(structure, "slots", std::move(entries));
    gst_structure_set(structure, "last", G_TYPE_BOOLEAN, last ? TRUE : FALSE, nullptr);
}

const GstStructure *findTensorMeta(GstBuffer *buffer)
{
    return findStructure(buffer);
}

std::optional<AffineMap> affineMapIn(const GstStructure *structure)
{
    AffineMap map;
    if (!gst_structure_get(structure, "a", G_TYPE_DOUBLE, &map.a, "b", G_TYPE_DOUBLE, &map.b, "c",
                           G_TYPE_DOUBLE, &map.c, "d", G_TYPE_DOUBLE, &map.d, "e", G_TYPE_DOUBLE,
                           &map.e, "f", G_TYPE_DOUBLE, &map.f, nullptr))
        return std::nullopt;
    return map;
}

} // namespace clvideo
