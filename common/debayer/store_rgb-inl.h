// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores demosaiced rows as RGB.
// Highway includes this file once for each target.
#if defined(CLVIDEO_DEBAYER_STORE_RGB_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_STORE_RGB_INL_H
#undef CLVIDEO_DEBAYER_STORE_RGB_INL_H
#else
#define CLVIDEO_DEBAYER_STORE_RGB_INL_H
#endif

#include "debayer/blocks-inl.h"
#include "formats/rgb_store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

inline void storeRgb(const RowTask &task, int y, const SplitRow &row)
{
    const PixelFormat &format = task.format;
    uint8_t *out = task.out.row(0, y);
    for (int x = 0; x < task.width; x++, out += format.pixelBytes()) {
        std::array<uint16_t, 4> argb = {kFullScale};
        for (const Color color : {kRed, kGreen, kBlue}) {
            argb[1 + color] = static_cast<uint16_t>(
                chain::toCode(row.channels[color][x % 2 * row.half + x / 2], 16));
        }
        const auto byte = [&](Color color) {
            return static_cast<uint8_t>(toByte(argb[1 + color]));
        };
        if (&format == &kArgb64)
            std::memcpy(out, argb.data(), sizeof(argb));
        else
            format.store(byte(format.blueFirst() ? kBlue : kRed), byte(kGreen),
                         byte(format.blueFirst() ? kRed : kBlue), out);
    }
}

#else

// Rounds a block of 16-bit RGB to bytes, as toByte() does, and stores it. It is not a lambda,
// because GCC would not inline a large one.
template <typename Layout, typename Blocks>
struct RgbBlockStore {
    const Blocks &blocks;
    bool reversed; // The block's channels are in the opposite order to the output's.
    bool streaming;

    HWY_INLINE void operator()(ptrdiff_t pair, uint8_t *to) const
    {
        const RgbBytes bytes = toBytes(blocks(pair));
        storeBlock<Layout>(bytes.first, bytes.green, bytes.last, to, streaming);
    }

    HWY_INLINE RgbBytes toBytes(const PixelBlock &block) const
    {
        const U8 first = round(block.first);
        const U8 green = round(block.second);
        const U8 third = round(block.third);
        return {reversed ? third : first, green, reversed ? first : third};
    }

    static HWY_INLINE U8 round(const Block &block)
    {
        const U16 half = splat(128);
        return highBytes({hn::Add(hn::Sub(block.even, hn::ShiftRight<8>(block.even)), half),
                          hn::Add(hn::Sub(block.odd, hn::ShiftRight<8>(block.odd)), half)});
    }
};

// The blocks are passed by value, so that the compiler keeps their members in registers.
template <typename Layout, typename Blocks>
HWY_NOINLINE void storeRgbRow(const RowTask &task, int y, const Blocks blocks, bool reversed)
{
    forEachBlock<Layout::kPixelBytes * kBlock>(
        task.out.row(0, y), task.out.planes[0].rowBytes,
        RgbBlockStore<Layout, Blocks>{blocks, reversed, task.streaming});
}

// Stores row `y` from blocks(pair), in a format of the RGB family. `first` says whether their first
// channel is red or blue.
template <typename Blocks>
HWY_INLINE void storeRgbBytes(const RowTask &task, int y, const Blocks &blocks, Color first)
{
    withLayout(task.format, [&](auto layout) HWY_ATTR {
        storeRgbRow<decltype(layout)>(task, y, blocks, (first == kBlue) != task.format.blueFirst());
    });
}

HWY_NOINLINE inline void storeRgb(const RowTask &task, int y, const SplitRow &row)
{
    const StoredBlocks blocks{row};
    if (&task.format != &kArgb64) {
        storeRgbBytes(task, y, blocks, kRed);
        return;
    }
    const auto store = [blocks](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
        HWY_ALIGN std::array<std::array<uint16_t, kBlock>, 3> inOrder;
        for (const Color color : {kRed, kGreen, kBlue}) {
            const Block block = blocks.channel(color, pair);
            hn::StoreInterleaved2(block.even, block.odd, kU16, inOrder[color].data());
        }
        for (const ptrdiff_t at : {0, kLanes}) {
            hn::StoreInterleaved4(splat(kFullScale), hn::Load(kU16, &inOrder[kRed][at]),
                                  hn::Load(kU16, &inOrder[kGreen][at]),
                                  hn::Load(kU16, &inOrder[kBlue][at]), kU16,
                                  reinterpret_cast<uint16_t *>(to) + 4 * at);
        }
    };
    forEachBlock<8 * kBlock>(task.out.row(0, y), task.out.planes[0].rowBytes, store);
}

#endif

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
