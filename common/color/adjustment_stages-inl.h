// SPDX-License-Identifier: LGPL-2.1-or-later
// The stages of adjustments.h. They take RGB or grey of 16 bits, whose runs start on a cache line,
// and they can work in place.
// Highway includes this file once for each target.
#if defined(CLVIDEO_COLOR_ADJUSTMENT_STAGES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_COLOR_ADJUSTMENT_STAGES_INL_H
#undef CLVIDEO_COLOR_ADJUSTMENT_STAGES_INL_H
#else
#define CLVIDEO_COLOR_ADJUSTMENT_STAGES_INL_H
#endif

#include "color/adjustments.h"
#include "cpu/native-inl.h"
#include "rows/stage.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

#if CLVIDEO_NATIVE
// Multiplies pixels by a colour matrix in 16-bit lanes. A sample is a value less half of full
// scale. What that adds to a sum is undone by a fourth product, which also rounds and adds the
// offset.
class WordMatrix {
public:
    // Returns whether the fourth weight fits 16 bits, and the lowest sum 32 bits. They do if each
    // row adds up to about 1, and the offsets are small.
    static bool fits(const FixedMatrix &matrix)
    {
        for (size_t row = 0; row < 9; row += 3) {
            int lowest = (matrix.bias(row / 3) >> 16) - (1 << (matrix.shift - 1));
            for (size_t entry = row; entry < row + 3; entry++)
                lowest += std::min(matrix.entries[entry], 0);
            if (lowest < INT16_MIN || std::abs(fourthWeight(matrix, row)) > INT16_MAX)
                return false;
        }
        return true;
    }

    // `first` says whether the input's first channel is red or blue.
    WordMatrix(const FixedMatrix &matrix, Color first)
        : fourth_(hn::Set(kI16, static_cast<int16_t>(1 << (matrix.shift - 1)))),
          shifts_(hn::Set(kI32, matrix.shift))
    {
        for (size_t color = 0; color < 3; color++) {
            const auto weight = [&](int channel) {
                return static_cast<int16_t>(matrix.entries[3 * color + channel]);
            };
            firstPairs_[color] = weightPair(weight(first), weight(kGreen));
            secondPairs_[color] = weightPair(weight(kBlue - first),
                                             static_cast<int16_t>(fourthWeight(matrix, 3 * color)));
        }
    }

    // Returns red, green and blue.
    HWY_INLINE std::array<I16, 3> mix(I16 first, I16 green, I16 third) const
    {
        const auto row = [&](Color color) HWY_ATTR {
            Sums sums{hn::Zero(kI32), hn::Zero(kI32)};
            addProducts(sums, first, green, firstPairs_[color]);
            addProducts(sums, third, fourth_, secondPairs_[color]);
            return narrowSums({shiftRight(sums.low), shiftRight(sums.high)});
        };
        return {row(kRed), row(kGreen), row(kBlue)};
    }

private:
    static int64_t fourthWeight(const FixedMatrix &matrix, size_t row)
    {
        const int32_t *entries = &matrix.entries[row];
        const int64_t excess = entries[0] + entries[1] + entries[2] - (1 << matrix.shift);
        return 1 + 2 * int64_t{matrix.offsets[row / 3]} + excess * (1 << (16 - matrix.shift));
    }

    // From AVX2 on, a count for each lane is faster than one count for all. Before that it is slow.
    HWY_INLINE I32 shiftRight(I32 values) const
    {
#if HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
        // Highway 1.0 takes three instructions for this.
        return I32{_mm256_srav_epi32(values.raw, shifts_.raw)};
#else
        if constexpr (HWY_ARCH_X86 != 0 && kLanes == 8)
            return hn::ShiftRightSame(values, hn::GetLane(shifts_));
        return hn::Shr(values, shifts_);
#endif
    }

    std::array<I16, 3> firstPairs_;
    std::array<I16, 3> secondPairs_;
    I16 fourth_;
    I32 shifts_;
};
#endif

// Multiplies each pixel by a colour matrix.
class MatrixStage final : public Stage {
public:
    explicit MatrixStage(const FixedMatrix &matrix) : matrix_(matrix) {}

    const char *name() const override { return "matrix"; }

