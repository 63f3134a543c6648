// SPDX-License-Identifier: LGPL-2.1-or-later
#include "yuv2rgb/cpu.h"

#include "cpu/simd.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "yuv2rgb/cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rgb_store-inl.h"
#include "yuv2rgb/chroma-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::yuv2rgb::HWY_NAMESPACE {
namespace {

void convertPlainly(const RowTask &task)
{
    const Rect &picture = task.in.picture;
    for (int y = task.begin; y < task.end; y++) {
        convertPixels(task.plan, RowInput(task.plan, task.in, picture.y + y), picture.x,
                      picture.x + picture.width, task.out.row(0, y));
    }
}

#if HWY_TARGET == HWY_SCALAR

void convertBand(const RowTask &task)
{
    convertPlainly(task);
}

#else

// Sums are lifted until white meets the top of a lane, so that adding also clamps them. NEON has
// one instruction that shifts and clamps, though Highway has no name for it.
#ifdef __ARM_NEON
constexpr int kLift = 0;
#else
constexpr int kLift = 0x8000 - (256 << kFractionBits);
#endif

class Mixer {
public:
    explicit Mixer(const Plan &plan)
        : lumaGain_(hn::Set(kI16, plan.lumaGain)), firstGain_(hn::Set(kI16, plan.firstGain)),
          greenGainA_(hn::Set(kI16, plan.greenGainA)), greenGainB_(hn::Set(kI16, plan.greenGainB)),
          lastGain_(hn::Set(kI16, plan.lastGain)), firstBias_(lifted(plan.firstBias)),
          greenBias_(lifted(plan.greenBias)), lastBias_(lifted(plan.lastBias))
    {
    }

    template <typename Store>
    HWY_INLINE void mix(const Pair &samples, const BlockChroma &chroma, uint8_t *out,
                        bool streaming) const
    {
        const Pair luma{hn::MulFixedPoint15(samples.even, lumaGain_),
                        hn::MulFixedPoint15(samples.odd, lumaGain_)};
        storeBlock<Store>(channel(luma, first(chroma.even), first(chroma.odd)),
                          channel(luma, green(chroma.even), green(chroma.odd)),
                          channel(luma, last(chroma.even), last(chroma.odd)), out, streaming);
    }

private:
    static HWY_INLINE I16 lifted(int bias)
    {
        return hn::Set(kI16, static_cast<int16_t>(bias + kLift));
    }

    // Saturating early loses nothing, because the luma that follows is never negative.
    HWY_INLINE I16 first(const Chroma &chroma) const
    {
        return hn::SaturatedAdd(hn::MulFixedPoint15(chroma.a, firstGain_), firstBias_);
    }

    HWY_INLINE I16 green(const Chroma &chroma) const
    {
        return hn::Add(hn::Add(hn::MulFixedPoint15(chroma.a, greenGainA_), greenBias_),
                       hn::MulFixedPoint15(chroma.b, greenGainB_));
    }

    HWY_INLINE I16 last(const Chroma &chroma) const
    {
        return hn::SaturatedAdd(hn::MulFixedPoint15(chroma.b, lastGain_), lastBias_);
    }

#ifdef __ARM_NEON
    static HWY_INLINE U8 channel(const Pair &luma, I16 even, I16 odd)
    {
        constexpr int kUp = 8 - kFractionBits;
        const uint16x8_t low = vqshluq_n_s16(hn::SaturatedAdd(luma.even, even).raw, kUp);
        const uint16x8_t high = vqshluq_n_s16(hn::SaturatedAdd(luma.odd, odd).raw, kUp);
        return U8(vreinterpretq_u8_u16(vsriq_n_u16(high, low, 8)));
    }
#else
    static HWY_INLINE U16 clamped(I16 luma, I16 chroma)
    {
        return hn::SaturatedSub(asUnsigned(hn::SaturatedAdd(luma, chroma)), hn::Set(kU16, kLift));
    }

    static HWY_INLINE U8 channel(const Pair &luma, I16 even, I16 odd)
    {
        const U16 low = hn::ShiftRight<kFractionBits>(clamped(luma.even, even));
        const U16 high = hn::ShiftLeft<8 - kFractionBits>(clamped(luma.odd, odd));
        return hn::BitCast(kU8, hn::OrAnd(low, high, hn::Set(kU16, 0xff00)));
    }
#endif

