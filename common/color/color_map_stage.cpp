// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color/color_map_stage.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "color/color_map_stage.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

#if CLVIDEO_NATIVE

// Each step has a loop of its own over a chunk that stays in the cache. One loop for all would run
// out of registers, and be too long for the processor to overlap its rounds.
constexpr int kChunk = 512;

struct Chunk {
    HWY_ALIGN std::array<std::array<Sample, kChunk>, 3> channels;
    HWY_ALIGN std::array<Sample, kChunk> lowering;

    I16 load(int channel, ptrdiff_t x) const { return hn::Load(kI16, &channels[channel][x]); }
    void store(I16 values, int channel, ptrdiff_t x)
    {
        hn::Store(values, kI16, &channels[channel][x]);
    }
};

HWY_INLINE I16 all(int value)
{
    return hn::Set(kI16, static_cast<int16_t>(value));
}

class SplineVectors {
public:
    explicit SplineVectors(const Spline &spline)
    {
        for (int power = 0; power < 4; power++)
            tables_[power] = hn::LoadDup128(kI16, spline.coefficients[power].data());
    }

    HWY_INLINE I16 operator()(I16 x) const
    {
        // Multipliers are the scarcest unit here, so the piece is copied to both bytes by a
        // shuffle.
        const I16 twice = hn::And(hn::ShiftRight<3>(x), all(0x0e00));
        const I16 bytes = hn::Add(hn::TableLookupBytes(twice, highBytes_), all(0x0100));
        const I16 along = hn::And(hn::ShiftLeft<15 - Spline::kPieceBits>(x), all(INT16_MAX));
        I16 sum = hn::TableLookupBytes(tables_[3], bytes);
#pragma GCC unroll 2
        for (int power = 2; power > 0; power--)
            sum = hn::Add(hn::TableLookupBytes(tables_[power], bytes),
                          hn::MulFixedPoint15(sum, along));
        return hn::SaturatedAdd(hn::TableLookupBytes(tables_[0], bytes),
                                hn::MulFixedPoint15(sum, along));
    }

private:
    alignas(16) static constexpr std::array<int16_t, 8> kHighBytes = {
        0x0101, 0x0303, 0x0505, 0x0707, 0x0909, 0x0b0b, 0x0d0d, 0x0f0f};
    const I16 highBytes_ = hn::LoadDup128(kI16, kHighBytes.data());
    std::array<I16, 4> tables_;
};

HWY_NOINLINE void applyCurve(const Curve &curve, const Sample *in, ptrdiff_t count, Sample *out)
{
    if (!curve.table.empty()) {
        std::transform(in, in + count, out,
                       [table = curve.table.data()](Sample x) { return table[x]; });
        return;
    }
    const SplineVectors spline(curve.spline);
#pragma GCC unroll 2
    for (ptrdiff_t x = 0; x < count; x += kLanes)
        hn::Store(spline(hn::Load(kI16, in + x)), kI16, out + x);
}

// Stores twice the input's signals.
template <bool Deep>
HWY_NOINLINE void takeSignals(const ColorMap &map, const ConstRow in, ptrdiff_t count, Chunk &chunk)
{
    const std::array gains = {all(map.gains[0]), all(map.gains[1]), all(map.gains[2]),
                              all(map.gains[3]), all(map.gains[4])};
    const I16 bias = all(map.bias);
    const bool fromRgb = map.fromRgb;
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
        const auto widened = [&](int component) HWY_ATTR {
            const I16 samples = hn::LoadU(kI16, in[component] + x);
            return Deep ? samples : hn::Xor(hn::Add(samples, samples), all(INT16_MIN));
        };
        const auto store = [&](int channel, I16 sum) HWY_ATTR {
            const I16 signal =
                hn::Clamp(hn::SaturatedAdd(sum, bias), all(0), all(ColorMap::kMaxSignal));
            chunk.store(hn::Add(signal, signal), channel, x);
        };
        const I16 luma = hn::MulFixedPoint15(widened(0), gains[0]);
        const I16 u = widened(1);
        const I16 v = widened(2);
        if (fromRgb) {
            store(0, luma);
            store(1, hn::MulFixedPoint15(u, gains[0]));
            store(2, hn::MulFixedPoint15(v, gains[0]));
            continue;
        }
        store(0, hn::Add(luma, hn::MulFixedPoint15(v, gains[1])));
        store(1, hn::Add(hn::Add(luma, hn::MulFixedPoint15(v, gains[2])),
                         hn::MulFixedPoint15(u, gains[3])));
        store(2, hn::Add(luma, hn::MulFixedPoint15(u, gains[4])));
    }
}

