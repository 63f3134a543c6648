// SPDX-License-Identifier: LGPL-2.1-or-later
// The taps that take the input onto the output. Every backend works from the same ones, which is
// why they give the same bytes.
#pragma once

#include "chain/request.h"
#include "color/conversion.h"
#include "resample/mesh.h"
#include "resample/ramp.h"
#include "resample/resampling.h"

namespace clvideo::chain {

// A format has up to two grids of samples: one with a sample for each pixel, and one for subsampled
// chroma. Arrays of two are indexed by these.
enum GridIndex { kFullGrid, kChromaGrid };

// Returns the bits of the format's components that lie on a grid.
int componentsOn(const PixelFormat &format, int grid);

// The input's components are resampled onto each grid of the output, and then converted.
struct OutputGrid {
    int components = 0;
    // These count samples. The samples outside the picture are border.
    int width = 0;
    int height = 0;
    Rect picture;
    std::array<Resampling, 2> inputs; // There is one for each grid of the input.
    // With a warp, this takes the place of the inputs. It covers the picture.
    std::optional<Mesh> mesh;
};

using Grids = std::array<OutputGrid, 2>;

Grids makeGrids(const Request &request, const ColorConversion &color, const PlanKey &key);

// Returns the taps across and down from a grid of the input to the output's full grid, if both are
// ramps. The picture must not be empty.
std::optional<std::array<TapRamp, 2>> makeRamps(const Request &request, const PlanKey &key,
                                                int from);

// Returns a step for describePlan(), with the most taps across and down.
std::string describeTaps(const Grids &grids, bool byAlpha);

} // namespace clvideo::chain
