// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes a band of rows through all stages in one pass, with only a few rows in between.
#include "debayer/cpu.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "debayer/cpu.cpp"
#include <hwy/foreach_target.h>

#include "debayer/bilinear_bytes-inl.h"
#include "debayer/yuv_output-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {
namespace {

// In the following, Parity is that of the columns that hold the row's red or blue samples.

template <int Parity, typename Method>
HWY_INLINE RgbBlock interpolate(const Method &method, ptrdiff_t pair)
{
    const Pixels colour = method.template atColour<Parity>(pair);
    const Pixels green = method.template atGreen<1 - Parity>(pair);
    const Pixels &even = Parity == 0 ? colour : green;
    const Pixels &odd = Parity == 0 ? green : colour;
    return {{even.own, odd.own}, {even.green, odd.green}, {even.other, odd.other}};
}

template <int Parity, typename Method>
HWY_NOINLINE void interpolateToRow(const Method method, Colour own, const RgbRow row, int pairs)
{
    const auto store = [half = row.half](const Block &block, uint16_t *to) HWY_ATTR {
        hn::Store(block.even, kU16, to);
        hn::Store(block.odd, kU16, to + half);
    };
    for (ptrdiff_t pair = 0; pair < pairs; pair += kLanes) {
        const RgbBlock block = interpolate<Parity>(method, pair);
        store(block.own, row.channels[own] + pair);
        store(block.green, row.channels[kGreen] + pair);
        store(block.other, row.channels[kBlue - own] + pair);
    }
}

#if HWY_TARGET != HWY_SCALAR
template <int Parity, typename Layout, typename Method>
HWY_NOINLINE void interpolateToOutput(const Method method, bool ownFirst, uint8_t *out,
                                      ptrdiff_t bytes, bool streaming)
{
    forBlocks<Layout::kPixelBytes * kBlock>(out, bytes, [&](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
        const RgbBlock block = interpolate<Parity>(method, pair);
        const U8 own = toBytes(block.own);
        const U8 other = toBytes(block.other);
        storeBlock<Layout>(ownFirst ? own : other, toBytes(block.green), ownFirst ? other : own, to,
                           streaming);
    });
}
#endif

template <int Parity>
HWY_NOINLINE void findDifferences(const Window<2> mosaic, uint16_t *inRows, uint16_t *inColumns,
                                  ptrdiff_t half, int pairs)
{
    for (ptrdiff_t pair = 0; pair < pairs; pair += kLanes) {
        const Around<2, Parity> colour{mosaic, pair};
        const Around<2, 1 - Parity> green{mosaic, pair};
        const ptrdiff_t atColour = Parity * half + pair;
        const ptrdiff_t atGreen = (1 - Parity) * half + pair;
        hn::Store(Directional::difference<false>(colour), kU16, inRows + atColour);
        hn::Store(Directional::difference<true>(green), kU16, inRows + atGreen);
        hn::Store(Directional::difference<false>(colour.transposed()), kU16, inColumns + atColour);
        hn::Store(Directional::difference<true>(green.transposed()), kU16, inColumns + atGreen);
    }
}

template <int Parity>
HWY_NOINLINE void findGreen(const Window<2> mosaic, const Window<1> inRows,
                            const Window<3> inColumns, uint16_t *green, int pairs)
{
    for (ptrdiff_t pair = 0; pair < pairs; pair += kLanes) {
        hn::Store(Directional::blendedGreen(Around<2, Parity>{mosaic, pair},
                                            Around<1, Parity>{inRows, pair},
                                            Around<3, Parity, true>{inColumns, pair}),
                  kU16, green + pair);
    }
}

// Rows are numbered as in the stored frame, and beyond its edges.
class BandDeveloper {
public:
    explicit BandDeveloper(const RowTask &task)
        : unpacker_(task), task_(task), space_(task.scratch, task.in.width), row_(space_),
          yuv_(task, space_), begin_(task.in.picture.y + task.begin),
          end_(task.in.picture.y + task.end)
    {
    }

    template <typename Method, int Reach>
    void runLinear()
    {
        const Ring<2 * Reach + 1> mosaic(space_);
        for (int y = begin_ - 2 * Reach; y < end_; y++) {
            unpack(mosaic, y + Reach, Reach);
            if (y >= begin_)
                emit(Method{inPicture<Reach>(mosaic, y)}, y);
        }
    }

