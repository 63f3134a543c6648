// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/fast/rgb_to_yuv.h"

#include "chain/fast/byte_rows.h"
#include "chain/fast/weighted_chroma.h"
#include "chain/fast_paths.h"
#include "cpu/simd.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain/fast/rgb_to_yuv.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

// BlockConverter's call operator converts kBlock pixels of two rows. With cosited chroma it also
// reads the pixel before them. `Colors` is the place of the first colour in a pixel.

#if CLVIDEO_NATIVE && defined(CLVIDEO_X86)

template <bool Cosited, int Colors>
class BlockConverter {
public:
    explicit BlockConverter(const RgbToYuv &conversion)
    {
        const auto &[first, second] = conversion.chromaWeights;
        const auto &weights = conversion.lumaWeights;
        // The product of bytes takes one signed factor, so 128 is subtracted from the pixels.
        lumaBias_ =
            splat(conversion.lumaBias + 128 * (weights[0] + weights[1] + weights[2] + weights[3]));
        lumaWeights_ = repeated<uint8_t, 4>(weights);
        straight_ = repeated<int16_t, 4>({first[0], first[1], second[2], second[3]});
        crossed_ = repeated<int16_t, 4>({first[2], first[3], second[0], second[1]});
        biases_ = hn::BitCast(kI32, repeated<int32_t, 2>(conversion.chromaBiases));
        byChannel_ = repeated<uint8_t, 16>({0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15});
        // An index with its top bit set gives 0.
        firstOfPair_ =
            repeated<uint16_t, 8>({0x8000, 0x8001, 0x8002, 0x8003, 0x8008, 0x8009, 0x800a, 0x800b});
    }

    HWY_INLINE void operator()(const uint8_t *top, const uint8_t *bottom, uint8_t *topLuma,
                               uint8_t *bottomLuma, uint8_t *chroma) const
    {
        // The next two rows are usually as far apart as these.
        for (int line = 0; line < 4 * kBlock; line += kCacheLine) {
            __builtin_prefetch(bottom + (bottom - top) + line, 0, 2);
            __builtin_prefetch(bottom + 2 * (bottom - top) + line, 0, 2);
        }
        const auto cells = [&](ptrdiff_t vector) HWY_ATTR {
            return chromaOf(top + vector * kBlock, bottom + vector * kBlock);
        };
        // The longest chain of operations starts first.
        const U8 chromaBytes =
            bytesOf(narrowSums({cells(0), cells(1)}), narrowSums({cells(2), cells(3)}));
        const U8 topBytes = lumaOf(top);
        const U8 bottomBytes = lumaOf(bottom);
        hn::StoreU(topBytes, kU8, topLuma);
        hn::StoreU(bottomBytes, kU8, bottomLuma);
        hn::StoreU(chromaBytes, kU8, chroma);
    }

private:
    template <typename Lane, size_t Count>
    static I16 repeated(const std::array<Lane, Count> &values)
    {
        alignas(16) std::array<Lane, 16 / sizeof(Lane)> block{};
        for (size_t lane = 0; lane < block.size(); lane++)
            block[lane] = values[lane % Count];
        return hn::BitCast(kI16, hn::LoadDup128(hn::Repartition<Lane, DU8>(), block.data()));
    }

    // Both packs work block by block, so one permutation restores the order of four vectors.
    static HWY_INLINE U8 bytesOf(I16 first, I16 second)
    {
        HWY_ALIGN std::array<int32_t, kWideLanes> order;
        for (int lane = 0; lane < kWideLanes; lane++)
            order[lane] = lane % kVectorBlocks * 4 + lane / kVectorBlocks;
        const I32 packed{CLVIDEO_X86(packus_epi16)(first.raw, second.raw)};
        return hn::BitCast(
            kU8, kVectorBlocks == 1
                     ? packed
                     : hn::TableLookupLanes(packed, hn::SetTableIndices(kI32, order.data())));
    }

    HWY_INLINE U8 lumaOf(const uint8_t *pixels) const
    {
        const auto sums = [&](ptrdiff_t vector) HWY_ATTR {
            const U16 centred = hn::Xor(loadWords(pixels + vector * kBlock), splat(0x8080));
            return addPairProducts(hn::Zero(kI32),
                                   I16{CLVIDEO_X86(maddubs_epi16)(lumaWeights_.raw, centred.raw)},
                                   hn::Set(kI16, 1));
        };
        const auto half = [&](ptrdiff_t vector) HWY_ATTR {
            return asSigned(hn::ShiftRight<8>(
                hn::Add(asUnsigned(narrowSums({sums(vector), sums(vector + 1)})), lumaBias_)));
        };
        return bytesOf(half(0), half(2));
    }

