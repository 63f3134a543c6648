// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "convert/scale_parameters.h"
#include "schedule/operation.h"

namespace clvideo::convert {

class CpuScaler;

// Converts, crops, turns, scales and pads a frame. The output's geometry gives its size. Interlaced
// input is scaled field by field, unless it is transposed.
class Scaler final : public Operation {
public:
    explicit Scaler(const ScaleParameters &parameters, const ScaleSettings &settings = {});
    ~Scaler() override;

    // The settings apply from the next frame. Call this only on the thread that runs the frames.
    void setSettings(const ScaleSettings &settings) { settings_ = settings; }
    const ScaleSettings &settings() const { return settings_; }
    const ScaleParameters &parameters() const { return parameters_; }

    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::unique_ptr<Operation> snapshot() const override;
    std::string_view whyCpuOnly() const override { return whyCpuOnly_; }
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;

    // Returns the geometry of a whole output frame without padding.
    Geometry outputGeometry(int width, int height) const;

private:
    const ScaleParameters parameters_;
    const std::string whyCpuOnly_;
    ScaleSettings settings_;
    const std::unique_ptr<CpuScaler> cpu_;
};

} // namespace clvideo::convert
