// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/search.h"
#include "schedule/operation.h"

namespace clvideo::match {

// Looks for templates in the input's picture rectangle. It has no output frame.
class Matcher final : public Operation {
public:
    Matcher(const Parameters &parameters, std::shared_ptr<Controls> controls);

    bool beginFrame(Frame &in, const Warn &warn) override;
    void runOnCpu(const HostImage &in, const HostImage &out, cpu::RowBands &bands) override;
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;
    std::unique_ptr<Operation> snapshot() const override;
    bool agrees(const HostImage &out, const Operation &reference,
                const HostImage &expected) const override;
    double load() const override;
    bool timeDependsOnPixels() const override { return true; }

    const Query &query() const { return query_; }
    // The findings are valid until the next frame begins.
    Findings &findings() { return findings_; }

private:
    const Parameters parameters_;
    const std::shared_ptr<Controls> controls_;
    std::shared_ptr<const Templates> templates_;
    Query query_;
    Findings findings_;

    Planes planes_;
    const std::unique_ptr<Search> search_;
};

} // namespace clvideo::match
