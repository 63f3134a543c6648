// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/frame_source.h"

#include "cpu/row_bands.h"
#include "formats/expand.h"
#include "formats/transpose.h"
#include "formats/word_layout.h"
#include "image/row_codec.h"

#include <cstring>
#include <utility>

namespace clvideo::chain {
namespace {

static_assert(kExpandMargin <= RowCache::kMargin);

template <ptrdiff_t Bytes>
void gather(const uint8_t *in, ptrdiff_t step, int count, uint8_t *out)
{
    for (ptrdiff_t index = 0; index < count; index++)
        std::memcpy(out + index * Bytes, in + index * step, Bytes);
}

} // namespace

void FrameReader::begin(const PixelFormat &format, const HostImage &image,
                        const SourceAccess &access)
{
    format_ = &format;
    image_ = &image;
    access_ = access;
    inPlace_ = format.packing == Packing::Words && !image.uncached;
    frame_ = inPlace_ && !access.transposed ? &image : nullptr;
    if (frame_)
        return;
    if (!inPlace_)
        staging_.reserve(image.planes[0].rowBytes + kCacheLine);
    // In packed 4:2:2, the chroma describes the plane last, and so whole pairs of pixels are read.
    for (const int component : {PixelFormat::kAlpha, 0, 1, 2}) {
        if (format.has(component))
            beginPlane(component);
    }
}

void FrameReader::beginBytes(const HostImage &image, int rowsInUse)
{
    static constexpr PixelFormat kBytes = {"", ColorModel::Gray, 8, 1, 0, 0, {{{0, 1, 0}}}};
    begin(kBytes, image, {{0, 0, image.planes[0].rowBytes, image.height}, false, false, rowsInUse});
}

void FrameReader::beginPlane(int component)
{
    const auto &[index, wordBytes, shift] = format_->components[component];
    const int factorX = format_->isSubsampled(component) ? 1 << format_->chromaShiftX : 1;
    const int factorY = format_->isSubsampled(component) ? 1 << format_->chromaShiftY : 1;
    const Rect &area = access_.area;

    Plane &plane = planes_[index];
    plane.shape = format_->packing == Packing::Words
                      ? image_->planes[index]
                      : format_->expandedPlane(index, image_->width, image_->height);
    plane.area.x = area.x / factorX * wordBytes;
    plane.area.y = area.y / factorY;
    plane.area.width = divideUp(area.x + area.width, factorX) * wordBytes - plane.area.x;
    plane.area.height = divideUp(area.y + area.height, factorY) - plane.area.y;
    plane.rowsInSample = factorY;
    plane.elementBytes = elementBytesOf(*format_, index);
    plane.extent = mirrorExtent(*format_, component, image_->height);

    const bool external = format_->packing == Packing::External;
    if (access_.transposed) {
        plane.turned.begin((plane.extent + kTileRows) * plane.elementBytes,
                           tileColumns(plane.elementBytes), 2 * access_.rowsInUse);
    }
    // A codec can only unpack whole rows, so for a quarter turn all rows of the area are kept.
    if (external || (!inPlace_ && !access_.transposed)) {
        plane.stored.begin(plane.shape.rowBytes + (external ? RowCodec::kSpare * wordBytes : 0),
                           chunkRowsOf(index),
                           access_.transposed ? plane.area.height - 1 : access_.rowsInUse);
    }
}

int FrameReader::chunkRowsOf(int plane) const
{
    return format_->packing == Packing::Tiles ? std::min(format_->tiles[plane].height, 16) : 1;
}

const uint8_t *FrameReader::storedRow(int index, int y)
{
    Plane &plane = planes_[index];
    return plane.stored.row(y, [&](int first, uint8_t *out) {
        if (format_->packing == Packing::External) {
            unpackExternal(index, first, out);
            return;
        }
        const PlanePart part{index, first, chunkRowsOf(index), plane.area.x,
                             plane.area.x + plane.area.width};
        expandRows(*format_, *image_, part, staging_.data(), out + part.firstByte,
                   plane.stored.pitch());
    });
}

void FrameReader::unpackExternal(int plane, int y, uint8_t *out)
{
    if (plane == 0) {
        format_->codec->unpack(*image_, y, out);
        return;
    }
    // U and V are the second half of an unpacked pixel.
    const int pixelBytes = format_->y().wordBytes;
    const uint8_t *chroma = storedRow(0, y << format_->chromaShiftY) + pixelBytes / 2;
    (pixelBytes == 4 ? gather<2> : gather<4>)(chroma, pixelBytes << format_->chromaShiftX,
                                              format_->chromaWidth(image_->width), out);
}

const uint8_t *FrameReader::make(int plane, int y)
{
    if (!access_.transposed)
        return storedRow(plane, y);
    return planes_[plane].turned.row(
        y, [&](int first, uint8_t *out) { transposeStrip(plane, first, out); });
}

void FrameReader::copyRows(RowRange rows, const HostImage &to)
{
    // Interlaced 4:2:0 has one more row of chroma at heights such as 486.
    const int end = rows.end + (rows.end == image_->height ? 2 : 0);
    for (int y = rows.begin; y < end; y++) {
        for (int index = 0; index < kMaxPlanes; index++) {
            const Plane &plane = planes_[index];
            if (plane.rowsInSample == 0 || y % plane.rowsInSample != 0 ||
                y / plane.rowsInSample >= plane.shape.rows)
                continue;
            const int row = y / plane.rowsInSample;
            std::memcpy(to.row(index, row) + plane.area.x, storedRow(index, row) + plane.area.x,
                        plane.area.width);
        }
    }
}

void FrameReader::transposeStrip(int index, int firstColumn, uint8_t *out)
{
    const Plane &plane = planes_[index];
    const int element = plane.elementBytes;
    const int firstByte = firstColumn * element;
    const int wholeEnd = firstByte + tileColumns(element) * element;
    const int endByte = std::min(wholeEnd, plane.shape.rowBytes);
    const bool external = format_->packing == Packing::External;
    const bool readsFrame = inPlace_ && endByte == wholeEnd;

    const int top = plane.area.y;
    const int bottom = top + plane.area.height;
    const int begin = access_.mirrored ? plane.extent - bottom : top;
    const auto storedY = [&](int x) {
        return std::clamp(access_.mirrored ? plane.extent - 1 - x : x, top, bottom - 1);
    };

    std::array<std::array<uint8_t, kCacheLine + 2 * kExpandMargin>, kTileRows> copies{};
    std::array<const uint8_t *, kTileRows> rows{};
    for (int x = begin / kTileRows * kTileRows; x < begin + plane.area.height; x += kTileRows) {
        const int first = storedY(x);
        const int last = storedY(x + kTileRows - 1);
        if (readsFrame && std::abs(last - first) == kTileRows - 1) {
            const ptrdiff_t step = access_.mirrored ? -plane.shape.stride : plane.shape.stride;
            const uint8_t *next = image_->row(index, first) + firstByte;
            for (const uint8_t *&row : rows) {
                row = std::exchange(next, next + step);
                // No processor prefetches down a column by itself.
                __builtin_prefetch(row + ptrdiff_t{2} * kTileRows * step + (kCacheLine - 1));
            }
        } else {
            for (int row = 0; row < kTileRows; row++) {
                const int y = storedY(x + row);
                uint8_t *copy = copies[row].data() + kExpandMargin;
                if (external) {
                    rows[row] = storedRow(index, y) + firstByte;
                } else if (row > 0 && y == storedY(x + row - 1)) {
                    rows[row] = rows[row - 1];
                } else {
                    expandRows(*format_, *image_, {index, y, 1, firstByte, endByte},
                               staging_.data(), copy, 0);
                    rows[row] = copy;
                }
            }
        }
        transposeTile(element, rows, out + ptrdiff_t{x} * element, plane.turned.pitch());
    }
}

void FrameSource::share(int threads)
{
    if (readers_.size() < static_cast<size_t>(threads))
        readers_.resize(threads);
}

RowReader &FrameSource::open(int thread, const SourceAccess &access)
{
    share(thread + 1);
    readers_[thread].begin(format_, *image_, access);
    return readers_[thread];
}

const HostImage *FrameSource::gather(const Rect &area, cpu::RowBands &bands)
{
    if (format_.packing == Packing::Words && !image_->uncached)
        return image_;
    for (int plane = 0; plane < kMaxPlanes; plane++) {
        PlaneShape &shape = gathered_.planes[plane] =
            format_.packing == Packing::Words
                ? image_->planes[plane]
                : format_.expandedPlane(plane, image_->width, image_->height);
        shape.stride = shape.rowBytes;
        if (uint64_t{1} * shape.rows * shape.stride >= kFrameByteLimit)
            throw std::bad_alloc();
        gathered_.data[plane] =
            gatheredBytes_[plane].reserve(size_t{1} * shape.rows * shape.stride);
    }
    if (area.empty())
        return &gathered_;

    // The first row must be the first of a chroma sample.
    const int top = area.y >> format_.chromaShiftY << format_.chromaShiftY;
    const int rows = area.y + area.height - top;
    const int threads = bands.workers(rows, size_t{2} * image_->planes[0].rowBytes);
    for (int thread = 0; thread < threads; thread++)
        open(thread, {area});
    bands.run(rows, threads, [&](cpu::Band band) {
        readers_[band.worker].copyRows({top + band.begin, top + band.end}, gathered_);
    });
    return &gathered_;
}

} // namespace clvideo::chain
