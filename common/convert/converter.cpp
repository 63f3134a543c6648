// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/converter.h"

#include "convert/cpu.h"
#include "convert/opencl.h"

namespace clvideo::convert {

void Converter::runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands)
{
    const HostImage &in = inputs[0];
    pipeline::BandPlan work;
    work.transform = Transform::between(in, out);
    work.footprint = {0, 0, in.planeCount, plan_.parameters.in->chromaShiftY};
    work.rowCost = in.planes[0].rowBytes + out.planes[0].rowBytes;
    work.streamableBytes = static_cast<size_t>(out.planes[0].span());
    driver_.run(
        bands, in, work,
        [&](auto &scratch) { pipeline::RowAllocator::reserve(scratch, kScratchRows, in.width); },
        [&](const pipeline::BandTask &band, auto &scratch) {
            convertRows(
                {plan_, band.in, {*plan_.parameters.out, out, band.streaming}, band.rows, scratch});
        });
}

std::unique_ptr<Launcher> Converter::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(plan_, builder);
    return nullptr;
}

std::vector<SelfCheck> Converter::selfChecks() const
{
    constexpr int kHeight = 11;
    std::vector<SelfCheck> checks;
    checks.reserve(kSelfCheckWidths.size());
    for (const int width : kSelfCheckWidths) {
        checks.push_back({snapshot(),
                          {tightGeometry(*plan_.parameters.in, width, kHeight)},
                          tightGeometry(*plan_.parameters.out, width, kHeight)});
    }
    checks.back().inputs[0].interlaced = true;
    return checks;
}

std::string Converter::kind() const
{
    return std::string("yuv2rgb ") + plan_.parameters.in->name + " " + plan_.parameters.out->name +
           (plan_.parameters.interpolates() ? " linear" : "");
}

std::unique_ptr<Operation> Converter::snapshot() const
{
    return std::make_unique<Converter>(plan_.parameters);
}

} // namespace clvideo::convert
