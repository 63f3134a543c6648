// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/search.h"

#include "pose/peaks.h"

#include <set>
#include <utility>

namespace clvideo::pose {
namespace {

// A part that touches the frame's edge may have the corners of its template beyond it.
constexpr double kMostOutside = 0.1;
// A candidate that cannot expect this score in the end is scored at each level, but hardly refined.
constexpr double kFairScore = 0.7;
// Noise alone comes near this score at a coarse level. Only a few candidates under it go on.
constexpr double kPoorScore = 0.5;
constexpr size_t kMostPoor = 16;
// Only a copy of the part, or something much like one, scores this well.
constexpr double kCopyScore = 0.85;

template <typename Test>
void dropIf(Candidates &candidates, const Test &test)
{
    // The tests have state, and need the candidates in order.
    size_t kept = 0;
    for (const Candidate &candidate : candidates) {
        if (!test(candidate))
            candidates[kept++] = candidate;
    }
    candidates.resize(kept);
}

void sortByScore(Candidates &candidates)
{
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Candidate &a, const Candidate &b) { return a.score > b.score; });
}

// A larger coarse search has more false peaks, which a part must not be lost among. Returns how
// many times more candidates to follow. They then take about the same share of the time.
double breadthOf(const Model &model, const Backend &backend)
{
    constexpr double kUsualScores = 1e6;
    double scores = 0;
    for (const Stencils &stencils : model.stencils)
        scores += std::ldexp(stencils.count(), -2 * stencils.level);
    return std::clamp(scores * backend.width() * backend.height() / kUsualScores, 1.0, 8.0);
}

class Search {
public:
    Search(Backend &backend, const Model &model, const Wanted &wanted)
        : backend_(backend), model_(model), wanted_(wanted), coarsest_(model.coarsest()),
          breadth_(breadthOf(model, backend))
    {
    }

    Candidates run() &&
    {
        addTurnedPeaks();
        // A thin line that is a pixel off sees only its background, and the coarsest level may fail
        // to refine it. So its best peaks get a second chance.
        Candidates spares = thinLines() ? candidates_ : Candidates();
        spares.resize(std::min({spares.size(), 4 + wanted_.count, kMostPoor}));
        if (coarsest_ == 0)
            track(0, {model_.ranges, 3, 0.15, -1, false, model_.round});
        bool filled = false;
        for (int level = coarsest_; level >= 0; level--) {
            if (level == model_.upright.level) {
                filled = copiesFillEveryPlace(coarsest_);
                restore(spares);
                addLookalikes(level);
                if (!filled)
                    addUprightPeaks();
            }
            track(level, planAt(level));
        }
        // Clutter can look like a copy at the coarsest level.
        if (filled && !copiesFillEveryPlace(0))
            addUprightPoses();
        chooseHits();
        return std::move(candidates_);
    }

private:
    // Returns the fraction of its score that a part keeps at a level, even if it lies badly.
    double keptAt(int level) const
    {
        if (level == 0)
            return 1;
        return level == coarsest_ ? std::min(0.85, model_.worstCoarseScore + 0.1) : 0.9;
    }

    // Returns how many parts may enter the level below this one. A finer level costs four times as
    // much for each, but the ranking that leads to it is more reliable.
    size_t beamAt(int level) const
    {
        if (level > coarsest_)
            return static_cast<size_t>(192 * breadth_) + 12 * wanted_.count;
        if (level == coarsest_)
            return static_cast<size_t>(32 * breadth_) + 6 * wanted_.count;
        return level > 1 ? 8 + 3 * wanted_.count : 3 + wanted_.count + wanted_.count / 2;
    }

    // Returns how many candidates cost next to nothing at a level, because it has so few pixels.
    size_t cheapAt(int level) const
    {
        return std::min(96, (1 << 16) / model_.aligners[level].pixels());
    }

    // Thin lines score little until they are nearly in place, and get there in short steps.
    bool thinLines() const { return model_.aligners[model_.detailLevel()].roughness() > 0.7; }

    // Each round is a wait for the device. A pose that has not settled goes on at the next level.
    Aligner::Plan planAt(int level) const
    {
        Aligner::Plan plan{model_.ranges, level == coarsest_ ? 2 : 3, 0.25,
                           kFairScore * keptAt(level) - 0.1};
        // A small template has fewer levels in which to settle.
        if (thinLines() || coarsest_ < 3)
            plan.rounds += 2;
        plan.patience = thinLines() && level < coarsest_ ? 2 : 0;
        plan.keepsAngles = model_.round;
        plan.overtime = level < coarsest_ || level == 0 ? 8 : 0;
        if (level == 0) {
            plan.tolerance = 0.02;
            plan.exactScores = true;
        }
        return plan;
    }

