// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/extractor.h"

#include "cpu/row_bands.h"
#include "hog/opencl.h"

namespace clvideo::hog {

void Extractor::runOnCpu(const HostImage &in, const HostImage &out, cpu::RowBands &bands)
{
    const bool gradient = plan_.output == Output::Gradient;
    const int rows =
        plan_.output == Output::Glyphs ? divideUp(out.height, plan_.cellSize) : out.height;
    // In bytes moved for the same time.
    const size_t rowCost = size_t{1} * in.picture.width * (gradient ? 12 : 32 * plan_.cellSize);
    const int workers = bands.workers(rows, rowCost);
    workspaces_.resize(std::max<size_t>(workspaces_.size(), workers));
    for (Workspace &workspace : workspaces_)
        workspace.reserve(plan_, in.picture.width);

    stores_.run(gradient ? static_cast<size_t>(out.planes[0].span()) : 0, [&](bool streaming) {
        bands.run(rows, workers, [&](cpu::Band band) {
            extractRows(
                {plan_, in, out, band.begin, band.end, workspaces_[band.worker], streaming});
        });
    });
}

std::unique_ptr<Launcher> Extractor::compile(opencl::Context &context,
                                             opencl::DeviceClass shape) const
{
    return makeLauncher(plan_, context, shape);
}

} // namespace clvideo::hog
