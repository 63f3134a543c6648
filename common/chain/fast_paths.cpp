// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/fast_paths.h"

#include "formats/frame_writer.h"

namespace clvideo::chain {
namespace {

class DirectLoop final : public FusedLoop {
public:
    void write(const Band &band) const override
    {
        band.source.write(band.rows, band.out, band.streaming);
    }
};

std::unique_ptr<FusedLoop> makeDirectLoop(CpuPlan &plan)
{
    if (!plan.key.keepsFrame())
        return nullptr;
    plan.access.rowsInUse = 0;
    plan.streams = true;
    return std::make_unique<DirectLoop>();
}

bool suitsYuvToRgb(const Request &request, const ColorConversion &color)
{
    const PixelFormat &in = *request.in.format;
    const PixelFormat &out = *request.out.format;
    return color.toRgb && !request.tensor && in.packing != Packing::External && out.isPackedRgb() &&
           !(in.hasAlpha() && out.hasAlpha());
}

bool suitsBytes(const Request &request, const ColorConversion &color)
{
    const PixelFormat &out = *request.out.format;
    return !request.tensor && !color.map && request.in.format->depth == 8 && out.depth == 8 &&
           out.packing == Packing::Words;
}

bool suitsRgbToYuv(const Request &request, const ColorConversion &color)
{
    return suitsBytes(request, color) && request.in.format->isRgb() &&
           request.out.format->hasChroma();
}

bool suitsRepack(const Request &request, const ColorConversion &color)
{
    return suitsBytes(request, color) && !color.toRgb && !suitsRgbToYuv(request, color);
}

bool keepsBytes(const Request &request, const ColorConversion &color)
{
    const PixelFormat &format = *request.in.format;
    return suitsBytes(request, color) && &format == request.out.format &&
           color.formulas[0].copies && (color.formulas[1].copies || !format.has(1));
}

bool suitsTensor(const Request &request, const ColorConversion &color)
{
    const PixelFormat &in = *request.in.format;
    return request.tensor && color.toRgb && !color.map && !request.transposed && in.hasChroma() &&
           in.depth == 8 && in.packing != Packing::External &&
           FrameWriter::convertsWhileWriting(*request.out.format, request.tensor);
}

// Each plane has the samples of one grid, in words of one, two or four bytes.
bool suitsWarp(const Request &request, const ColorConversion &color)
{
    const PixelFormat &format = *request.in.format;
    return keepsBytes(request, color) && format.y().wordBytes != 3 && !format.packsPixelPairs();
}

bool suitsToneMap(const Request &request, const ColorConversion &color)
{
    const auto isPlanar420 = [](const PixelFormat &format, int depth) {
        return format.packing == Packing::Words && format.depth == depth && !format.hasAlpha() &&
               format.chromaShiftX == 1 && format.chromaShiftY == 1;
    };
    const ChromaSite from = request.in.site;
    const ChromaSite to = request.out.site;
    return color.map && isPlanar420(*request.in.format, 10) &&
           isPlanar420(*request.out.format, 8) && request.resampler == ChromaResampler::Nearest &&
           from.cositedX == to.cositedX && from.cositedY == to.cositedY;
}

// A build without OpenCL leaves the kernels' files out.
constexpr MakeKernel *kYuvToRgbKernel = CLVIDEO_OPENCL ? makeYuvToRgbKernel : nullptr;
constexpr MakeKernel *kReformatKernel = CLVIDEO_OPENCL ? makeReformatKernel : nullptr;
constexpr MakeKernel *kToneMapKernel = CLVIDEO_OPENCL ? makeToneMapKernel : nullptr;

} // namespace

bool keepsPlanesOfBytes(const Request &request, const ColorConversion &color)
{
    const PixelFormat &format = *request.in.format;
    return keepsBytes(request, color) && !format.hasAlpha() && format.y().wordBytes == 1;
}

bool suitsDirect(const Request &request, const ColorConversion &color)
{
    const PixelFormat &format = *request.in.format;
    const ChromaSite from = request.in.site;
    const ChromaSite to = request.out.site;
    return request.computesRows && &format == request.out.format && !request.tensor &&
           color.formulas[0].copies && (color.formulas[1].copies || !format.has(1)) &&
           (!format.isSubsampled(1) ||
            (from.cositedX == to.cositedX && from.cositedY == to.cositedY));
}

const std::array<FastPath, 10> kFastPaths = {{
    {"direct", suitsDirect, makeDirectLoop, nullptr},
    {"yuv-to-rgb", suitsYuvToRgb, makeYuvToRgbLoop, kYuvToRgbKernel},
    {"rgb-to-yuv", suitsRgbToYuv, makeRgbToYuvLoop, kReformatKernel},
    {"rgb-to-yuv by alpha", suitsRgbToYuv, makeRgbToYuvLoop, nullptr, FastPath::Frames::Weighted},
    {"repack", suitsRepack, makeRepacker, kReformatKernel},
    {"tone-map", suitsToneMap, nullptr, kToneMapKernel},
    {"halve", keepsPlanesOfBytes, makeHalvingLoop, nullptr, FastPath::Frames::Scaled},
    {"quarter", keepsPlanesOfBytes, makeQuarteringLoop, nullptr, FastPath::Frames::Scaled},
    {"scale-to-tensor", suitsTensor, makeTensorLoop, nullptr, FastPath::Frames::Scaled},
    {"warp", suitsWarp, makeWarpLoop, nullptr, FastPath::Frames::Warped},
}};

} // namespace clvideo::chain
