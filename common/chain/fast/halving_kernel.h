// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/halve.cl.
#pragma once

#include "chain/fast_paths.h"
#include "opencl/builder.h"
#include "opencl/constant_buffer.h"

#include <deque>

namespace clvideo::chain {

// Gathers pictures that are halved into one frame, and launches them together.
class HalvingKernel {
public:
    static bool suits(const Request &request, const opencl::Builder &builder);

    // Throws opencl::DeviceError.
    HalvingKernel(const Request &request, opencl::Builder &builder);

    // Starts a job.
    void begin() { pictures_ = launches_ = count_ = 0; }
    // Returns the picture's plan, or null if the kernel cannot take it. All outputs of a job are
    // parts of one frame.
    const std::string *add(opencl::Queue &queue, const opencl::DeviceImage &in,
                           const Settings &settings, const opencl::DeviceImage &out);
    // Launches the pictures that are waiting.
    void flush(opencl::Queue &queue);

private:
    static constexpr size_t kMostPictures = 16;

    struct Picture {
        cl_int4 in;
        cl_int4 strides;
        cl_int4 out;
        cl_int4 size;
    };

    struct Plan {
        std::optional<PlanKey> key;
        std::optional<std::array<int, 2>> quarters;
        std::array<Rect, 2> read; // These start at the first sample that each grid reads.
        std::string text;
    };

    const Plan &planFor(const PlanKey &key);

    const Request request_;
    const ColorConversion color_;
    opencl::Kernel kernel_;

    std::deque<Plan> plans_; // These follow the job's pictures.
    size_t pictures_ = 0;
    using Table = std::array<Picture, kMostPictures>;
    std::deque<opencl::ConstantBuffer<Table>> tables_; // These follow the job's launches.
    size_t launches_ = 0;

    // These describe the pictures that are waiting.
    Table table_{};
    size_t count_ = 0;
    std::array<cl_mem, kMostPictures> inputs_{};
    opencl::DeviceImage out_;
};

} // namespace clvideo::chain