    // Each plane runs as many rows ahead as the next one looks down.
    void runDirectional()
    {
        const Ring<8> mosaic(space_);
        const Ring<5> inRows(space_);
        const Ring<7> inColumns(space_);
        const Ring<3> green(space_);
        const ptrdiff_t half = space_.half();
        const int pairs = divideUp(task_.in.width, 2);

        for (int y = begin_ - 12; y < end_; y++) {
            unpack(mosaic, y + 6, 2);
            if (const int at = y + 4; at >= begin_ - 4) {
                (task_.parityOf(at) ? findDifferences<1>
                                    : findDifferences<0>)({mosaic, at, 0, half}, inRows.row(at),
                                                          inColumns.row(at), half, pairs);
                space_.mirror(inRows.row(at), 3);
                space_.mirror(inColumns.row(at), 1);
            }
            if (const int at = y + 1; at >= begin_ - 1) {
                const int parity = task_.parityOf(at);
                (parity ? findGreen<1> : findGreen<0>)({mosaic, at, 0, half}, {inRows, at, 0, half},
                                                       {inColumns, at, 0, half},
                                                       green.row(at) + parity * half, pairs);
                space_.mirror(green.row(at), 1);
            }
            if (y >= begin_)
                emit(Directional{inPicture<1>(mosaic, y), inPicture<1>(green, y)}, y);
        }
    }

private:
    template <int Count>
    void unpack(const Ring<Count> &mosaic, int y, int reach) const
    {
        unpacker_.unpack(reflect(y, task_.in.height), mosaic.row(y), space_.half());
        space_.mirror(mosaic.row(y), reach);
    }

    template <int Reach, int Count>
    Window<Reach> inPicture(const Ring<Count> &ring, int y) const
    {
        return {ring, y, task_.in.picture.x, space_.half()};
    }

    template <typename Method>
    void emit(const Method &method, int y) const
    {
        if ((task_.parityOf(y) ^ task_.in.picture.x) & 1)
            emit<1>(method, task_.colourOf(y), y - task_.in.picture.y);
        else
            emit<0>(method, task_.colourOf(y), y - task_.in.picture.y);
    }

    template <int Parity, typename Method>
    void emit(const Method &method, Colour own, int outY) const
    {
        // With no stage to come, the pixels go straight from registers to the output.
        const PixelFormat *format = task_.parameters.out;
#if HWY_TARGET != HWY_SCALAR
        if (task_.plainOutput()) {
            withLayout(*format, [&](auto layout) HWY_ATTR {
                interpolateToOutput<Parity, decltype(layout)>(
                    method, (own == kBlue) == format->blueFirst(), task_.out.row(0, outY),
                    task_.out.planes[0].rowBytes, task_.streaming);
            });
            return;
        }
#endif
        if (!format->isRgb() && task_.tuning.keepsColours()) {
            yuv_.write([method](ptrdiff_t pair)
                           HWY_ATTR { return interpolate<Parity>(method, pair); },
                       own, outY);
            return;
        }
        interpolateToRow<Parity>(method, own, row_, divideUp(task_.out.width, 2));
        finish(outY);
    }

    HWY_NOINLINE void finish(int outY) const
    {
        const int pairs = divideUp(task_.out.width, 2);
        if (task_.tuning.mixes)
            mixColours(task_.tuning, row_, pairs);
        if (task_.tuning.gamma)
            encodeGamma(*task_.tuning.gamma, row_, pairs);
        if (task_.parameters.out->isRgb()) {
            writeRgb(task_, row_, task_.out.row(0, outY));
            return;
        }
        const auto stored = [row = row_](ptrdiff_t pair) HWY_ATTR {
            return RgbBlock{row.block(kRed, pair), row.block(kGreen, pair), row.block(kBlue, pair)};
        };
        yuv_.write(stored, kRed, outY);
    }

    const Unpacker unpacker_;
    const RowTask &task_;
    RowSpace space_;
    const RgbRow row_;
    const YuvWriter yuv_;
    const int begin_;
    const int end_;
};

void develop(const RowTask &task)
{
#if HWY_TARGET != HWY_SCALAR
    if (task.parameters.method == Method::Bilinear && task.plainBytes() && task.plainOutput() &&
        task.out.width >= kBlock) {
        withLayout(*task.parameters.out,
                   [&](auto layout) HWY_ATTR { bilinearBytes<decltype(layout)>(task); });
        return;
    }
#endif
    BandDeveloper developer(task);
    switch (task.parameters.method) {
    case Method::Bilinear:
        developer.runLinear<Bilinear, 1>();
        break;
    case Method::Malvar:
        developer.runLinear<Malvar, 2>();
        break;
    case Method::Directional:
        developer.runDirectional();
        break;
    }
}

void developBand(const RowTask &task)
{
    develop(task);
    if (task.streaming)
        hwy::FlushStream();
}

} // namespace
} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::debayer {

HWY_EXPORT(developBand);

void developRows(const RowTask &task)
{
    HWY_DYNAMIC_DISPATCH(developBand)(task);
}

} // namespace clvideo::debayer
#endif
