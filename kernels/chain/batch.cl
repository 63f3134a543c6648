// SPDX-License-Identifier: LGPL-2.1-or-later
// Fills all slots of a batch. Each sample has 2x2 taps, which come from the ramps of
// common/resample/ramp.h. So new regions need no tables.

typedef struct {
    int4 advance; // It has the high halves of start and step, and then their low halves.
    int4 limits;  // It has lowest, highest, parity and fields.
} Ramp;

typedef struct {
    int4 picture;
    // For each grid of the input, it says whether the first pass runs across. The third number is
    // the mask of all ramps.
    int4 flags;
    Ramp ramps[4]; // Each grid has one across, and one down.
} Slot;

// Returns an entry for blend_taps().
int2 taps_of(__global const Ramp *ramp, int entry, int mask)
{
    const int4 advance = ramp->advance;
    const int4 limits = ramp->limits;
    const uint2 low = as_uint2(advance.zw);
    const int carry = mul_hi((uint)entry, low.y) + (low.x + entry * low.y < low.x);
    const int place = clamp(advance.x + entry * advance.y + carry, limits.x, limits.y) & mask;
    const int first = limits.z + (place >> 14) * limits.w;
    const int second = limits.z + ((place + 16383) >> 14) * limits.w;
    return (int2)(first | second << 16, 16384 - (place & 16383));
}

// Returns the entries of both grids along an axis. A sample of a border takes the nearest.
int4 entries_of(__global const Slot *slot, int axis, int entry, int length, int mask)
{
    entry = clamp(entry, 0, length - 1);
    return (int4)(FULL ? taps_of(&slot->ramps[axis], entry, mask) : (int2)(0),
                  CHROMA ? taps_of(&slot->ramps[2 + axis], entry, mask) : (int2)(0));
}

// A work-item takes ROWS rows of a column, or of a span.
// `size` has a slot's width and height, and the bytes from a row and from a slot to the next.
// `work` has a slot's work-items along x and y, the slots that lie side by side, and all slots.
__kernel void fill_batch(__global const uchar *restrict in_0, __global const uchar *restrict in_1,
                         __global const uchar *restrict in_2, __global const uchar *restrict in_3,
                         __global uchar *restrict out, __global const Slot *restrict slots,
                         __global const uchar *restrict curves,
                         __global const int *restrict elements, __constant Settings *settings,
                         int4 in_offsets, int4 in_strides, int4 out_offsets, int4 size, int4 work,
                         int aligned)
{
    const uint2 item = (uint2)((uint)get_global_id(0), (uint)get_global_id(1));
    const uint2 cell = item / as_uint2(work.xy);
    const int2 within = as_int2(item - cell * as_uint2(work.xy));
    const int index = cell.y * work.z + cell.x;
    const int left = within.x * (ROW_LOOP ? SPAN : 1);
    if (index >= work.w || left >= size.x)
        return;
    RESTORE_REPEATS(in);
    __global const Slot *slot = slots + index;
    const int4 picture = slot->picture;
    const int4 flags = slot->flags;
    const int4 background = settings->background;
    const int top = ROWS * within.y;
    const int shows = top + ROWS > picture.y && top < picture.y + picture.w;

    for (int x = left; x < (ROW_LOOP ? min(left + SPAN, size.x) : left + 1); x++) {
        const int column = x - picture.x;
        int4 codes[ROWS];
        for (int turn = 0; turn < ROWS; turn++)
            codes[turn] = background;
        if (shows && (uint)column < (uint)picture.z) {
            const int4 across = entries_of(slot, 0, column, picture.z, flags.z);
            // With no branch, the loads of all rows can start at once.
            for (int turn = 0; turn < ROWS; turn++) {
                const int row = top + turn - picture.y;
                const int4 down = entries_of(slot, 1, row, picture.w, flags.z);
                const int4 full = blend_taps(INPUT, FULL, across.lo, down.lo, flags.x);
                const int4 chroma = blend_taps(INPUT, CHROMA, across.hi, down.hi, flags.y);
                const int4 converted = codes_of(full + chroma, curves, settings);
                codes[turn] = (uint)row < (uint)picture.w ? converted : background;
            }
        }
        for (int turn = 0; turn < ROWS; turn++) {
            const int4 rows = out_offsets + index * size.w + (top + turn) * size.z;
            if (top + turn < size.y)
                store_codes(out + rows.s0, out + rows.s1, out + rows.s2, out + rows.s3, x, aligned,
                            codes[turn], elements);
        }
    }
}
