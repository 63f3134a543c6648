// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "blend/drawing.h"
#include "compose/scene.h"

namespace clvideo::compose {

// What every backend needs to know of a compositor's output and of its kinds of input.
class Recipe {
public:
    Recipe(const VideoType &out, std::vector<InputKind> kinds);

    const VideoType &out() const { return out_; }
    const std::vector<InputKind> &kinds() const { return kinds_; }
    // Returns the size of kinds() for one that is not among them.
    size_t indexOf(const InputKind &kind) const;

    // The scene is painted in this type. It is the output's, unless that is not packed as Words.
    const VideoType &canvas() const { return canvas_; }
    // Returns the request that takes the canvas to the output, if they differ.
    std::optional<chain::Request> packing() const;

    // The result has the canvas's type, and alpha if the input has.
    chain::Request requestFor(const InputKind &kind) const;
    blend::Blending blendingOf(const Layer &layer) const;
    void drawBackground(const Arrangement &arrangement, Size size, blend::Drawing &drawing) const;

private:
    VideoType out_;
    VideoType canvas_;
    std::vector<InputKind> kinds_;
    std::array<blend::Paint, 4> backgrounds_;
};

// Returns a line such as "4 pictures, 1 blended: " and the first one's plan.
void describePlan(const Arrangement &arrangement, std::string_view firstPicture, std::string &plan);

} // namespace clvideo::compose
