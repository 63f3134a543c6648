// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/scores.h"

#include "cpu/simd.h"
#include "image/transform.h"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hog/scores.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::hog::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

void narrowSamples(const chain::Sample *samples, int count, uint8_t *bytes)
{
    const hn::CappedTag<int16_t, 16> words;
    const hn::Rebind<uint8_t, decltype(words)> narrow;
    constexpr int kShift = chain::sampleShift(8);
    const auto half = hn::Set(words, 1 << (kShift - 1));
    for (ptrdiff_t x = 0; x < count; x += hn::MaxLanes(words)) {
        const auto codes = hn::ShiftRight<kShift>(hn::Add(hn::LoadU(words, samples + x), half));
        hn::StoreU(hn::DemoteTo(narrow, codes), narrow, bytes + x);
    }
}

void quantiseBlocks(const float *blocks, int count, int16_t *values)
{
    const hn::Rebind<int16_t, DI32> words;
    const F32 scale = hn::Set(kF32, ArrangedWeights::kBlockScale);
    for (ptrdiff_t at = 0; at < count; at += kWideLanes) {
        const F32 scaled = hn::MulAdd(hn::LoadU(kF32, blocks + at), scale, hn::Set(kF32, 0.5F));
        hn::StoreU(hn::DemoteTo(words, hn::ConvertTo(kI32, scaled)), words, values + at);
    }
}

// The dot products of a run of blocks with each of a vector of the model's rows.
class DotProducts {
public:
    // An implicit constructor would be compiled without this target's instructions.
    HWY_INLINE DotProducts() : first_(hn::Zero(kI32)), second_(hn::Zero(kI32)) {}

    // Both arguments point to pairs of numbers. Every row takes the same pair of values.
    HWY_INLINE void add(const int16_t *values, const int16_t *weights)
    {
#if HWY_TARGET == HWY_SCALAR
        first_ = hn::Add(first_, hn::Set(kI32, values[0] * weights[0] + values[1] * weights[1]));
#else
        int32_t pair = 0;
        std::memcpy(&pair, values, sizeof pair);
        first_ = hn::ReorderWidenMulAccumulate(kI32, hn::BitCast(kI16, hn::Set(kI32, pair)),
                                               hn::Load(kI16, weights), first_, second_);
#endif
    }

    HWY_INLINE F32 total() const
    {
        return hn::ConvertTo(kF32, hn::RearrangeToOddPlusEven(first_, second_));
    }

private:
    I32 first_;
    I32 second_;
};

// A step has as many sums as fit in the registers. NEON needs two registers for each.
constexpr int kStepSums = HWY_ARCH_ARM_V7 ? 6 : 10;
constexpr int kVectors = kWideLanes == ArrangedWeights::kRows ? 1 : 2;
constexpr int kStepRows = kVectors * kWideLanes;
constexpr int kStepColumns = kStepSums / kVectors;
static_assert(kStepColumns <= WindowScores::kSpareColumns);

// Adds one step's dot products to its sums, and moves each sum to the next element.
HWY_INLINE void addStep(const ArrangedWeights &model, int row, const int16_t *blocks, float *sums,
                        ptrdiff_t pitch)
{
    const ptrdiff_t length = model.model().blockLength();
    const int16_t *weights = model.row(row);
    std::array<DotProducts, kStepSums> products{};
    for (const int16_t *end = blocks + model.depth(); blocks < end;
         blocks += 2, weights += 2 * ArrangedWeights::kRows) {
#pragma GCC unroll 10
        for (ptrdiff_t at = 0; at < kStepSums; at++)
            products[at].add(blocks + at / kVectors * length,
                             weights + at % kVectors * 2 * kWideLanes);
    }
    const F32 unit = hn::Set(kF32, model.unit());
    // The last rows go first, because each vector overwrites the first sum of the one after it.
#pragma GCC unroll 10
    for (ptrdiff_t at = kStepSums - 1; at >= 0; at--) {
        float *sum = sums + at / kVectors * pitch + at % kVectors * kWideLanes;
        hn::StoreU(hn::MulAdd(products[at].total(), unit, hn::Load(kF32, sum)), kF32, sum + 1);
    }
}

