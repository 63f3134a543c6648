// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/columns.h"
#include "match/query.h"
#include "opencl/builder.h"
#include "opencl/growing_buffer.h"

namespace clvideo::match {

// The kernels of a search, which sum cells of positions exactly, in launches that stay short.
// All methods but the constructor run on a lane, and only enqueue.
class DeviceSums {
public:
    // One pattern's cells: from `first` on in raster order, or from `first` on in the list.
    struct Cells {
        size_t pattern;
        int ceiling; // For Method::Mismatch. A count past it is not finished.
        int first;
        int count;
    };

    // What bound_merit() knows of a pattern.
    struct Constants {
        cl_uint4 sums; // Each channel's, and the count.
        cl_uint2 squares;
        cl_float scale;
    };

    // A launch adds at most this many words to a position, so that its sums fit 32 bits.
    static constexpr int64_t kMaxSpan = 16384;
    static_assert(kMaxSpan * 4 * 255 * 255 <= UINT32_MAX);

    DeviceSums(const Parameters &parameters, opencl::Builder &builder);

    // A cell's sums are this many runs of kCellPositions words: the count of mismatches, or the low
    // and high words of products and of squares, and then each channel's sum.
    int fields() const { return fields_; }
    // The most cells that fetch() takes.
    int batch() const { return batch_; }

    // `query` must outlast the frame.
    void load(opencl::Queue &queue, const Query &query, const opencl::DeviceImage &in);
    // Reads an upper bound of each cell's merits.
    void survey(opencl::Queue &queue, Cells cells, float *bounds);

    void setList(opencl::Queue &queue, const std::vector<int> &cells);
    // Reads the sums of listed cells.
    void fetch(opencl::Queue &queue, Cells cells, uint32_t *sums);

    // For further kernels of the same program, which work on what load() has left.
    struct Loaded {
        const Query &query;
        const ColumnTable &table;
        cl_mem frame;
        cl_mem columns;
        cl_mem words;
        int pitch;
    };
    opencl::Kernel kernel(opencl::Builder &builder, const char *name, opencl::Extent group) const;
    Loaded loaded() const
    {
        return {*query_, table_, frame_.handle(), columns_.handle(), words_.handle(), pitch_};
    }
    Constants constantsOf(const Pattern &pattern) const;
    int itemsPerCell() const { return itemsPerCell_; }
    int64_t wordsPerLaunch() const { return wordsPerLaunch_; }

private:
    void sum(opencl::Queue &queue, Cells cells, bool listed);
    void bound(opencl::Queue &queue, Cells cells);

    const Channels channels_;
    const opencl::Shape shape_;
    const int fields_;
    const int batch_;
    const int64_t wordsPerLaunch_;
    const int itemsPerCell_;
    const opencl::BuildOptions options_;
    opencl::Kernel pack_;
    opencl::Kernel sum_;
    opencl::Kernel boundColumns_;
    opencl::Kernel boundCells_;

    const Query *query_ = nullptr;
    int pitch_ = 0;
    std::shared_ptr<const Patterns> patterns_;
    int tolerance_ = 0;
    ColumnTable table_;

    opencl::GrowingBuffer frame_;
    opencl::GrowingBuffer columns_;
    opencl::GrowingBuffer words_;
    opencl::GrowingBuffer list_;
    opencl::GrowingBuffer sums_;
    opencl::GrowingBuffer columnBounds_;
    opencl::GrowingBuffer cellBounds_;
};

} // namespace clvideo::match
