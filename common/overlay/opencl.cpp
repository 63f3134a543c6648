// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/kernels.h"
#include "overlay/overlay.h"

namespace clvideo::overlay {
namespace {

class OverlayLauncher final : public Launcher {
public:
    OverlayLauncher(const PixelFormat &format, opencl::Builder &builder)
        : format_(format), kernels_(format, blend::PaintKernels::Paints::All, builder)
    {
    }

    void update(const Operation &operation) override
    {
        drawing_ = dynamic_cast<const Overlay &>(operation).drawing();
    }

    Span<PlaneArea> footprint(const Geometry &frame) override
    {
        return footprint_ = blend::footprintOf(drawing_, format_, frame);
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        copied_ = inputs[0].buffers[0] != out.buffers[0];
        if (copied_)
            kernels_.enqueueCopy(queue, inputs[0], out);
        kernels_.enqueue(queue, drawing_, out);
    }

    std::string_view plan() const override { return Overlay::planOf(copied_); }

private:
    const PixelFormat &format_;
    blend::PaintKernels kernels_;
    blend::Drawing drawing_;
    std::vector<PlaneArea> footprint_;
    bool copied_ = false;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const PixelFormat &format, opencl::Builder &builder)
{
    return std::make_unique<OverlayLauncher>(format, builder);
}

} // namespace clvideo::overlay
