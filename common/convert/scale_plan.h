// SPDX-License-Identifier: LGPL-2.1-or-later
// All that follows from a Scaler's settings and the geometry of its frames. Every backend works
// from the same plan, which is why they give the same bytes.
#pragma once

#include "convert/scale_parameters.h"
#include "pipeline/color_conversion.h"
#include "pipeline/resampling.h"

namespace clvideo::convert {

// A format has up to two grids of samples: one with a sample for each pixel, and one for subsampled
// chroma. Arrays of two are indexed by these.
enum GridIndex { kFullGrid, kChromaGrid };

// Returns the bits of the format's components that lie on a grid.
int componentsOn(const PixelFormat &format, int grid);

pipeline::ColorConversion colorConversionOf(const ScaleParameters &parameters);

// Returns the parameters of the Converter that gives the same bytes for a frame that is only
// cropped. The formats are given, because the rows may be expanded or transposed first.
Parameters converterParameters(const ScaleParameters &parameters, const PixelFormat &in);

// The input's components are resampled onto each grid of the output, and then converted.
struct OutputGrid {
    int components = 0;
    // These count samples. The samples outside the picture are border.
    int width = 0;
    int height = 0;
    Rect picture;
    std::array<pipeline::Resampling, 2> inputs; // There is one for each grid of the input.
};

struct ScalePlan {
    // A plan holds for as long as this stays the same.
    struct Key {
        Key(const ScaleParameters &parameters, const ScaleSettings &settings, const Geometry &in,
            const Geometry &out);
        bool operator==(const Key &other) const;

        bool hasBorders() const { return !(transform.destination == Rect{0, 0, out[0], out[1]}); }
        // Returns whether the output is a part of the input, as it is stored.
        bool onlyCrops() const
        {
            return transform.keepsSize() && transform.orientation.isIdentity() && !hasBorders();
        }

        Transform transform;
        bool interlaced;
        // These are the stored width and height, and the number of chroma rows.
        std::array<int, 3> in;
        std::array<int, 3> out;
    };

    ScalePlan(const ScaleParameters &parameters, const pipeline::ColorConversion &color,
              const Key &planKey);

    Key key;
    std::array<OutputGrid, 2> grids;
};

} // namespace clvideo::convert
