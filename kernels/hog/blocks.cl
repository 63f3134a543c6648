// SPDX-License-Identifier: LGPL-2.1-or-later
// These kernels compute blocks on every device but a large GPU. One work-item computes each sum, in
// a fixed order, so the work-group size does not change the result.

#define MAX_ENTRIES 66

// SUMS holds one histogram entry for each of a block's four cells. A row loop keeps two blocks at
// once: the one that starts in a column of cells, and the one that ends there. A small GPU has too
// few registers for even one block, so it keeps the sums in global memory.
#if ROW_LOOP
#define SUMS float8
#define ENDING(sums) (sums).hi
#else
#define SUMS float4
#define ENDING(sums) (sums)
#endif
#define OWN_SUMS                                                                                   \
    ((__global SUMS *)scratch + (get_global_id(1) * grid.z + get_global_id(0)) * (cells.x + 2))

#define BIN_SUM(bin) ENDING(sums[(bin) + 1])
#define FINISH_BLOCK(column)                                                                       \
    ENDING(sums[1]) += ENDING(sums[cells.x + 1]);                                                  \
    ENDING(sums[cells.x]) += ENDING(sums[0]);                                                      \
    NORMALISE(BIN_SUM);                                                                            \
    for (int bin = 0; bin < cells.x; bin++)                                                        \
    STORE_BIN(BIN_SUM(bin) * rescale, column, bin)

__kernel void sum_blocks(PARAMETERS)
{
    if ((int)get_global_id(1) >= grid.w)
        return;
#if SMALL_GPU
    __global SUMS *sums = OWN_SUMS;
#else
    SUMS sums[MAX_ENTRIES];
#endif
    LOCATE_ROW;
    if (FIRST_COLUMN >= grid.z)
        return;
    __global const float4 *weights = (__global const float4 *)table + SAMPLE_VALUES / 4;
    const int size = cells.z;
    for (int entry = 0; entry < cells.x + 2; entry++)
        sums[entry] = 0.0f;

    for (int cell = FIRST_COLUMN; cell <= END_COLUMN; cell++) {
        for (int row = 0; row < 2 * size; row++) {
            const float2 down = row < size ? weights[row].lo : weights[row - size].hi;
            for (int column = 0; column < size; column += LANES) {
                INTS slot;
                const Pairs pairs = vote(gradient_at(in, table, frame, channels, scales,
                                                     BORDER + cell * size + column, top + row),
                                         cells, scales, polynomial, &slot);
                float lower[LANES];
                float upper[LANES];
                int slots[LANES];
                TO_ARRAY(pairs.lo, lower);
                TO_ARRAY(pairs.hi, upper);
                TO_ARRAY(slot, slots);
                for (int lane = 0; lane < min(LANES, size - column); lane++) {
                    const float4 across = weights[column + lane];
#if ROW_LOOP
                    const SUMS weight = across.s00112233 * down.s01010101;
#else
                    const SUMS weight =
                        (cell == FIRST_COLUMN ? across.xxyy : across.zzww) * down.xyxy;
#endif
                    sums[slots[lane]] += lower[lane] * weight;
                    sums[slots[lane] + 1] += upper[lane] * weight;
                }
            }
        }
#if !SMALL_GPU
        if (cell > FIRST_COLUMN) {
            FINISH_BLOCK(cell - 1);
        }
#endif
#if ROW_LOOP
        for (int entry = 0; entry < cells.x + 2; entry++)
            sums[entry] = (float8)((float4)(0.0f), sums[entry].lo);
#endif
    }
}

#if SMALL_GPU
__kernel void finish_blocks(PARAMETERS)
{
    if ((int)get_global_id(1) >= grid.w)
        return;
    __global SUMS *sums = OWN_SUMS;
    LOCATE_ROW;
    if (FIRST_COLUMN >= grid.z)
        return;
    FINISH_BLOCK(FIRST_COLUMN);
}
#endif
