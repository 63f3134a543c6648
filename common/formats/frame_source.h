// SPDX-License-Identifier: LGPL-2.1-or-later
// The source that reads a frame's planes.
#pragma once

#include "image/pixel_format.h"
#include "rows/row_cache.h"
#include "rows/source.h"

#include <deque>

namespace clvideo::chain {

// Where a frame does not store its rows as words in cached memory, they are copied, expanded or
// transposed when they are first asked for. Every read of uncached memory goes to RAM, so each row
// is copied once, and whole.
class FrameReader final : public RowReader {
public:
    // Starts a frame, and allocates what it needs. The image must stay valid until the last read.
    void begin(const PixelFormat &format, const HostImage &image, const SourceAccess &access);
    // Does the same for whole rows of the first plane, whatever they hold.
    void beginBytes(const HostImage &image, int rowsInUse);
    // Copies the area's part of these rows of the frame to the same place in `to`.
    void copyRows(RowRange rows, const HostImage &to);

private:
    struct Plane {
        PlaneShape shape;     // This is of the expanded rows.
        Rect area;            // Its x and width count bytes.
        int rowsInSample = 0; // This is 0 if the format lacks the plane.
        int elementBytes = 0;
        int extent = 0;
        RowCache stored;
        RowCache turned;
    };

    const uint8_t *make(int plane, int y) override;
    void beginPlane(int component);
    int chunkRowsOf(int plane) const;
    const uint8_t *storedRow(int index, int y);
    void unpackExternal(int plane, int y, uint8_t *out);
    void transposeStrip(int index, int firstColumn, uint8_t *out);

    const PixelFormat *format_ = nullptr;
    const HostImage *image_ = nullptr;
    SourceAccess access_;
    bool inPlace_ = false;
    std::array<Plane, kMaxPlanes> planes_;
    cpu::Scratch<uint8_t> staging_;
};

class FrameSource final : public Source {
public:
    explicit FrameSource(const PixelFormat &format) : format_(format) {}

    // The image must stay valid until the last read.
    void setFrame(const HostImage &image) { image_ = &image; }
    const Geometry &geometry() const override { return *image_; }
    void share(int threads) override;
    RowReader &open(int thread, const SourceAccess &access) override;
    const HostImage *gather(const Rect &area, cpu::RowBands &bands) override;

private:
    const PixelFormat &format_;
    const HostImage *image_ = nullptr;
    std::deque<FrameReader> readers_;
    HostImage gathered_;
    std::array<cpu::Scratch<uint8_t>, kMaxPlanes> gatheredBytes_;
};

} // namespace clvideo::chain
