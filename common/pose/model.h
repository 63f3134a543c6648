// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "pose/aligner.h"

namespace clvideo::pose {

// A Model is a template that is prepared for the search. It does not change, so threads may share
// it.
struct Model {
    Model(const Picture &picture, Ranges searched);

    // A template without contrast has no stencils, and is never found.
    bool findable() const { return !stencils.empty(); }
    // Returns the level at which the search starts.
    int coarsest() const { return aligners.back().level(); }
    // Returns a level that shows small features, but little noise.
    int detailLevel() const { return std::max(coarsest() - 2, std::min(coarsest(), 1)); }
    detection::Outline outlineAt(const Pose &pose) const
    {
        return {pose.center, width * pose.scale, height * pose.scale, pose.angle};
    }

    int width;
    int height;
    Ranges ranges;
    std::vector<Aligner> aligners; // There is one for each level, from 0 on.
    std::vector<Stencils> stencils;
    // This is one stencil, at angle 0 and scale 1, for the level below the coarsest.
    Stencils upright;
    // This is the coarse score of an exact copy that lies badly between the pixels and the angles.
    double worstCoarseScore = 0;

    // At the coarsest level, the template resembles itself in these poses. So the coarse search may
    // take a part's pose for pose.after(lookalike).
    std::vector<Pose> lookalikes;
    // In these poses it is the same as itself.
    std::vector<Pose> symmetries;
    // If it is the same at every angle, the two lists are empty, and only angle 0 is searched.
    bool round = false;
};

} // namespace clvideo::pose