    // Returns the four channels' sums for each pair of pixels. A cosited sum has the first pixel
    // twice, and the one before it too.
    HWY_INLINE I16 pairSums(const uint8_t *pixels) const
    {
        const I16 paired = hn::TableLookupBytes(asSigned(loadWords(pixels)), byChannel_);
        const I16 sums{
            CLVIDEO_X86(maddubs_epi16)(paired.raw, splat(Cosited ? 0x0102 : 0x0101).raw)};
        if constexpr (Cosited)
            return hn::Add(sums,
                           hn::TableLookupBytesOr0(asSigned(loadWords(pixels - 4)), firstOfPair_));
        else
            return sums;
    }

    HWY_INLINE I32 chromaOf(const uint8_t *top, const uint8_t *bottom) const
    {
        const I16 sums = hn::Add(pairSums(top), pairSums(bottom));
        const I16 swapped = hn::BitCast(kI16, hn::Shuffle2301(hn::BitCast(kI32, sums)));
        constexpr int kShift = chromaShiftFor(Cosited);
        return hn::ShiftRight<kShift>(
            addPairProducts(addPairProducts(biases_, sums, straight_), swapped, crossed_));
    }

    U16 lumaBias_;
    I16 lumaWeights_;
    I16 straight_;
    I16 crossed_;
    I16 byChannel_;
    I16 firstOfPair_;
    I32 biases_;
};

#elif CLVIDEO_NATIVE

template <bool Cosited, int Colors>
class BlockConverter {
public:
    explicit BlockConverter(const RgbToYuv &conversion)
        : lumaBias_(vdupq_n_u16(static_cast<uint16_t>(conversion.lumaBias)))
    {
        for (int color = 0; color < 3; color++)
            lumaWeights_[color] = vdupq_n_u8(conversion.lumaWeights[Colors + color]);
        for (int component = 0; component < 2; component++) {
            chromaWeights_[component] = vld1_s16(conversion.chromaWeights[component].data());
            chromaBiases_[component] = vdupq_n_s32(conversion.chromaBiases[component]);
        }
    }

    HWY_INLINE void operator()(const uint8_t *top, const uint8_t *bottom, uint8_t *topLuma,
                               uint8_t *bottomLuma, uint8_t *chroma) const
    {
        std::array<uint16x8_t, 3> sums;
        const uint8x16x4_t upper = vld4q_u8(top);
        for (int color = 0; color < 3; color++)
            sums[color] = vpaddlq_u8(upper.val[Colors + color]);
        vst1q_u8(topLuma, lumaOf(upper));
        const uint8x16x4_t lower = vld4q_u8(bottom);
        add(lower, sums);
        vst1q_u8(bottomLuma, lumaOf(lower));
        if constexpr (Cosited) {
            add(vld4q_u8(top - 4), sums);
            add(vld4q_u8(bottom - 4), sums);
        }
        vst2_u8(chroma, uint8x8x2_t{{chromaOf(sums, 0), chromaOf(sums, 1)}});
    }

private:
    static HWY_INLINE void add(const uint8x16x4_t &pixels, std::array<uint16x8_t, 3> &sums)
    {
        for (int color = 0; color < 3; color++)
            sums[color] = vpadalq_u8(sums[color], pixels.val[Colors + color]);
    }

    HWY_INLINE uint8x16_t lumaOf(const uint8x16x4_t &pixels) const
    {
        uint16x8_t low = vmull_u8(vget_low_u8(pixels.val[Colors]), vget_low_u8(lumaWeights_[0]));
        uint16x8_t high = vmull_u8(vget_high_u8(pixels.val[Colors]), upperHalf(lumaWeights_[0]));
        for (int color = 1; color < 3; color++) {
            low = vmlal_u8(low, vget_low_u8(pixels.val[Colors + color]),
                           vget_low_u8(lumaWeights_[color]));
            high = vmlal_u8(high, vget_high_u8(pixels.val[Colors + color]),
                            upperHalf(lumaWeights_[color]));
        }
        return vcombine_u8(vaddhn_u16(low, lumaBias_), vaddhn_u16(high, lumaBias_));
    }

    // Both halves are equal. 32-bit ARM has few registers, so it uses only the lower one.
    static HWY_INLINE uint8x8_t upperHalf(uint8x16_t weights)
    {
        return HWY_ARCH_ARM_A64 != 0 ? vget_high_u8(weights) : vget_low_u8(weights);
    }

