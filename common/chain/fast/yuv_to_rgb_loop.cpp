// SPDX-License-Identifier: LGPL-2.1-or-later
// The loops that convert YUV to packed RGB in registers.
#include "chain/fast/yuv_rows.h"
#include "cpu/simd.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain/fast/yuv_to_rgb_loop.cpp"
#include <hwy/foreach_target.h>

#include "chain/fast/chroma-inl.h"
#include "chain/fast/pixel_pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

void convertWithoutSimd(const YuvPlan &plan, const Band &band)
{
    const Rect &picture = plan.picture;
    for (int y = band.rows.begin; y < band.rows.end; y++) {
        convertPixels(plan, RowInput(plan, band.source, y), picture.x, picture.x + picture.width,
                      band.out.row(0, y));
    }
}

#if HWY_TARGET == HWY_SCALAR

void convertBand(const YuvPlan &plan, const Band &band)
{
    convertWithoutSimd(plan, band);
}

#else

// The columns that whole blocks can cover. A block must start on a chroma
// sample, so a few pixels on either side may be left for scalar code.
struct BlockSpan {
    BlockSpan(const Rect &picture, int step)
        : right(picture.x + picture.width), begin(roundUp(picture.x, step)),
          end(right / step * step)
    {
    }

    int right; // The picture ends before this column.
    int begin;
    int end;
};

// Prefetches a block's luma in the next row, since a row is too short for the hardware to do so.
template <typename Luma>
HWY_INLINE void prefetchLuma(const uint8_t *nextRow, ptrdiff_t x)
{
    for (ptrdiff_t at = 0; at < kBlock * Luma::kSampleBytes; at += kCacheLine)
        hwy::Prefetch(nextRow + x * Luma::kSampleBytes + at);
}

template <typename Luma, typename ChromaReader, typename Layout>
HWY_NOINLINE void convertFused(const YuvPlan &plan, const Band &band)
{
    const Rect picture = plan.picture;
    const BlockSpan span(picture, ChromaReader::kStep);
    const YuvToRgbVectors toRgb(plan.matrix);
    const bool streaming = band.streaming;
    ChromaReader chroma(plan, band.scratch);

    for (int y = band.rows.begin; y < band.rows.end; y++) {
        const RowInput input(plan, band.source, y);
        const Rows rows = input.own;
        const uint8_t *nextLuma = rows.luma + band.source.strideInFrame(0);
        uint8_t *const out = band.out.row(0, y);
        const auto outAt = [&](ptrdiff_t x) { return out + (x - picture.x) * Layout::kPixelBytes; };

        if (picture.x < span.begin)
            convertPixels(plan, input, picture.x, span.begin, out);
        chroma.beginRow(input, span.begin, span.end);
        // The first and the last block may overlap their neighbours.
        ptrdiff_t next = span.begin;
        if (const ptrdiff_t lead = pixelsToAlignment<Layout>(outAt(next));
            lead != 0 && lead % ChromaReader::kStep == 0) {
            const RgbBytes rgb = toRgb(Luma::pairs(rows.luma, next), chroma.at(rows, next));
            storeBlock<Layout>(rgb.first, rgb.green, rgb.last, outAt(next), false);
            next += lead;
        }
        for (; next < span.end; next += kBlock) {
            const ptrdiff_t x = std::min<ptrdiff_t>(next, span.end - kBlock);
            prefetchLuma<Luma>(nextLuma, x);
            const RgbBytes rgb = toRgb(Luma::pairs(rows.luma, x), chroma.at(rows, x));
            storeBlock<Layout>(rgb.first, rgb.green, rgb.last, outAt(x), streaming);
        }
        if (span.end < span.right)
            convertPixels(plan, input, span.end, span.right, outAt(span.end));
    }
}

// On x86, packed 4:2:2 has a loop of its own for these layouts.
template <typename ChromaReader, typename Layout>
constexpr bool kInPixelPairs = false;

template <bool FillerFirst>
void convertInPixelPairs(const YuvPlan &plan, const Band &band, FourBytes<FillerFirst> layout);

#ifdef CLVIDEO_X86

template <typename Samples, bool FillerFirst>
constexpr bool kInPixelPairs<Doubled<Packed<Samples>>, FourBytes<FillerFirst>> = true;

template <bool FillerFirst>
void convertInPixelPairs(const YuvPlan &plan, const Band &band, FourBytes<FillerFirst> /*layout*/)
{
    const Rect picture = plan.picture;
    const BlockSpan span(picture, 2);
    const PixelPairConverter<FillerFirst> converter(plan);
    for (int y = band.rows.begin; y < band.rows.end; y++) {
        const RowInput input(plan, band.source, y);
        const auto outAt = [&](ptrdiff_t x) { return band.out.row(0, y) + 4 * (x - picture.x); };
        if (picture.x < span.begin)
            convertPixels(plan, input, picture.x, span.begin, outAt(picture.x));
        convertPixelPairs(converter, input.own.luma + ptrdiff_t{2} * span.begin,
                          span.end - span.begin, band.source.strideInFrame(0), band.streaming,
                          outAt(span.begin));
        if (span.end < span.right)
            convertPixels(plan, input, span.end, span.right, outAt(span.end));
    }
}

