// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "rows/row.h"

namespace clvideo::chain {

// A step that changes each pixel by itself, so the pixels' order does not matter to it. Threads
// share a stage.
class Stage {
public:
    virtual ~Stage() = default;

    // Writes the components that it changes to `out`, and points `row` at them. Each run of `out`
    // starts on a cache line, and has kRowSpare samples to spare.
    virtual void apply(ConstRow &row, int count, const Row &out) const = 0;
    // Returns a word for the plan's text.
    virtual const char *name() const = 0;
};

} // namespace clvideo::chain
