// SPDX-License-Identifier: LGPL-2.1-or-later
// The rows of a raw frame, demosaiced. Within this file, rows are numbered as in the stored
// frame, and Parity is that of the columns that hold a row's red or blue samples.
// Highway includes this file once for each target.
#if defined(CLVIDEO_DEBAYER_DEMOSAIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_DEMOSAIC_INL_H
#undef CLVIDEO_DEBAYER_DEMOSAIC_INL_H
#else
#define CLVIDEO_DEBAYER_DEMOSAIC_INL_H
#endif

#include "debayer/mosaic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

// The demosaiced blocks of one row. Their channels are in the order of Pixels.
template <int Parity, typename Method>
struct DemosaicedBlocks {
    Method method;

    HWY_INLINE PixelBlock operator()(ptrdiff_t pair) const
    {
        const Pixels color = method.template atColor<Parity>(pair);
        const Pixels green = method.template atGreen<1 - Parity>(pair);
        const Pixels &even = Parity == 0 ? color : green;
        const Pixels &odd = Parity == 0 ? green : color;
        return {{even.own, odd.own}, {even.green, odd.green}, {even.other, odd.other}};
    }
};

// LinearPlanes and DirectionalPlanes hold the rows that a method reads. advance(y) must be called
// for every row in order, starting kLeadRows before the band. Then method(y) can give row y.
template <typename Method, int Radius>
class LinearPlanes {
public:
    static constexpr int kLeadRows = 2 * Radius;

    LinearPlanes(const RowTask &task, RowAllocator &scratch)
        : mosaic_(task, scratch), left_(task.in.picture.x), half_(scratch.half())
    {
    }

    void advance(int y) { mosaic_.add(y + Radius, Radius); }
    Method method(int y) const { return {{mosaic_.ring, y, left_, half_}}; }

private:
    MosaicRows<2 * Radius + 1> mosaic_;
    const int left_;
    const ptrdiff_t half_;
};

template <int Parity>
HWY_NOINLINE void findDifferences(const Window<2> mosaic, uint16_t *inRows, uint16_t *inColumns,
                                  ptrdiff_t half, int pairs)
{
    for (ptrdiff_t pair = 0; pair < pairs; pair += kLanes) {
        const Neighborhood<2, Parity> color{mosaic, pair};
        const Neighborhood<2, 1 - Parity> green{mosaic, pair};
        const ptrdiff_t atColor = Parity * half + pair;
        const ptrdiff_t atGreen = (1 - Parity) * half + pair;
        hn::Store(Directional::difference<false>(color), kU16, inRows + atColor);
        hn::Store(Directional::difference<true>(green), kU16, inRows + atGreen);
        hn::Store(Directional::difference<false>(color.transposed()), kU16, inColumns + atColor);
        hn::Store(Directional::difference<true>(green.transposed()), kU16, inColumns + atGreen);
    }
}

template <int Parity>
HWY_NOINLINE void findGreen(const Window<2> mosaic, const Window<1> inRows,
                            const Window<3> inColumns, uint16_t *green, int pairs)
{
    for (ptrdiff_t pair = 0; pair < pairs; pair += kLanes) {
        hn::Store(Directional::blendedGreen(Neighborhood<2, Parity>{mosaic, pair},
                                            Neighborhood<1, Parity>{inRows, pair},
                                            Neighborhood<3, Parity, true>{inColumns, pair}),
                  kU16, green + pair);
    }
}

class DirectionalPlanes {
public:
    static constexpr int kLeadRows = 12;

    DirectionalPlanes(const RowTask &task, RowAllocator &scratch)
        : mosaic_(task, scratch), inRows_(scratch), inColumns_(scratch), green_(scratch),
          task_(task), scratch_(scratch)
    {
    }

    // Each plane runs ahead of the next one by as many rows as that one reads below its own.
    void advance(int y)
    {
        const int top = task_.in.picture.y + task_.rows.begin;
        const ptrdiff_t half = scratch_.half();
        const int pairs = divideUp(task_.in.width, 2);

        mosaic_.add(y + 6, 2);
        if (const int at = y + 4; at >= top - 4) {
            const auto find = task_.parityOf(at) ? findDifferences<1> : findDifferences<0>;
            find({mosaic_.ring, at, 0, half}, inRows_.row(at), inColumns_.row(at), half, pairs);
            scratch_.mirror(inRows_.row(at), 3);
            scratch_.mirror(inColumns_.row(at), 1);
        }
        if (const int at = y + 1; at >= top - 1) {
            const int parity = task_.parityOf(at);
            const auto find = parity ? findGreen<1> : findGreen<0>;
            find({mosaic_.ring, at, 0, half}, {inRows_, at, 0, half}, {inColumns_, at, 0, half},
                 green_.row(at) + parity * half, pairs);
            scratch_.mirror(green_.row(at), 1);
        }
    }

    Directional method(int y) const
    {
        const int left = task_.in.picture.x;
        return {{mosaic_.ring, y, left, scratch_.half()}, {green_, y, left, scratch_.half()}};
    }

private:
    MosaicRows<8> mosaic_;
    const RowRing<5> inRows_;
    const RowRing<7> inColumns_;
    const RowRing<3> green_;
    const RowTask &task_;
    const RowAllocator &scratch_;
};

template <typename Planes>
class DemosaicedRows final : public RgbRows {
public:
    DemosaicedRows(const RowTask &task, RowAllocator &scratch) : planes_(task, scratch), task_(task)
    {
        const int top = task.in.picture.y + task.rows.begin;
        for (int y = top - Planes::kLeadRows; y < top && !task.continues; y++)
            planes_.advance(y);
    }

    void read(int outY, const SplitRow &row) override
    {
        withBlocks(outY, [&](int /*y*/, const auto &blocks, Color own)
                             HWY_ATTR { store(blocks, own, row, divideUp(task_.width, 2)); });
    }

    // A fused loop calls this in place of read(). It calls use(y, DemosaicedBlocks, Color) for each
    // row of the task. The colour is that of the blocks' first channel.
    template <typename Use>
    void forEach(const Use &use)
    {
        for (int y = task_.rows.begin; y < task_.rows.end; y++)
            withBlocks(y, use);
    }

private:
    template <typename Use>
    void withBlocks(int outY, const Use &use)
    {
        const int y = task_.in.picture.y + outY;
        planes_.advance(y);
        using Method = decltype(planes_.method(y));
        if ((task_.parityOf(y) ^ task_.in.picture.x) & 1)
            use(outY, DemosaicedBlocks<1, Method>{planes_.method(y)}, task_.colorOf(y));
        else
            use(outY, DemosaicedBlocks<0, Method>{planes_.method(y)}, task_.colorOf(y));
    }

    template <typename Blocks>
    static HWY_NOINLINE void store(const Blocks blocks, Color own, const SplitRow row, int pairs)
    {
        for (ptrdiff_t pair = 0; pair < pairs; pair += kLanes) {
            const PixelBlock block = blocks(pair);
            storeValues(block.first, row.channels[own] + pair, row.half);
            storeValues(block.second, row.channels[kGreen] + pair, row.half);
            storeValues(block.third, row.channels[kBlue - own] + pair, row.half);
        }
    }

    Planes planes_;
    const RowTask &task_;
};

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
