// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/span.h"
#include "chain/kept_borders.h"
#include "chain/output_codes.h"
#include "chain/row_steps.h"
#include "rows/band_driver.h"

namespace clvideo::chain {

// Takes a picture a few rows at a time, while they are still in the cache. Threads share it.
class StripSink {
public:
    virtual ~StripSink() = default;
    virtual void take(const HostImage &strip, RowRange rows) const = 0;
};

// Runs the chain on the CPU. It keeps the plans and each thread's rows from frame to frame.
class CpuChain {
public:
    explicit CpuChain(const Request &request) : request_(request), color_(request.in, request.out)
    {
    }
    CpuChain(const CpuChain &) = delete;
    CpuChain &operator=(const CpuChain &) = delete;

    // One picture of a job. It fills `out` from the source.
    struct Picture {
        Source *source;
        const Settings *settings;
        HostImage out;
        // If this is set, it gets the rows, and `out` has only their geometry.
        const StripSink *sink = nullptr;
        // Set this only for a job's one picture, where `out` is a whole frame that gets nothing
        // else.
        KeptBorders *borders = nullptr;
    };

    // Makes one or more pictures, and returns the text of the first one's plan.
    const std::string &run(Span<Picture> pictures, cpu::RowBands &bands);

    // Returns how many jobs have been written with streaming stores.
    uint64_t streamedFrames() const { return stores_.streamedFrames(); }

private:
    struct Workspace {
        RowReader *source = nullptr;
        std::array<TileSampler, 2> samplers;
        RowSteps steps;
        cpu::Scratch<uint8_t> scratch;
        OutputCodes codes;
        HostImage strip;
        cpu::Scratch<uint8_t> stripBytes;
    };

    const CpuPlan &planFor(const Picture &picture, size_t index);
    int threadsForWhole(Span<Picture> pictures, const cpu::RowBands &bands) const;
    void runInBands(const Picture &picture, const CpuPlan &plan, bool streaming,
                    cpu::RowBands &bands);
    void begin(const Picture &picture, const CpuPlan &plan, int thread, Workspace &workspace) const;
    static void write(const Picture &picture, const CpuPlan &plan, RowRange rows, bool streaming,
                      Workspace &workspace);
    static void writeRows(const HostImage &out, const CpuPlan &plan, RowRange rows, bool streaming,
                          Workspace &workspace);

    const Request request_;
    const ColorConversion color_;
    std::deque<std::optional<CpuPlan>> plans_; // These follow the pictures.
    BandDriver<Workspace> driver_;
    cpu::StoreTuner stores_;
};

} // namespace clvideo::chain
