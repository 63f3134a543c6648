// SPDX-License-Identifier: LGPL-2.1-or-later
#include "overlay/overlay.h"

#include "blend/layer_format.h"
#include "blend/samples.h"
#include "cpu/row_bands.h"
#include "overlay/sketch.h"

#include <cstring>
#include <random>

namespace clvideo::overlay {
namespace {

std::shared_ptr<const blend::Sprite> spriteOfNoise(const PixelFormat &format, int width, int height)
{
    auto sprite = std::make_shared<blend::Sprite>(
        tightGeometry(blend::layerFormatFor(format), width, height));
    std::minstd_rand random;
    for (uint8_t &byte : sprite->bytes)
        byte = static_cast<uint8_t>(random() >> 8);
    return sprite;
}

} // namespace

Overlay::Overlay(const PixelFormat &format) : format_(format), painter_(format) {}

bool Overlay::beginFrame(FrameList /*inputs*/, const Warn & /*warn*/)
{
    return !drawing_.patches.empty();
}

void Overlay::runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands & /*bands*/)
{
    const HostImage &in = inputs[0];
    copied_ = in.data[0] != out.data[0];
    for (int plane = 0; copied_ && plane < in.planeCount; plane++) {
        for (int y = 0; y < in.planes[plane].rows; y++)
            std::memcpy(out.row(plane, y), in.row(plane, y), in.planes[plane].rowBytes);
    }
    painter_.paint(drawing_, out);
}

std::unique_ptr<Operation> Overlay::snapshot() const
{
    auto copy = std::make_unique<Overlay>(format_);
    copy->drawing_ = drawing_;
    return copy;
}

std::unique_ptr<Launcher> Overlay::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(format_, builder);
    return nullptr;
}

// The drawing has every kind of paint, and reaches the frame's last row and column.
std::vector<SelfCheck> Overlay::selfChecks() const
{
    constexpr int kHeight = 38;
    const int width = kSelfCheckWidths.back();
    const Geometry frame = tightGeometry(format_, width, kHeight);
    const auto check = std::make_shared<Overlay>(format_);
    Sketch sketch(check->drawing_, format_, frame);
    sketch.pixelate({polygonAround({40, 10, width, kHeight}), {{1, 1}, {37, 9}, {12, 30}}});
    sketch.show(spriteOfNoise(format_, 32, 20), 20, 6, 0.8);
    sketch.outline({5, 3, 60, 31}, {}, 3, {9, 20, 30, 17});
    return {{check, {frame}, frame}};
}

} // namespace clvideo::overlay
