// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/row_bands.h"
#include "cpu/scratch.h"
#include "hog/pyramid.h"

namespace clvideo::hog {

// Scores the windows of one pyramid on the CPU. A thread takes one tile at a time, and passes its
// rows from the resampler through the blocks to the scores. So no level is ever stored.
class CpuSearch {
public:
    // The format must outlive this object.
    CpuSearch(const PixelFormat &format, std::shared_ptr<const Pyramid> pyramid);
    ~CpuSearch();

    const Pyramid &pyramid() const { return *pyramid_; }

    // Appends the windows that reach the threshold, in any order.
    void run(const HostImage &in, float threshold, cpu::RowBands &bands,
             std::vector<Candidate> &candidates);

private:
    struct Tables;
    struct PreparedTile;
    class Worker;

    void prepareTiles(int threads);

    const PixelFormat &format_;
    const std::shared_ptr<const Pyramid> pyramid_;
    const std::unique_ptr<const Tables> tables_;
    std::vector<PreparedTile> tiles_;
    std::vector<Worker> workers_;
    cpu::Scratch<uint8_t> copy_;
};

} // namespace clvideo::hog
