// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/finder.h"
#include "match/search.h"

namespace clvideo::match {

// Runs the exact methods, which are all but Method::Pose.
class Matcher final : public Finder {
public:
    Matcher(const Parameters &parameters, std::shared_ptr<Controls> controls, Hooks hooks = {});

    bool beginFrame(FrameList inputs, const Warn &warn) override;
    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::string_view plan() const override;
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::unique_ptr<Operation> snapshot() const override;
    double load() const override;

    const Query &query() const { return query_; }

private:
    std::shared_ptr<const Templates> templates_;
    Query query_;

    Planes planes_;
    const std::unique_ptr<Search> search_;
};

} // namespace clvideo::match
