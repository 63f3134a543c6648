// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/findings.h"

#include <algorithm>

namespace clvideo::match {
namespace {

bool noticesMore(const Settings &settings, bool hasThreshold)
{
    return hasThreshold && settings.maxMatches > 1;
}

} // namespace

bool Hit::operator==(const Hit &other) const
{
    return source->index == other.source->index && box == other.box && result == other.result &&
           outline == other.outline;
}

HitLimits::HitLimits(const Settings &settings, size_t templates, bool hasThreshold)
    : share_(kMaxHits / templates), wanted_(share_ + 1)
{
    if (settings.maxMatches == 0 || settings.maxMatches > share_)
        return;
    const size_t spare = noticesMore(settings, hasThreshold) ? 1 : 0;
    if (settings.overlapScope == OverlapScope::All) {
        // The hits of every other template may take the places of this one's best hits.
        wanted_ = std::min((settings.maxMatches + spare) * templates, share_ + spare);
    } else {
        share_ = settings.maxMatches;
        wanted_ = share_ + spare;
    }
}

void Findings::applyOverlapScope(const Settings &settings)
{
    if (settings.overlapScope != OverlapScope::All)
        return;
    std::stable_sort(hits.begin(), hits.end(),
                     [](const Hit &a, const Hit &b) { return a.result > b.result; });
    detection::OverlapFilter better(settings.maxOverlap);
    std::array<unsigned, kMaxTemplates> counts{};
    std::vector<Hit> kept;
    for (const Hit &hit : hits) {
        const detection::Outline outline = hit.outline.value_or(detection::Outline::of(hit.box));
        const auto group = static_cast<int>(hit.source->index);
        if (better.overlaps(outline, group))
            continue;
        // A hit beyond the limit still shows which template the object resembles most.
        better.keep(outline, group);
        if (settings.maxMatches == 0 || counts.at(group)++ < settings.maxMatches)
            kept.push_back(hit);
        else
            truncated |= noticesMore(settings, hit.passedThreshold);
    }
    std::stable_sort(kept.begin(), kept.end(),
                     [](const Hit &a, const Hit &b) { return a.source->index < b.source->index; });
    hits = std::move(kept);
}

} // namespace clvideo::match
