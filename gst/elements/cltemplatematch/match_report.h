// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "detection/detection.h"
#include "match/findings.h"

#include <gst/base/gstbasetransform.h>

namespace clvideo {

// Turns one frame's hits into cltemplatematch's detections and message.
class MatchReport {
public:
    // `findings` must outlive the report.
    explicit MatchReport(const match::Findings &findings);

    const detection::Detections &detections() const { return detections_; }
    // Returns the `match` structure of each detection.
    const std::vector<Ref<GstStructure>> &matches() const { return matches_; }

    // Posts the template_match message. Call it on the streaming thread.
    void post(GstBaseTransform *element, const GstBuffer *frame) &&;

private:
    const match::Findings &findings_;
    detection::Detections detections_;
    std::vector<Ref<GstStructure>> matches_;
};

} // namespace clvideo