    // Makes each peak a family of its own.
    void follow(const Candidates &peaks)
    {
        for (const Candidate &peak : peaks)
            candidates_.emplace_back(peak).family = families_++;
    }

    void addTurnedPeaks()
    {
        const size_t beam = beamAt(coarsest_ + 1);
        // The frame has room for this many copies, and each may have two peaks.
        const auto room = static_cast<size_t>(2.0 * backend_.width() * backend_.height() /
                                              model_.width / model_.height);
        const double copyScore = 0.95 * model_.worstCoarseScore;
        PeakLimits limits{0.9 * kPoorScore * std::min(model_.worstCoarseScore, 0.85),
                          std::max(beam, room)};
        if (model_.aligners.back().slides())
            limits.leastRidgeScore = std::max(copyScore, kCopyScore);
        Candidates peaks;
        for (const Stencils &stencils : model_.stencils)
            addPeaks(backend_, stencils, limits, peaks);
        sortByScore(peaks);
        // Beyond the beam, a peak must score about as well as an exact copy.
        while (peaks.size() > beam && peaks.back().score < copyScore)
            peaks.pop_back();
        follow(peaks);
    }

    // Puts back the peaks whose families were dropped.
    void restore(const Candidates &peaks)
    {
        for (const Candidate &peak : peaks) {
            const auto kin = [&](const Candidate &each) { return each.family == peak.family; };
            if (std::none_of(candidates_.begin(), candidates_.end(), kin))
                candidates_.push_back(peak);
        }
        sortByScore(candidates_);
    }

    bool copiesFillEveryPlace(int level) const
    {
        const size_t places = std::min(wanted_.count, wanted_.reported);
        return scoreOfPlace(places, level) >= kCopyScore + 0.05;
    }

    // What covers a part can make another angle fit best at the coarsest level. Most parts are
    // upright, so that pose gets a search of its own.
    void addUprightPeaks()
    {
        if (model_.upright.count() == 0)
            return;
        const size_t beam = std::max(static_cast<size_t>(72 * breadth_) + 2 * wanted_.count,
                                     cheapAt(model_.upright.level));
        Candidates peaks;
        addPeaks(backend_, model_.upright, {0.9 * kPoorScore, beam}, peaks);
        for (Candidate &peak : peaks)
            peak.upright = model_.upright.level > 0;
        follow(peaks);
    }

    // Follows the upright peaks alone, and adds them to the finished candidates.
    void addUprightPoses()
    {
        const Candidates finished = std::exchange(candidates_, {});
        addUprightPeaks();
        for (int level = model_.upright.level; level >= 0; level--)
            track(level, planAt(level));
        candidates_.insert(candidates_.end(), finished.begin(), finished.end());
        sortByScore(candidates_);
    }

    bool inRange(const Pose &pose, double slack) const
    {
        return std::abs(pose.angle) <= model_.ranges.angle + slack &&
               std::abs(pose.scale - 1) <= model_.ranges.scale + slack / 2 + 1e-9;
    }

    // The coarse search keeps one angle for each position. Where that may be the wrong one, the
    // likeliest rivals join the candidate's family, and the finer levels decide.
    void addLookalikes(int level)
    {
        constexpr size_t kRivals = 2;
        // This bounds the memory of a search for all hits.
        constexpr size_t kBatch = 256;
        const double hopeless = thinLines() ? 0 : planAt(level).hopeless;
        const size_t parents = countParents();
        for (size_t first = 0; first < parents && !backend_.cancelled(); first += kBatch) {
            Candidates rivals = lookalikesOf(first, std::min(first + kBatch, parents));
            model_.aligners[level].refine(
                backend_, {model_.ranges, thinLines() && model_.ranges.scale > 0 ? 4 : 1, 0.25},
                rivals);
            sortByScore(rivals);
            std::map<int, size_t> taken;
            for (const Candidate &rival : rivals) {
                if (rival.score >= hopeless && taken[rival.family]++ < kRivals)
                    candidates_.push_back(rival);
            }
        }
    }

