// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/shortcuts.h"

namespace clvideo::convert {

// Returns a shortcut that only moves the bytes of 8-bit samples, repeats them, or takes the mean of
// two rows. It returns null if the plan needs more than that.
std::unique_ptr<Shortcut> makeRepacker(const ScaleParameters &parameters,
                                       const pipeline::ColorConversion &color, const CpuPlan &plan);

} // namespace clvideo::convert
