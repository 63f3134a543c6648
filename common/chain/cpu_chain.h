// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/row_steps.h"
#include "rows/band_driver.h"

namespace clvideo::chain {

// Runs the chain on the CPU. It keeps the plans and each thread's rows from frame to frame.
class CpuChain {
public:
    explicit CpuChain(const Request &request) : request_(request), color_(request.in, request.out)
    {
    }
    CpuChain(const CpuChain &) = delete;
    CpuChain &operator=(const CpuChain &) = delete;

    // Fills `out` from the source. Each picture of a job has its own index, under which its plan is
    // kept. Returns the plan's text.
    const std::string &run(Source &source, const Settings &settings, const HostImage &out,
                           cpu::RowBands &bands, size_t picture = 0);

    // Returns how many pictures have been written with streaming stores.
    uint64_t streamedFrames() const { return driver_.streamedFrames(); }

private:
    struct Workspace {
        RowReader *source = nullptr;
        std::array<TileSampler, 2> samplers;
        RowSteps steps;
        cpu::Scratch<uint8_t> scratch;
    };

    const Request request_;
    const ColorConversion color_;
    std::deque<std::optional<CpuPlan>> plans_;
    Normalization normalization_;
    std::optional<TensorEncoder> tensor_;
    BandDriver<Workspace> driver_;
};

} // namespace clvideo::chain
