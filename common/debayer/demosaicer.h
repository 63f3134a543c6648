// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/cpu_chain.h"
#include "debayer/bayer_source.h"
#include "debayer/frame_setup.h"
#include "schedule/operation.h"

namespace clvideo::debayer {

// Demosaics the input's picture rectangle, and fits it into the output. Unless Parameters::scales
// is set, the output must have the picture's size, divided by the binning.
class Demosaicer final : public Operation {
public:
    Demosaicer(Parameters parameters, std::shared_ptr<Controls> controls);

    // Only the fit and the two aspects count. They apply from the next frame. Call this only on the
    // thread that runs the frames.
    void setFraming(const Framing &framing);
    // Returns where the stored input goes in the output.
    Transform transform(const Geometry &in, const Geometry &out) const;
    const chain::Settings &chainSettings() const { return chainSettings_; }

    bool beginFrame(FrameList inputs, const Warn &warn) override;
    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::string_view plan() const override { return plan_; }
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;
    std::unique_ptr<Operation> snapshot() const override;

    // Returns the setup of the frame that was begun last. If that frame is costly to map, the
    // setup is not complete. The backend then completes it, and passes it to adopt().
    const FrameSetup &setup() const { return setup_; }
    void adopt(const FrameSetup &complete);

    // Returns how many frames the CPU has written with streaming stores.
    uint64_t streamedFrames() const { return chain_.streamedFrames(); }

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

    chain::Settings chainSettings_;
    BayerSource source_;
    chain::CpuChain chain_;
    std::string plan_;
};

} // namespace clvideo::debayer
