// SPDX-License-Identifier: LGPL-2.1-or-later
// The detector's kernels work on many tiles of a pyramid at once. A launch has one row of
// work-items for each row of cells in each tile, and this structure describes that row. It repeats
// TileRow in common/hog/batches.h, which explains the fields.
typedef struct {
    int pixels;
    int pitch;
    int pixel_rows;
    int across;
    int down;
    int across_first;
    int blocks;
    int block_columns;
    int scores;
    int window_columns;
    int window_rows;
} TileRow;
