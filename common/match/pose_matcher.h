// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/background.h"
#include "match/finder.h"
#include "match/pose_query.h"
#include "pose/cpu_backend.h"

namespace clvideo::match {

// Runs Method::Pose. Templates that have no model yet are prepared in the background.
class PoseMatcher final : public Finder {
public:
    using Finder::Finder;

    bool beginFrame(FrameList inputs, const Warn &warn) override;
    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::string_view plan() const override { return "pyramid -> coarse search -> alignment"; }
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::unique_ptr<Operation> snapshot() const override;
    double load() const override;

    const PoseQuery &query() const { return query_; }

private:
    // Takes each template's newest model. Returns whether all are there, and fit the options.
    bool takeModels(const Warn &warn);
    // Returns whether the preparation has ended.
    bool awaitModels();

    std::shared_ptr<const Templates> templates_;
    ModelCache::Options options_;
    bool prepared_ = false;
    std::optional<background::Task<void>> preparation_;

    PoseQuery query_;
    pose::CpuBackend backend_;
};

// Builds the kernels for a PoseMatcher with these parameters. Throws opencl::DeviceError.
std::unique_ptr<Launcher> makePoseLauncher(const Parameters &parameters, opencl::Builder &builder);

} // namespace clvideo::match
