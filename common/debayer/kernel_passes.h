// SPDX-License-Identifier: LGPL-2.1-or-later
// Splits an operation's steps into kernel launches that a device can hold. A work-item works on
// cells of 2x2 pixels. Between passes, values are kept in planes of 16-bit samples.
#pragma once

#include "opencl/builder.h"
#include "opencl/growing_buffer.h"

#include <functional>

namespace clvideo::debayer {

// One step of an operation. Its program can be built to do any run of consecutive steps.
struct Step {
    int bit;        // It identifies the step in the macro STEPS.
    int radius = 0; // The step reads this many cells around its own, from the steps before it.
    int parts = 1;  // The step can be split into this many parts, which the macro PART selects.
    // The result is too costly to compute again for each neighbour, so it always goes to a plane.
    bool stored = false;
};

// One launch of a kernel.
struct Pass {
    static constexpr int kAllParts = -1;

    int steps = 0;  // These are the bits of its steps.
    int margin = 0; // It also does this many cells around the picture, for later passes.
    int part = kAllParts;
};

enum class Splitting {
    Fewest,
    // A small GPU has too few registers for more than one part of a stored step.
    StoredParts,
    // Vivante's GC2000 holds only 512 instructions, so each part of each step is a pass.
    AllParts,
};

// Returns the passes in order.
std::vector<Pass> splitIntoPasses(const std::vector<Step> &steps, Splitting splitting);

// A run of rows of cells that goes through all passes before the next one does. Strips bound the
// size of the planes, whatever the size of the frame.
struct Strip {
    int top; // The first row of cells.
    // These are the cells across and down, and then the pitch and size of a plane, in samples.
    cl_int4 grid;
    cl_mem planes;
};

// Owns the kernels of an operation's passes, and the planes between them.
class KernelPasses {
public:
    // The planes have this many cells on each side of a strip, so no pass may have a larger margin.
    static constexpr int kPlaneMargin = 4;

    // Returns the options for a pass, apart from those that this class defines.
    using OptionsFor = std::function<opencl::BuildOptions(const Pass &)>;

    // Builds the kernel `name` of `source` once for each pass. Throws opencl::DeviceError.
    KernelPasses(opencl::Builder &builder, const char *source, const char *name,
                 const std::vector<Step> &steps, int planeCount, const OptionsFor &optionsFor);

    // Calls launch(opencl::Kernel &, const Pass &, const Strip &) for each pass over each strip of
    // an output of this geometry. A pass that has only `idleSteps` is left out.
    template <typename Launch>
    void forEach(const opencl::Queue &queue, const Geometry &out, int idleSteps,
                 const Launch &launch)
    {
        const int rows = divideUp(out.height, 2);
        for (Strip strip = firstStrip(queue, out); strip.top < rows; strip.top += strip.grid.s[1]) {
            strip.grid.s[1] = std::min(strip.grid.s[1], rows - strip.top);
            for (auto &[pass, kernel] : passes_) {
                if ((pass.steps & ~idleSteps) != 0)
                    launch(kernel, pass, strip);
            }
        }
    }

private:
    Strip firstStrip(const opencl::Queue &queue, const Geometry &out);

    const opencl::Shape shape_;
    const int planeCount_;
    std::vector<std::pair<Pass, opencl::Kernel>> passes_;
    opencl::GrowingBuffer planes_;
};

} // namespace clvideo::debayer
