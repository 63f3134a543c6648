// SPDX-License-Identifier: LGPL-2.1-or-later
// The slots of a batch. Each sample has 2x2 taps, which come from the ramps of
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

// Returns an entry as sample.cl describes it.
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

// Returns the entries of both grids along an axis.
int4 entries_of(__global const Slot *slot, int axis, int entry, int mask)
{
    return (int4)(FULL ? taps_of(&slot->ramps[axis], entry, mask) : (int2)(0),
                  CHROMA ? taps_of(&slot->ramps[2 + axis], entry, mask) : (int2)(0));
}

// `size` has a slot's width and height, and the bytes from a row and from a slot to the next.
// `work` has a slot's work-items along x and y, the slots that lie side by side, and all slots.
// `aligned` says that the output's rows start on a multiple of four bytes.
#define BATCH_PARAMETERS                                                                           \
    __global const uchar *restrict in_0, __global const uchar *restrict in_1,                      \
        __global const uchar *restrict in_2, __global const uchar *restrict in_3,                  \
        __global uchar *restrict out, __global const Slot *restrict slots,                         \
        __global const uchar *restrict curves, __global const int *restrict elements,              \
        __constant Settings *settings, int4 in_offsets, int4 in_strides, int4 out_offsets,         \
        int4 size, int4 work, int aligned

// Returns this work-item's x and y within its slot, and then the slot's index.
int3 place_of_item(int4 work)
{
    const uint2 item = (uint2)((uint)get_global_id(0), (uint)get_global_id(1));
    const uint2 cell = item / as_uint2(work.xy);
    return (int3)(as_int2(item - cell * as_uint2(work.xy)), (int)cell.y * work.z + (int)cell.x);
}