    // Returns how many of the best candidates are worth trying at other angles.
    size_t countParents() const
    {
        const double fair = kFairScore * keptAt(coarsest_);
        size_t count = std::min<size_t>(candidates_.size(), 1);
        while (count < candidates_.size() &&
               candidates_[count].score >= (count < 4 + 2 * wanted_.count ? fair : tiedScore_))
            count++;
        return count;
    }

    Candidates lookalikesOf(size_t first, size_t end) const
    {
        constexpr double kSlack = 0.1;
        Candidates rivals;
        for (const Pose &lookalike : model_.lookalikes) {
            const Pose inverse = lookalike.inverse();
            for (size_t index = first; index < end; index++) {
                if (const Pose pose = candidates_[index].pose.after(inverse); inRange(pose, kSlack))
                    rivals.push_back({pose, 0, candidates_[index].family});
            }
        }
        return rivals;
    }

    void track(int level, const Aligner::Plan &plan)
    {
        const Aligner &aligner = model_.aligners[level];
        aligner.refine(backend_, plan, candidates_);
        sortByScore(candidates_);
        if (plan.exactScores)
            return;
        // At the finer levels, noise lowers the score of a real part too.
        if (level >= coarsest_ - 1)
            dropPoor(level);
        for (Candidate &each : candidates_) {
            each.score = forecast(each, aligner);
            each.upright = false;
        }
        sortByScore(candidates_);
        dropRepeats(aligner);
        narrow(level);
    }

    void dropPoor(int level)
    {
        const size_t fewest = std::min(wanted_.count, kMostPoor);
        while (candidates_.size() > fewest && candidates_.back().score < kPoorScore * keptAt(level))
            candidates_.pop_back();
    }

    // Returns the score that a candidate can expect at level 0. Clutter that has only the
    // template's shading scores well at a coarse level, and would crowd out a part that is partly
    // covered. The detail that is still to come will fit no better than the edges do now.
    double forecast(const Candidate &candidate, const Aligner &aligner) const
    {
        // The edges of an exact copy lose this much to interpolation.
        constexpr double kUsualLoss = 0.1;
        const double toCome = 1 - aligner.variance() / model_.aligners.front().variance();
        // Clutter fits finer edges worse still, so that share counts twice.
        return candidate.score -
               std::clamp(2 * toCome, 0.0, 1.0) *
                   std::max(0.0, candidate.score - candidate.edgeScore - kUsualLoss);
    }

    // Several peaks often lead to one pose.
    void dropRepeats(const Aligner &aligner)
    {
        const double pixel = 1 << aligner.level();
        std::multimap<double, Pose> seen;
        dropIf(candidates_, [&](const Candidate &each) {
            const Pose &pose = each.pose;
            const bool repeat =
                std::any_of(seen.lower_bound(pose.center.x - pixel),
                            seen.upper_bound(pose.center.x + pixel), [&](const auto &other) {
                                return std::abs(other.second.center.y - pose.center.y) < pixel &&
                                       aligner.distance(pose, other.second) < 0.5;
                            });
            if (!repeat)
                seen.emplace(pose.center.x, pose);
            return repeat;
        });
    }

    // Returns the score of hit number `place`, if the search ended at this level. It is -1 if there
    // would be too few hits. A candidate counts only if it is sure to be allowed.
    double scoreOfPlace(size_t place, int level) const
    {
        if (candidates_.size() < place)
            return -1;
        detection::OverlapFilter placed(std::max(wanted_.maxOverlap - 0.1, 0.0));
        std::set<int> families;
        for (const Candidate &each : candidates_) {
            const detection::Outline outline = model_.outlineAt(each.pose);
            if (placed.overlaps(outline))
                continue;
            placed.keep(outline);
            if (fits(each.pose, -(1 << level)))
                families.insert(each.family);
            if (families.size() == place)
                return each.score;
        }
        return -1;
    }