    HWY_INLINE uint8x8_t chromaOf(const std::array<uint16x8_t, 3> &sums, int component) const
    {
        const int16x4_t weights = chromaWeights_[component];
        const auto half = [&](const auto &part) {
            int32x4_t sum = vmull_lane_s16(part(vreinterpretq_s16_u16(sums[0])), weights, Colors);
            sum = vmlal_lane_s16(sum, part(vreinterpretq_s16_u16(sums[1])), weights, Colors + 1);
            sum = vmlal_lane_s16(sum, part(vreinterpretq_s16_u16(sums[2])), weights, Colors + 2);
            return vaddhn_s32(sum, chromaBiases_[component]);
        };
        const int16x8_t codes =
            vcombine_s16(half([](int16x8_t all) { return vget_low_s16(all); }),
                         half([](int16x8_t all) { return vget_high_s16(all); }));
        // That has shifted by 16 bits. Cosited sums have twice as many pixels, and need one more.
        if constexpr (Cosited)
            return vqshrun_n_s16(codes, 1);
        else
            return vqmovun_s16(codes);
    }

    uint16x8_t lumaBias_;
    std::array<uint8x16_t, 3> lumaWeights_;
    std::array<int16x4_t, 2> chromaWeights_;
    std::array<int32x4_t, 2> chromaBiases_;
};

#endif

#if CLVIDEO_NATIVE

template <bool Cosited, int Colors>
void convertBlocks(const RgbToYuv &conversion, const RgbRowPair &rows, int begin, int end)
{
    const BlockConverter<Cosited, Colors> convert(conversion);
    const auto [top, bottom] = rows.in;
    const auto [topLuma, bottomLuma] = rows.luma;
    uint8_t *const chroma = rows.chroma;
    const ptrdiff_t left = rows.begin;
    // The first block ends on a whole number of blocks, and the last one at `end`. Both may
    // overlap.
    const ptrdiff_t last = end - kBlock;
    convert(top + ptrdiff_t{4} * begin, bottom + ptrdiff_t{4} * begin, topLuma + (begin - left),
            bottomLuma + (begin - left), chroma + (begin - left));
    for (ptrdiff_t x = left + kBlock; x < last; x += kBlock)
        convert(top + 4 * x, bottom + 4 * x, topLuma + (x - left), bottomLuma + (x - left),
                chroma + (x - left));
    convert(top + 4 * last, bottom + 4 * last, topLuma + (last - left), bottomLuma + (last - left),
            chroma + (last - left));
}

// Converts the columns from `begin` up to `end`, in whole pairs. Returns false if they are too few.
bool convertInVectors(const RgbToYuv &conversion, const RgbRowPair &rows, int begin, int end)
{
    if (end - begin < kBlock)
        return false;
    // On x86 the weights alone say where the colours are.
    constexpr int kSecond = HWY_ARCH_X86 != 0 ? 0 : 1;
    constexpr std::array kLoops = {convertBlocks<false, 0>, convertBlocks<false, kSecond>,
                                   convertBlocks<true, 0>, convertBlocks<true, kSecond>};
    kLoops[(conversion.cosited ? 2 : 0) + (conversion.lumaWeights[0] == 0 ? 1 : 0)](
        conversion, rows, begin, end);
    return true;
}

#else

