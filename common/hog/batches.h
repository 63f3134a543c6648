// SPDX-License-Identifier: LGPL-2.1-or-later
// This header lays out a pyramid for a device. A *batch* is a list of tiles that share their
// launches. All batches use the same buffers in turn, so those do not grow with the frame.
#pragma once

#include "hog/pyramid.h"

namespace clvideo::hog {

// A work-item scores this many windows that lie below each other.
constexpr int kScoreRows = 4;

// Describes one row of a tile's cells to the kernels. kernels/hog/tiles.cl repeats it.
//
// A tile's pixels have a border of one pixel, and each of their rows has one channel after the
// other. A row of blocks has one line for each bin, which holds each block's four values.
struct TileRow {
    int32_t pixels;      // The byte offset of the row of pixels above these cells.
    int32_t pitch;       // The bytes in a row of one channel. It is a multiple of 4.
    int32_t pixelRows;   // The number of rows to resample, from `pixels` on.
    int32_t across;      // The index of the first column's tap.
    int32_t down;        // The index of the first row's tap.
    int32_t acrossFirst; // See chain::Resampling.
    int32_t blocks; // The offset of the blocks that start in these cells, in groups of 4 floats.
    int32_t blockColumns;  // This is 0 in the last row.
    int32_t scores;        // The index of the first window's score.
    int32_t windowColumns; // This is 0 unless the row starts a group of kScoreRows.
    int32_t windowRows;
};

struct Batch {
    // Returns the window that has this index among the scores. The index must be below scoreCount.
    Candidate candidateAt(int index, float score) const;

    std::vector<Tile> tiles;
    std::vector<int> firstScores; // Each tile's scores start at this index.
    // The batch has this range of TileRows.
    int firstRow = 0;
    int rowCount = 0;
    // These are of the widest tile.
    int pitch = 0;
    int blockColumns = 0;
    // These are the sizes of the buffers.
    int pixelBytes = 0;
    int blockQuads = 0;
    int scoreCount = 0;
};

struct Batches {
    // A batch's buffers take about `budget` bytes together, or more if a few windows need more.
    Batches(const Pyramid &pyramid, int channels, size_t budget);

    std::vector<Batch> batches;
    std::vector<TileRow> rows;
    std::vector<int32_t> taps; // kernels/hog/detect.cl describes them.
};

// Returns the weights in the order that kernels/hog/detect.cl describes.
std::vector<float> deviceWeights(const Model &model);

} // namespace clvideo::hog
