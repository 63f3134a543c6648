// SPDX-License-Identifier: LGPL-2.1-or-later
// Resamples on the CPU, a row at a time, so that all that lies between the steps stays in the
// cache.
#pragma once

#include "resample/blends.h"
#include "resample/resampling.h"
#include "rows/source.h"

namespace clvideo::chain {

// A Resampling, prepared for the rows of a source. Threads share it, and only read it.
struct PreparedResampling : Resampling {
    PreparedResampling(const Resampling &resampling, const PixelFormat &format, int storedHeight,
                       const SourceAccess &access);

    Sample lowest;
    std::vector<WordRead> reads;
    bool filtersAcross;
    // All words have one or two bytes, which are all wanted.
    bool readsWholeBytes = true;
    AcrossFilter filter;
    ByteBlend byteBlend;
};

// Makes the rows of one Resampling for one thread. Input rows that no tap uses are never read.
class Resampler {
public:
    // A filter with more taps than this reads its input rows again for each output row.
    static constexpr int kMaxKeptRows = 256;

    // Starts a frame, and allocates what it needs. Both arguments must outlive the frame.
    void begin(const PreparedResampling &resampling, RowReader &source);

    // Sets this resampling's components in `rows`, for an entry of its vertical taps. They are
    // valid until the next call. If the caller has no need for the alpha, that may hold anything.
    void makeRow(int entry, ConstRow &rows, bool needsAlpha = true);

private:
    // One row of the input, or a mean of two.
    struct InputRows {
        int first;
        int second;
        int weight; // This is the second row's.
        int ahead;  // This is the number of rows to the next read.
    };

    WordRows wordsOf(const ComponentView &view, const InputRows &rows);
    void unpack(const InputRows &rows, const Row &out);
    void blendBytes(const InputRows &rows, const Row &out);
    void filterAcross(const Row &in, const Row &out) const;
    Row keptRow(int y);
    bool sumInputRows(int entry, int ahead, const Row &out);
    Row sumKeptRows(int entry);
    Row sumManyRows(int entry);
    Row resample(int entry, bool needsAlpha);

    const PreparedResampling *plan_ = nullptr;
    RowReader *source_ = nullptr;
    int keptWidth_ = 0;
    // These are the rows that enter the vertical filter, in a ring, and the input row that each is.
    RowSets kept_;
    std::vector<int> keptRows_;
    RowSets inputWide_;
    RowSets outputWide_;
    cpu::Scratch<Sample> spare_;
    std::array<std::vector<const Sample *>, 4> taps_;
    std::vector<const uint8_t *> byteTaps_;
    std::array<std::vector<int32_t>, 4> sums_;
};

} // namespace clvideo::chain
