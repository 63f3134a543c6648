// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/scaler.h"

#include "convert/cpu_scaler.h"
#include "convert/scale_opencl.h"

namespace clvideo::convert {
namespace {

std::string reasonForCpuOnly(const ScaleParameters &parameters)
{
    for (const PixelFormat *format : {parameters.in.format, parameters.out.format}) {
        if (format->packing == Packing::External) {
            return std::string("There is no OpenCL kernel for the format ") + format->name +
                   ", so the CPU " + (format == parameters.in.format ? "reads" : "writes") +
                   " it with GStreamer's own row functions";
        }
    }
    return {};
}

} // namespace

Scaler::Scaler(const ScaleParameters &parameters, const ScaleSettings &settings)
    : parameters_(parameters), whyCpuOnly_(reasonForCpuOnly(parameters)), settings_(settings),
      cpu_(std::make_unique<CpuScaler>(parameters))
{
}

Scaler::~Scaler() = default;

void Scaler::runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands)
{
    cpu_->run(settings_, inputs[0], out, bands);
}

std::unique_ptr<Operation> Scaler::snapshot() const
{
    return std::make_unique<Scaler>(parameters_, settings_);
}

std::unique_ptr<Launcher> Scaler::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeScaleLauncher(parameters_, builder);
    return nullptr;
}

Geometry Scaler::outputGeometry(int width, int height) const
{
    Geometry geometry = tightGeometry(*parameters_.out.format, width, height);
    for (PlaneShape &plane : geometry.planes)
        plane.stride = plane.rowBytes *= parameters_.tensor ? elementBytes(*parameters_.tensor) : 1;
    return geometry;
}

std::vector<SelfCheck> Scaler::selfChecks() const
{
    constexpr int kHeight = 22;
    const bool transposed = parameters_.transposed;
    std::vector<SelfCheck> checks;
    const auto add = [&](int width, int outWidth, int outHeight, const ScaleSettings &settings) {
        checks.push_back({std::make_shared<Scaler>(parameters_, settings),
                          {tightGeometry(*parameters_.in.format, transposed ? kHeight : width,
                                         transposed ? width : kHeight)},
                          outputGeometry(outWidth, outHeight)});
    };
    ScaleSettings settings;
    settings.framing.orientation.transposed = transposed;
    for (const int width : kSelfCheckWidths) {
        if (parameters_.sameSize || width == kSelfCheckWidths.back())
            add(width, width, kHeight, settings);
    }

    // One frame is reduced between borders, and one is cropped, flipped and enlarged.
    settings.background = 0xc0306090;
    settings.framing.fit = Fit::Borders;
    add(kSelfCheckWidths.front(), 100, 19, settings);
    settings.framing = {Rect{3, 5, 15, 13}, {transposed, true, true}, Fit::Stretch, {}, {}};
    add(kSelfCheckWidths.back(), 41, 30, settings);
    checks.back().inputs[0].interlaced = true;
    return checks;
}

std::string Scaler::kind() const
{
    return std::string("scale ") + parameters_.in.format->name + " " +
           parameters_.out.format->name + " method " +
           std::to_string(static_cast<int>(parameters_.method)) +
           (parameters_.resampler == Resampler::Linear ? " linear" : "") +
           (parameters_.transposed ? " transposed" : "") +
           (parameters_.tensor ? " tensor " + std::to_string(static_cast<int>(*parameters_.tensor))
                               : "");
}

} // namespace clvideo::convert
