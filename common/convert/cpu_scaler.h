// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/converter.h"
#include "convert/row_scaler.h"
#include "convert/shortcuts.h"

namespace clvideo::convert {

// A Scaler's CPU backend. It keeps the plan and each thread's rows from frame to frame.
class CpuScaler {
public:
    explicit CpuScaler(const ScaleParameters &parameters);

    void run(const ScaleSettings &settings, const HostImage &in, const HostImage &out,
             cpu::RowBands &bands);

private:
    struct Workspace {
        pipeline::SourceRows source;
        RowScaler chain;
        pipeline::RowScratch scratch;
    };

    void update(const ScaleSettings &settings, const ScalePlan::Key &key);

    const ScaleParameters parameters_;
    const pipeline::ColorConversion color_;
    std::optional<Converter> converter_;
    std::optional<CpuPlan> plan_;
    std::unique_ptr<Shortcut> shortcut_;
    pipeline::Normalization normalization_;
    std::optional<pipeline::TensorEncoder> tensor_;
    pipeline::BandDriver<Workspace> driver_;
};

} // namespace clvideo::convert
