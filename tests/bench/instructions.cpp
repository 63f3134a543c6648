// SPDX-License-Identifier: LGPL-2.1-or-later
// Usage: clvideo-instructions ours|libyuv FORMAT FRAMES
// Converts small frames to BGRA, so that the script `instructions` can count the instructions.
#include "convert/converter.h"
#include "cpu/row_bands.h"
#include "cpu/simd.h"

#include <libyuv/convert_argb.h>
#include <libyuv/cpu_id.h>

using namespace clvideo;

namespace {

constexpr int kWidth = 1920;
constexpr int kHeight = 16;

void convertWithLibyuv(std::string_view format, const HostImage &in, const HostImage &out)
{
    const auto &[y, u, v, alpha] = in.data;
    const int stride = in.planes[0].stride;
    const int chroma = in.planes[1].stride;
    if (format == "I420")
        libyuv::I420ToARGB(y, stride, u, chroma, v, chroma, out.data[0], 4 * kWidth, kWidth,
                           kHeight);
    else if (format == "NV12")
        libyuv::NV12ToARGB(y, stride, u, chroma, out.data[0], 4 * kWidth, kWidth, kHeight);
    else
        (format == "UYVY" ? libyuv::UYVYToARGB : libyuv::YUY2ToARGB)(y, stride, out.data[0],
                                                                     4 * kWidth, kWidth, kHeight);
}

} // namespace

int main(int argc, char **argv)
{
    const PixelFormat *format = argc == 4 ? findFormat(argv[2]) : nullptr;
    if (!format || cpu::simdTargetName() != std::string_view("NEON"))
        return 1;
    // Otherwise libyuv would detect the features of the emulator's host.
    libyuv::SetCpuFlags(libyuv::kCpuInitialized | libyuv::kCpuHasARM | libyuv::kCpuHasNEON);
    const PixelFormat *bgra = findFormat("BGRA");
    static std::array<std::array<uint8_t, 4 * kWidth * kHeight>, 4> bytes;
    const HostImage in{tightGeometry(*format, kWidth, kHeight),
                       {bytes[0].data(), bytes[1].data(), bytes[2].data()}};
    const HostImage out{tightGeometry(*bgra, kWidth, kHeight), {bytes[3].data()}};

    convert::Converter converter({format, bgra, {}, convert::Resampler::Nearest, {}});
    cpu::RowBands bands;
    bands.setThreadLimit(1);
    for (int frame = 0; frame < std::atoi(argv[3]); frame++) {
        if (argv[1] == std::string_view("ours"))
            converter.runOnCpu(in, out, bands);
        else
            convertWithLibyuv(format->name, in, out);
    }
}
