// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/cpu_chain.h"
#include "formats/frame_source.h"
#include "schedule/operation.h"

namespace clvideo::convert {

// Returns the geometry of a frame of this size without padding, in the request's output format.
Geometry outputGeometry(const chain::Request &request, int width, int height);

// Returns the text for Operation::whyCpuOnly().
std::string reasonForCpuOnly(const chain::Request &request);

// Converts, crops, turns, scales and pads a picture of its input into the output, or one picture
// into each slot of a batch. Interlaced input is scaled field by field, unless it is transposed.
class Scaler final : public Operation {
public:
    explicit Scaler(const chain::Request &request, const chain::Settings &settings = {});

    // These apply from the next frame. Call them only on the thread that runs the frames.
    void setPictures(std::vector<chain::Settings> pictures) { pictures_ = std::move(pictures); }
    void setSettings(const chain::Settings &settings) { pictures_.assign(1, settings); }
    const std::vector<chain::Settings> &pictures() const { return pictures_; }
    const chain::Request &request() const { return request_; }

    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    // With several pictures, this describes the first.
    std::string_view plan() const override { return plan_; }
    std::unique_ptr<Operation> snapshot() const override;
    double load() const override;
    std::string_view whyCpuOnly() const override { return whyCpuOnly_; }
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;

    // Returns how many frames the CPU has written with streaming stores.
    uint64_t streamedFrames() const { return chain_.streamedFrames(); }

private:
    std::vector<SelfCheck> batchChecks() const;

    const chain::Request request_;
    const std::string whyCpuOnly_;
    std::vector<chain::Settings> pictures_;
    chain::FrameSource source_;
    std::vector<chain::CpuChain::Picture> job_;
    chain::CpuChain chain_;
    chain::KeptBorders borders_;
    std::string_view plan_;
};

} // namespace clvideo::convert
