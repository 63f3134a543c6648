// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/painter.h"

#include "blend/blend.h"
#include "blend/byte_loops.h"
#include "blend/layer_format.h"
#include "blend/samples.h"
#include "rows/row.h"

#include <cstring>

namespace clvideo::blend {
namespace {

template <int Bytes>
void storeInRows(const void *pattern, const ByteRows &to, int rows)
{
    std::array<uint8_t, Bytes> own;
    std::memcpy(own.data(), pattern, Bytes);
    uint8_t *row = to.first;
    for (const ptrdiff_t stride = to.stride; rows > 0; rows--, row += stride)
        std::memcpy(row, own.data(), Bytes);
}

// Fills each row with copies of a word, which has 1 to 4 bytes, or 8. It reads 8 in any case.
void repeatWord(const uint8_t *word, int wordBytes, const ByteRows &to, int bytes, int rows)
{
    if (wordBytes == 3) {
        for (int row = 0; row < rows; row++) {
            for (int at = 0; at < bytes; at += 3)
                std::memcpy(to[row] + at, word, 3);
        }
        return;
    }
    // The pattern is made in a register, since a load of bytes that were just stored must wait.
    uint64_t bits = 0;
    std::memcpy(&bits, word, sizeof bits);
    for (int known = 8 * wordBytes; known < 64; known *= 2)
        bits = (bits & ((uint64_t{1} << known) - 1)) | bits << known;
    const std::array pattern = {bits, bits};
    if (bytes >= 16) {
        for (int row = 0; row < rows; row++) {
            uint8_t *const start = to[row];
            for (int at = 0; at < bytes - 16; at += 16)
                std::memcpy(start + at, pattern.data(), 16);
            std::memcpy(start + bytes - 16, pattern.data(), 16);
        }
        return;
    }
    // The sides of boxes have many short rows, which take one or two stores each.
    const int size = 1 << (31 - __builtin_clz(bytes));
    const auto store = size == 8   ? storeInRows<8>
                       : size == 4 ? storeInRows<4>
                       : size == 2 ? storeInRows<2>
                                   : storeInRows<1>;
    store(pattern.data(), to, rows);
    if (bytes > size)
        store(pattern.data(), {to.first + bytes - size, to.stride}, rows);
}

uint16_t meanOf(uint64_t sum, const Rect &samples)
{
    const uint64_t count = Size{samples.width, samples.height}.area();
    return static_cast<uint16_t>((sum + count / 2) / count);
}

uint64_t sumOf(const Samples &from, const Rect &samples)
{
    uint64_t sum = 0;
    for (int y = samples.y; y < samples.y + samples.height; y++) {
        for (int x = samples.x; x < samples.x + samples.width; x++)
            sum += from.at(x, y);
    }
    return sum;
}

} // namespace

Painter::Painter(const PixelFormat &format) : format_(format), spriteFormat_(layerFormatFor(format))
{
    forEachPlane(format, [&](int component) {
        widest_.push_back(format.packsPixelPairs() ? 1 : component);
    });
}

void Painter::addInk(const Color &color)
{
    Ink &ink = inks_.emplace_back(Ink{color, {}});
    if (format_.packing != Packing::Words)
        return;
    if (format_.inRgbFamily())
        ink.words[0].fill(UINT8_MAX);
    // A mosaic has hundreds of inks.
    if (format_.depth == 8 && !format_.packsPixelPairs()) {
        forEachComponent(format_, [&](int component) {
            const Component &own = format_.components[component];
            ink.words[own.plane][own.shift / 8] = static_cast<uint8_t>(color[component]);
        });
        return;
    }
    HostImage words;
    for (int plane = 0; plane < format_.planeCount; plane++)
        words.data[plane] = ink.words[plane].data();
    forEachComponent(format_, [&](int component) {
        Samples(format_, words, component).set(0, 0, color[component]);
    });
    if (format_.packsPixelPairs())
        Samples(format_, words, 0).set(1, 0, color[0]);
}

void Painter::addMeans(const Paint &mosaic, const HostImage &frame)
{
    const int columns = mosaic.blocks().width;
    const bool inBytes = format_.depth == 8 && format_.packing == Packing::Words;
    std::vector<Color> means(columns);
    std::vector<Rect> blocks(columns);
    for (int row = 0; row < mosaic.blocks().height; row++) {
        for (int column = 0; column < columns; column++)
            blocks[column] = mosaic.averaged(column, row);
        const Rect strip = around(blocks.front(), blocks.back());
        int summedPlane = -1;
        forEachComponent(format_, [&](int component) {
            const Samples from(format_, frame, component);
            const Rect all = from.covering(strip);
            const int word = from.own.wordBytes;
            if (inBytes && std::exchange(summedPlane, from.own.plane) != from.own.plane) {
                // A pixel pair's chroma may lie past the last luma.
                const int bytes = roundUp(all.width, format_.packsPixelPairs() ? 2 : 1) * word;
                columnSums_.resize(bytes);
                sumColumns({frame.row(summedPlane, all.y) + ptrdiff_t{all.x} * word,
                            frame.planes[summedPlane].stride},
                           bytes, all.height, columnSums_.data());
            }
            for (int column = 0; column < columns; column++) {
                const Rect block = from.covering(blocks[column]);
                const int left = block.x - all.x;
                uint64_t sum = inBytes ? 0 : sumOf(from, block);
                for (int x = left; inBytes && x < left + block.width; x++)
                    sum += columnSums_[x * word + from.byte];
                means[column][component] = meanOf(sum, block);
            }
        });
        for (const Color &mean : means)
            addInk(mean);
    }
}

bool Painter::fillsWords(const Rect &area) const
{
    return format_.packing == Packing::Words &&
           (!format_.packsPixelPairs() || (area.x | area.width) % 2 == 0);
}

void Painter::fill(const Rect &area, const Ink &ink, const HostImage &frame) const
{
    if (!fillsWords(area)) {
        forEachComponent(format_, [&](int component) {
            const Samples to(format_, frame, component);
            const Rect samples = to.covering(area);
            for (int y = samples.y; y < samples.y + samples.height; y++) {
                for (int x = samples.x; x < samples.x + samples.width; x++)
                    to.set(x, y, ink.color[component]);
            }
        });
        return;
    }
    for (const int component : widest_) {
        const SampleLayout layout(format_, component);
        const auto [plane, word, shift] = layout.own;
        const Rect words = layout.covering(area);
        repeatWord(
            ink.words[plane].data(), word,
            {frame.row(plane, words.y) + ptrdiff_t{words.x} * word, frame.planes[plane].stride},
            words.width * word, words.height);
    }
}

// One row of each plane is made in cached memory, and then copied to all rows of its blocks.
void Painter::paintBlocks(const Patch &patch, const Paint &paint, const HostImage &frame)
{
    const Rect &area = patch.area;
    const int first = (area.x - paint.area.x) / paint.side;
    const int last = (area.x + area.width - 1 - paint.area.x) / paint.side;
    const int columns = paint.blocks().width;
    for (int row = (area.y - paint.area.y) / paint.side;
         paint.area.y + row * paint.side < area.y + area.height; row++) {
        const auto inkOf = [&](int column) -> const Ink & {
            return inks_[firstInks_[patch.paint] + (paint.kind == Paint::Kind::Checker
                                                        ? (column + row) % 2
                                                        : column + row * columns)];
        };
        const auto partOf = [&](int column) {
            return intersection(paint.block(column, row), area);
        };
        if (!fillsWords(area)) {
            for (int column = first; column <= last; column++)
                fill(partOf(column), inkOf(column), frame);
            continue;
        }
        const Rect strip = around(partOf(first), partOf(last));
        for (const int component : widest_) {
            const SampleLayout layout(format_, component);
            const auto [plane, word, shift] = layout.own;
            const Rect words = layout.covering(strip);
            const int side = paint.side >> layout.shiftX;
            line_.resize(size_t{1} * words.width * word);
            for (int column = first, x = 0; column <= last; column++) {
                const int end = std::min(
                    (paint.area.x >> layout.shiftX) + (column + 1) * side - words.x, words.width);
                repeatWord(inkOf(column).words[plane].data(), word,
                           {&line_[size_t{1} * x * word], 0}, (end - x) * word, 1);
                x = end;
            }
            for (int y = words.y; y < words.y + words.height; y++)
                std::memcpy(frame.row(plane, y) + ptrdiff_t{words.x} * word, line_.data(),
                            line_.size());
        }
    }
}

void Painter::paint(const Drawing &drawing, const HostImage &frame)
{
    inks_.clear();
    firstInks_.clear();
    for (const Paint &paint : drawing.paints) {
        firstInks_.push_back(inks_.size());
        if (paint.kind == Paint::Kind::Mosaic)
            addMeans(paint, frame);
        if (paint.kind == Paint::Kind::Solid || paint.kind == Paint::Kind::Checker)
            addInk(paint.colors[0]);
        if (paint.kind == Paint::Kind::Checker)
            addInk(paint.colors[1]);
    }
    for (const Patch &patch : drawing.patches) {
        const Paint &paint = drawing.paints[patch.paint];
        if (paint.kind == Paint::Kind::Solid)
            fill(patch.area, inks_[firstInks_[patch.paint]], frame);
        else if (paint.kind == Paint::Kind::Sprite)
            blendLayer({spriteFormat_,
                        paint.sprite->image,
                        paint.area.x,
                        paint.area.y,
                        {Operator::Over, paint.opacity, chain::sampleDepth(format_)}},
                       patch.area, format_, frame);
        else
            paintBlocks(patch, paint, frame);
    }
}

} // namespace clvideo::blend
