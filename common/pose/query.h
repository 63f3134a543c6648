// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/findings.h"
#include "pose/model.h"

namespace clvideo::pose {

// A part is a template that is prepared for Method::Pose.
struct Part : match::TemplateInfo {
    std::shared_ptr<const Model> model;
};

using Parts = std::vector<Part>;

// This describes the search of one frame by Method::Pose.
struct Query {
    static constexpr double kDefaultThreshold = 0.7;

    match::Settings settings;
    std::shared_ptr<const Parts> parts = std::make_shared<Parts>();
    Size picture;
    Rect area; // This is the part of the picture to search.

    // Returns the last level of the frame's pyramid that the search reads.
    int lastLevel() const;
    // Runs the search. The backend must hold the area, up to lastLevel().
    match::Findings answer(Backend &backend) const;
};

} // namespace clvideo::pose