bool convertInVectors(const RgbToYuv & /*conversion*/, const RgbRowPair & /*rows*/, int /*begin*/,
                      int /*end*/)
{
    return false;
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(convertInVectors);

// A working sample is a byte times 128, and the result is rounded to a byte again. Those factors
// are divided out here, which changes no result. Every formula from RGB to YUV has 14 fractional
// bits.
RgbToYuv::RgbToYuv(const ColorConversion &color, const PixelFormat &in, bool vFirst, bool cositedX)
    : chromaShift(chromaShiftFor(cositedX)), cosited(cositedX)
{
    constexpr int kShift = 14;
    constexpr int kRounding = 64 << kShift;
    lumaBias = (color.formulas[0].bias + kRounding) >> (kShift - 1);
    for (int component = 0; component < 2; component++) {
        const Formula &formula = color.formulas[1 + (vFirst ? 1 - component : component)];
        chromaBiases[component] = (formula.bias + kRounding) >> (kShift + 7 - chromaShift);
        for (int input = 0; input < 3; input++) {
            const int byte = in.components[input].shift / 8;
            lumaWeights[byte] =
                static_cast<uint8_t>(color.formulas[0].weights[input] >> (kShift - 8));
            chromaWeights[component][byte] = formula.weights[input];
        }
    }
}

uint8_t RgbToYuv::lumaOf(const uint8_t *pixel) const
{
    int sum = lumaBias;
    for (int byte = 0; byte < 4; byte++)
        sum += lumaWeights[byte] * pixel[byte];
    return static_cast<uint8_t>(sum >> 8);
}

uint8_t RgbToYuv::chromaOf(int component, const uint8_t *top, const uint8_t *bottom, int x,
                           int width) const
{
    const std::array columns = {x, std::min(x + 1, width - 1), x, std::max(x - 1, 0)};
    int sum = chromaBiases[component];
    for (int tap = 0; tap < (cosited ? 4 : 2); tap++) {
        for (int byte = 0; byte < 4; byte++)
            sum += chromaWeights[component][byte] *
                   (top[4 * columns[tap] + byte] + bottom[4 * columns[tap] + byte]);
    }
    return static_cast<uint8_t>(std::clamp(sum >> chromaShift, 0, 255));
}

namespace {

void convertRowPair(const RgbToYuv &conversion, const RgbRowPair &rows)
{
    const auto convertPlainly = [&](int begin, int end) {
        for (int x = begin; x < end; x++) {
            for (int row = 0; row < 2; row++) {
                rows.luma[row][x - rows.begin] = conversion.lumaOf(rows.in[row] + ptrdiff_t{4} * x);
                if ((x - rows.begin) % 2 == 0)
                    rows.chroma[x - rows.begin + row] =
                        conversion.chromaOf(row, rows.in[0], rows.in[1], x, rows.width);
            }
        }
    };
    const auto [begin, end] = rows.wholePairs(conversion.cosited);
    convertPlainly(rows.begin, begin);
    convertPlainly(HWY_DYNAMIC_DISPATCH(convertInVectors)(conversion, rows, begin, end) ? end
                                                                                        : begin,
                   rows.end);
}

class RgbToYuvLoop final : public FusedLoop {
public:
    explicit RgbToYuvLoop(const CpuPlan &plan)
        : out_(*plan.request.out.format), plan_(plan),
          conversion_(plan.color, *plan.request.in.format, out_.v().shift < out_.u().shift,
                      plan.request.out.site.cositedX)
    {
        if (plan.weightsByAlpha())
            weighted_.emplace(plan.color, *plan.request.in.format, out_.v().shift < out_.u().shift,
                              conversion_.cosited);
    }

    void write(const Band &band) const override
    {
        const Rect &source = plan_.key.transform.source;
        const bool flipped = plan_.key.transform.orientation.flipY;
        const HostImage &out = band.out;
        uint8_t *const spareChroma = band.scratch;
        uint8_t *const spareLuma = spareChroma + Band::scratchPitch(plan_.key);
        const auto inputRow = [&](int y) {
            const int stored = flipped ? source.y + source.height - 1 - y : source.y + y;
            return band.source.row(0, std::clamp(stored, 0, plan_.key.in[1] - 1));
        };
        for (int y = band.rows.begin; y < band.rows.end; y += 2) {
            const bool planar = out_.u().plane != out_.v().plane;
            const RgbRowPair pair{
                {inputRow(y), inputRow(y + 1)},
                source.x,
                source.x + source.width,
                plan_.key.in[0],
                {out.row(0, y), y + 1 < out.height ? out.row(0, y + 1) : spareLuma},
                planar ? spareChroma : out.row(1, y / 2)};
            convertRowPair(conversion_, pair);
            if (weighted_)
                weighted_->correct(pair);
            for (int row = 0; out_.hasAlpha() && row < std::min(2, out.height - y); row++)
                pickBytes(4, plan_.request.in.format->alpha().shift / 8,
                          pair.in[row] + ptrdiff_t{4} * source.x, nullptr, source.width,
                          out.row(out_.alpha().plane, y + row));
            for (int chroma = 0; chroma < 2 && planar; chroma++)
                pickBytes(2, chroma, spareChroma, nullptr, out_.chromaWidth(out.width),
                          out.row(out_.components[1 + chroma].plane, y / 2));
        }
    }

private:
    const PixelFormat &out_;
    const CpuPlan &plan_;
    const RgbToYuv conversion_;
    std::optional<WeightedChroma> weighted_;
};

} // namespace

std::unique_ptr<FusedLoop> makeRgbToYuvLoop(CpuPlan &plan)
{
    const VideoType &out = plan.request.out;
    const PlanKey &key = plan.key;
    if (!plan.color.coarseLuma || plan.request.in.format->pixelBytes() != 4 ||
        (out.format->hasAlpha() && !plan.request.in.format->hasAlpha()) || out.site.cositedY ||
        key.interlaced || key.out[2] != divideUp(key.out[1], 2) ||
        key.transform.orientation.flipX || plan.access.transposed)
        return nullptr;
    plan.access.rowsInUse = 2;
    plan.rowCost = size_t{16} * key.out[0];
    return std::make_unique<RgbToYuvLoop>(plan);
}

} // namespace clvideo::chain
#endif
