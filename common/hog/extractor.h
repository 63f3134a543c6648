// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "formats/frame_source.h"
#include "hog/cpu.h"
#include "rows/band_driver.h"
#include "schedule/operation.h"

namespace clvideo::hog {

// Computes HOG over the input's picture rectangle. The output has the layout of gradientGeometry(),
// of blockGeometry(), or of an RGB frame for glyphs.
class Extractor final : public Operation {
public:
    explicit Extractor(const Parameters &parameters) : plan_(parameters) {}

    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::string_view plan() const override;
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;
    std::unique_ptr<Operation> snapshot() const override;
    bool agrees(const HostImage &out, const Operation &reference,
                const HostImage &expected) const override;

    uint64_t streamedFrames() const { return stores_.streamedFrames(); }

private:
    struct Worker {
        Workspace workspace;
        chain::FrameReader reader;
    };

    const Plan plan_;
    chain::BandDriver<Worker> driver_;
    cpu::StoreTuner stores_;
};

} // namespace clvideo::hog
