// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/grids.h"
#include "resample/resampler.h"
#include "rows/stage.h"

#include <memory>

namespace clvideo::chain {

class FusedLoop;

// The builder for the CPU. It decides which loops a picture takes: one of fast_paths.h, or else the
// general steps. Threads share a plan, and only read it.
struct CpuPlan {
    // The request and the conversion must outlive the plan.
    CpuPlan(const Request &asked, const ColorConversion &conversion, const PlanKey &geometry);
    ~CpuPlan();

    // Fills `grids` and `resamplings`, unless that has been done. Most fused loops need neither.
    void makeTaps();
    // Returns null if that grid of the output needs nothing from that grid of the input.
    const PreparedResampling *resampling(int grid, int from) const
    {
        return resamplings[grid][from] ? &*resamplings[grid][from] : nullptr;
    }

    bool weightsByAlpha() const { return key.weightsByAlpha; }
    // Returns the rows of a grid that belong to a band of the output.
    RowRange rowsOf(int grid, RowRange band) const;
    // Describes the plan in one line. The first call makes the text, so only one thread may ask.
    const std::string &text() const;

    const Request &request;
    const ColorConversion &color;
    const PlanKey key;
    SourceAccess access;
    size_t rowCost = 0;   // See BandLoad.
    bool streams = false; // The loops can make streaming stores.

    std::unique_ptr<FusedLoop> loop;
    size_t scratchBytes; // Each thread has this many for the loop.

    // The rest is for the general steps.
    bool takesSteps = true;
    Grids grids;
    std::array<std::array<std::optional<PreparedResampling>, 2>, 2> resamplings;
    std::array<std::vector<std::unique_ptr<Stage>>, 2> stages; // There is a list for each grid.
    // The sink's own loop converts YUV to RGB, in place of the stages. It cannot take a row in
    // which a warp shows the background.
    bool convertsInSink = false;

private:
    void chooseStages();
    std::string describeSteps() const;

    const char *loopName_ = nullptr;
    mutable std::string text_;
};

} // namespace clvideo::chain
