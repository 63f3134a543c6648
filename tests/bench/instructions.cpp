// SPDX-License-Identifier: LGPL-2.1-or-later
// Usage: clvideo-instructions converter|scaler|WAY FROM TO WIDTH FRAMES
// Converts frames of 1920x36, so that the script `instructions` can count the instructions. WAY is
// the number of one of libyuv's chains, and WIDTH is that of the output.
#include "bench/libyuv_chain.h"
#include "convert/scaler.h"
#include "cpu/row_bands.h"
#include "cpu/simd.h"

#include <iostream>

using namespace clvideo;

namespace {

constexpr int kWidth = 1920;
constexpr int kHeight = 36;

std::unique_ptr<Operation> makeOperation(std::string_view who, const PixelFormat &in,
                                         const PixelFormat &out, bool sameSize)
{
    chain::Request parameters{{&in, {Matrix::Bt601, in.isRgb()}},
                              {&out, {Matrix::Bt601, out.isRgb()}}};
    parameters.sameSize = sameSize;
    return who == "scaler" ? std::make_unique<convert::Scaler>(parameters) : nullptr;
}

} // namespace

int main(int argc, char **argv)
try {
    if (argc != 6 || !findFormat(argv[2]) || !findFormat(argv[3]) ||
        cpu::simdTargetName() != std::string_view("NEON"))
        return 1;
    // Otherwise libyuv would detect the features of the emulator's host.
    libyuv::SetCpuFlags(libyuv::kCpuInitialized | libyuv::kCpuHasARM | libyuv::kCpuHasNEON);
    const PixelFormat &from = *findFormat(argv[2]);
    const PixelFormat &to = *findFormat(argv[3]);
    const int width = std::stoi(argv[4]);
    const test::AlignedImage in(tightGeometry(from, kWidth, kHeight));
    const test::AlignedImage out(tightGeometry(to, width, kHeight * width / kWidth));

    const std::unique_ptr<Operation> ours = makeOperation(argv[1], from, to, width == kWidth);
    const bench::LibyuvChain theirs(
        bench::LibyuvChain::ways({from.name, in.width, in.height}, {to.name, out.width, out.height})
            .at(ours ? 0 : std::stoi(argv[1])));
    cpu::RowBands bands;
    bands.setThreadLimit(1);
    for (int frames = std::stoi(argv[5]); frames > 0; frames--) {
        if (ours)
            ours->runOnCpu(in, out, bands);
        else
            theirs.run(in, out);
    }
    return 0;
} catch (const std::exception &error) {
    std::cerr << "clvideo-instructions: " << error.what() << "\n";
    return 1;
}
