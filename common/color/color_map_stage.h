// SPDX-License-Identifier: LGPL-2.1-or-later
// Applies the arithmetic of color_map.h to rows.
#pragma once

#include "color/color_map.h"
#include "rows/stage.h"

namespace clvideo::chain {

// Makes the output's R', G' and B' from the input's first three components.
class ColorMapStage final : public Stage {
public:
    // The map must outlive the stage. The peak is in cd/m².
    ColorMapStage(const ColorMap &map, double peak) : map_(map), tones_(map.toneMapFor(peak)) {}

    void apply(ConstRow &row, int count, const Row &out) const override;
    const char *name() const override { return map_.name(); }

private:
    const ColorMap &map_;
    const ToneMap tones_;
};

} // namespace clvideo::chain
