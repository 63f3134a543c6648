// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resample/resampler.h"

#include "resample/byte_filters.h"

namespace clvideo::chain {

PreparedResampling::PreparedResampling(const Resampling &resampling, const PixelFormat &format,
                                       int storedHeight, const SourceAccess &access)
    : Resampling(resampling), lowest(lowestSample(sampleDepth(format))),
      reads(readsOf(format, components, access.transposed))
{
    for (const auto &[view, componentOf] : reads) {
        readsWholeBytes &= view.layout.depth == 8 && view.layout.channels <= 2 &&
                           componentOf[0] >= 0 && componentOf[view.layout.channels - 1] >= 0;
    }
    if (access.mirrored)
        across = across.mirrored(mirrorExtent(format, __builtin_ctz(components), storedHeight));
    filtersAcross = !across.copies();
    if (filtersAcross)
        prepareAcross(across, lowest, filter);
    if (std::all_of(reads.begin(), reads.end(),
                    [](const WordRead &read) { return read.view.layout.bytes() == 1; }))
        prepareByteBlend(across, byteBlend);
}

void Resampler::begin(const PreparedResampling &resampling, RowReader &source)
{
    plan_ = &resampling;
    source_ = &source;
    const TapTable &across = resampling.across;
    const TapTable &down = resampling.down;
    const int inputWidth = across.end - across.begin;
    keptWidth_ = resampling.acrossFirst ? across.size() : inputWidth;

    const bool keepsAll = down.maxCount <= kMaxKeptRows;
    keptRows_.assign(keepsAll ? (down.maxCount + down.step - 1) * down.step : 1, -1);
    kept_.reserve(static_cast<int>(keptRows_.size()), resampling.components,
                  keptWidth_ + across.maxCount);
    inputWide_.reserve(1, resampling.components, inputWidth + across.maxCount);
    outputWide_.reserve(1, resampling.components, across.size());
    byteTaps_.resize(keepsAll ? down.maxCount : 0);
    spare_.reserve(inputWidth + kRowSpare);
    for (int component = 0; component < 4; component++) {
        taps_[component].resize(keepsAll ? down.maxCount : 0);
        sums_[component].resize(keepsAll ? 0 : keptWidth_);
    }
}

WordRows Resampler::wordsOf(const ComponentView &view, const InputRows &rows)
{
    const ptrdiff_t left = ptrdiff_t{plan_->across.begin} * view.layout.bytes();
    return {source_->row(view.plane, view.rowOf(rows.first)) + left,
            rows.weight != 0 ? source_->row(view.plane, view.rowOf(rows.second)) + left : nullptr,
            rows.weight, rows.ahead * source_->strideInFrame(view.plane)};
}

void Resampler::unpack(const InputRows &rows, const Row &out)
{
    const TapTable &across = plan_->across;
    for (const WordRead &read : plan_->reads)
        unpackRow(read.view.layout, wordsOf(read.view, rows), across.end - across.begin,
                  read.channelsOf(out), spare_.data());
}

void Resampler::blendBytes(const InputRows &rows, const Row &out)
{
    for (const auto &[view, componentOf] : plan_->reads)
        plan_->byteBlend.apply(plan_->byteBlend, wordsOf(view, rows), out[componentOf[0]]);
}

void Resampler::filterAcross(const Row &in, const Row &out) const
{
    ConstRow from{};
    Row to{};
    int count = 0;
    for (int component = 0; component < 4; component++) {
        if (in[component]) {
            from[count] = in[component];
            to[count++] = out[component];
        }
    }
    // Two rows share the loads of the taps.
    const AcrossFilter &filter = plan_->filter;
    for (int row = 0; row < count; row += 2)
        filter.apply[row + 1 < count ? 1 : 0](filter, &from[row], &to[row]);
}

Row Resampler::keptRow(int y)
{
    const int slot = y % static_cast<int>(keptRows_.size());
    const Row rows = kept_[slot];
    if (keptRows_[slot] == y)
        return rows;
    keptRows_[slot] = y;
    const bool filters = plan_->filtersAcross && plan_->acrossFirst;
    const std::vector<TapTable::Entry> &entries = plan_->down.entries;
    unpack({y, y, 0, entries.back().first < entries.front().first ? -1 : 1},
           filters ? inputWide_[0] : rows);
    if (filters)
        filterAcross(inputWide_[0], rows);
    return rows;
}

// Filters the input's rows where they are. Returns false if they must be unpacked first.
bool Resampler::sumInputRows(int entry, int ahead, const Row &out)
{
    const TapTable &across = plan_->across;
    const TapTable &down = plan_->down;
    const auto [first, count] = down.entries[entry];
    if (!plan_->readsWholeBytes || byteTaps_.empty())
        return false;
    for (const auto &[view, componentOf] : plan_->reads) {
        const int channels = view.layout.channels;
        for (int tap = 0; tap < count; tap++)
            byteTaps_[tap] = source_->row(view.plane, view.rowOf(first + tap * down.step)) +
                             ptrdiff_t{across.begin} * channels;
        if (!filterBytesDown({byteTaps_.data(), down.weightsOf(entry), count, channels,
                              ahead * source_->strideInFrame(view.plane)},
                             across.end - across.begin,
                             {out[componentOf[0]], out[componentOf[channels - 1]]}))
            return false;
    }
    return true;
}

Row Resampler::sumKeptRows(int entry)
{
    const TapTable &down = plan_->down;
    const auto [first, count] = down.entries[entry];
    if (count == 1)
        return keptRow(first);
    for (int tap = 0; tap < count; tap++) {
        const Row rows = keptRow(first + tap * down.step);
        for (int component = 0; component < 4; component++)
            taps_[component][tap] = rows[component];
    }
    const Row out = plan_->acrossFirst ? outputWide_[0] : inputWide_[0];
    for (int component = 0; component < 4; component++) {
        if (out[component])
            filterDown(taps_[component].data(), down.weightsOf(entry), count, plan_->lowest,
                       keptWidth_, out[component]);
    }
    return out;
}

Row Resampler::sumManyRows(int entry)
{
    const TapTable &down = plan_->down;
    const auto [first, count] = down.entries[entry];
    for (std::vector<int32_t> &sums : sums_)
        std::fill(sums.begin(), sums.end(), kWholeWeight / 2);
    for (int tap = 0; tap < count; tap++) {
        const Row rows = keptRow(first + tap * down.step);
        const int16_t weight = down.weightsOf(entry)[tap];
        for (int component = 0; component < 4; component++) {
            std::vector<int32_t> &sums = sums_[component];
            if (rows[component])
                std::transform(
                    sums.begin(), sums.end(), rows[component], sums.begin(),
                    [weight](int32_t sum, Sample sample) { return sum + sample * weight; });
        }
    }
    const Row out = plan_->acrossFirst ? outputWide_[0] : inputWide_[0];
    for (int component = 0; component < 4; component++) {
        for (int x = 0; x < keptWidth_ && out[component]; x++)
            out[component][x] = clampSample(sums_[component][x] >> kWeightBits, plan_->lowest);
    }
    return out;
}

Row Resampler::resample(int entry, bool needsAlpha)
{
    const auto needed = [needsAlpha](Row row) {
        row[PixelFormat::kAlpha] = needsAlpha ? row[PixelFormat::kAlpha] : nullptr;
        return row;
    };
    const TapTable &down = plan_->down;
    const auto [first, count] = down.entries[entry];
    const int16_t *weights = down.weightsOf(entry);
    const bool downFirst = !plan_->acrossFirst;
    const int ahead = down.entries[std::min(entry + 1, down.size() - 1)].first - first;

    Row result = inputWide_[0];
    // With so few taps it is quicker to filter the rows while they are read.
    if (downFirst && (count == 1 || isBlend(weights, count, plan_->lowest))) {
        const InputRows rows{first, first + down.step, count == 2 ? weights[1] : 0, ahead};
        if (plan_->byteBlend.apply) {
            blendBytes(rows, outputWide_[0]);
            return outputWide_[0];
        }
        unpack(rows, needed(result));
    } else if (!downFirst || !sumInputRows(entry, ahead, result)) {
        result = down.maxCount <= kMaxKeptRows ? sumKeptRows(entry) : sumManyRows(entry);
    }
    if (!downFirst || !plan_->filtersAcross)
        return result;
    filterAcross(needed(result), outputWide_[0]);
    return outputWide_[0];
}

void Resampler::makeRow(int entry, ConstRow &rows, bool needsAlpha)
{
    const Row result = resample(entry, needsAlpha);
    for (int component = 0; component < 4; component++)
        rows[component] = result[component] ? result[component] : rows[component];
}

} // namespace clvideo::chain
