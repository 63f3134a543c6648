// SPDX-License-Identifier: LGPL-2.1-or-later
// This file follows pose.cl on a large GPU, which needs many more work-items than a search has
// positions or warps.

__kernel void merge_slices(__global int *keys, int slices, int2 size)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y)
        return;
    int best = 0;
    for (int slice = 0; slice < slices; slice++)
        best = max(best, keys[(slice * size.y + y) * size.x + x]);
    keys[y * size.x + x] = best;
}

// A work-group of one row takes a warp.
__kernel void sum_warps(__global const uchar *pyramid, __global const short *points,
                        __global const int8 *warps, __global int *results,
                        int2 part, // first warp, count
                        int pitch)
{
    // The padding spreads the rows over the memory's banks.
    __local int shares[SUMS][MOST_SHARES + 1];
    const int share = get_local_id(0);
    const int step = get_local_size(0);
    const int slot = part.s0 + get_global_id(1);
    int sums[SUMS] = {0};
    sum_points(pyramid, points, pitch, warps[slot], share, step, sums);
    for (int field = 0; field < SUMS; field++)
        shares[field][share] = sums[field];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int field = share; field < SUMS; field += step) {
        int total = 0;
        for (int other = 0; other < step; other++)
            total += shares[field][other];
        results[slot * SUMS + field] = total;
    }
}
