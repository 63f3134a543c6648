// SPDX-License-Identifier: LGPL-2.1-or-later
// The sinks that write RGB formats.
// Highway includes this file once for each target.
#if defined(CLVIDEO_PIPELINE_RGB_SINK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_PIPELINE_RGB_SINK_INL_H
#undef CLVIDEO_PIPELINE_RGB_SINK_INL_H
#else
#define CLVIDEO_PIPELINE_RGB_SINK_INL_H
#endif

#include "cpu/rgb_store-inl.h"
#include "pipeline/blocks-inl.h"
#include "pipeline/color.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::pipeline::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

// Writes rows of 16-bit RGB in any RGB format.
class ScalarRgbSink final : public RowSink {
public:
    explicit ScalarRgbSink(const Output &output) : output_(output) {}

    void write(int y, const PixelRow &row) const override
    {
        const PixelFormat &format = output_.format;
        uint8_t *out = output_.image.row(0, y);
        for (int x = 0; x < output_.image.width; x++, out += format.pixelBytes()) {
            const std::array<uint16_t, 4> argb = {kFullScale, *row.at(kRed, x), *row.at(kGreen, x),
                                                  *row.at(kBlue, x)};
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

private:
    const Output output_;
};

#else

// A block of pixels with a byte for each channel. The channels are in memory order.
struct RgbBytes {
    U8 first;
    U8 green;
    U8 last;
};

// Rounds a block of 16-bit RGB to bytes, as toByte() does.
struct RoundToBytes {
    bool reversed; // The block's channels are in the opposite order to the output's.

    HWY_INLINE RgbBytes operator()(const PixelBlock &block) const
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

// Calls use(Layout) with the layout of a format of the RGB family.
template <typename Use>
HWY_INLINE void withLayout(const PixelFormat &format, const Use &use)
{
    if (format.pixelBytes() == 3)
        use(ThreeBytes{});
    else if (format.fillerFirst())
        use(FourBytes<true>{});
    else
        use(FourBytes<false>{});
}

// Stores one block of a row. It is not a lambda, because GCC would not inline a large one.
template <typename Layout, typename Blocks, typename ToBytes>
struct RgbBlockWriter {
    const Blocks &blocks;
    const ToBytes &toBytes;
    bool streaming;

    HWY_INLINE void operator()(ptrdiff_t pair, uint8_t *to) const
    {
        const RgbBytes bytes = toBytes(blocks(pair));
        storeBlock<Layout>(bytes.first, bytes.green, bytes.last, to, streaming);
    }
};

// Writes row `y` of the output from blocks(pair), which `toBytes` turns into RgbBytes. Both are
// passed by value, so that the compiler keeps their members in registers.
template <typename Layout, typename Blocks, typename ToBytes>
HWY_NOINLINE void writeRgbRow(const Output &output, int y, const Blocks blocks,
                              const ToBytes toBytes)
{
    forEachBlock<Layout::kPixelBytes * kBlock>(
        output.image.row(0, y), output.image.planes[0].rowBytes,
        RgbBlockWriter<Layout, Blocks, ToBytes>{blocks, toBytes, output.streaming});
}

// Writes rows in an RGB format of up to 8 bits a channel. The step from the row's values to bytes
// runs within the sink's loop, because it is too short to be worth a pass of its own.
template <typename ToBytes>
class RgbSink final : public RowSink {
public:
    RgbSink(const Output &output, const ToBytes &toBytes) : toBytes_(toBytes), output_(output)
    {
        if (output.format.inRgbFamily()) {
            withLayout(output.format, [&](auto layout) HWY_ATTR {
                writeRow_ = writeRgbRow<decltype(layout), StoredBlocks, ToBytes>;
            });
        }
    }

    void write(int y, const PixelRow &row) const override
    {
        writeRow_(output_, y, {row}, toBytes_);
    }

private:
    const ToBytes toBytes_;
    const Output output_;
    void (*writeRow_)(const Output &, int, StoredBlocks,
                      ToBytes) = writeRgbRow<Rgb565, StoredBlocks, ToBytes>;
};

// Writes rows of 16-bit RGB as ARGB64.
class Argb64Sink final : public RowSink {
public:
    explicit Argb64Sink(const HostImage &out) : out_(out) {}

    void write(int y, const PixelRow &row) const override
    {
        const StoredBlocks blocks{row};
        const int bytes = out_.planes[0].rowBytes;
        forEachBlock<8 * kBlock>(
            out_.row(0, y), bytes, [blocks](ptrdiff_t pair, uint8_t *to) HWY_ATTR {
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
            });
    }

private:
    const HostImage &out_;
};

#endif

} // namespace clvideo::pipeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
