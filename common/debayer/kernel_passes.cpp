// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/kernel_passes.h"

namespace clvideo::debayer {

std::vector<Pass> splitIntoPasses(const std::vector<Step> &steps, Splitting splitting)
{
    const bool shortPasses = splitting == Splitting::AllParts;
    int margin = 0;
    for (const Step &step : steps)
        margin += step.radius;

    std::vector<Pass> passes;
    int pending = 0;
    for (const Step &step : steps) {
        // A step must cover all that the later steps read.
        margin -= step.radius;
        pending |= step.bit;
        if (step.parts > 1 &&
            (shortPasses || (step.stored && splitting == Splitting::StoredParts))) {
            for (int part = 0; part < step.parts; part++)
                passes.push_back({pending, margin, part});
        } else if (shortPasses || step.stored || &step == &steps.back()) {
            passes.push_back({pending, margin});
        } else {
            continue;
        }
        pending = 0;
    }
    return passes;
}

KernelPasses::KernelPasses(opencl::Builder &builder, const char *source, const char *name,
                           const std::vector<Step> &steps, int planeCount,
                           const OptionsFor &optionsFor)
    : shape_(builder.shape()), planeCount_(planeCount)
{
    const Splitting splitting = builder.needsShortKernels() ? Splitting::AllParts
                                : builder.forSmallGpu()     ? Splitting::StoredParts
                                                            : Splitting::Fewest;
    for (const Pass &pass : splitIntoPasses(steps, splitting)) {
        opencl::BuildOptions options = optionsFor(pass);
        options.define("STEPS", pass.steps).define("PART", pass.part);
        options.define("PLANE_MARGIN", kPlaneMargin);
        passes_.emplace_back(pass, builder.kernel(source, options, name, {32, 4}));
    }
}

Strip KernelPasses::firstStrip(const opencl::Queue &queue, const Geometry &out)
{
    const int stripCells = shape_.deviceClass == opencl::DeviceClass::LargeGpu ? 1 << 22 : 1 << 18;
    const int columns = divideUp(out.width, 2);
    const int pitch = 2 * (columns + 2 * kPlaneMargin);
    int rows = divideUp(out.height, 2);
    int planeSize = 0;
    // A single pass needs no planes, so it takes the whole frame at once.
    if (passes_.size() > 1) {
        rows = std::min(rows, stripCells / columns);
        planeSize = pitch * 2 * (rows + 2 * kPlaneMargin);
    }
    planes_.reserve(queue, sizeof(uint16_t) * planeCount_ * planeSize);
    return {0, {{columns, rows, pitch, planeSize}}, planes_.handle()};
}

} // namespace clvideo::debayer
