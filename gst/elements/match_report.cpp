// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/match_report.h"

#include "core/detection_message.h"
#include "core/detection_metas.h"

namespace clvideo {
namespace {

Rect boxOf(const match::Hit &hit)
{
    return {hit.x, hit.y, hit.pattern->width, hit.pattern->height};
}

void setHitFields(GstStructure *structure, const match::Hit &hit)
{
    setBoxFields(structure, boxOf(hit));
    gst_structure_set(structure, "result", G_TYPE_DOUBLE, hit.result, nullptr);
}

Ref<GstStructure> structureOf(const match::Hit &hit)
{
    Ref<GstStructure> structure(gst_structure_new("match", "template", G_TYPE_STRING,
                                                  hit.pattern->name.c_str(), "index", G_TYPE_UINT,
                                                  hit.pattern->index, nullptr));
    setHitFields(structure.get(), hit);
    return structure;
}

// Returns a number from 0 to 1. A method whose results have no fixed range always gives 1.
float confidenceOf(match::Method method, const match::Hit &hit)
{
    using match::Method;
    if (method == Method::Mismatch)
        return static_cast<float>(1 - hit.result / static_cast<double>(hit.pattern->count));
    const bool normed = method == Method::SqdiffNormed || method == Method::CcorrNormed ||
                        method == Method::CcoeffNormed;
    return normed ? static_cast<float>(std::max(hit.result, 0.0)) : 1;
}

} // namespace

MatchReport::MatchReport(match::Method method, const match::Findings &findings)
    : findings_(findings)
{
    for (const match::Hit &hit : findings.hits) {
        detections_.push_back({hit.pattern->name, boxOf(hit), confidenceOf(method, hit)});
        matches_.push_back(structureOf(hit));
    }
}

void MatchReport::addMetas(GstBuffer *frame) const
{
    addDetectionMetas(frame, detections_, matches_);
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