    void apply(ConstRow &row, int count, const Row &out) const override
    {
        const ConstRow in = std::exchange(row, {out[0], out[1], out[2], row[3]});
#if CLVIDEO_NATIVE
        if (WordMatrix::fits(matrix_)) {
            applyToWords(in, count, out);
            return;
        }
#endif
        applyToIntegers(in, count, out);
    }

private:
    HWY_NOINLINE void applyToIntegers(const ConstRow in, int count, const Row out) const
    {
        const hn::Rebind<Sample, DI32> narrow;
        const I32 half = hn::Set(kI32, -lowestSample(16));
        const std::array<int32_t, 9> matrix = matrix_.entries;
        const std::array biases = {matrix_.bias(kRed), matrix_.bias(kGreen), matrix_.bias(kBlue)};
        const int shift = matrix_.shift;

        for (ptrdiff_t at = 0; at < count; at += kWideLanes) {
            const auto values = [&](Color color) HWY_ATTR {
                return hn::Add(hn::PromoteTo(kI32, hn::Load(narrow, in[color] + at)), half);
            };
            const std::array rgb = {values(kRed), values(kGreen), values(kBlue)};
            for (size_t color = 0; color < 3; color++) {
                I32 sum = hn::Set(kI32, biases[color]);
                for (size_t term = 0; term < 3; term++)
                    sum = hn::Add(sum, hn::Mul(rgb[term], hn::Set(kI32, matrix[3 * color + term])));
                hn::Store(hn::DemoteTo(narrow, hn::Sub(hn::ShiftRightSame(sum, shift), half)),
                          narrow, out[color] + at);
            }
        }
    }

#if CLVIDEO_NATIVE
    HWY_NOINLINE void applyToWords(const ConstRow in, int count, const Row out) const
    {
        const WordMatrix matrix(matrix_, kRed);
        for (ptrdiff_t at = 0; at < count; at += kLanes) {
            const std::array<I16, 3> mixed =
                matrix.mix(hn::Load(kI16, in[kRed] + at), hn::Load(kI16, in[kGreen] + at),
                           hn::Load(kI16, in[kBlue] + at));
            for (size_t color = 0; color < 3; color++)
                hn::Store(mixed[color], kI16, out[color] + at);
        }
    }
#endif

    const FixedMatrix &matrix_;
};

// Takes the colours' samples through change(Pair), two vectors at a time. That is passed by value,
// so that the compiler keeps its members in registers.
template <typename Change>
HWY_NOINLINE void changeSamples(ConstRow &row, int count, const Row &out, const Change change)
{
    for (int color = 0; color < 3 && row[color]; color++) {
        const Sample *from = std::exchange(row[color], out[color]);
        Sample *to = out[color];
        for (ptrdiff_t at = 0; at < count; at += kBlock) {
            const Pair changed =
                change(Pair{hn::Load(kI16, from + at), hn::Load(kI16, from + at + kLanes)});
            hn::Store(changed.even, kI16, to + at);
            hn::Store(changed.odd, kI16, to + at + kLanes);
        }
    }
}

// Does the same with change(Block), which takes the samples' values.
template <typename Change>
HWY_INLINE void changeBlocks(ConstRow &row, int count, const Row &out, const Change &change)
{
    changeSamples(row, count, out, [change](const Pair &samples) HWY_ATTR {
        const Block block = change(Block{toValues(samples.even), toValues(samples.odd)});
        return Pair{toSamples(block.even), toSamples(block.odd)};
    });
}

// This is GammaSpline::at() for a block.
struct SplineEncoder {
    GammaSpline spline;

    HWY_INLINE Pair operator()(const Pair &samples) const
    {
        const auto encoded = [this](I16 from) HWY_ATTR {
            return asSigned(hn::Xor(belowFullScale(from), splat(INT16_MAX)));
        };
        return {encoded(samples.even), encoded(samples.odd)};
    }

    static HWY_INLINE U16 fourthPower(U16 values)
    {
        const U16 square = hn::MulHigh(values, values);
        return hn::MulHigh(square, square);
    }

    // Returns the encoded values' distances from full scale.
    HWY_INLINE U16 belowFullScale(I16 samples) const
    {
        const U16 n = hn::Xor(asUnsigned(samples), splat(INT16_MAX));
        const auto distance = [&](size_t knot) HWY_ATTR {
            return hn::SaturatedSub(n, splat(kFullScale - spline.knots[knot]));
        };
        U16 below =
            hn::MulHigh(n, hn::Add(splat(spline.slope), hn::MulHigh(n, splat(spline.bend))));
        below = hn::Add(below, fourthPower(distance(0)));
        for (size_t knot = 1; knot < spline.knots.size(); knot++)
            below =
                hn::Add(below, fourthPower(hn::Mul(distance(knot), splat(spline.scales[knot]))));
        return below;
    }
};

#if CLVIDEO_NATIVE
// This is Segments::at() for a block.
template <int Shift>
class SegmentEncoder {
public:
    explicit SegmentEncoder(const Segments<Shift> &segments)
        : starts_(segments.starts), rises_(segments.rises)
    {
    }

