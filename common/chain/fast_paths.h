// SPDX-License-Identifier: LGPL-2.1-or-later
// The table of fast paths. Each gives the bytes of the general steps in less time: it works on
// bytes, or keeps its rows in registers.
#pragma once

#include "chain/cpu_plan.h"
#include "chain/output_codes.h"

namespace clvideo::opencl {
class Builder;
class Queue;
struct DeviceImage;
} // namespace clvideo::opencl

namespace clvideo::chain {

class DeviceColorMap;
class TileSampler;

// Some rows of the output, for one thread.
struct Band {
    static constexpr int kScratchRows = 6;
    // Returns the bytes in a row of `scratch`. It holds a row of the input or of the output.
    static int scratchPitch(const PlanKey &key)
    {
        return roundUp(std::max(key.in[0], key.in[1]) + 2 * kCacheLine, kCacheLine);
    }

    RowReader &source;
    const HostImage &out;
    RowRange rows;
    bool streaming;
    uint8_t *scratch;
    TileSampler *samplers; // A warp has one for each grid.
    const OutputCodes &codes;
};

// A fast path on the CPU. Threads share it, and only read it.
class FusedLoop {
public:
    virtual ~FusedLoop() = default;

    virtual void write(const Band &band) const = 0;
    // Returns whether the general steps must write the planes of subsampled chroma.
    virtual bool leavesChroma() const { return false; }
    // Returns how many rows at the top and at the bottom the general steps must write. It is even.
    virtual int edgeRows() const { return 0; }
};

// A fast path on OpenCL.
class FusedKernel {
public:
    virtual ~FusedKernel() = default;

    // If the kernel takes this frame, it is enqueued. The frame is at most cropped, and turned if
    // the request is transposed. The curves are the picture's own.
    virtual bool enqueue(opencl::Queue &queue, const PlanKey &key, DeviceColorMap &curves,
                         const opencl::DeviceImage &in, const opencl::DeviceImage &out) = 0;
    // Returns whether enqueue() takes every such frame.
    virtual bool takesAnyFrame() const { return false; }
};

// This returns null if the loop cannot take the plan's geometry. Otherwise it sets the plan's
// access and cost. The plan outlives the loop.
using MakeLoop = std::unique_ptr<FusedLoop>(CpuPlan &plan);
// This returns null if the device would gain nothing. The conversion outlives the kernel. It
// throws opencl::DeviceError.
using MakeKernel = std::unique_ptr<FusedKernel>(const Request &request,
                                                const ColorConversion &color,
                                                opencl::Builder &builder);

struct FastPath {
    // Weighted frames keep their pixels too, but their chroma is weighted by alpha.
    enum class Frames { KeepPixels, Weighted, Scaled, Warped };

    const char *name;
    bool (*suits)(const Request &request, const ColorConversion &color);
    // One of these may be null.
    MakeLoop *makeLoop;
    MakeKernel *makeKernel;
    Frames frames = Frames::KeepPixels; // It is only asked for these.
};

// The first one that suits a request and can take a frame is used.
extern const std::array<FastPath, 10> kFastPaths;

// Returns whether a source that computes its rows can put them straight into the output.
bool suitsDirect(const Request &request, const ColorConversion &color);

// Returns whether input and output have one format, with a plane of bytes for luma and no alpha.
bool keepsPlanesOfBytes(const Request &request, const ColorConversion &color);

// Returns the weight of the right sample for each grid, in quarters, if each sample is a mean of
// 2x2. The grids are made only if they may be such.
std::optional<std::array<int, 2>> halvingWeights(const PlanKey &key,
                                                 const std::function<const Grids &()> &grids);

// These are in chain/fast.
MakeLoop makeYuvToRgbLoop, makeRgbToYuvLoop, makeRepacker, makeHalvingLoop, makeQuarteringLoop,
    makeTensorLoop, makeWarpLoop;
MakeKernel makeYuvToRgbKernel, makeReformatKernel, makeToneMapKernel;

} // namespace clvideo::chain
