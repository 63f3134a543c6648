// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/frame_setup.h"
#include "pipeline/band_driver.h"
#include "pipeline/rows.h"
#include "schedule/operation.h"

namespace clvideo::debayer {

// Demosaics the input's picture rectangle to RGB, YUV or grey. The output has the picture's size,
// divided by the binning.
class Demosaicer final : public Operation {
public:
    Demosaicer(Parameters parameters, std::shared_ptr<Controls> controls)
        : parameters_(std::move(parameters)), controls_(std::move(controls))
    {
    }

    bool beginFrame(FrameList inputs, const Warn &warn) override;
    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;
    std::unique_ptr<Operation> snapshot() const override;

    // Returns the setup of the frame that was begun last. If that frame is costly to map, the
    // setup is not complete. The backend then completes it, and passes it to adopt().
    const FrameSetup &setup() const { return setup_; }
    void adopt(const FrameSetup &complete);

    // Returns how many frames the CPU has written with streaming stores.
    uint64_t streamedFrames() const { return driver_.streamedFrames(); }

private:
    Levels usableLevels(const Settings &settings, const Warn &warn);
    void measureOnHost(const HostImage &in);

    const Parameters parameters_;
    const std::shared_ptr<Controls> controls_;
    FrameSetup setup_;
    GridSamples samples_;
    std::shared_ptr<const ShadingTable> shading_;
    bool leavesMeasuringToBackend_ = false; // Only the self-check sets this.
    bool levelsWereBad_ = false;

    pipeline::BandDriver<pipeline::RowScratch> driver_;
};

} // namespace clvideo::debayer
