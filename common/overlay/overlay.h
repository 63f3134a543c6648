// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "blend/painter.h"
#include "schedule/operation.h"

namespace clvideo::overlay {

// Paints a drawing on its input. If the output is another frame, the input is copied there first.
class Overlay final : public Operation {
public:
    explicit Overlay(const PixelFormat &format);

    const PixelFormat &format() const { return format_; }
    // Change it only on the thread that runs the frames, and between them.
    blend::Drawing &drawing() { return drawing_; }
    const blend::Drawing &drawing() const { return drawing_; }

    bool beginFrame(FrameList inputs, const Warn &warn) override;
    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::string_view plan() const override { return planOf(copied_); }
    std::unique_ptr<Operation> snapshot() const override;

    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override { return std::string("overlay ") + format_.name; }

    static std::string_view planOf(bool copied)
    {
        return copied ? "copy -> paint" : "paint in place";
    }

private:
    const PixelFormat &format_;
    blend::Drawing drawing_;
    blend::Painter painter_;
    bool copied_ = false;
};

// This is in opencl.cpp.
std::unique_ptr<Launcher> makeLauncher(const PixelFormat &format, opencl::Builder &builder);

} // namespace clvideo::overlay
