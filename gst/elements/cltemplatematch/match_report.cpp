// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltemplatematch/match_report.h"

#include "metas/detection_message.h"

namespace clvideo {
namespace {

void setHitFields(GstStructure *structure, const match::Hit &hit)
{
    setBoxFields(structure, hit.box);
    gst_structure_set(structure, "result", G_TYPE_DOUBLE, hit.result, nullptr);
}

Ref<GstStructure> structureOf(const match::Hit &hit)
{
    Ref<GstStructure> structure(gst_structure_new("match", "template", G_TYPE_STRING,
                                                  hit.source->name.c_str(), "index", G_TYPE_UINT,
                                                  hit.source->index, nullptr));
    setHitFields(structure.get(), hit);
    if (const std::optional<detection::Outline> &outline = hit.outline) {
        gst_structure_set(structure.get(), "center-x", G_TYPE_DOUBLE, outline->center.x, "center-y",
                          G_TYPE_DOUBLE, outline->center.y, "angle", G_TYPE_DOUBLE,
                          outline->angle / kPi * 180, "scale", G_TYPE_DOUBLE, hit.scale, nullptr);
    }
    return structure;
}

} // namespace

MatchReport::MatchReport(const match::Findings &findings) : findings_(findings)
{
    for (const match::Hit &hit : findings.hits) {
        detections_.push_back({hit.source->name, hit.box, hit.confidence, hit.outline});
        matches_.push_back(structureOf(hit));
    }
}

void MatchReport::post(GstBaseTransform *element, const GstBuffer *frame) &&
{
    DetectionMessage message(element, "template_match", frame, findings_.truncated);
    // Applications that were written for the stock templatematch read the first hit from here.
    if (!findings_.hits.empty())
        setHitFields(message.fields(), findings_.hits.front());
    std::move(message).post("matches", std::move(matches_));
}

} // namespace clvideo
