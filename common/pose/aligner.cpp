// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/aligner.h"

#include <numeric>

namespace clvideo::pose {
namespace {

// These are the unknowns of a step. All but the first are movements in pixels.
enum Unknown { kGain, kAcross, kDown, kTurn, kGrowth };

// The derivatives say nothing about a longer step.
constexpr double kLongestStep = 1;
// This keeps the step short in a direction that the template does not show, as along an edge.
constexpr double kDamping = 1e-3;
// A step that removes less than this fraction of the difference is lost in the noise.
constexpr double kLeastGain = 1e-3;
// A step that removes this fraction shows that the pose is still on its way.
constexpr double kQuickGain = 0.02;

template <typename Vector>
double dot(const Vector &a, const Vector &b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

template <typename Vector>
Vector times(Vector vector, double factor)
{
    for (double &entry : vector)
        entry *= factor;
    return vector;
}

// A move falls short if the frame lacks some of the template's detail, as when a part is blurred or
// covered. The move before it shows by how much, so this applies the secant method along that one.
template <typename Vector>
Vector lengthened(Vector move, const Vector &proposedBefore, const Vector &takenBefore)
{
    constexpr double kMostFactor = 8;
    const double left = dot(move, takenBefore);
    if (left <= 0)
        return move;
    const double squared = dot(takenBefore, takenBefore);
    const double done =
        std::clamp(dot(proposedBefore, takenBefore) - left, squared / kMostFactor, squared);
    for (size_t index = 0; index < move.size(); index++)
        move[index] += (left / done - left / squared) * takenBefore[index];
    return move;
}

// Gauss-Jordan elimination needs no pivoting, because the matrix is positive definite.
template <typename Matrix>
Matrix inverseOf(Matrix matrix)
{
    Matrix inverse{};
    for (size_t row = 0; row < matrix.size(); row++)
        inverse[row][row] = 1;
    for (size_t pivot = 0; pivot < matrix.size(); pivot++) {
        for (size_t row = 0; row < matrix.size(); row++) {
            const double factor =
                (matrix[row][pivot] - (row == pivot ? 1 : 0)) / matrix[pivot][pivot];
            for (size_t column = 0; column < matrix.size(); column++) {
                matrix[row][column] -= factor * matrix[pivot][column];
                inverse[row][column] -= factor * inverse[pivot][column];
            }
        }
    }
    return inverse;
}

Pose limited(Pose pose, const Ranges &ranges, const Backend &backend)
{
    return {{std::clamp<double>(pose.center.x, 0, backend.width()),
             std::clamp<double>(pose.center.y, 0, backend.height())},
            std::clamp(pose.angle, -ranges.angle, ranges.angle),
            std::clamp(pose.scale, 1 - ranges.scale, 1 + ranges.scale)};
}

Pose halfway(const Pose &from, const Pose &to)
{
    return {{(from.center.x + to.center.x) / 2, (from.center.y + to.center.y) / 2},
            wrapped(from.angle + wrapped(to.angle - from.angle) / 2),
            (from.scale + to.scale) / 2};
}

} // namespace

Aligner::Aligner(const TemplateLevel &source)
    : level_(source.level()), radius_(source.radius()), origin_(source.offsetOf(0, 0))
{
    makePoints(source);
    makeInverses();
}

void Aligner::makePoints(const TemplateLevel &source)
{
    // No derivative is taken across the rim, because the frame has other pixels there.
    const auto weightsAt = [&](int x, int y) {
        const auto slope = [&](int dx, int dy) {
            return source.counts(x + dx, y + dy) && source.counts(x - dx, y - dy)
                       ? (source.value(x + dx, y + dy) - source.value(x - dx, y - dy)) / 2.0
                       : 0.0;
        };
        const Point at = source.offsetOf(x, y);
        const double across = slope(1, 0);
        const double down = slope(0, 1);
        double differences = 0;
        for (const auto &[dx, dy] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}})
            differences += source.counts(x + dx, y + dy)
                               ? source.value(x, y) - source.value(x + dx, y + dy)
                               : 0;
        return Weights{source.value(x, y),
                       across,
                       down,
                       (at.x * down - at.y * across) / radius_,
                       (at.x * across + at.y * down) / radius_,
                       differences};
    };
    Weights largest{};
    source.forEachPixel([&](int x, int y) {
        const Weights weights = weightsAt(x, y);
        for (int plane = 0; plane < Points::kWeights; plane++)
            largest[plane] = std::max(largest[plane], std::abs(weights[plane]));
    });
    for (int plane = 0; plane < Points::kWeights; plane++)
        gains_[plane] = Points::kMaxWeight / std::max(largest[plane], 1.0);
    // A whole gain keeps the values of level 0 exact.
    gains_[kGain] = std::floor(gains_[kGain]);

