// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/map_meta.h"

namespace clvideo {
namespace {

struct MapMeta {
    GstMeta parent;
    uint64_t owner;
    std::vector<PictureMap> maps;
};

MapMeta &self(GstMeta *meta)
{
    return *reinterpret_cast<MapMeta *>(meta);
}

gboolean initMeta(GstMeta *meta, gpointer /*params*/, GstBuffer * /*buffer*/)
{
    self(meta).owner = 0;
    new (&self(meta).maps) std::vector<PictureMap>();
    return TRUE;
}

void freeMeta(GstMeta *meta, GstBuffer * /*buffer*/)
{
    std::destroy_at(&self(meta).maps);
}

// The map is about its owner's output, whatever happens to the picture later.
gboolean transformMeta(GstBuffer *to, GstMeta *meta, GstBuffer * /*from*/, GQuark /*type*/,
                       gpointer /*data*/)
try {
    addMapMeta(to, self(meta).owner, self(meta).maps);
    return TRUE;
} catch (const std::bad_alloc &) {
    return FALSE;
}

const GstMetaInfo *metaInfo()
{
    static const gchar *noTags[] = {nullptr}; // GStreamer does not take these as constants.
    static const GstMetaInfo *const info =
        gst_meta_register(gst_meta_api_type_register("GstClVideoMapMetaAPI", noTags),
                          "GstClVideoMapMeta", sizeof(MapMeta), initMeta, freeMeta, transformMeta);
    return info;
}

MapMeta *find(GstBuffer *buffer, uint64_t owner)
{
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta_filtered(buffer, &state, metaInfo()->api)) {
        if (self(meta).owner == owner)
            return &self(meta);
    }
    return nullptr;
}

} // namespace

void addMapMeta(GstBuffer *buffer, uint64_t owner, std::vector<PictureMap> maps)
{
    // A frame that goes round a loop keeps only the latest.
    MapMeta *known = find(buffer, owner);
    MapMeta &meta = known ? *known : self(gst_buffer_add_meta(buffer, metaInfo(), nullptr));
    meta.owner = owner;
    meta.maps = std::move(maps);
}

const std::vector<PictureMap> *findMapMeta(GstBuffer *buffer, uint64_t owner)
{
    const MapMeta *meta = find(buffer, owner);
    return meta ? &meta->maps : nullptr;
}

} // namespace clvideo
