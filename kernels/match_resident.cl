// SPDX-License-Identifier: LGPL-2.1-or-later
// For a large GPU with room for every sum of every pattern: one launch finds and bounds them all,
// and cells that the host asks for are only gathered.

#define CELL_ITEMS (CELL_POSITIONS / ROWS)

// As in common/match/resident_sums.h.
typedef struct {
    int4 span;  // First column, end, 0, ceiling.
    int4 place; // The slots' start and end, and the positions across and down.
    uint4 pattern;
    uint2 squares;
    float scale;
} Search;

// slots: first, end, and the frame's pitch.
__kernel void survey_cells(__global const uint *frame, __global const uint4 *columns,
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
            highest = max(highest, bound_merit(out + row * CELL, search->pattern, search->squares,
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