    points_.count = source.count();
    const ptrdiff_t pitch = points_.pitch();
    points_.planes.resize(pitch * Points::kPlanes);
    int16_t *point = points_.planes.data();
    source.forEachPixel([&](int x, int y) {
        point[0] = static_cast<int16_t>(x);
        point[pitch] = static_cast<int16_t>(y);
        const Weights weights = weightsAt(x, y);
        for (int plane = 0; plane < Points::kWeights; plane++)
            point[(2 + plane) * pitch] =
                static_cast<int16_t>(std::rint(weights[plane] * gains_[plane]));
        point++;
    });
}

void Aligner::makeInverses()
{
    const int count = points_.count;
    for (int plane = 0; plane < Points::kWeights; plane++) {
        const int16_t *weights = points_.plane(2 + plane);
        sums_[plane] = static_cast<double>(std::accumulate(weights, weights + count, int64_t{0}));
    }
    const auto covarianceOf = [&](int a, int b) {
        const int16_t *weights = points_.plane(2 + a);
        const auto products = static_cast<double>(
            std::inner_product(weights, weights + count, points_.plane(2 + b), int64_t{0}));
        return (count * products - sums_[a] * sums_[b]) / (gains_[a] * gains_[b]);
    };
    SquareMatrix covariance{};
    for (int row = 0; row < kUnknowns; row++) {
        for (int column = 0; column <= row; column++)
            covariance[row][column] = covariance[column][row] = covarianceOf(row, column);
    }
    edgeCovariance_ = covarianceOf(kGain, kEdges);
    spread_ = covariance[kGain][kGain];
    if (spread_ <= 0)
        return;
    // The determinant over the squared trace is about the weakest axis's share of the slopes.
    const double trace = covariance[kAcross][kAcross] + covariance[kDown][kDown];
    slides_ = covariance[kAcross][kAcross] * covariance[kDown][kDown] -
                  covariance[kAcross][kDown] * covariance[kAcross][kDown] <
              0.03 * trace * trace;
    const double damping = kDamping * trace / 2 + 1e-9 * spread_;
    for (int unknown = kAcross; unknown < kUnknowns; unknown++)
        covariance[unknown][unknown] += damping;

    for (size_t index = 0; index < inverses_.size(); index++) {
        SquareMatrix reduced = covariance;
        const auto fixed = [&](int unknown) { return (index >> (unknown - kTurn) & 1) == 0; };
        for (const int unknown : {kTurn, kGrowth}) {
            for (int other = 0; other < kUnknowns && fixed(unknown); other++)
                reduced[unknown][other] = reduced[other][unknown] = other == unknown ? 1 : 0;
        }
        inverses_[index] = inverseOf(reduced);
        for (const int unknown : {kTurn, kGrowth})
            inverses_[index][unknown][unknown] *= fixed(unknown) ? 0 : 1;
    }
}

