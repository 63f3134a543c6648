// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/alpha_weights.h"
#include "chain/warped_rows.h"
#include "formats/frame_writer.h"

namespace clvideo::chain {

// Takes rows through the general steps, for one thread: the resamplers, the stages, the borders and
// the sink. Each step is called once for each row, so the row stays in the cache.
class RowSteps {
public:
    // Starts a frame, and allocates what it needs. The tensor may be null. All arguments but the
    // background must outlive the frame.
    void begin(const CpuPlan &plan, RowReader &source, std::array<TileSampler, 2> &samplers,
               const HostImage &out, const TensorEncoder *tensor,
               const std::array<Sample, 4> &background);
    void write(RowRange band, bool streaming);
    // Writes only the planes of subsampled chroma, for these rows of the frame.
    void writeChroma(RowRange band);

private:
    bool inPicture(int grid, int y) const;
    ConstRow resample(int grid, int y);
    // Returns whether a warp shows the background in a row that has just been resampled.
    bool hasGaps(int grid, int y) const;
    // Sets the components of the grid with this index in `row` to whole rows of the output.
    void makeRow(int index, int y, ConstRow &row);

    const CpuPlan *plan_ = nullptr;
    std::array<std::array<Resampler, 2>, 2> resamplers_;
    std::array<AlphaWeights, 2> alphaWeights_;
    std::array<WarpedRows, 2> warpedRows_;
    RowRange band_;
    std::array<RowSets, 2> staged_; // Each stage of each grid has a set.
    FrameWriter writer_;
    std::vector<Sample> neutralChroma_;
    std::vector<Sample> opaque_;
    // The first set is all background. The second gets the picture's rows between its borders.
    RowSets bordered_;
    ConstRow background_{};
};

} // namespace clvideo::chain
