// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltensor/tensor_meta.h"

namespace clvideo {
namespace {

constexpr const char *kName = "GstClVideoTensorMeta";
const gchar *noTags[] = {nullptr}; // GStreamer does not take these as constants.

} // namespace

// Every language binding can read a custom meta, but older versions have none.
#if GST_CHECK_VERSION(1, 20, 0)

void addTensorMeta(GstBuffer *buffer, const std::optional<AffineMap> &toInput)
{
    [[maybe_unused]] static const GstMetaInfo *const info =
        gst_meta_register_custom(kName, noTags, nullptr, nullptr, nullptr);
    GstCustomMeta *meta = gst_buffer_add_custom_meta(buffer, kName);
    if (!toInput)
        return;
    // Python cannot read a GstValueArray without gst-python, so each number is a field.
    const auto [a, b, c, d, e, f] = *toInput;
    gst_structure_set(gst_custom_meta_get_structure(meta), "a", G_TYPE_DOUBLE, a, "b",
                      G_TYPE_DOUBLE, b, "c", G_TYPE_DOUBLE, c, "d", G_TYPE_DOUBLE, d, "e",
                      G_TYPE_DOUBLE, e, "f", G_TYPE_DOUBLE, f, nullptr);
}

std::optional<AffineMap> readTensorMeta(GstBuffer *buffer)
{
    GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, kName);
    AffineMap map;
    if (!meta ||
        !gst_structure_get(gst_custom_meta_get_structure(meta), "a", G_TYPE_DOUBLE, &map.a, "b",
                           G_TYPE_DOUBLE, &map.b, "c", G_TYPE_DOUBLE, &map.c, "d", G_TYPE_DOUBLE,
                           &map.d, "e", G_TYPE_DOUBLE, &map.e, "f", G_TYPE_DOUBLE, &map.f, nullptr))
        return std::nullopt;
    return map;
}

#else

namespace {

struct TensorMeta {
    GstMeta parent;
    std::optional<AffineMap> toInput;
};

gboolean initMeta(GstMeta *meta, gpointer /*params*/, GstBuffer * /*buffer*/)
{
    new (&reinterpret_cast<TensorMeta *>(meta)->toInput) std::optional<AffineMap>();
    return TRUE;
}

gboolean transformMeta(GstBuffer *to, GstMeta *meta, GstBuffer * /*from*/, GQuark type,
                       gpointer /*data*/)
{
    if (!GST_META_TRANSFORM_IS_COPY(type))
        return FALSE;
    addTensorMeta(to, reinterpret_cast<TensorMeta *>(meta)->toInput);
    return TRUE;
}

const GstMetaInfo *metaInfo()
{
    static const GstMetaInfo *const info =
        gst_meta_register(gst_meta_api_type_register("GstClVideoTensorMetaAPI", noTags), kName,
                          sizeof(TensorMeta), initMeta, nullptr, transformMeta);
    return info;
}

} // namespace

void addTensorMeta(GstBuffer *buffer, const std::optional<AffineMap> &toInput)
{
    reinterpret_cast<TensorMeta *>(gst_buffer_add_meta(buffer, metaInfo(), nullptr))->toInput =
        toInput;
}

std::optional<AffineMap> readTensorMeta(GstBuffer *buffer)
{
    const GstMeta *meta = gst_buffer_get_meta(buffer, metaInfo()->api);
    if (!meta)
        return std::nullopt;
    return reinterpret_cast<const TensorMeta *>(meta)->toInput;
}

#endif

} // namespace clvideo