void Aligner::addWarps(const Pose &pose, std::vector<Warp> &warps) const
{
    const int level = frameLevelFor(level_, pose.scale);
    const double shrink = 1.0 / (1 << level);
    const double scale = pose.scale * shrink * (1 << level_);
    const double cosine = scale * std::cos(pose.angle);
    const double sine = scale * std::sin(pose.angle);
    const auto fixed = [](double value) {
        return static_cast<int32_t>(std::rint(value * (1 << Warp::kFractionBits)));
    };
    // The backend truncates a place to 1/256 of a pixel. This offset makes that a rounding.
    constexpr double kOffset = 0.5 / 256 - 0.5;
    const int32_t left =
        fixed(pose.center.x * shrink + cosine * origin_.x - sine * origin_.y + kOffset);
    const int32_t top =
        fixed(pose.center.y * shrink + sine * origin_.x + cosine * origin_.y + kOffset);
    for (int first = 0; first < points_.count; first += Warp::kMaxPoints) {
        warps.push_back({left, top, fixed(cosine), fixed(sine), first,
                         std::min(Warp::kMaxPoints, points_.count - first), level});
    }
}

// Fits the samples by least squares, as an offset plus a multiple of each plane of weights.
Aligner::Step Aligner::solve(const Totals &totals, bool turns, bool scales) const
{
    const double count = points_.count;
    const double spread = count * totals[1] - totals[0] * totals[0];
    if (spread <= 0 || spread_ <= 0)
        return {};
    Vector covariances;
    for (int unknown = 0; unknown < kUnknowns; unknown++)
        covariances[unknown] =
            (count * totals[2 + unknown] - totals[0] * sums_[unknown]) / gains_[unknown];
    const SquareMatrix &inverse = inverses_[(turns ? 1 : 0) + (scales ? 2 : 0)];
    Vector fit;
    std::transform(inverse.begin(), inverse.end(), fit.begin(),
                   [&](const Vector &row) { return dot(row, covariances); });

    const double score = std::clamp(covariances[kGain] / std::sqrt(spread * spread_), -1.0, 1.0);
    if (score <= 0 || fit[kGain] <= 0)
        return {{}, score};
    const double best = std::sqrt(std::clamp(dot(fit, covariances) / spread, 0.0, 1.0));
    Step step{times(fit, 1 / fit[kGain]), score, best - score};
    step.move[kGain] = 0;
    return step;
}

Pose Aligner::moved(const Pose &pose, const Vector &move) const
{
    const double pixel = 1 << level_;
    const Pose change{{pixel * move[kAcross], pixel * move[kDown]},
                      move[kTurn] / radius_,
                      std::exp(move[kGrowth] / radius_)};
    return pose.after(change.inverse());
}

// By summation by parts, the products with the last plane are the sum of the frame's slopes times
// the template's. Noise in the frame does not change what that is expected to be.
double Aligner::edgeScoreOf(const Totals &totals) const
{
    const double count = points_.count;
    const double spread = count * totals[1] - totals[0] * totals[0];
    if (spread <= 0 || edgeCovariance_ <= 0)
        return 1;
    const double covariance =
        (count * totals[2 + kEdges] - totals[0] * sums_[kEdges]) / gains_[kEdges];
    return covariance / edgeCovariance_ * std::sqrt(spread_ / spread);
}

// An angle or a scale that would leave its range stays at the limit, and the rest is fitted alone.
Aligner::Step Aligner::stepFrom(const Track &track, const Totals &totals, const Plan &plan) const
{
    if (track.candidate->upright)
        return solve(totals, false, false);
    const Pose &pose = track.tried;
    const Ranges &ranges = plan.ranges;
    const bool turns = ranges.angle > 0 && !plan.keepsAngles;
    const bool scales = ranges.scale > 0 && !plan.keepsScales;
    const Step step = solve(totals, turns, scales);
    // The pose moves by the inverse of the step.
    const bool angleStuck = turns && !ranges.allAngles() && std::abs(pose.angle) >= ranges.angle &&
                            pose.angle * step.move[kTurn] < 0;
    const bool scaleStuck = scales && (step.move[kGrowth] < 0 ? pose.scale >= 1 + ranges.scale
                                                              : pose.scale <= 1 - ranges.scale);
    if (!angleStuck && !scaleStuck)
        return step;
    return solve(totals, turns && !angleStuck, scales && !scaleStuck);
}

