// SPDX-License-Identifier: LGPL-2.1-or-later
// Applies the arithmetic of conversion.h to rows.
#pragma once

#include "color/conversion.h"
#include "rows/stage.h"

namespace clvideo::chain {

// Makes some components of the output from those of the input.
class ConversionStage final : public Stage {
public:
    // `components` are bits. The conversion must outlive the stage.
    ConversionStage(const ColorConversion &conversion, int components, Sample lowest);

    bool changesNothing() const { return sums_ == 0 && !conversion_.toRgb; }
    void apply(ConstRow &row, int count, const Row &out) const override;
    const char *name() const override { return conversion_.toRgb ? "yuv-to-rgb" : "convert"; }

private:
    const ColorConversion &conversion_;
    const Sample lowest_;
    int sums_ = 0; // These components come from their formulas.
};

// Converts Y, U and V and packs them in one loop, to a packed RGB format of up to 8 bits. The
// matrix's first channel is red. Alpha is opaque.
void storeAsRgb(const YuvToRgb &matrix, const ConstRow &in, int count, const PixelFormat &format,
                bool streaming, uint8_t *out);

} // namespace clvideo::chain
