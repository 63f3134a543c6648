// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/synchronized.h"
#include "hog/cpu_search.h"
#include "hog/suppression.h"
#include "schedule/operation.h"

namespace clvideo::hog {

// Backends' scores may differ by this much.
constexpr float kScoreTolerance = 0.02F;

struct DetectorSettings : PyramidSettings, SuppressionSettings {
    std::shared_ptr<const Model> model = peopleModel();
    double threshold = 0;
};

// Any thread may change the settings while a Detector runs.
using DetectorControls = Synchronized<DetectorSettings>;

// What a backend needs to search one frame.
struct Query {
    std::shared_ptr<const Pyramid> pyramid;
    float threshold = 0;
};

// Looks for objects at every scale in the input's picture rectangle. It has no output frame.
class Detector final : public Operation {
public:
    // The format must have 8 bits a sample, and outlive this object.
    Detector(const PixelFormat &format, std::shared_ptr<const DetectorControls> controls)
        : format_(format), controls_(std::move(controls))
    {
    }

    bool beginFrame(FrameList inputs, const Warn &warn) override;
    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::string_view plan() const override { return "pyramid -> blocks -> scores"; }
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;
    std::unique_ptr<Operation> snapshot() const override;
    bool agrees(const HostImage &out, const Operation &reference,
                const HostImage &expected) const override;
    double load() const override;

    const Query &query() const { return query_; }
    // A backend leaves the frame's candidates here, in any order.
    std::vector<Candidate> &candidates() { return candidates_; }
    // Returns the detections, after a backend has run.
    Findings findings() { return suppressOverlaps(*query_.pyramid, candidates_, suppression_); }

private:
    const PixelFormat &format_;
    const std::shared_ptr<const DetectorControls> controls_;
    Query query_;
    SuppressionSettings suppression_;
    std::string lastWarning_;
    std::vector<Candidate> candidates_;
    std::optional<CpuSearch> cpu_;
};

} // namespace clvideo::hog
