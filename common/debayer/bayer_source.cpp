// SPDX-License-Identifier: LGPL-2.1-or-later
#include "debayer/bayer_source.h"

namespace clvideo::debayer {
namespace {

// Starting a loop takes about as long as a few hundred pixels. Larger chunks would leave the cache.
constexpr int kChunkRows = 4;

// Returns the rows that a loop reads above and below its own.
int radiusOf(const Parameters &parameters)
{
    constexpr std::array kMethodRadius = {1, 2, 6};
    // At the frame's edge, defect correction reads one row more than elsewhere.
    return (parameters.interpolates() ? kMethodRadius[static_cast<size_t>(parameters.method)] : 0) +
           (parameters.correctsDefects ? 3 : 0);
}

} // namespace

Geometry pictureOf(const Geometry &raw, int binning, const PixelFormat &format)
{
    return tightGeometry(format, raw.picture.width / binning, raw.picture.height / binning);
}

BayerSource::BayerSource(const Parameters &parameters)
    : parameters_(parameters), type_(rowTypeFor(parameters.out)), weights_(type_.colorimetry)
{
}

void BayerSource::setFrame(const HostImage &raw, const Coefficients &coefficients)
{
    raw_ = &raw;
    picture_ = pictureOf(raw, parameters_.binning, *type_.format);
    loop_ = &loopFor(task_.emplace(
        FrameTask{parameters_, coefficients, raw, *type_.format, weights_, picture_.width}));
}

size_t BayerSource::pixelCost() const
{
    constexpr std::array kMethodCost = {5, 8, 24};
    return parameters_.interpolates() ? kMethodCost[static_cast<size_t>(parameters_.method)]
                                      : 4 + parameters_.binning * parameters_.binning;
}

chain::RowReader &BayerSource::open(int thread, const chain::SourceAccess &access)
{
    readers_.resize(std::max<size_t>(readers_.size(), thread + 1));
    readers_[thread].begin(*this, access.rowsInUse);
    return readers_[thread];
}

void BayerSource::Reader::begin(const BayerSource &source, int rowsInUse)
{
    source_ = &source;
    nextRow_ = -1;
    raw_.beginBytes(*source.raw_, 2 * radiusOf(source.parameters_) + 2);
    RowAllocator::reserve(scratch_, kScratchRows, source.raw_->width);
    if (rowsInUse == 0)
        return;

    const int shift = source.type_.format->chromaShiftY;
    chunk_ = {source.picture_};
    int bytes = 0;
    for (int plane = 0; plane < chunk_.planeCount; plane++) {
        PlaneShape &shape = chunk_.planes[plane];
        shape.stride = kCacheLine * (divideUp(shape.rowBytes, kCacheLine) | 1);
        offsets_[plane] = bytes;
        bytes += shape.stride * (plane == 0 ? kChunkRows : kChunkRows >> shift);
    }
    chunks_.begin(bytes, 1, divideUp(rowsInUse << shift, kChunkRows));
}

void BayerSource::Reader::write(RowRange rows, const HostImage &out, bool streaming)
{
    const FrameTask &frame = source_->task_.value();
    const bool continues = std::exchange(nextRow_, rows.end) == rows.begin;
    if (!continues) {
        const int top = frame.in.picture.y + rows.begin * frame.parameters.binning;
        const int radius = radiusOf(frame.parameters);
        raw_.preload(0, {std::max(top - radius, 0), std::min(top + radius + 1, frame.in.height)});
    }
    source_->loop_->run({frame, raw_, out, rows, streaming, scratch_, continues});
}

const uint8_t *BayerSource::Reader::make(int plane, int y)
{
    const int chromaShift = source_->type_.format->chromaShiftY;
    const int rows = plane == 0 ? kChunkRows : kChunkRows >> chromaShift;
    const int index = (plane == 0 ? y : y << chromaShift) / kChunkRows;
    const uint8_t *chunk = chunks_.row(index, [&](int /*index*/, uint8_t *bytes) {
        const int top = index * kChunkRows;
        for (int each = 0; each < chunk_.planeCount; each++) {
            chunk_.data[each] = bytes + offsets_[each];
            chunk_.firstRow[each] = each == 0 ? top : top >> chromaShift;
        }
        write({top, std::min(top + kChunkRows, chunk_.height)}, chunk_, false);
    });
    return chunk + offsets_[plane] + ptrdiff_t{chunk_.planes[plane].stride} * (y - index * rows);
}

} // namespace clvideo::debayer
