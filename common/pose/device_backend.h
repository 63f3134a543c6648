// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/channels.h"
#include "opencl/builder.h"
#include "opencl/growing_buffer.h"
#include "pose/backend.h"

namespace clvideo::pose {

// This backend runs kernels/pose/pose.cl, in launches that stay short. The pyramid never leaves the
// device. All methods except the constructor run on the queue's thread.
class DeviceBackend final : public Backend {
public:
    DeviceBackend(const Channels &channels, opencl::Builder &builder);

    // Makes levels 0 to `lastLevel` from `area` of the picture. `queue` does the work until the
    // next call.
    void load(opencl::Queue &queue, const opencl::DeviceImage &in, Matrix matrix, Rect area,
              int lastLevel);
    // Stencils and points are uploaded once, and are then known by their address. So call this
    // before any of them is destroyed.
    void forgetModels() { uploads_.clear(); }

    int width() const override { return levels_.front().width; }
    int height() const override { return levels_.front().height; }
    bool cancelled() const override { return queue_->cancelled(); }
    KeyMap rank(const Stencils &stencils) override;
    void sum(const Points &points, const std::vector<Warp> &warps, WarpSums *sums) override;

private:
    struct Tuning {
        int lanes; // A work-item ranks this many positions across.
        int rows;  // It ranks this many positions down.
        // This limit keeps a launch to tens of milliseconds on the slowest device of the class.
        int64_t tapsPerUnit;
    };
    // The levels lie in one buffer, with tightly packed rows.
    struct Level {
        int offset;
        int width;
        int height;

        cl_int4 packed() const { return {{offset, width, height, 0}}; }
    };

    static Tuning tuningFor(opencl::DeviceClass deviceClass);
    opencl::Kernel kernel(opencl::Builder &builder, const char *name, opencl::Extent group) const;
    void launchOver(const opencl::Kernel &kernel, int width, int height);
    template <typename Value>
    cl_mem uploaded(const std::vector<Value> &values);

    const Channels channels_;
    const opencl::Shape shape_;
    const bool shared_; // Several work-items share a position or a warp.
    const Tuning tuning_;
    const int64_t tapsPerLaunch_;
    opencl::Kernel loadLuma_;
    opencl::Kernel halve_;
    opencl::Kernel widen_;
    opencl::Kernel rank_;
    opencl::Kernel sumWarps_;
    opencl::Kernel mergeSlices_;

    opencl::Queue *queue_ = nullptr;
    std::vector<Level> levels_;
    std::vector<int32_t> hostKeys_;
    std::vector<cl_int8> hostWarps_;
    std::vector<WarpSums> hostSums_;
    std::map<const void *, opencl::GrowingBuffer> uploads_;
    opencl::GrowingBuffer pyramid_;
    opencl::GrowingBuffer pixels_;
    opencl::GrowingBuffer keys_;
    opencl::GrowingBuffer warps_;
    opencl::GrowingBuffer sums_;
};

} // namespace clvideo::pose
