// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/columns.h"
#include "match/query.h"
#include "opencl/builder.h"
#include "opencl/growing_buffer.h"

namespace clvideo::match {

// These kernels compute exact sums for cells of positions, in launches that stay short. All methods
// except the constructor run on the queue's thread. They only enqueue work, so their results are
// valid after the queue has finished.
class DeviceSums {
public:
    // This is a range of one pattern's cells. `first` is an index in raster order, or for fetch()
    // an index in the list.
    struct Cells {
        size_t pattern;
        int limit; // Under Method::Mismatch, counting stops past this limit.
        int first;
        int count;
    };

    // These are the values of a pattern that the kernels' bound_score() needs.
    struct Constants {
        cl_uint4 sums; // This holds each channel's sum, and then the number of pixels.
        cl_uint2 squares;
        cl_float scale;
    };

    // A launch adds at most this many words to a position, so that its sums fit 32 bits.
    static constexpr int64_t kMaxSpan = 16384;
    static_assert(kMaxSpan * 4 * 255 * 255 <= UINT32_MAX);

    DeviceSums(const Parameters &parameters, opencl::Builder &builder);

    // A cell's sums are this many arrays of kCellPositions words. Method::Mismatch has only the
    // count. The other methods have the low and high words of the products, those of the squares,
    // and then each channel's sum if the method needs it.
    int fields() const { return fields_; }
    // Returns the largest number of cells that fetch() accepts.
    int batch() const { return batch_; }

    // Packs the frame and uploads the patterns. `query` must stay valid until the frame is
    // finished.
    void load(opencl::Queue &queue, const Query &query, const opencl::DeviceImage &in);
    // Reads an upper bound of each cell's scores into `bounds`.
    void findBounds(opencl::Queue &queue, Cells cells, float *bounds);

    void setList(opencl::Queue &queue, const std::vector<int> &cells);
    // Reads the sums of cells in the list that setList() uploaded.
    void fetch(opencl::Queue &queue, Cells cells, uint32_t *sums);

    // Other kernels of the same program use these buffers after load(). This object owns them.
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
