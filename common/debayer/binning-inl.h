// SPDX-License-Identifier: LGPL-2.1-or-later
// The rows for binning and for mono sensors, where nothing is interpolated.
//
// A cell of 2x2 samples gives its red, the mean of its greens, and its blue. A mono cell gives the
// mean of the means of its rows. With a binning of 4, two cells above each other are averaged
// before that, and two results beside each other after it.
// Highway includes this file once for each target.
#if defined(CLVIDEO_DEBAYER_BINNING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_BINNING_INL_H
#undef CLVIDEO_DEBAYER_BINNING_INL_H
#else
#define CLVIDEO_DEBAYER_BINNING_INL_H
#endif

#include "debayer/mosaic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

class BinnedRows final : public RgbRows {
public:
    BinnedRows(const RowTask &task, RowAllocator &scratch)
        : mosaic_(task, scratch), task_(task), means_{scratch.take(1), scratch.take(1)},
          half_(scratch.half()), binning_(task.parameters.binning),
          cells_(task.width * binning_ / 2)
    {
    }

    void read(int outY, const SplitRow &row) override
    {
        const int left = task_.in.picture.x;
        const int top = task_.in.picture.y + outY * binning_;
        for (int y = top; y < top + binning_; y++)
            mosaic_.add(y, 0);
        for (int y = top; binning_ == 4 && y < top + 2; y++) {
            uint16_t *upper = mosaic_.ring.row(y);
            average(upper, mosaic_.ring.row(y + 2), half_ + divideUp(task_.in.width, 2), upper);
        }
        // Returns one sample of each cell of the row. Bit 0 of `at` is its column, and bit 1 its
        // row.
        const auto samples = [&](int at) {
            const int x = left + at % 2;
            return mosaic_.ring.row(top + at / 2) + (x & 1) * half_ + (x >> 1);
        };

        if (binning_ == 1) {
            const std::array from = {samples(0), samples(1)};
            const ptrdiff_t pairs = divideUp(task_.width, 2);
            chain::Sample *const to = row.channels[0];
            const ptrdiff_t half = half_;
            for (ptrdiff_t pair = 0; pair < pairs; pair += kLanes) {
                storeValues({hn::LoadU(kU16, from[0] + pair), hn::LoadU(kU16, from[1] + pair)},
                            to + pair, half);
            }
        } else if (task_.parameters.mono) {
            average(samples(0), samples(1), cells_, means_[0]);
            average(samples(2), samples(3), cells_, means_[1]);
            average(means_[0], means_[1], cells_, means_[0]);
            finish(means_[0], row.channels[0]);
        } else {
            const int red = channelAt(task_.coefficients.pattern, left, top);
            average(samples(red ^ 1), samples(red ^ 2), cells_, means_[0]);
            finish(samples(red), row.channels[kRed]);
            finish(means_[0], row.channels[kGreen]);
            finish(samples(red ^ 3), row.channels[kBlue]);
        }
    }

private:
    static HWY_NOINLINE void average(const uint16_t *first, const uint16_t *second, ptrdiff_t count,
                                     uint16_t *out)
    {
        for (ptrdiff_t at = 0; at < count; at += kLanes)
            hn::Store(mean(hn::LoadU(kU16, first + at), hn::LoadU(kU16, second + at)), kU16,
                      out + at);
    }

    static HWY_INLINE Block split(const uint16_t *values)
    {
#if HWY_TARGET == HWY_SCALAR
        return {hn::LoadU(kU16, values), hn::LoadU(kU16, values + 1)};
#else
        const auto [even, odd] = loadEvenAndOdd(reinterpret_cast<const uint8_t *>(values));
        return {even, odd};
#endif
    }

    // Makes one channel of the output from a value for each cell.
    HWY_NOINLINE void finish(const uint16_t *values, chain::Sample *channel) const
    {
        const int width = task_.width;
        const ptrdiff_t half = half_;
        if (binning_ == 4) {
            uint16_t *halved = means_[1];
            for (ptrdiff_t x = 0; x < width; x += kLanes) {
                const Block block = split(values + 2 * x);
                hn::Store(mean(block.even, block.odd), kU16, halved + x);
            }
            values = halved;
        }
        for (ptrdiff_t pair = 0; 2 * pair < width; pair += kLanes)
            storeValues(split(values + 2 * pair), channel + pair, half);
    }

    MosaicRows<4> mosaic_;
    const RowTask &task_;
    const std::array<uint16_t *, 2> means_;
    const ptrdiff_t half_;
    const int binning_;
    const int cells_;
};

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
