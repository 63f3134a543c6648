// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltensor/slots.h"

namespace clvideo {
namespace {

std::vector<FoundObject> numbered(const std::vector<Rect> &boxes)
{
    std::vector<FoundObject> objects;
    objects.reserve(boxes.size());
    for (const Rect &box : boxes)
        objects.push_back({static_cast<int>(objects.size()), 0, box});
    return objects;
}

bool hasLabel(const FoundObject &object, const std::vector<std::string> &labels)
{
    const char *own = object.label != 0 ? g_quark_to_string(object.label) : "";
    return std::find(labels.begin(), labels.end(), own) != labels.end();
}

} // namespace

std::vector<FoundObject> tileSlots(const convert::Tiling &tiling, const Rect &area)
{
    return area.empty() ? std::vector<FoundObject>() : numbered(tiling.tilesOf(area));
}

std::vector<FoundObject> regionSlots(const RegionSettings &settings, GstBuffer *frame,
                                     const Rect &picture, const Rect &area)
{
    const bool fromMetas = settings.regions.empty();
    // Metas count in the stored frame, and the property from the picture's corner.
    const Rect origin = fromMetas ? picture : Rect();
    const Rect bounds{origin.x + area.x, origin.y + area.y, area.width, area.height};
    std::vector<FoundObject> slots;
    for (const FoundObject &object : fromMetas ? objectsIn(frame) : numbered(settings.regions)) {
        if (area.empty() ||
            (fromMetas && !settings.labels.empty() && !hasLabel(object, settings.labels)))
            continue;
        const auto [x, y, width, height] = convert::withMargin(object.box, settings.margin, bounds);
        if (width > 0 && height > 0)
            slots.push_back({object.id, object.label, {x - origin.x, y - origin.y, width, height}});
    }
    return slots;
}

} // namespace clvideo