// The derivatives are only estimates, so a step can make the score worse. Half of it is then tried.
bool Aligner::advance(Track &track, const Totals &totals, const Plan &plan, int round) const
{
    Candidate &candidate = *track.candidate;
    const Step step = stepFrom(track, totals, plan);
    if (step.score < track.bestScore) {
        track.tried = halfway(candidate.pose, track.tried);
        track.taken = times(track.taken, 0.5);
        return round < plan.rounds && distance(candidate.pose, track.tried) > plan.tolerance / 2;
    }
    const bool gainsQuickly = step.score - track.bestScore > kQuickGain * (1 - step.score);
    candidate.pose = track.tried;
    candidate.score = track.bestScore = step.score;
    candidate.edgeScore = edgeScoreOf(totals);

    const Vector move = lengthened(step.move, track.proposed, track.taken);
    const double length = std::sqrt(dot(move, move));
    const double part = kLongestStep / std::max(length, kLongestStep);
    track.proposed = step.move;
    track.taken = times(move, part);
    track.tried = moved(candidate.pose, track.taken);

    const double expectedScore = step.score + part * step.gain;
    const bool arrived =
        length <= plan.tolerance || part * step.gain < kLeastGain * (1 - step.score);
    if (!plan.exactScores && (arrived || plan.rounds == 1)) {
        candidate.pose = track.tried;
        candidate.score = expectedScore;
    }
    return !arrived && round < plan.rounds + (gainsQuickly ? plan.overtime : 0) &&
           (round <= plan.patience || expectedScore >= plan.hopeless);
}

void Aligner::refine(Backend &backend, const Plan &plan, Candidates &candidates) const
{
    std::vector<Track> active;
    for (Candidate &candidate : candidates)
        active.push_back({&candidate, candidate.pose});
    const int warpsEach = divideUp(points_.count, Warp::kMaxPoints);
    std::vector<Warp> warps;
    std::vector<WarpSums> sums;
    for (int round = 1; !active.empty() && !backend.cancelled(); round++) {
        warps.clear();
        for (Track &track : active) {
            track.tried = limited(track.tried, plan.ranges, backend);
            addWarps(track.tried, warps);
        }
        sums.resize(warps.size());
        backend.sum(points_, warps, sums.data());

        const WarpSums *next = sums.data();
        size_t kept = 0;
        for (Track &track : active) {
            Totals totals{};
            for (const WarpSums *end = next + warpsEach; next != end; next++)
                std::transform(next->begin(), next->end(), totals.begin(), totals.begin(),
                               std::plus<>());
            if (advance(track, totals, plan, round))
                active[kept++] = track;
        }
        active.resize(kept);
    }
}

double Aligner::distance(const Pose &a, const Pose &b) const
{
    const double across = (a.center.x - b.center.x) / (1 << level_);
    const double down = (a.center.y - b.center.y) / (1 << level_);
    const double turn = radius_ * wrapped(a.angle - b.angle);
    const double growth = radius_ * (a.scale - b.scale);
    return std::sqrt(across * across + down * down + turn * turn + growth * growth);
}

double Aligner::fractionOutside(const Pose &pose, int width, int height) const
{
    const Placement toFrame({pose.center, pose.angle, pose.scale * (1 << level_)});
    int outside = 0;
    for (int index = 0; index < points_.count; index++) {
        const Point place =
            toFrame({origin_.x + points_.plane(0)[index], origin_.y + points_.plane(1)[index]});
        outside += place.x < 0 || place.y < 0 || place.x > width || place.y > height ? 1 : 0;
    }
    return 1.0 * outside / points_.count;
}

} // namespace clvideo::pose
