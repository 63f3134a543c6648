// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/fast_paths.h"
#include "chain/grid_kernels.h"
#include "chain/output_codes.h"
#include "chain/warp_kernels.h"
#include "color/device_color_map.h"
#include "opencl/scratch_image.h"

#include <deque>

namespace clvideo::chain {

// The builder for OpenCL. It builds a request's kernels, and launches those that a picture takes:
// one of fast_paths.h, or else the general ones.
class DeviceChain {
public:
    // Throws opencl::DeviceError.
    DeviceChain(const Request &request, opencl::Builder &builder);

    // Returns whether a source that computes its rows should put them straight into `out`.
    bool isDirect(const Settings &settings, const Geometry &in, const Geometry &out) const;

    // Each picture of a job has its own index, under which its plan is kept. `in` is not read for a
    // picture that isDirect(). Returns the plan's text.
    const std::string &enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                               const Settings &settings, const opencl::DeviceImage &out,
                               size_t picture = 0);

private:
    struct Plan {
        std::optional<PlanKey> key;
        std::string fusedText;
        std::string generalText; // This is empty until the rest has been made.
        Grids grids;
        std::array<GridKernels::Tables, 4> tables; // These follow `kernels_`.
        std::array<WarpKernels::Tables, 2> warpTables;
        DeviceColorMap curves;
        OutputCodes codes;
    };

    void enqueueGeneral(opencl::Queue &queue, Plan &plan, const opencl::DeviceImage &in,
                        const Settings &settings, const opencl::DeviceImage &out);

    const Request request_;
    const ColorConversion color_;
    const opencl::Shape shape_;
    const bool suitsDirect_;
    const char *fusedName_ = "";
    std::unique_ptr<FusedKernel> fused_;
    // Each grid has one that resamples. Those that weight by alpha come after them.
    std::deque<GridKernels> kernels_;
    std::deque<WarpKernels> warpKernels_; // Each grid has one, if the request warps.
    size_t gridCount_ = 0;
    // v210 has luma and chroma in the same words, so its samples are first written as planes.
    std::optional<opencl::Kernel> packV210_;
    opencl::ScratchImage planes_;
    std::deque<Plan> plans_;
};

} // namespace clvideo::chain
