// SPDX-License-Identifier: LGPL-2.1-or-later
// The first step of the chain. A source gives rows in the words of a PixelFormat, and the next step
// unpacks only those that it needs.
#pragma once

#include "image/transform.h"

namespace clvideo::cpu {
class RowBands;
}

namespace clvideo::chain {

// Says how the next step reads.
struct SourceAccess {
    Rect area; // Only these pixels of the stored frame are read.
    // The rows are the stored frame's columns.
    bool transposed = false;
    // Those rows run from the bottom of the stored frame. See mirrorExtent().
    bool mirrored = false;
    // The rows of a plane that are in use together are never more than this many apart.
    int rowsInUse = 1;
};

// Gives one thread a source's rows, in cached memory.
class RowReader {
public:
    virtual ~RowReader() = default;

    // Returns the start of a row, in which only the area is valid.
    const uint8_t *row(int plane, int y) { return frame_ ? frame_->row(plane, y) : make(plane, y); }

    // Returns the distance between rows that lie in a frame, for prefetching, and otherwise 0.
    ptrdiff_t strideInFrame(int plane) const { return frame_ ? frame_->planes[plane].stride : 0; }

    // Uncached memory is quickest to read in order. A step that reads back and forth calls this
    // first.
    void preload(int plane, RowRange rows)
    {
        for (int y = rows.begin; y < rows.end && !frame_; y++)
            make(plane, y);
    }

    // Makes whole rows in a frame of the source's own format and size. This is called only if
    // Request::computesRows is set.
    virtual void write(RowRange /*rows*/, const HostImage & /*out*/, bool /*streaming*/) {}

protected:
    virtual const uint8_t *make(int plane, int y) = 0;

    const HostImage *frame_ = nullptr; // If this is set, the rows are read where they are.
};

class Source {
public:
    virtual ~Source() = default;

    virtual const Geometry &geometry() const = 0;
    // Returns the time to make a pixel, as the number of bytes that a core could copy meanwhile.
    virtual size_t pixelCost() const { return 0; }
    // After this, this many threads may each call open() at the same time. Only a source
    // for jobs of several pictures needs it.
    virtual void share(int /*threads*/) {}
    // Starts a frame for the thread with this index, and allocates what that needs.
    virtual RowReader &open(int thread, const SourceAccess &access) = 0;
    // Returns all rows at once, in cached memory, where only the area is valid. This is called only
    // for a warp, and before open().
    virtual const HostImage *gather(const Rect & /*area*/, cpu::RowBands & /*bands*/)
    {
        return nullptr;
    }
};

} // namespace clvideo::chain