    HWY_INLINE Block operator()(const Block &block) const
    {
        const U16 even = clamped(block.even);
        const U16 odd = clamped(block.odd);
        const U8 indices =
            packForInterleaving(hn::ShiftRight<Shift>(even), hn::ShiftRight<Shift>(odd));
        const Block starts = starts_(indices);
        const Block rises = rises_(indices);
        return {hn::Add(starts.even, hn::MulHigh(hn::ShiftLeft<16 - Shift>(even), rises.even)),
                hn::Add(starts.odd, hn::MulHigh(hn::ShiftLeft<16 - Shift>(odd), rises.odd))};
    }

private:
    // A table of 16 words, as its low bytes and its high bytes.
    struct Table {
        explicit Table(const std::array<uint16_t, 16> &words)
        {
            HWY_ALIGN std::array<std::array<uint8_t, 16>, 2> bytes;
            for (size_t index = 0; index < words.size(); index++) {
                bytes[0][index] = static_cast<uint8_t>(words[index]);
                bytes[1][index] = static_cast<uint8_t>(words[index] >> 8);
            }
            low = hn::LoadDup128(kU8, bytes[0].data());
            high = hn::LoadDup128(kU8, bytes[1].data());
        }

        HWY_INLINE Block operator()(U8 indices) const
        {
            const U8 lows = hn::TableLookupBytes(low, indices);
            const U8 highs = hn::TableLookupBytes(high, indices);
            return {hn::BitCast(kU16, hn::InterleaveLower(kU8, lows, highs)),
                    hn::BitCast(kU16, hn::InterleaveUpper(kU8, lows, highs))};
        }

        U8 low;
        U8 high;
    };

    static HWY_INLINE U16 clamped(U16 values)
    {
        constexpr uint32_t kLast = Segments<Shift>::kLast;
        return kLast < kFullScale ? hn::Min(values, splat(kLast)) : values;
    }

    // Narrows two vectors to bytes, in the order that InterleaveLower and InterleaveUpper undo.
    static HWY_INLINE U8 packForInterleaving(U16 first, U16 second)
    {
#ifdef CLVIDEO_X86
        return U8{CLVIDEO_X86(packus_epi16)(first.raw, second.raw)};
#else
        return narrowToBytes(asSigned(first), asSigned(second));
#endif
    }

    Table starts_;
    Table rises_;
};

struct GammaSegmentEncoder {
    explicit GammaSegmentEncoder(const GammaSegments &segments)
        : shadows(segments.shadows), rest(segments.rest)
    {
    }

    HWY_INLINE Block operator()(const Block &block) const
    {
        const Block low = shadows(block);
        const Block high = rest(block);
        return {hn::Add(low.even, high.even), hn::Add(low.odd, high.odd)};
    }

    SegmentEncoder<10> shadows;
    SegmentEncoder<12> rest;
};
#endif

// Encodes each linear value with a gamma curve.
class GammaStage final : public Stage {
public:
    explicit GammaStage(const GammaCurve &curve) : curve_(curve) {}

    const char *name() const override { return "gamma"; }

    void apply(ConstRow &row, int count, const Row &out) const override
    {
        if (curve_.spline) {
            changeSamples(row, count, out, SplineEncoder{*curve_.spline});
            return;
        }
#if CLVIDEO_NATIVE
        if (curve_.segments) {
            changeBlocks(row, count, out, GammaSegmentEncoder(*curve_.segments));
            return;
        }
#endif
        for (int color = 0; color < 3 && row[color]; color++)
            lookUp(curve_.table.data(), std::exchange(row[color], out[color]), count, out[color]);
    }

private:
    // A loop of one value at a time is so short that its speed depends on its address.
    static HWY_INLINE void lookUp(const uint16_t *table, const Sample *in, int count, Sample *out)
    {
        constexpr int kAtOnce = 4;
        const uint16_t *middle = table - lowestSample(16);
        for (ptrdiff_t at = 0; at < count; at += kAtOnce) {
            for (ptrdiff_t index = at; index < at + kAtOnce; index++)
                out[index] = toSample(middle[in[index]], 16);
        }
    }

    const GammaCurve &curve_;
};

// Scales each value's distance from middle grey.
class ContrastStage final : public Stage {
public:
    explicit ContrastStage(const Contrast &contrast) : contrast_(contrast) {}

    const char *name() const override { return "contrast"; }

    void apply(ConstRow &row, int count, const Row &out) const override
    {
        changeBlocks(row, count, out, [contrast = contrast_](const Block &block) HWY_ATTR {
            return stretch(contrast, block);
        });
    }

    static HWY_INLINE Block stretch(const Contrast &contrast, const Block &block)
    {
        return {stretch(contrast, block.even), stretch(contrast, block.odd)};
    }

private:
    static HWY_INLINE U16 stretch(const Contrast &contrast, U16 values)
    {
        const U16 above = hn::SaturatedSub(values, splat(contrast.cut));
        const U16 half =
            hn::Add(hn::MulHigh(above, splat(contrast.halfSlope)), splat(contrast.halfLift));
        return hn::SaturatedAdd(half, half);
    }

    const Contrast contrast_;
};

} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
