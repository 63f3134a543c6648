// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/arithmetic.h"
#include "pipeline/band_driver.h"
#include "pipeline/rows.h"
#include "schedule/operation.h"

namespace clvideo::convert {

// Converts the input's picture rectangle from YUV to RGB. The output has the picture's size.
class Converter final : public Operation {
public:
    explicit Converter(const Parameters &parameters) : plan_(parameters) {}

    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;
    std::unique_ptr<Operation> snapshot() const override;

    // Returns how many frames the CPU has written with streaming stores.
    uint64_t streamedFrames() const { return driver_.streamedFrames(); }

private:
    const Plan plan_;
    pipeline::BandDriver<pipeline::RowScratch> driver_;
};

} // namespace clvideo::convert