// `rows` are the rows of the model that apply to this row of blocks.
void addBlockRow(const ArrangedWeights &weights, RowRange rows, const int16_t *blocks, int columns,
                 float *sums, ptrdiff_t pitch)
{
    const ptrdiff_t length = weights.model().blockLength();
    for (int row = (rows.end - 1) / kStepRows * kStepRows; row + kStepRows > rows.begin;
         row -= kStepRows) {
        for (ptrdiff_t x = 0; x < columns; x += kStepColumns)
            addStep(weights, row, blocks + x * length, sums + x * pitch + row, pitch);
    }
}

} // namespace
} // namespace clvideo::hog::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::hog {
namespace {

// Returns the largest scale at which the weights fit in 16 bits, and a row's dot product in 32.
// A block's norm is at most 1, so its dot product is at most the norm of its weights.
double weightScale(const Model &model)
{
    // This leaves room for the rounding of the blocks and the weights.
    constexpr double kLargestSum = 0.95 * INT32_MAX / ArrangedWeights::kBlockScale;
    double largest = FLT_MIN;
    for (const float weight : model.weights)
        largest = std::max<double>(largest, std::abs(weight));
    double largestRow = FLT_MIN;
    for (int y = 0; y < model.blocksY(); y++) {
        double norms = 0;
        for (int x = 0; x < model.blocksX(); x++) {
            const float *weights = model.weightsOf(x, y);
            norms += std::sqrt(
                std::accumulate(weights, weights + model.blockLength(), 0.0,
                                [](double sum, double weight) { return sum + weight * weight; }));
        }
        largestRow = std::max(largestRow, norms);
    }
    // The largest weight becomes a whole number, so weights of one size have no rounding error.
    return std::floor(std::min<double>(INT16_MAX, largest * kLargestSum / largestRow)) / largest;
}

} // namespace

HWY_EXPORT(narrowSamples);

void roundToBytes(const chain::Sample *samples, int count, uint8_t *bytes)
{
    HWY_DYNAMIC_DISPATCH(narrowSamples)(samples, count, bytes);
}

ArrangedWeights::ArrangedWeights(const Model &model) : model_(model)
{
    const double scale = weightScale(model);
    unit_ = static_cast<float>(1 / (scale * kBlockScale));
    int16_t *values = values_.reserve(roundUp(model.blocksY(), kRows) * depth());
    const int length = model.blockLength();
    for (int y = 0; y < model.blocksY(); y++) {
        for (int index = 0; index < depth(); index++) {
            values[offsetOf(y) + index / 2 * 2 * kRows + index % 2] = static_cast<int16_t>(
                std::lrint(scale * model.weightsOf(index / length, y)[index % length]));
        }
    }
}

void WindowScores::begin(const ArrangedWeights &weights, int columns, int rows)
{
    weights_ = &weights;
    columns_ = columns;
    rows_ = rows;
    pitch_ = roundUp(weights.model().blocksY(), ArrangedWeights::kRows) + ArrangedWeights::kRows;
    blocks_.reserve(weights.depth() + (columns + kSpareColumns) * weights.model().blockLength());
    float *sums = sums_.reserve((columns + kSpareColumns) * pitch_);
    for (int x = 0; x < columns; x++)
        sums[x * pitch_] = weights.model().bias;
}

HWY_EXPORT(quantiseBlocks);
HWY_EXPORT(addBlockRow);

void WindowScores::add(int blockRow, const float *blocks)
{
    const Model &model = weights_->model();
    const int count = (columns_ + model.blocksX() - 1) * model.blockLength();
    HWY_DYNAMIC_DISPATCH(quantiseBlocks)(blocks, count, blocks_.data());
    const RowRange rows{std::max(blockRow - rows_ + 1, 0), std::min(blockRow + 1, model.blocksY())};
    HWY_DYNAMIC_DISPATCH(addBlockRow)
    (*weights_, rows, blocks_.data(), columns_, sums_.data(), pitch_);
}

} // namespace clvideo::hog
#endif
