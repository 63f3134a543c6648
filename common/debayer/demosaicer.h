// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/arithmetic.h"
#include "debayer/controls.h"
#include "pipeline/band_driver.h"
#include "pipeline/rows.h"
#include "schedule/operation.h"

namespace clvideo::debayer {

// Demosaics the input's picture rectangle to RGB or YUV. The output has the picture's size.
class Demosaicer final : public Operation {
public:
    Demosaicer(const Parameters &parameters, std::shared_ptr<Controls> controls)
        : parameters_(parameters), controls_(std::move(controls))
    {
    }

    bool beginFrame(Frame &in, const Warn &warn) override;
    void runOnCpu(const HostImage &in, const HostImage &out, cpu::RowBands &bands) override;
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;
    std::unique_ptr<Operation> snapshot() const override;

    // Returns the settings of the frame that was begun last.
    const Coefficients &coefficients() const { return coefficients_; }

    // Returns how many frames the CPU has written with streaming stores.
    uint64_t streamedFrames() const { return driver_.streamedFrames(); }

private:
    Levels usableLevels(const Settings &settings, const Warn &warn);
    void balance(Frame &in, Levels levels, Settings &settings) const;

    const Parameters parameters_;
    const std::shared_ptr<Controls> controls_;
    Coefficients coefficients_;
    bool levelsWereBad_ = false;

    pipeline::BandDriver<pipeline::RowScratch> driver_;
};

} // namespace clvideo::debayer
