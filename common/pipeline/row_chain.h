// SPDX-License-Identifier: LGPL-2.1-or-later
// The CPU pipeline: a source makes a row, stages change it in place, and a sink writes it to the
// output. The steps are chosen once for each band and called once for each row, so the row stays
// in the cache. Rows are numbered as in the output, and come in order.
//
// Each step costs one more pass over the row. Where that was measured to matter, an operation fuses
// its source into the sink's loop: see writeRgbRow() and YuvSink::writeBlocks().
#pragma once

#include "image/pixel_format.h"
#include "image/transform.h"
#include "pipeline/rows.h"

#include <initializer_list>

namespace clvideo::pipeline {

class RowSource {
public:
    virtual void read(int y, const PixelRow &row) = 0;

protected:
    ~RowSource() = default;
};

class RowStage {
public:
    virtual void apply(const PixelRow &row, int width) const = 0;

protected:
    ~RowStage() = default;
};

class RowSink {
public:
    virtual void write(int y, const PixelRow &row) const = 0;

protected:
    ~RowSink() = default;
};

// The frame that a sink writes to.
struct Output {
    const PixelFormat &format;
    const HostImage &image;
    bool streaming; // The sink should use streaming stores. See cpu/store_tuner.h.
};

// Takes rows of `width` pixels through the chain, by way of `row`. A null stage is skipped.
inline void runChain(RowSource &source, std::initializer_list<const RowStage *> stages,
                     const RowSink &sink, const PixelRow &row, int width, RowRange rows)
{
    for (int y = rows.begin; y < rows.end; y++) {
        source.read(y, row);
        for (const RowStage *stage : stages) {
            if (stage)
                stage->apply(row, width);
        }
        sink.write(y, row);
    }
}

} // namespace clvideo::pipeline
