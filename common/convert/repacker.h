// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/shortcuts.h"

namespace clvideo::convert {

// Returns a shortcut that only moves the bytes of 8-bit samples, repeats them, or takes the mean of
// two rows. If only the planes of chroma need more than that, it leaves them. Otherwise it returns
// null.
std::unique_ptr<Shortcut> makeRepacker(const ScaleParameters &parameters,
                                       const pipeline::ColorConversion &color, const CpuPlan &plan);

} // namespace clvideo::convert