// Takes roots to light, and notes the levels by which that has been scaled.
HWY_NOINLINE void square(ptrdiff_t count, Chunk &chunk)
{
    static_assert(ColorMap::kMaxDoublings == 8);
    using Table = std::array<uint8_t, 16>;
    alignas(16) static constexpr Table kByHighBits = {8, 3, 2, 2, 1, 1, 1, 1};
    alignas(16) static constexpr Table kByNextBits = {8, 7, 6, 6, 5, 5, 5, 5,
                                                      4, 4, 4, 4, 4, 4, 4, 4};
    alignas(16) static constexpr Table kFactorsLessOne = {0, 1, 3, 7, 15, 31, 63, 127, 255};
    const auto lookUp = [](const Table &table, I16 index) HWY_ATTR {
        return hn::TableLookupBytes(hn::BitCast(kI16, hn::LoadDup128(kU8, table.data())), index);
    };
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
        const std::array roots = {chunk.load(0, x), chunk.load(1, x), chunk.load(2, x)};
        const I16 highest = hn::Or(hn::Or(roots[0], roots[1]), roots[2]);
        const I16 doublings =
            hn::And(hn::Min(lookUp(kByHighBits, hn::ShiftRight<11>(highest)),
                            lookUp(kByNextBits, hn::Min(hn::ShiftRight<7>(highest), all(15)))),
                    all(255));
        const I16 factor = hn::Add(lookUp(kFactorsLessOne, doublings), all(1));
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            const I16 scaled = hn::Mul(roots[channel], factor);
            chunk.store(hn::MulFixedPoint15(scaled, scaled), channel, x);
        }
        hn::Store(hn::ShiftLeft<kStopBits + 1>(doublings), kI16, &chunk.lowering[x]);
    }
}

// The light of a vector of pixels, as a ColorMap::Mix takes it.
class Light {
public:
    Light(const Chunk &chunk, ptrdiff_t x)
        : red_(hn::Sub(chunk.load(0, x), chunk.load(1, x))),
          blue_(hn::Sub(chunk.load(2, x), chunk.load(1, x)))
    {
        addProducts(green_, chunk.load(1, x), all(0), weightPair(1 << ColorMap::kMixBits, 0));
    }

    // The result still lacks its correction.
    HWY_INLINE I16 roughLevel(I16 mix) const
    {
        Sums sums = green_;
        addProducts(sums, red_, blue_, mix);
        const auto bits = [](I32 sum) HWY_ATTR {
            const F32 value = hn::ConvertTo(kF32, hn::And(sum, hn::Set(kI32, ColorMap::kKeptBits)));
            // A negative float's bits are negative, so they saturate as those of 0 do.
            return hn::Sub(hn::ShiftRight<23 - kStopBits>(hn::BitCast(kI32, value)),
                           hn::Set(kI32, ColorMap::kFloatBias));
        };
        return narrowSums({bits(sums.low), bits(sums.high)});
    }

private:
    I16 red_;
    I16 blue_;
    Sums green_{hn::Zero(kI32), hn::Zero(kI32)};
};

HWY_INLINE I16 corrected(I16 rough)
{
    const I16 along = hn::And(hn::ShiftLeft<15 - kStopBits>(rough), all(INT16_MAX));
    const I16 bend = hn::Add(all(ColorMap::kCorrection[1]),
                             hn::MulFixedPoint15(along, all(ColorMap::kCorrection[2])));
    const I16 height = hn::Add(all(ColorMap::kCorrection[0]), hn::MulFixedPoint15(along, bend));
    return hn::Add(rough, hn::MulFixedPoint15(
                              hn::MulFixedPoint15(along, hn::Xor(along, all(INT16_MAX))), height));
}

HWY_INLINE I16 weightsOf(const ColorMap::Mix &mix)
{
    return weightPair(mix[0], mix[1]);
}