    I16 lumaGain_, firstGain_, greenGainA_, greenGainB_, lastGain_;
    I16 firstBias_, greenBias_, lastBias_;
};

template <typename Luma, typename ChromaSource, typename Store>
HWY_NOINLINE void convertBlocks(const RowTask &task)
{
    const Plan &plan = task.plan;
    const Rect picture = task.in.picture;
    const int right = picture.x + picture.width;

    // Blocks start on a chroma sample. The few pixels outside them are done one by one.
    constexpr int kStep = ChromaSource::kStep;
    const int begin = roundUp(picture.x, kStep);
    const int end = right / kStep * kStep;
    if (end - begin < kBlock) {
        convertPlainly(task);
        return;
    }

    const Mixer mixer(plan);
    const bool streaming = task.streaming;
    ChromaSource chroma(plan, task.in.width, task.scratch);
    for (int y = task.begin; y < task.end; y++) {
        const RowInput input(plan, task.in, picture.y + y);
        const Rows rows = input.own;
        const uint8_t *nextLuma = rows.luma + task.in.planes[0].stride;
        uint8_t *const out = task.out.row(0, y);
        const auto outAt = [&](ptrdiff_t x) { return out + (x - picture.x) * Store::kPixelBytes; };

        if (picture.x < begin)
            convertPixels(plan, input, picture.x, begin, out);
        chroma.beginRow(input, begin, end);
        // The first and the last block may overlap their neighbours.
        ptrdiff_t next = begin;
        if (const ptrdiff_t lead = pixelsToAlignment<Store>(outAt(begin));
            lead != 0 && lead % kStep == 0) {
            mixer.mix<Store>(Luma::pairs(rows.luma, begin), chroma.at(rows, begin), outAt(begin),
                             false);
            next += lead;
        }
        for (; next < end; next += kBlock) {
            const ptrdiff_t x = std::min<ptrdiff_t>(next, end - kBlock);
            for (ptrdiff_t at = 0; at < kBlock * Luma::kSampleBytes; at += kCacheLine)
                hwy::Prefetch(nextLuma + x * Luma::kSampleBytes + at);
            mixer.mix<Store>(Luma::pairs(rows.luma, x), chroma.at(rows, x), outAt(x), streaming);
        }
        if (end < right)
            convertPixels(plan, input, end, right, outAt(end));
    }
    if (streaming)
        hwy::FlushStream();
}

template <typename Luma, typename ChromaSource>
void pickStore(const RowTask &task)
{
    const PixelFormat &out = *task.plan.parameters.out;
    if (out.pixelBytes() == 2)
        convertBlocks<Luma, ChromaSource, Rgb565>(task);
    else if (out.pixelBytes() == 3)
        convertBlocks<Luma, ChromaSource, ThreeBytes>(task);
    else if (out.fillerFirst())
        convertBlocks<Luma, ChromaSource, FourBytes<true>>(task);
    else
        convertBlocks<Luma, ChromaSource, FourBytes<false>>(task);
}

template <typename Luma, typename Layout>
void pickResampler(const RowTask &task)
{
    if (task.plan.parameters.interpolates())
        pickStore<Luma, Resampled<Layout, 2>>(task);
    else
        pickStore<Luma, Doubled<Layout>>(task);
}

void convertBand(const RowTask &task)
{
    const PixelFormat &in = *task.plan.parameters.in;
    const bool planar = in.planeCount == 3;

    if (!in.hasChroma())
        pickStore<Bytes, Neutral>(task);
    else if (in.chromaShiftX == 0 && planar)
        pickStore<Bytes, FullPlanar>(task);
    else if (in.chromaShiftX == 0)
        pickStore<Bytes, FullInterleaved>(task);
    else if (in.chromaShiftX == 2 && !task.plan.parameters.interpolates())
        pickStore<Bytes, Quadrupled>(task);
    else if (in.chromaShiftX == 2)
        pickStore<Bytes, Resampled<Planar<Bytes>, 4>>(task);
    else if (in.depth == 10 && planar)
        pickResampler<Words<0, 10>, Planar<Words<0, 10>>>(task);
    else if (in.depth == 10)
        pickResampler<Words<6, 10>, Interleaved<Words<6, 10>>>(task);
    else if (planar)
        pickResampler<Bytes, Planar<Bytes>>(task);
    else if (in.planeCount == 2)
        pickResampler<Bytes, Interleaved<Bytes>>(task);
    else if (in.y().shift == 0)
        pickResampler<Words<0, 8>, Packed<Words<8, 8>>>(task);
    else
        pickResampler<Words<8, 8>, Packed<Words<0, 8>>>(task);
}

#endif

} // namespace
} // namespace clvideo::yuv2rgb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::yuv2rgb {

HWY_EXPORT(convertBand);

void convertRows(const RowTask &task)
{
    HWY_DYNAMIC_DISPATCH(convertBand)(task);
}

} // namespace clvideo::yuv2rgb
#endif
