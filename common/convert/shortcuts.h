// SPDX-License-Identifier: LGPL-2.1-or-later
// Fused loops for common frames that keep their size. They give the bytes of the general chain, and
// work on bytes instead of 16-bit samples, or skip the rows between its steps.
#pragma once

#include "convert/cpu_plan.h"
#include "image/transform.h"
#include "pipeline/rows.h"

#include <memory>

namespace clvideo::convert {

struct ShortcutTask {
    pipeline::SourceRows &source;
    const HostImage &out;
    RowRange rows;
    bool streaming;
    const pipeline::RowScratch
        &scratch; // It has kShortcutRows rows of the stored input's longer side.
};

constexpr int kShortcutRows = 4;

// Threads share a Shortcut, and only read it.
class Shortcut {
public:
    virtual ~Shortcut() = default;

    virtual void write(const ShortcutTask &task) const = 0;
    // Returns whether the general chain must write the planes of subsampled chroma.
    virtual bool leavesChroma() const { return false; }
};

// Returns null if the frame needs the general chain. The arguments must outlive the result.
std::unique_ptr<Shortcut> findShortcut(const ScaleParameters &parameters,
                                       const pipeline::ColorConversion &color, const CpuPlan &plan);

} // namespace clvideo::convert
