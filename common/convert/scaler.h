// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/cpu_chain.h"
#include "formats/frame_source.h"
#include "schedule/operation.h"

namespace clvideo::convert {

// Returns the geometry of a frame of this size without padding, in the request's output format.
Geometry outputGeometry(const chain::Request &request, int width, int height);

// One of the pictures that make up an output frame. They may be made in any order, so no two may
// overlap.
struct Picture {
    chain::Settings settings;
    size_t input = 0; // This is an index into the job's inputs.
    // The picture and its borders fill this part of the output, or else all of it. The part must
    // lie in the output and start on a chroma sample, and the output's packing must be Words. In a
    // batch, each picture fills the slot that has its index.
    std::optional<Rect> place{};
};

// Converts, crops, turns, scales and pads each of a list of pictures into its place in the output.
// Interlaced input is scaled field by field, unless it is transposed.
class Scaler final : public Operation {
public:
    explicit Scaler(const chain::Request &request, const chain::Settings &settings = {});

    // These apply from the next frame. Call them only on the thread that runs the frames.
    void setPictures(std::vector<Picture> pictures) { pictures_ = std::move(pictures); }
    // Makes the first input the only picture.
    void setSettings(const chain::Settings &settings) { pictures_.assign(1, {settings}); }
    const std::vector<Picture> &pictures() const { return pictures_; }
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
    std::vector<Picture> pictures_;
    std::deque<chain::FrameSource> sources_; // These follow the inputs.
    std::vector<chain::CpuChain::Picture> job_;
    chain::CpuChain chain_;
    std::string_view plan_;
};

} // namespace clvideo::convert