HWY_NOINLINE void applySystemGamma(const ColorMap &map, ptrdiff_t count, Chunk &chunk)
{
    const I16 mix = weightsOf(map.luminance);
    const I16 gamma = all(map.systemGamma);
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
        const I16 scaled = hn::Load(kI16, &chunk.lowering[x]);
        const I16 level = hn::SaturatedSub(corrected(Light(chunk, x).roughLevel(mix)), scaled);
        hn::Store(hn::Sub(scaled, hn::MulFixedPoint15(level, gamma)), kI16, &chunk.lowering[x]);
    }
}

HWY_NOINLINE void mixLight(const ColorMap &map, ptrdiff_t count, Chunk &chunk)
{
    const std::array mixes = {weightsOf(map.gamut[0]), weightsOf(map.gamut[1]),
                              weightsOf(map.gamut[2])};
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
        const Light light(chunk, x);
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            chunk.store(light.roughLevel(mixes[channel]), channel, x);
    }
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            chunk.store(corrected(chunk.load(channel, x)), channel, x);
    }
}

// Stores the indices for ColorMap::signal.
HWY_NOINLINE void lowerLevels(const ColorMap &map, const ToneMap &tones, ptrdiff_t count,
                              Chunk &chunk)
{
    const SplineVectors drop(tones.drop);
    const I16 brightest = all(map.brightest);
    const I16 peak = all(tones.peakLevel);
    const I16 span = all(tones.span);
    const I16 stretch = all(1 << tones.stretch);
    const I16 top = all(tones.top);
    const auto highestAt = [&](ptrdiff_t x, I16 lowering) HWY_ATTR {
        return hn::SaturatedSub(
            hn::Max(hn::Max(chunk.load(0, x), chunk.load(1, x)), chunk.load(2, x)), lowering);
    };
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
        const I16 lowering = hn::Sub(hn::Load(kI16, &chunk.lowering[x]), brightest);
        const I16 highest = highestAt(x, lowering);
        const I16 distance = hn::Clamp(hn::SaturatedSub(peak, highest), all(0), span);
        const I16 limit = hn::Sub(top, hn::MulFixedPoint15(drop(hn::Mul(distance, stretch)),
                                                           all(1 << (15 - ToneMap::kDropBits))));
        hn::Store(hn::Add(lowering, hn::Max(hn::SaturatedSub(highest, limit), all(0))), kI16,
                  &chunk.lowering[x]);
    }
    for (ptrdiff_t x = 0; x < count; x += kLanes) {
        const I16 lowering = hn::Load(kI16, &chunk.lowering[x]);
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            const I16 level = hn::SaturatedSub(chunk.load(channel, x), lowering);
            chunk.store(hn::Max(hn::SaturatedAdd(level, all(INT16_MAX)), all(0)), channel, x);
        }
    }
}

void mapColors(const ColorMap &map, const ToneMap &tones, const ConstRow &in, int width,
               const Row &out)
{
    Chunk chunk;
    for (int x = 0; x < width; x += kChunk) {
        const int count = std::min(width - x, kChunk);
        (map.deep ? takeSignals<true> : takeSignals<false>)(map, {in[0] + x, in[1] + x, in[2] + x},
                                                            count, chunk);
        for (auto &signals : chunk.channels)
            applyCurve(map.root, signals.data(), count, signals.data());
        square(count, chunk);
        if (map.systemGamma != 0)
            applySystemGamma(map, count, chunk);
        mixLight(map, count, chunk);
        lowerLevels(map, tones, count, chunk);
        for (int channel = 0; channel < 3; channel++)
            applyCurve(map.signal, chunk.channels[channel].data(), count, out[channel] + x);
    }
}

#else

void mapColors(const ColorMap &map, const ToneMap &tones, const ConstRow &in, int width,
               const Row &out)
{
    for (int x = 0; x < width; x++) {
        const ColorMap::Pixel signals = map({in[0][x], in[1][x], in[2][x]}, tones);
        for (int channel = 0; channel < 3; channel++)
            out[channel][x] = static_cast<Sample>(signals[channel]);
    }
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(mapColors);

void ColorMapStage::apply(ConstRow &row, int count, const Row &out) const
{
    HWY_DYNAMIC_DISPATCH(mapColors)(map_, tones_, row, count, out);
    std::copy_n(out.begin(), 3, row.begin());
}

} // namespace clvideo::chain
#endif
