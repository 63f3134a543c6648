// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/alpha_weights.h"

#include "formats/opacity.h"

namespace clvideo::chain {
namespace {

constexpr int kAlpha = PixelFormat::kAlpha;
// Most of a picture has one alpha, so this many samples of the output are ruled out at once.
constexpr int kBlock = 32; // A word has a bit for each.

// Divides with 32 bits, as any device can. Returns how many bits the sums must lose for that.
int excessBits(const std::array<int64_t, 4> &sums)
{
    const auto sizeOf = [&](int index) { return sums[index] ^ sums[index] >> 63; };
    const auto high = static_cast<uint32_t>((sizeOf(0) | sizeOf(1) | sizeOf(2) | sizeOf(3)) >> 32);
    return 32 - __builtin_clz(2 * high + 1);
}

} // namespace

AlphaWeights::Span AlphaWeights::Input::tapsOf(Span outputs) const
{
    // Entries run backwards in a flip, and those of weight 0 are cut off at their ends.
    const TapTable &across = taps->across;
    Span span{across.end, 0};
    for (int x = outputs.begin; x < outputs.end; x++) {
        const auto [first, count] = across.entries[x];
        span = {std::min(span.begin, first), std::max(span.end, first + count)};
    }
    return {span.begin - across.begin, span.end - across.begin};
}

bool AlphaWeights::Input::hasOneAlpha(Span span) const
{
    const uint16_t *all = inAll.data() + span.begin;
    const uint16_t *any = inAny.data() + span.begin;
    int differences = 0;
    for (int x = 0; x < span.end - span.begin; x++)
        differences |= (all[x] ^ all[0]) | (any[x] ^ all[0]);
    return differences == 0;
}

uint32_t AlphaWeights::Input::mixedOf(Span outputs) const
{
    const TapTable &across = taps->across;
    uint32_t marks = 0;
    for (int x = outputs.end - 1; x >= outputs.begin; x--) {
        const auto [first, count] = across.entries[x];
        const uint16_t *all = inAll.data() + (first - across.begin);
        const uint16_t *any = inAny.data() + (first - across.begin);
        // Most samples here are mixed, and show that in their first taps.
        int tap = 0;
        while (tap < count && all[tap] == all[0] && any[tap] == all[0])
            tap++;
        marks = 2 * marks + (tap < count ? 1 : 0);
    }
    return marks;
}

void AlphaWeights::begin(const CpuPlan &plan, int grid, RowReader &source)
{
    plan_ = &plan;
    source_ = &source;
    alpha_.emplace(*plan.request.in.format, kAlpha, plan.access.transposed);
    width_ = plan.grids[grid].picture.width;
    inputs_.resize(!!plan.resampling(grid, kFullGrid) + !!plan.resampling(grid, kChromaGrid));
    pixels_ = {INT32_MAX, 0};
    auto input = inputs_.begin();
    for (const int from : {kFullGrid, kChromaGrid}) {
        if (!plan.resampling(grid, from))
            continue;
        input->taps = plan.resampling(grid, from);
        input->subsampled = from == kChromaGrid;
        const TapTable &across = input->taps->across;
        const size_t count = across.end - across.begin;
        input->columns.resize(input->subsampled ? count : 0);
        for (size_t x = 0; x < input->columns.size(); x++)
            input->columns[x] = pixelsOf(*input, true, across.begin + static_cast<int>(x));
        input->blocks.clear();
        input->inAll.reserve(count);
        input->inAny.reserve(count);
        input->sums.resize(count);
        input->hasBytes = alpha_->layout.depth == 8 && !input->subsampled &&
                          (input->taps->components >> kAlpha & 1) != 0 && hasByteAlphaSums();
        if (input->hasBytes)
            input->bytes.begin(across);
        // The rows of two fields' chroma cover pixels in turn.
        for (const int x : {across.begin, across.begin + 1, across.end - 2, across.end - 1}) {
            const Span covered =
                pixelsOf(*input, true, std::clamp(x, across.begin, across.end - 1));
            pixels_ = {std::min(pixels_.begin, covered.begin), std::max(pixels_.end, covered.end)};
        }
        for (int x = 0; x < width_; x += kBlock)
            input->blocks.push_back(input->tapsOf({x, std::min(x + kBlock, width_)}));
        ++input;
    }
    if (inputs_.empty())
        return;
    opaque_.assign(plan.key.in[plan.access.transposed ? 0 : 1], -1);
    mixed_.reserve(width_);
    pending_.reserve(width_ + kRowSpare);
    runs_.reserve(width_);
    unpacked_.reserve(2, kAllComponents, pixels_.end - pixels_.begin);
    alphas_.reserve(pixels_.end - pixels_.begin);
    result_.reserve(2, kAllComponents, width_);
}

// Returns the pixels that a sample covers along one axis of the source's rows.
AlphaWeights::Span AlphaWeights::pixelsOf(const Input &input, bool alongRows, int sample) const
{
    if (!input.subsampled)
        return {sample, sample + 1};
    const PixelFormat &format = *plan_->request.in.format;
    const PlanKey &key = plan_->key;
    if (alongRows != plan_->access.transposed) {
        const int shift = format.chromaShiftX;
        return {sample << shift, std::min((sample + 1) << shift, key.in[0])};
    }

    const int height = key.in[1];
    const bool mirrored = plan_->access.mirrored;
    const int row = mirrored ? mirrorExtent(format, 1, height) - 1 - sample : sample;
    const int fields = key.interlaced || key.field ? 2 : 1;
    const int first = row % fields + (row / fields * fields << format.chromaShiftY);
    const Span rows{std::min(first, height - 1),
                    std::min(first + fields * format.chromaShiftY, height - 1) + 1};
    const int extent = mirrorExtent(format, kAlpha, height);
    return mirrored ? Span{extent - rows.end, extent - rows.begin} : rows;
}

bool AlphaWeights::isOpaque(const Input &input, int y)
{
    const TapTable &down = input.taps->down;
    const auto [first, count] = down.entries[y];
    const size_t wordBytes = alpha_->layout.bytes();
    for (int tap = 0; tap < count; tap++) {
        const Span rows = pixelsOf(input, false, first + tap * down.step);
        for (const int row : {rows.begin, rows.end - 1}) {
            if (opaque_[row] < 0) {
                opaque_[row] = static_cast<int8_t>(
                    allOpaque(source_->row(alpha_->plane, row) + pixels_.begin * wordBytes,
                              (pixels_.end - pixels_.begin) * wordBytes, *alpha_));
            }
            if (opaque_[row] == 0)
                return false;
        }
    }
    return true;
}

// Returns the alpha codes of these columns in a row of the input's grid.
const uint16_t *AlphaWeights::alphaOf(const Input &input, int row, Span columns)
{
    const int depth = alpha_->layout.depth;
    const int shift = sampleShift(depth);
    const int lowest = lowestSample(depth);
    const Row scratch = unpacked_[1];
    const auto unpack = [&](int y, int begin, int count, Sample *out) {
        Row channels{};
        channels[alpha_->channel] = out;
        unpackRow(alpha_->layout,
                  {source_->row(alpha_->plane, y) + ptrdiff_t{begin} * alpha_->layout.bytes()},
                  count, channels, scratch[2]);
    };
    uint16_t *alphas = alphas_.data();
    const int count = columns.end - columns.begin;
    if (!input.subsampled) {
        unpack(row, input.taps->across.begin + columns.begin, count, scratch[0]);
        std::transform(scratch[0], scratch[0] + count, alphas,
                       [=](Sample sample) { return (sample - lowest) >> shift; });
        return alphas;
    }

    const Span *covered = &input.columns[columns.begin];
    const int begin = std::min(covered[0].begin, covered[std::min(count - 1, 1)].begin);
    const int end = std::max(covered[count - 1].end, covered[std::max(count - 2, 0)].end);
    const Span rows = pixelsOf(input, false, row);
    unpack(rows.begin, begin, end - begin, scratch[0]);
    unpack(rows.end - 1, begin, end - begin, scratch[1]);
    for (int x = 0; x < count; x++) {
        const int left = covered[x].begin - begin;
        const int right = covered[x].end - 1 - begin;
        const int sum = scratch[0][left] + scratch[0][right] + scratch[1][left] + scratch[1][right];
        // A sum of 16-bit codes would not fit, so it becomes their mean.
        alphas[x] =
            static_cast<uint16_t>(depth == 16 ? divideUp(sum - 4 * lowest, 4) : sum >> shift);
    }
    return alphas;
}

void AlphaWeights::findAlphaBits(Input &input, int y)
{
    const TapTable &down = input.taps->down;
    const auto [first, count] = down.entries[y];
    const int width = static_cast<int>(input.sums.size());
    uint16_t *all = input.inAll.data();
    uint16_t *any = input.inAny.data();
    std::fill_n(all, width, UINT16_MAX);
    std::fill_n(any, width, 0);
    for (int tap = 0; tap < count; tap++) {
        const uint16_t *alphas = alphaOf(input, first + tap * down.step, {0, width});
        for (int x = 0; x < width; x++) {
            all[x] &= alphas[x];
            any[x] |= alphas[x];
        }
    }
}

bool AlphaWeights::findMixed()
{
    mixed_.clear();
    runs_.clear();
    for (int begin = 0; begin < width_; begin += kBlock) {
        const int end = std::min(begin + kBlock, width_);
        uint32_t marks = 0;
        for (const Input &input : inputs_) {
            if (!input.hasOneAlpha(input.blocks[begin / kBlock]))
                marks |= input.mixedOf({begin, end});
        }
        if (marks == 0)
            continue;
        const int first = begin + __builtin_ctz(marks);
        if (runs_.empty() || first > runs_.back().end + kBlock)
            runs_.push_back({first, first});
        for (; marks != 0; marks &= marks - 1)
            mixed_.push_back(begin + __builtin_ctz(marks));
        runs_.back().end = mixed_.back() + 1;
    }
    return !mixed_.empty();
}

void AlphaWeights::unpack(const Input &input, int row, Span columns)
{
    const ptrdiff_t left = input.taps->across.begin + columns.begin;
    for (const WordRead &read : input.taps->reads) {
        const ComponentView &view = read.view;
        unpackRow(view.layout,
                  {source_->row(view.plane, view.rowOf(row)) + left * view.layout.bytes()},
                  columns.end - columns.begin, read.channelsOf(unpacked_[0]), unpacked_[1][2]);
    }
}

void AlphaWeights::sumColumns(Input &input, int y, bool weighted)
{
    const PreparedResampling &taps = *input.taps;
    const auto [first, count] = taps.down.entries[y];
    const Row colors = unpacked_[0];
    // The vectors spoil the columns after a run, so those must come later.
    const bool backwards = taps.across.entries.back().first < taps.across.entries.front().first;
    for (size_t run = 0; run < runs_.size(); run++) {
        const Span outputs = runs_[backwards ? runs_.size() - 1 - run : run];
        Span columns{INT32_MAX, 0};
        for (int block = outputs.begin / kBlock; block * kBlock < outputs.end; block++)
            columns = {std::min(columns.begin, input.blocks[block].begin),
                       std::max(columns.end, input.blocks[block].end)};
        const int width = columns.end - columns.begin;
        Sums *sums = &input.sums[columns.begin];
        for (int component = 0; component < 3; component++) {
            if ((taps.components >> component & 1) == 0)
                std::fill_n(colors[component], width, 0);
        }
        for (int tap = 0; tap < count; tap++) {
            const int row = first + tap * taps.down.step;
            unpack(input, row, columns);
            if (weighted && input.hasBytes) {
                input.bytes.addRow(colors, columns.begin, width, taps.down.weightsOf(y)[tap],
                                   tap == 0, tap == count - 1);
                continue;
            }
            const uint16_t *alphas = alphaOf(input, row, columns);
            const int64_t weight = taps.down.weightsOf(y)[tap];
            for (int x = 0; x < width; x++) {
                const int64_t share = weighted ? weight * alphas[x] : weight;
                const Sums before = tap == 0 ? Sums{} : sums[x];
                sums[x] = {before[0] + share * colors[0][x], before[1] + share * colors[1][x],
                           before[2] + share * colors[2][x], before[kAlpha] + share};
            }
        }
    }
}

// Writes the pending samples, and leaves those in the list that have no alpha to weight them by.
void AlphaWeights::resolve(const Input &input, bool weighted)
{
    const PreparedResampling &taps = *input.taps;
    const int alphaShift = 2 * kWeightBits - sampleShift(alpha_->layout.depth);
    const Sample lowest = taps.lowest;
    // Components that this input lacks go to a spare row.
    Row out = result_[0];
    for (int component = 0; component < 4; component++) {
        if ((taps.components >> component & 1) == 0 || (component == kAlpha && !weighted))
            out[component] = result_[1][0];
    }
    if (weighted && input.hasBytes) {
        input.bytes.resolve(pending_, out);
        return;
    }
    const TapTable::Entry *entries = taps.across.entries.data();
    const Sums *allColumns = input.sums.data();
    const int begin = taps.across.begin;
    const auto write = [&](int x) {
        const auto [first, count] = entries[x];
        const Sums *column = allColumns + (first - begin);
        const int16_t *weight = taps.across.weightsOf(x);
        Sums sums{};
        for (const Sums *end = column + count; column != end; column++, weight++) {
            sums = {sums[0] + *weight * (*column)[0], sums[1] + *weight * (*column)[1],
                    sums[2] + *weight * (*column)[2], sums[kAlpha] + *weight * (*column)[kAlpha]};
        }
        out[kAlpha][x] = clampSample((sums[kAlpha] >> alphaShift) + lowest, lowest);
        if (sums[kAlpha] <= 0)
            return false;
        // Doubles divide such integers exactly, and sooner.
        const int excess = excessBits(sums);
        const double divisor = std::max(static_cast<int32_t>(sums[kAlpha] >> excess), 1);
#pragma GCC unroll 3
        for (int component = 0; component < 3; component++)
            out[component][x] = clampSample(
                static_cast<int32_t>(static_cast<int32_t>(sums[component] >> excess) / divisor),
                lowest);
        return true;
    };
    pending_.erase(std::remove_if(pending_.begin(), pending_.end(), write), pending_.end());
}

bool AlphaWeights::isOpaque(int y)
{
    return std::all_of(inputs_.begin(), inputs_.end(),
                       [&](const Input &input) { return isOpaque(input, y); });
}

void AlphaWeights::apply(int y, ConstRow &row)
{
    for (Input &input : inputs_)
        findAlphaBits(input, y);
    if (!findMixed())
        return;

    for (Input &input : inputs_) {
        for (int component = 0; component < 4; component++) {
            if ((input.taps->components >> component & 1) == 0)
                continue;
            std::copy_n(row[component], width_, result_[0][component]);
            row[component] = result_[0][component];
        }
        pending_ = mixed_;
        for (const bool weighted : {true, false}) {
            if (pending_.empty())
                break;
            sumColumns(input, y, weighted);
            resolve(input, weighted);
        }
    }
}

} // namespace clvideo::chain
