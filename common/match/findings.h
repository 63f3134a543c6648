// SPDX-License-Identifier: LGPL-2.1-or-later
// The hits in one frame, and the rules that all methods share for them.
#pragma once

#include "detection/outline.h"
#include "match/parameters.h"
#include "match/template.h"

namespace clvideo::match {

struct Hit {
    const TemplateInfo *source = nullptr;
    Rect box; // This is upright, and relative to the picture's corner.
    double result = 0;
    float confidence = 1; // This runs from 0 to 1.
    // Only Method::Pose gives these two.
    std::optional<detection::Outline> outline{};
    double scale = 1;
    bool passedThreshold = true; // Without a threshold, a hit is only among the best positions.

    bool operator==(const Hit &other) const;
};

// This says how many hits a template may have. Hits beyond `maxMatches` count as lost, unless the
// user only wants the best: with no threshold, or with a `maxMatches` of 1.
class HitLimits {
public:
    HitLimits(const Settings &settings, size_t templates, bool hasThreshold = true);

    // Returns how many hits to keep. That is at most the template's share of kMaxHits.
    size_t share() const { return share_; }
    // Returns how many hits to look for. One more than the share shows that the list is truncated.
    size_t wanted() const { return wanted_; }

private:
    size_t share_;
    size_t wanted_;
};

struct Findings {
    std::vector<Hit> hits; // The hits are ordered by template, and then from best to worst.
    bool truncated = false;

    void clear()
    {
        hits.clear();
        truncated = false;
    }
    // Under OverlapScope::All, this drops the hits that overlap a better hit of another template,
    // and then those beyond `maxMatches`.
    void applyOverlapScope(const Settings &settings);
};

} // namespace clvideo::match
