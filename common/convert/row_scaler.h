// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/cpu_plan.h"
#include "image/transform.h"
#include "pipeline/frame_writer.h"

namespace clvideo::convert {

// What the threads share while they scale a frame.
struct ScaleJob {
    const ScaleParameters &parameters;
    const pipeline::ColorConversion &color;
    const CpuPlan &plan;
    std::array<pipeline::Sample, 4> background;
    const pipeline::TensorEncoder *tensor;
    const HostImage &out;
};

// Takes rows through the whole chain, for one thread: the resamplers, the colour conversion, the
// borders and the writer.
class RowScaler {
public:
    // Starts a frame, and allocates what it needs. Both arguments must outlive the frame.
    void begin(const ScaleJob &job, pipeline::SourceRows &source);
    void write(RowRange band, bool streaming);
    // Writes only the planes of subsampled chroma, for these rows of the frame.
    void writeChroma(RowRange band);

private:
    bool inPicture(int grid, int y) const;
    pipeline::ConstSampleRows resample(int grid, int y);
    // Sets the components of the grid with this index in `rows` to whole rows of the output.
    void makeRow(int index, int y, pipeline::ConstSampleRows &rows);
    pipeline::ConstSampleRows backgroundRows() const;

    const ScaleJob *job_ = nullptr;
    std::array<std::array<pipeline::Resampler, 2>, 2> resamplers_;
    pipeline::FrameWriter writer_;
    std::vector<pipeline::Sample> neutralChroma_;
    pipeline::RowSets converted_;
    // The first set is all background. The second gets the picture's rows between its borders.
    pipeline::RowSets bordered_;
};

} // namespace clvideo::convert
