// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/arithmetic.h"
#include "debayer/controls.h"
#include "pipeline/band_driver.h"
#include "schedule/operation.h"

namespace clvideo::debayer {

// Develops the input's picture rectangle into the output, which has that size.
class Demosaicer final : public Operation {
public:
    Demosaicer(const Parameters &parameters, std::shared_ptr<Controls> controls)
        : parameters_(parameters), controls_(std::move(controls))
    {
    }

    bool beginFrame(Frame &in, const Warn &warn) override;
    void runOnCpu(const HostImage &in, const HostImage &out, cpu::RowBands &bands) override;
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<Probe> probes() const override;
    std::string kind() const override;
    std::unique_ptr<Operation> snapshot() const override;

    const Tuning &tuning() const { return tuning_; }

    // Returns how many frames the CPU has written with streaming stores.
    uint64_t streamedFrames() const { return driver_.streamedFrames(); }

private:
    Levels usableLevels(const Settings &settings, const Warn &warn);
    void balance(Frame &in, Levels levels, Settings &settings) const;

    const Parameters parameters_;
    const std::shared_ptr<Controls> controls_;
    Tuning tuning_;
    bool levelsWereBad_ = false;

    pipeline::BandDriver<cpu::Scratch<uint16_t>> driver_;
};

} // namespace clvideo::debayer
