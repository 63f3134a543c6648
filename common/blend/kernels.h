// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of the kernels in kernels/blend.
#pragma once

#include "blend/drawing_list.h"
#include "opencl/builder.h"
#include "opencl/growing_buffer.h"

#include <map>

namespace clvideo::blend {

// Blends layers of one format. The constructors here throw opencl::DeviceError.
class LayerKernel {
public:
    LayerKernel(const PixelFormat &frame, const PixelFormat &layer, opencl::Builder &builder);

    // The layer's planes must share one buffer. Its corner lies at this pixel of the frame, which
    // is the first of a chroma sample.
    void enqueue(opencl::Queue &queue, const opencl::DeviceImage &layer, int x, int y,
                 const Blending &blending, const opencl::DeviceImage &frame);

private:
    const PixelFormat &format_;
    const PixelFormat &layer_;
    const opencl::Shape shape_;
    opencl::Kernel kernel_;
};

// Paints one drawing in each job.
class PaintKernels {
public:
    enum class Paints { Colors, All };

    PaintKernels(const PixelFormat &frame, Paints paints, opencl::Builder &builder);

    void enqueue(opencl::Queue &queue, const Drawing &drawing, const opencl::DeviceImage &frame);
    // The frames have the same size. This needs Paints::All.
    void enqueueCopy(opencl::Queue &queue, const opencl::DeviceImage &from,
                     const opencl::DeviceImage &to);

private:
    struct Others {
        opencl::Kernel sumRows;
        opencl::Kernel average;
        opencl::Kernel copyRows;
    };

    void enqueuePass(opencl::Queue &queue, const DrawingList::Records &tiles,
                     const opencl::DeviceImage &frame);
    void uploadSprites(opencl::Queue &queue, const Drawing &drawing);
    void enqueueMeans(opencl::Queue &queue, const opencl::DeviceImage &frame);

    const PixelFormat &format_;
    const opencl::Shape shape_;
    opencl::Kernel paint_;
    std::optional<Others> others_;

    DrawingList list_;
    std::vector<int32_t> uploaded_;
    opencl::GrowingBuffer listBuffer_;
    opencl::GrowingBuffer sums_;

    // Sprites stay on the device until the buffer is full.
    std::map<const Sprite *, std::pair<std::shared_ptr<const Sprite>, int>> spriteOffsets_;
    opencl::GrowingBuffer sprites_;
    size_t spriteBytes_ = 0;
    size_t spriteRoom_ = 0;
};

} // namespace clvideo::blend
