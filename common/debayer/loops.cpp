// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/loops.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "debayer/loops.cpp"
#include <hwy/foreach_target.h>

#include "color/adjustment_stages-inl.h"
#include "debayer/binning-inl.h"
#include "debayer/bytes-inl.h"
#include "debayer/demosaic-inl.h"
#include "debayer/store_rgb-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {
namespace {

using namespace chain::HWY_NAMESPACE;
using BilinearPlanes = LinearPlanes<Bilinear, 1>;

// Calls use(DemosaicedRows &) with the rows of the task's method.
template <typename Use>
HWY_INLINE void withMethod(const RowTask &task, RowAllocator &scratch, const Use &use)
{
    if (task.parameters.method == Method::Bilinear) {
        DemosaicedRows<BilinearPlanes> rows(task, scratch);
        use(rows);
    } else if (task.parameters.method == Method::Malvar) {
        DemosaicedRows<LinearPlanes<Malvar, 2>> rows(task, scratch);
        use(rows);
    } else {
        DemosaicedRows<DirectionalPlanes> rows(task, scratch);
        use(rows);
    }
}

HWY_NOINLINE void takeThroughStages(const RowTask &task, RgbRows &source, RowAllocator &scratch)
{
    const Coefficients &asked = task.coefficients;
    std::optional<MatrixStage> matrix;
    std::optional<GammaStage> gamma;
    std::optional<ContrastStage> contrast;
    const std::array<const chain::Stage *, 3> stages = {
        asked.matrix ? &matrix.emplace(*asked.matrix) : nullptr,
        asked.gamma ? &gamma.emplace(*asked.gamma) : nullptr,
        asked.contrast ? &contrast.emplace(*asked.contrast) : nullptr};

    const SplitRow row(scratch, task.parameters.mono);
    const YuvStore yuv(task, scratch);
    for (int y = task.rows.begin; y < task.rows.end; y++) {
        source.read(y, row);
        for (const chain::Stage *stage : stages) {
            for (int parity = 0; stage && parity < 2; parity++) {
                const chain::Row pixels = row.pixels(parity);
                chain::ConstRow in = {pixels[0], pixels[1], pixels[2]};
                stage->apply(in, divideUp(task.width, 2), pixels);
            }
        }
        if (task.format.isRgb())
            storeRgb(task, y, row);
        else if (task.makesYuv() && row.grey)
            yuv.store(y, GreyBlocks{{row}}, kRed);
        else if (task.makesYuv())
            yuv.store(y, StoredBlocks{row}, kRed);
        else
            storeGray16(task, y, row);
    }
}

void inSteps(const RowTask &task)
{
    RowAllocator scratch(task.scratch, task.in.width);
    const auto finish = [&](RgbRows &rows) HWY_ATTR { takeThroughStages(task, rows, scratch); };
    if (task.parameters.interpolates()) {
        withMethod(task, scratch, finish);
    } else {
        BinnedRows rows(task, scratch);
        finish(rows);
    }
}

// In the loops that follow, the pixels go from registers straight to the output.

void straightToYuv(const RowTask &task)
{
    RowAllocator scratch(task.scratch, task.in.width);
    const YuvStore yuv(task, scratch);
    withMethod(task, scratch, [&](auto &rows) HWY_ATTR {
        rows.forEach([&](int y, const auto &blocks, Color own)
                         HWY_ATTR { yuv.store(y, blocks, own); });
    });
}

#if HWY_TARGET != HWY_SCALAR

void straightToRgb(const RowTask &task)
{
    RowAllocator scratch(task.scratch, task.in.width);
    withMethod(task, scratch, [&](auto &rows) HWY_ATTR {
        rows.forEach([&](int y, const auto &blocks, Color own)
                         HWY_ATTR { storeRgbBytes(task, y, blocks, own); });
    });
}

bool takesBytes(const FrameTask &task, int binning)
{
    return !task.parameters.mono && task.parameters.binning == binning && task.plainBytes();
}

bool bytesToRgb(const FrameTask &task, int binning)
{
    return takesBytes(task, binning) && task.plainRgb() && task.width >= kBlock;
}

#endif
#if CLVIDEO_NATIVE

// Takes blocks through a matrix, a spline and maybe a contrast. The matrix is limited by shuffles
// and the spline by multiplications, so together they keep more units busy.
template <typename Blocks>
struct FinishedBlocks {
    Blocks blocks;
    WordMatrix matrix;
    SplineEncoder gamma;
    std::optional<chain::Contrast> contrast;

