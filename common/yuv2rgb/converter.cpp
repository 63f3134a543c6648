// SPDX-License-Identifier: LGPL-2.1-or-later
#include "yuv2rgb/converter.h"

#include "cpu/row_bands.h"
#include "yuv2rgb/cpu.h"
#include "yuv2rgb/opencl.h"

namespace clvideo::yuv2rgb {

void Converter::runOnCpu(const HostImage &in, const HostImage &out, cpu::RowBands &bands)
{
    const size_t rowCost = in.planes[0].rowBytes + out.planes[0].rowBytes;
    const int workers = bands.workers(out.height, rowCost);
    const size_t perWorker = scratchLength(in.width);
    scratch_.resize(perWorker * workers);

    cpu::Slabs::Reach reach{16};
    reach.planes = in.planeCount;
    reach.chromaShift = plan_.parameters.in->chromaShiftY;
    stores_.run(static_cast<size_t>(out.planes[0].span()), [&](bool streaming) {
        slabs_.run(bands, out.height, workers, in, reach,
                   [&](const HostImage &rows, cpu::Band band) {
                       int16_t *scratch = &scratch_[perWorker * band.worker];
                       convertRows({plan_, rows, out, band.begin, band.end, scratch, streaming});
                   });
    });
}

std::unique_ptr<Launcher> Converter::compile(opencl::Builder &builder) const
{
    return makeLauncher(plan_, builder);
}

std::vector<Probe> Converter::probes() const
{
    constexpr int kHeight = 11;
    std::vector<Probe> probes;
    probes.reserve(kProbeWidths.size());
    for (const int width : kProbeWidths) {
        probes.push_back({snapshot(), tightGeometry(*plan_.parameters.in, width, kHeight),
                          tightGeometry(*plan_.parameters.out, width, kHeight)});
    }
    probes.back().in.interlaced = true;
    return probes;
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

} // namespace clvideo::yuv2rgb
