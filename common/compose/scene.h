// SPDX-License-Identifier: LGPL-2.1-or-later
// A scene is a stack of pictures over a background. This file works out what is left to see of
// each.
#pragma once

#include "blend/arithmetic.h"
#include "chain/request.h"
#include "image/size.h"

#include <vector>

namespace clvideo::compose {

// The numbers are those of the stock compositor's property.
enum class Background { Checker, Black, White, Transparent };

// What kernels are built for, of one input.
struct InputKind {
    VideoType type;
    chain::ScaleMethod method = chain::ScaleMethod::Auto;
    bool transposed = false;

    bool operator==(const InputKind &other) const;
};

struct Layer {
    InputKind kind;
    // The framing's destination is the picture's place in the output. It starts on a chroma sample,
    // and may lie anywhere.
    chain::Settings settings;
    double opacity = 1;
    blend::Operator op = blend::Operator::Over;
};

struct Scene {
    Background background = Background::Checker;
    std::vector<Layer> layers; // Later ones lie on top.
};

// A layer that shows.
struct Step {
    size_t index; // This is its place in the scene.
    Layer layer;
    // If this is false, the chain writes the picture straight into the output.
    bool blends;
    // These are the parts that no opaque layer covers. They start on chroma samples.
    std::vector<Rect> parts;

    // Returns the settings that make one of the parts.
    chain::Settings settingsFor(const Rect &part) const;
};

// Painting the background and then the steps, in their order, gives the scene.
struct Arrangement {
    Arrangement() = default;
    Arrangement(const Scene &scene, const PixelFormat &format, Size size);

    Background background = Background::Checker;
    std::vector<Rect> backgroundParts;
    std::vector<Step> steps;
};

} // namespace clvideo::compose