    HWY_INLINE PixelBlock operator()(ptrdiff_t pair) const
    {
        const PixelBlock in = blocks(pair);
        const std::array<I16, 3> even = matrix.mix(
            toSamples(in.first.even), toSamples(in.second.even), toSamples(in.third.even));
        const std::array<I16, 3> odd =
            matrix.mix(toSamples(in.first.odd), toSamples(in.second.odd), toSamples(in.third.odd));
        const auto encode = [&](Color color) HWY_ATTR {
            return Block{hn::Not(gamma.belowFullScale(even[color])),
                         hn::Not(gamma.belowFullScale(odd[color]))};
        };
        const PixelBlock out{encode(kRed), encode(kGreen), encode(kBlue)};
        if (!contrast)
            return out;
        const auto stretch = [this](const Block &block)
                                 HWY_ATTR { return ContrastStage::stretch(*contrast, block); };
        return {stretch(out.first), stretch(out.second), stretch(out.third)};
    }
};

// The other methods would gain too little to pay for compiling this loop.
bool finishesBilinear(const FrameTask &task)
{
    const Coefficients &stages = task.coefficients;
    return task.parameters.interpolates() && task.parameters.method == Method::Bilinear &&
           task.makesYuv() && stages.matrix && WordMatrix::fits(*stages.matrix) && stages.gamma &&
           stages.gamma->spline;
}

void finishedToYuv(const RowTask &task)
{
    const Coefficients &stages = task.coefficients;
    RowAllocator scratch(task.scratch, task.in.width);
    const YuvStore yuv(task, scratch);
    DemosaicedRows<BilinearPlanes>(task, scratch)
        .forEach([&](int y, const auto &blocks, Color own) HWY_ATTR {
            using Finished = FinishedBlocks<std::decay_t<decltype(blocks)>>;
            yuv.store(y,
                      Finished{blocks,
                               {stages.matrix.value(), own},
                               {stages.gamma->spline.value()},
                               stages.contrast},
                      kRed);
        });
}

#endif

// The first loop that suits a frame is used. They all give the same bytes.
constexpr std::array kLoops = {
#if HWY_TARGET != HWY_SCALAR
    Loop{"binned-bytes-to-yuv",
         [](const FrameTask &task) { return takesBytes(task, 2) && task.plainYuv(); },
         binnedBytesToYuv},
    Loop{"binned-bytes-to-rgb", [](const FrameTask &task) { return bytesToRgb(task, 2); },
         binnedBytesToRgb},
    Loop{"bilinear-bytes-to-rgb",
         [](const FrameTask &task) {
             return bytesToRgb(task, 1) && task.parameters.method == Method::Bilinear;
         },
         bilinearBytesToRgb},
    Loop{"straight-to-rgb",
         [](const FrameTask &task) { return task.parameters.interpolates() && task.plainRgb(); },
         straightToRgb},
#endif
    Loop{"straight-to-yuv",
         [](const FrameTask &task) { return task.parameters.interpolates() && task.plainYuv(); },
         straightToYuv},
#if CLVIDEO_NATIVE
    Loop{"finished-to-yuv", finishesBilinear, finishedToYuv},
#endif
    Loop{"in-steps", [](const FrameTask & /*task*/) { return true; }, inSteps},
};

const Loop *findLoop(const FrameTask &task)
{
    return &*std::find_if(kLoops.begin(), kLoops.end(),
                          [&](const Loop &loop) { return loop.suits(task); });
}

} // namespace
} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::debayer {

HWY_EXPORT(findLoop);

const Loop &loopFor(const FrameTask &task)
{
    return *HWY_DYNAMIC_DISPATCH(findLoop)(task);
}

VideoType rowTypeFor(const VideoType &out)
{
    const PixelFormat &format = *out.format;
    const Colorimetry full{Matrix::Bt601, true};
    if (format.model == ColorModel::Gray)
        return format.depth > 8 ? VideoType{findFormat("GRAY16_LE"), full} : out;
    if (format.depth > 8)
        return {&kArgb64, full};
    if (format.chromaShiftY != 0)
        return {findFormat(format.planeCount == 2 ? "NV12" : "I420"), out.colorimetry};
    return {format.inRgbFamily() ? &format : findFormat("BGRx"), full};
}

} // namespace clvideo::debayer
#endif