#endif

template <typename Luma, typename ChromaReader>
void convertWith(const YuvPlan &plan, const Band &band)
{
    const BlockSpan span(plan.picture, ChromaReader::kStep);
    if (span.end - span.begin < kBlock) {
        convertWithoutSimd(plan, band);
        return;
    }
    const auto convertTo = [&](auto layout) HWY_ATTR {
        if constexpr (kInPixelPairs<ChromaReader, decltype(layout)>)
            convertInPixelPairs(plan, band, layout);
        else
            convertFused<Luma, ChromaReader, decltype(layout)>(plan, band);
    };
    if (plan.out.inRgbFamily())
        withLayout(plan.out, convertTo);
    else
        convertTo(Rgb565{});
}

template <typename Luma, typename Layout>
void pickResampler(const YuvPlan &plan, const Band &band)
{
    if (plan.interpolates)
        convertWith<Luma, Resampled<Layout, 2>>(plan, band);
    else
        convertWith<Luma, Doubled<Layout>>(plan, band);
}

// Chooses the readers for the input format. A new layout of samples is added here.
void convertBand(const YuvPlan &plan, const Band &band)
{
    const PixelFormat &in = plan.in;
    const bool planar = in.planeCount >= 3;

    if (!in.hasChroma())
        convertWith<Bytes, Neutral>(plan, band);
    else if (in.chromaShiftX == 0 && planar)
        convertWith<Bytes, FullPlanar>(plan, band);
    else if (in.chromaShiftX == 0)
        convertWith<Bytes, FullInterleaved>(plan, band);
    else if (in.chromaShiftX == 2 && !plan.interpolates)
        convertWith<Bytes, Quadrupled>(plan, band);
    else if (in.chromaShiftX == 2)
        convertWith<Bytes, Resampled<Planar<Bytes>, 4>>(plan, band);
    else if (in.depth == 10 && planar)
        pickResampler<Words<0, 10>, Planar<Words<0, 10>>>(plan, band);
    else if (in.depth == 10)
        pickResampler<Words<6, 10>, Interleaved<Words<6, 10>>>(plan, band);
    else if (planar)
        pickResampler<Bytes, Planar<Bytes>>(plan, band);
    else if (in.planeCount == 2)
        pickResampler<Bytes, Interleaved<Bytes>>(plan, band);
    else if (in.y().shift == 0)
        pickResampler<Words<0, 8>, Packed<Words<8, 8>>>(plan, band);
    else
        pickResampler<Words<8, 8>, Packed<Words<0, 8>>>(plan, band);
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(convertBand);

namespace {

// Interpolation within one field reads up to this many chroma rows from a pixel's own.
constexpr int kChromaReach = 3;

class YuvToRgbLoop final : public FusedLoop {
public:
    YuvToRgbLoop(const YuvLayout &layout, const CpuPlan &plan) : plan_(layout, plan) {}

    void write(const Band &band) const override
    {
        if (plan_.in.chromaShiftY == 1 && (plan_.interlaced || plan_.interpolates) &&
            !plan_.upsideDown) {
            const int row = (plan_.picture.y + band.rows.begin) / 2;
            const RowRange near{std::max(row - kChromaReach, 0),
                                std::min(row + kChromaReach + 1, plan_.chromaRows)};
            band.source.preload(plan_.a.plane, near);
            band.source.preload(plan_.b.plane, near);
        }
        HWY_DYNAMIC_DISPATCH(convertBand)(plan_, band);
    }

private:
    const YuvPlan plan_;
};

} // namespace

std::unique_ptr<FusedLoop> makeYuvToRgbLoop(CpuPlan &plan)
{
    const std::optional<YuvLayout> layout = YuvLayout::of(plan.request, plan.color);
    if (!layout || plan.key.transform.orientation.flipX != plan.access.mirrored)
        return nullptr;
    plan.access.rowsInUse = plan.access.transposed ? 3 : 2 * kChromaReach + 1;
    const bool inPlace =
        plan.request.in.format->packing == Packing::Words && !plan.access.transposed;
    plan.rowCost = size_t{1} * plan.key.out[0] *
                   (inPlace ? layout->in.y().wordBytes + layout->out.pixelBytes() : 10);
    return std::make_unique<YuvToRgbLoop>(*layout, plan);
}

} // namespace clvideo::chain
#endif
