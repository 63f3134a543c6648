// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/query.h"

#include "pose/search.h"

namespace clvideo::pose {

int Query::lastLevel() const
{
    int level = 0;
    for (const Part &part : *parts)
        level = std::max(level, part.model->coarsest());
    return level;
}

match::Findings Query::answer(Backend &backend) const
{
    match::Findings findings;
    if (parts->empty())
        return findings;
    const match::HitLimits limits(settings, parts->size());
    Wanted wanted{limits.wanted(), settings.maxOverlap, limits.share()};
    // An outline may cross the picture's edge, but not an edge of the region inside the picture.
    wanted.least = {area.x > 0 ? 0 : -HUGE_VAL, area.y > 0 ? 0 : -HUGE_VAL};
    wanted.most = {area.x + area.width < picture.width ? area.width : HUGE_VAL,
                   area.y + area.height < picture.height ? area.height : HUGE_VAL};

    for (const Part &part : *parts) {
        const double asked = settings.thresholdOf(part.index);
        const double threshold = asked == match::kNoThreshold ? kDefaultThreshold : asked;
        Candidates hits = search(backend, *part.model, wanted);
        while (!hits.empty() && hits.back().score < threshold)
            hits.pop_back();
        findings.truncated |= hits.size() > limits.share();
        hits.resize(std::min(hits.size(), limits.share()));
        for (const Candidate &hit : hits) {
            detection::Outline outline = part.model->outlineAt(hit.pose);
            outline.center = {area.x + outline.center.x, area.y + outline.center.y};
            findings.hits.push_back({&part, outline.boxWithin(picture.width, picture.height),
                                     hit.score, static_cast<float>(std::max(hit.score, 0.0)),
                                     outline, hit.pose.scale});
        }
    }
    findings.applyOverlapScope(settings);
    return findings;
}

} // namespace clvideo::pose
