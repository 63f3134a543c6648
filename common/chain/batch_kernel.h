// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/chain/batch.cl, which fills all slots of a batch in one launch.
#pragma once

#include "base/span.h"
#include "chain/kernel_settings.h"
#include "chain/output_codes.h"
#include "color/device_color_map.h"
#include "opencl/builder.h"
#include "opencl/constant_buffer.h"

namespace clvideo::chain {

class BatchKernel {
public:
    // Returns whether the request is a batch whose taps are always ramps, on a device that has room
    // for the kernel.
    static bool suits(const Request &request, const opencl::Builder &builder);

    // Throws opencl::DeviceError.
    BatchKernel(const Request &request, opencl::Builder &builder);

    // `first` is the output's first slot, and the others follow it. Returns the plan's text.
    const std::string &enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                               Span<Settings> slots, const opencl::DeviceImage &first);

private:
    // These have the layouts of the same types in the kernel.
    struct Ramp {
        cl_int4 advance;
        cl_int4 limits;
    };
    struct Slot {
        cl_int4 picture;
        cl_int4 flags;
        std::array<Ramp, 4> ramps;
    };

    opencl::Kernel build(opencl::Builder &builder, const char *source, const char *name,
                         size_t groupWidth) const;
    Slot describe(const PlanKey &key) const;

    const Request request_;
    const ColorConversion color_;
    const opencl::Shape shape_;
    opencl::Kernel general_;
    std::optional<opencl::Kernel> wide_; // This replaces it for aligned rows.
    KernelSettings constants_;
    opencl::ConstantBuffer<KernelSettings> constantBuffer_;
    OutputCodes codes_;
    bool elementsAreOnDevice_ = false;
    opencl::GrowingBuffer elements_;
    DeviceColorMap curves_;
    std::vector<Slot> slots_;
    opencl::GrowingBuffer slotBuffer_;
    std::string text_;
};

} // namespace clvideo::chain
