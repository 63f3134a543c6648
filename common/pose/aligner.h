// SPDX-License-Identifier: LGPL-2.1-or-later
// Poses are refined by the enhanced correlation coefficient (Evangelidis and Psarakis, "Parametric
// image alignment using enhanced correlation coefficient maximization", 2008), in the inverse
// compositional form (Baker and Matthews, "Lucas-Kanade 20 years on", 2004). In that form, all that
// depends on the template is computed once.
#pragma once

#include "pose/backend.h"
#include "pose/template_level.h"

namespace clvideo::pose {

struct Candidate {
    Pose pose;
    double score = 0; // This is a correlation coefficient.
    // Candidates of one family are rival poses for the same part.
    int family = 0;
    // While this is true, only the position is refined.
    bool upright = false;
    // This is the score, with the frame's contrast measured only at the template's edges. Clutter
    // whose shading resembles the template can have a high score, but this stays low.
    double edgeScore = 1;
};

using Candidates = std::vector<Candidate>;

// Refines poses against the frame, with one level of a template.
class Aligner {
public:
    explicit Aligner(const TemplateLevel &source);

    struct Plan {
        Ranges ranges;
        int rounds = 1;
        // A candidate is done when its step is shorter than this, in pixels of the level.
        double tolerance = 0;
        // A candidate is given up when it cannot expect this score.
        double hopeless = -1;
        // If this is true, each score is that of the returned pose. Otherwise a last short step is
        // taken too, and the score is the one that is expected after it.
        bool exactScores = false;
        bool keepsAngles = false;
        bool keepsScales = false;
        int patience = 0; // No candidate is given up in this many first rounds.
        int overtime = 0; // A candidate that still gains quickly may take this many more rounds.
    };

    // All candidates share each call of the backend.
    void refine(Backend &backend, const Plan &plan, Candidates &candidates) const;

    int level() const { return level_; }
    int pixels() const { return points_.count; }
    // Returns the mean square of the slopes, divided by the variance. White noise has 4.
    double roughness() const { return spread_ > 0 ? edgeCovariance_ / spread_ : 0; }
    double variance() const { return spread_ / pixels() / pixels(); }
    // Returns whether nearly all slopes lie along one axis, as for an edge or for stripes.
    bool slides() const { return slides_; }
    // Returns about how far two poses put a typical pixel apart, in pixels of the level.
    double distance(const Pose &a, const Pose &b) const;
    // Returns the fraction of the pixels that a pose puts outside the frame.
    double fractionOutside(const Pose &pose, int width, int height) const;

private:
    static constexpr int kUnknowns = Points::kWeights - 1;
    static constexpr int kEdges = kUnknowns; // This is the last plane of weights.
    using Weights = std::array<double, Points::kWeights>;
    using Vector = std::array<double, kUnknowns>;
    using SquareMatrix = std::array<Vector, kUnknowns>;
    using Totals = std::array<double, std::tuple_size_v<WarpSums>>;

    struct Step {
        Vector move{}; // This is in pixels of the level. Its first entry is 0.
        double score = 0;
        double gain = 0; // The whole move is expected to add this to the score.
    };

    // This is a candidate while it is refined. The candidate itself holds the best pose so far.
    struct Track {
        Candidate *candidate;
        Pose tried;
        double bestScore = -1;
        Vector proposed{}; // This is the move that was solved for at the best pose.
        Vector taken{};    // This one leads from there to the pose that is tried.
    };

    void makePoints(const TemplateLevel &source);
    void makeInverses();
    void addWarps(const Pose &pose, std::vector<Warp> &warps) const;
    Step solve(const Totals &totals, bool turns, bool scales) const;
    double edgeScoreOf(const Totals &totals) const;
    Pose moved(const Pose &pose, const Vector &move) const;
    // Takes the sums for the pose that was tried. Returns whether there is another to try.
    bool advance(Track &track, const Totals &totals, const Plan &plan, int round) const;
    Step stepFrom(const Track &track, const Totals &totals, const Plan &plan) const;

    int level_;
    double radius_;
    Point origin_; // This is the offset of pixel 0 from the template's centre.
    Points points_;
    Weights gains_{}; // Each plane of weights is this many times its real values.
    Weights sums_{};
    double edgeCovariance_ =
        0;              // This is that of the values with the last plane, scaled like spread_.
    double spread_ = 0; // This is the count squared, times the variance of the values.
    bool slides_ = false;
    // These are the inverses of the weights' covariance. The index has bit 0 set if the angle may
    // change, and bit 1 if the scale may.
    std::array<SquareMatrix, 4> inverses_{};
};

} // namespace clvideo::pose
