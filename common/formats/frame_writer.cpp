// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/frame_writer.h"

#include "color/conversion_stage.h"
#include "formats/pack.h"
#include "image/row_codec.h"

namespace clvideo::chain {
namespace {

uint8_t *asBytes(uint16_t *words)
{
    return reinterpret_cast<uint8_t *>(words);
}

} // namespace

void FrameWriter::begin(const PixelFormat &format, const HostImage &image,
                        const TensorEncoder *tensor)
{
    format_ = &format;
    image_ = &image;
    tensor_ = tensor;
    opaque_.resize(image.width + kRowSpare, kOpaque);
    if (format.packing == Packing::External)
        repeatedChroma_.reserve(1, 0b110, image.width);
    if (format.packing != Packing::Words || tensor)
        words_.reserve(size_t{4} * (image.width + RowCodec::kSpare));
}

uint8_t *FrameWriter::target(int plane, int y) const
{
    return tensor_ ? asBytes(words_.data()) : image_->row(plane, y);
}

void FrameWriter::finish(int plane, int y) const
{
    if (tensor_ && format_->isPackedRgb())
        tensor_->encodeInterleaved(target(plane, y), image_->width, image_->row(plane, y));
    else if (tensor_)
        tensor_->encodePlanar(target(plane, y), plane, image_->width, image_->row(plane, y));
}

// Packs the plane that holds this component.
void FrameWriter::packPlane(int component, const ConstRow &rows, int count, uint8_t *out) const
{
    const Component &own = format_->components[component];
    const WordLayout layout = WordLayout::of(*format_, own, own.wordBytes);
    ConstRow channels{};
    channels.fill(opaque_.data());
    for (int index = 0; index < 4; index++) {
        if (format_->has(index) && format_->components[index].plane == own.plane)
            channels[layout.channelOf(format_->components[index])] = rows[index];
    }
    packRow(layout, channels, count, out);
}

void FrameWriter::writePlanes(int y, const ConstRow &rows, bool subsampled)
{
    int done = 0;
    for (int component = 0; component < 4; component++) {
        const int plane = format_->components[component].plane;
        if (!format_->has(component) || format_->isSubsampled(component) != subsampled ||
            (done >> plane & 1) != 0)
            continue;
        packPlane(component, rows, subsampled ? format_->chromaWidth(image_->width) : image_->width,
                  target(plane, y));
        finish(plane, y);
        done |= 1 << plane;
    }
}

// In all formats that store whole groups of pixels, the last pixel is repeated to fill its group.
void FrameWriter::writePixelPairs(int y, const ConstRow &rows) const
{
    const bool uFirst = format_->u().shift < format_->v().shift;
    const ptrdiff_t width = image_->width;
    uint8_t *out = image_->row(0, y);
    packPairs(format_->y().shift == 0, {rows[0], rows[uFirst ? 1 : 2], rows[uFirst ? 2 : 1]},
              format_->chromaWidth(image_->width), out);
    if (width % 2 != 0)
        out[2 * width + format_->y().shift / 8] =
            static_cast<uint8_t>(toCode(rows[0][width - 1], 8));
}

void FrameWriter::writeV210(int y, const ConstRow &rows) const
{
    const int width = image_->width;
    const int pairs = format_->chromaWidth(width);
    const int groups = divideUp(width, 6);
    uint16_t *luma = words_.data();
    uint16_t *chroma = luma + roundUp(6 * groups + 2, kRowSpare);
    packRow({1, format_->depth}, {rows[0]}, width, asBytes(luma));
    packRow({2, format_->depth}, {rows[1], rows[2]}, pairs, asBytes(chroma));
    std::fill_n(luma + width, 6 * groups - width, luma[width - 1]);
    for (int index = 2 * pairs; index < 6 * groups; index++)
        chroma[index] = chroma[index - 2];
    packV210(luma, chroma, groups, image_->row(0, y));
}

void FrameWriter::writeExternal(int y, ConstRow rows) const
{
    const int width = image_->width;
    const int shift = format_->chromaShiftX;
    for (int chroma = 1; chroma < 3 && shift != 0; chroma++) {
        Sample *repeated = repeatedChroma_[0][chroma];
        for (int x = 0; x < width; x++)
            repeated[x] = rows[chroma][x >> shift];
        rows[chroma] = repeated;
    }
    const auto channel = [&](int component) {
        return format_->has(component) ? rows[component] : opaque_.data();
    };
    const WordLayout layout = WordLayout::of(*format_, format_->y(), format_->y().wordBytes);
    packRow(layout, {channel(PixelFormat::kAlpha), rows[0], channel(1), channel(2)}, width,
            asBytes(words_.data()));
    format_->codec->pack(words_.data(), y, *image_);
}

// A new packing is added here.
void FrameWriter::writeRow(int y, const ConstRow &rows)
{
    if (format_->packing == Packing::External)
        writeExternal(y, rows);
    else if (format_->packing == Packing::V210)
        writeV210(y, rows);
    else if (rowsHoldChroma())
        writePixelPairs(y, rows);
    else
        writePlanes(y, rows, false);
}

void FrameWriter::writeChromaRow(int y, const ConstRow &rows)
{
    writePlanes(y, rows, true);
}

void FrameWriter::writeAsRgb(int y, const YuvToRgb &matrix, const ConstRow &rows, int x, int width,
                             const ConstRow &border, bool streaming)
{
    if (!format_->isPackedRgb()) {
        storeAsFloats(matrix, rows, x, width,
                      floatRowsOf(*format_, *image_, y, *tensor_,
                                  {border[0][0], border[1][0], border[2][0]}, streaming));
        return;
    }
    uint8_t *out = target(0, y);
    const ptrdiff_t pixelBytes = format_->pixelBytes();
    if (x > 0)
        packPlane(0, border, x, out);
    storeAsRgb(matrix, rows, width, *format_, streaming && !tensor_, out + x * pixelBytes);
    if (const int right = x + width; right < image_->width)
        packPlane(0, border, image_->width - right, out + right * pixelBytes);
    finish(0, y);
}

} // namespace clvideo::chain
