// SPDX-License-Identifier: LGPL-2.1-or-later
// This file is common to both variants of the kernels that compute blocks. Their source is a frame,
// or with PYRAMID the tiles of a pyramid.

#define SAMPLE_VALUES 256

// The kernels take the arguments that votes.cl lists, and these:
// target: the output's offset and stride in bytes
// grid:   the blocks in a work-group, the first row, and the numbers of columns and rows
// clip:   the limit of L2-Hys
#define PARAMETERS                                                                                 \
    __global const uchar *in, __global const float *table, __global void *scratch,                 \
        __global uchar *out, __global const TileRow *tile_rows, int4 frame, int4 channels,         \
        int4 cells, float4 scales, float4 polynomial, int2 target, int4 grid, float clip

// LOCATE_ROW declares `top`, the first row of pixels, and `blocks`, the row of the output. In a
// pyramid it also makes the arguments describe the tile, whose pixels have a border around them.
// STORE_BIN stores one bin of a block's four cells.
#if PYRAMID
#define BORDER 1
#define LOCATE_ROW                                                                                 \
    __global const TileRow *tile = tile_rows + grid.y + get_global_id(1);                          \
    frame = (int4)(tile->pixels, CHANNELS * tile->pitch, tile->pitch - 1, 2 * cells.z + 1);        \
    channels.xyz = (int3)(0, 1, 2) * tile->pitch;                                                  \
    grid.z = tile->block_columns;                                                                  \
    const int top = BORDER;                                                                        \
    __global float4 *blocks = (__global float4 *)out + tile->blocks
#define STORE_BIN(values, column, bin) blocks[(bin)*grid.z + (column)] = (values)
#else
#define BORDER 0
#define LOCATE_ROW                                                                                 \
    const int block_row = grid.y + (int)get_global_id(1);                                          \
    const int top = block_row * cells.z;                                                           \
    __global float *blocks = (__global float *)(out + target.x + block_row * target.y)
#define STORE_BIN(values, column, bin)                                                             \
    store_bin(values, blocks + 4 * (column)*cells.x + (bin), cells.x)

void store_bin(float4 values, __global float *to, int bins)
{
    to[0] = values.x;
    to[bins] = values.y;
    to[2 * bins] = values.z;
    to[3 * bins] = values.w;
}
#endif

// Applies L2-Hys normalisation but for its last step, and declares `rescale`, the factor of that
// step. SUM(bin) names a bin of the block's four cells. This is a macro, because the variants keep
// their sums in different address spaces.
#define NORMALISE(SUM)                                                                             \
    float4 squares = 0.0f;                                                                         \
    for (int bin = 0; bin < cells.x; bin++)                                                        \
        squares += SUM(bin) * SUM(bin);                                                            \
    const float scale = 1.0f / (sqrt(dot(squares, (float4)(1.0f))) + 0.4f * cells.x);              \
    squares = 0.0f;                                                                                \
    for (int bin = 0; bin < cells.x; bin++) {                                                      \
        const float4 clipped = min(SUM(bin) * scale, (float4)(clip));                              \
        SUM(bin) = clipped;                                                                        \
        squares += clipped * clipped;                                                              \
    }                                                                                              \
    const float rescale = 1.0f / (sqrt(dot(squares, (float4)(1.0f))) + 0.001f)
