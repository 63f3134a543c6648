// SPDX-License-Identifier: LGPL-2.1-or-later
// This kernel computes blocks on a large GPU. A work-group takes a run of blocks in one row.
//
// The weights are separable. So a work-item first walks down one column of pixels, and adds its
// votes to that column's histogram in local memory. Then a work-item weights and sums the columns
// for one bin of one block. Each sum has a fixed order, so the work-group size does not change the
// result.

#define BIN_SUM(bin) sums[block * cells.x + (bin)]

// Fills one column's histogram, whose bins are `pitch` apart. A bin has a sum for each row of
// cells.
void sum_column(__global const uchar *in, __global const float *table, int4 frame, int4 channels,
                int4 cells, float4 scales, float4 polynomial, int column, int top,
                __local float2 *histogram, int pitch)
{
    __global const float2 *weights = (__global const float2 *)table + SAMPLE_VALUES / 2;
    const int bins = cells.x;
    const int size = cells.z;
    for (int bin = 0; bin < bins; bin++)
        histogram[bin * pitch] = 0.0f;
    for (int row = 0; row < 2 * size; row++) {
        int slot;
        const Pairs votes = vote(gradient_at(in, table, frame, channels, scales, column, top + row),
                                 cells, scales, polynomial, &slot);
        const float2 down = weights[row < size ? 2 * row : 2 * (row - size) + 1];
        histogram[((slot == 0 ? bins : slot) - 1) * pitch] += votes.lo * down;
        histogram[(slot == bins ? 0 : slot) * pitch] += votes.hi * down;
    }
}

__kernel void sum_blocks(PARAMETERS)
{
    __local float2 histograms[COLUMN_SUMS];
    __local float4 sums[BLOCK_SUMS];

    LOCATE_ROW;
    __global const float2 *weights = (__global const float2 *)table + SAMPLE_VALUES / 2;
    const int bins = cells.x;
    const int size = cells.z;
    const int item = get_local_id(0);
    const int items = get_local_size(0);
    const int first_block = (int)get_group_id(0) * grid.x;
    // A group that lies past the end of its row has no blocks, and so no columns.
    const int count = clamp(grid.z - first_block, 0, grid.x);
    const int columns = count == 0 ? 0 : (count + 1) * size;
    // With an odd pitch, the bins of a column lie in different banks.
    const int pitch = (COLUMN_SUMS / bins - 1) | 1;

    // With many bins or large cells, the columns do not all fit in local memory at once.
    for (int begin = 0; begin < columns; begin += pitch) {
        const int end = min(begin + pitch, columns);
        for (int column = begin + item; column < end; column += items) {
            sum_column(in, table, frame, channels, cells, scales, polynomial,
                       BORDER + first_block * size + column, top, histograms + column - begin,
                       pitch);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int at = item; at < count * bins; at += items) {
            const int block = at / bins;
            const int left = block * size;
            const int start = (at - block * bins) * pitch + left - begin;
            float4 sum = begin == 0 ? (float4)(0.0f) : sums[at];
            for (int x = max(begin - left, 0); x < min(end - left, 2 * size); x++)
                sum += weights[x < size ? 2 * x : 2 * (x - size) + 1].xxyy *
                       histograms[start + x].xyxy;
            sums[at] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // The columns' memory is free now, and takes each block's last factor.
    __local float *factors = (__local float *)histograms;
    for (int block = item; block < count; block += items) {
        NORMALISE(BIN_SUM);
        factors[block] = rescale;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int at = item; at < count * bins; at += items) {
        // Neighbouring work-items write neighbouring addresses.
        const int block = PYRAMID ? at % count : at / bins;
        const int bin = PYRAMID ? at / count : at % bins;
        STORE_BIN(BIN_SUM(bin) * factors[block], first_block + block, bin);
    }
}
