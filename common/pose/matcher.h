// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/background.h"
#include "match/finder.h"
#include "pose/cpu_backend.h"
#include "pose/model_cache.h"
#include "pose/query.h"

namespace clvideo::pose {

// Runs Method::Pose. Templates that have no model yet are prepared in the background.
class Matcher final : public match::Finder {
public:
    using Finder::Finder;

    bool beginFrame(FrameList inputs, const Warn &warn) override;
    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::string_view plan() const override { return "pyramid -> coarse search -> alignment"; }
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::unique_ptr<Operation> snapshot() const override;
    double load() const override;

    const Query &query() const { return query_; }

private:
    // Takes each template's newest model. Returns whether all are there, and fit the options.
    bool takeModels(const Warn &warn);
    // Returns whether the preparation has ended.
    bool awaitModels();

    std::shared_ptr<const match::Templates> templates_;
    std::shared_ptr<ModelCache> models_;
    ModelCache::Options options_;
    bool prepared_ = false;
    std::optional<background::Task<void>> preparation_;

    Query query_;
    CpuBackend backend_;
};

// Builds the kernels for a Matcher with these parameters. Throws opencl::DeviceError.
std::unique_ptr<Launcher> makeLauncher(const match::Parameters &parameters,
                                       opencl::Builder &builder);

} // namespace clvideo::pose
