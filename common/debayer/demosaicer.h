// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/slabs.h"
#include "cpu/store_tuner.h"
#include "debayer/arithmetic.h"
#include "debayer/controls.h"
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

private:
    Levels usableLevels(const Settings &settings, const Warn &warn);
    void balance(Frame &in, Levels levels, Settings &settings) const;

    const Parameters parameters_;
    const std::shared_ptr<Controls> controls_;
    Tuning tuning_;
    bool levelsWereBad_ = false;

    std::vector<uint16_t> scratch_;
    cpu::Slabs slabs_;
    cpu::StoreTuner stores_;
};

} // namespace clvideo::debayer