    // Keeps the best families. Below the coarsest level, it also drops candidates that a clearly
    // better one will drop in the end. Otherwise one part's echoes could crowd out another part.
    void narrow(int level)
    {
        constexpr double kClearLead = 0.05;
        constexpr double kSafeLead = 0.15;
        const double rivalsLead = level > 1 ? 0.02 : 0.002;
        const size_t beam = std::max(beamAt(level), cheapAt(std::max(level - 1, 0)));
        const double lastPlace = scoreOfPlace(wanted_.count, level);
        const double outrun = level < coarsest_ ? lastPlace - kSafeLead : -1;
        // Near copies differ by less than their scores vary between the pixels, which is more for a
        // rough template. Only a finer level can rank them, so all of them go on.
        tiedScore_ =
            std::max(kCopyScore, lastPlace - 0.002 - 0.04 * model_.aligners[level].roughness());

        detection::OverlapFilter better(wanted_.maxOverlap + 0.1);
        std::map<int, double> families;
        Candidates kept;
        size_t leaders = 0;
        for (const Candidate &each : candidates_) {
            for (; leaders < kept.size() && kept[leaders].score > each.score + kClearLead;
                 leaders++)
                better.keep(model_.outlineAt(kept[leaders].pose));
            const auto family = families.find(each.family);
            const bool wanted = family != families.end()
                                    ? each.score >= family->second - rivalsLead
                                    : each.score >= (families.size() < beam ? outrun : tiedScore_);
            if (!wanted || (level < coarsest_ && (better.overlaps(model_.outlineAt(each.pose)) ||
                                                  !fits(each.pose, 2 << level))))
                continue;
            families.emplace(each.family, each.score);
            kept.push_back(each);
        }
        candidates_ = std::move(kept);
    }

    // `slack` is the pose's possible error, in pixels.
    bool fits(const Pose &pose, double slack) const
    {
        bool inFrame = true;
        for (const Point corner : model_.outlineAt(pose).corners()) {
            if (corner.x < wanted_.least.x - slack || corner.y < wanted_.least.y - slack ||
                corner.x > wanted_.most.x + slack || corner.y > wanted_.most.y + slack)
                return false;
            inFrame &= corner.x >= 0 && corner.y >= 0 && corner.x <= backend_.width() &&
                       corner.y <= backend_.height();
        }
        return inFrame || model_.aligners.back().fractionOutside(pose, backend_.width(),
                                                                 backend_.height()) <= kMostOutside;
    }

    // Of the poses that look the same, this returns the one that is closest to upright.
    Pose steadiest(const Pose &pose) const
    {
        // Parts often lie at round angles, where noise would otherwise decide between two poses.
        constexpr double kFavouredAngle = 1.3 * kPi / 180;
        const auto tilt = [](const Pose &each) {
            return std::abs(wrapped(each.angle - kFavouredAngle));
        };
        Pose best = pose;
        for (const Pose &symmetry : model_.symmetries) {
            const Pose other = pose.after(symmetry.inverse());
            if (tilt(other) < tilt(best) - 1e-3 && inRange(other, 0))
                best = other;
        }
        return best;
    }

    void steadyAngles()
    {
        // The template's corners may show that the two poses differ after all.
        constexpr double kLargestLoss = 0.02;
        Candidates turned;
        for (size_t index = 0; index < candidates_.size(); index++) {
            const Pose pose = steadiest(candidates_[index].pose);
            if (pose.angle != candidates_[index].pose.angle)
                turned.push_back({pose, 0, static_cast<int>(index)});
        }
        model_.aligners.front().refine(backend_, planAt(0), turned);
        for (const Candidate &each : turned) {
            Candidate &hit = candidates_[each.family];
            if (each.score >= hit.score - kLargestLoss)
                hit = {each.pose, each.score, hit.family};
        }
        sortByScore(candidates_);
    }

    void chooseHits()
    {
        std::set<int> families;
        dropIf(candidates_,
               [&](const Candidate &each) { return !families.insert(each.family).second; });
        steadyAngles();
        dropRepeats(model_.aligners.back());
        detection::OverlapFilter hits(wanted_.maxOverlap);
        size_t count = 0;
        dropIf(candidates_, [&](const Candidate &each) {
            const detection::Outline outline = model_.outlineAt(each.pose);
            if (count == wanted_.count || !fits(each.pose, 0.5) || hits.overlaps(outline))
                return true;
            hits.keep(outline);
            count++;
            return false;
        });
    }

    Backend &backend_;
    const Model &model_;
    const Wanted &wanted_;
    const int coarsest_;
    const double breadth_;
    int families_ = 0;
    // At the level that was narrowed last, a near copy with this score may still win.
    double tiedScore_ = kCopyScore;
    Candidates candidates_;
};

} // namespace

Candidates search(Backend &backend, const Model &model, const Wanted &wanted)
{
    return model.findable() ? Search(backend, model, wanted).run() : Candidates();
}

} // namespace clvideo::pose
