// SPDX-License-Identifier: LGPL-2.1-or-later
// These kernels are for a large GPU that has room for every sum of every pattern. One launch
// computes all sums and their bounds. When the host asks for cells, their sums are only copied.

#define CELL_ITEMS (CELL_POSITIONS / ROWS)

// This must match the structure in common/match/resident_sums.h.
typedef struct {
    int4 span;  // first column, end, 0, limit
    int4 place; // first slot, end, positions across and down
    uint4 pattern;
    uint2 squares;
    float scale;
} Search;

// `slots` holds the first slot, the end, and the frame's pitch.
__kernel void sum_and_bound(__global const uint *frame, __global const uint4 *columns,
                            __global const uint *words, __global const Search *search,
                            __global uint *sums, __global float *bounds, int4 slots)
{
    const int item = get_global_id(0);
    const int slot = slots.s0 + (int)get_global_id(1);
    if (item >= CELL_ITEMS || slot >= slots.s1)
        return;
    while (slot >= search->place.s1)
        search++;
    const int4 place = search->place;
    const int across = (place.s2 + CELL - 1) / CELL;
    const int x = (slot - place.s0) % across * CELL + item % CELL;
    const int y = (slot - place.s0) / across * CELL + item / CELL * ROWS;

    __global uint *out = sums + slot * FIELDS * CELL_POSITIONS + y % CELL * CELL + x % CELL;
    sum_columns(frame + y * slots.s2 + x, slots.s2, columns, words, search->span, out);

    float highest = -FLT_MAX;
    for (int row = 0; row < ROWS; row++) {
        if (x < place.s2 && y + row < place.s3) {
            highest = max(highest, bound_score(out + row * CELL, search->pattern, search->squares,
                                               search->scale));
        }
    }
    bounds[slot * CELL_ITEMS + item] = highest;
}

__kernel void gather_cells(__global const uint4 *sums, __global const int *list,
                           __global uint4 *gathered, int count)
{
    const int vectors = FIELDS * CELL_POSITIONS / 4;
    const int at = get_global_id(0);
    const int index = get_global_id(1);
    if (at < vectors && index < count)
        gathered[index * vectors + at] = sums[list[index] * vectors + at];
}
