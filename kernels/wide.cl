// SPDX-License-Identifier: LGPL-2.1-or-later
// For large GPUs. Their memory is fastest when neighbouring work-items write neighbouring words,
// and it outruns their integer units unless bytes are moved four at a time.

// The most work-items in a group, and each one's eight pixels as so many pairs of words.
#define MAX_ITEMS 256
#define RUN PIXEL_BYTES

// Each hexadecimal digit of `order` names one of the two words' eight bytes.
uint pick_bytes(uint low, uint high, uint order)
{
    uint word = 0;
#if PTX
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(order));
#else
    for (int byte = 0; byte < 4; byte++, order >>= 4)
        word |= ((order & 4 ? high : low) >> 8 * (order & 3) & 255) << 8 * byte;
#endif
    return word;
}

uint clamp_to_bytes(int4 values)
{
#if PTX >= 8
    uint word;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(word) : "r"(values.w), "r"(values.z));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(values.y), "r"(values.x));
    return word;
#else
    return as_uint(convert_uchar4_sat(values));
#endif
}

#define ROW_OF_GROUP(stage) ((stage) + (int)(get_local_id(1) * get_local_size(0)) * RUN)
#define OWN_RUN(stage) (ROW_OF_GROUP(stage) + (int)get_local_id(0) * RUN)

// After a barrier: writes the runs of this row of the group into an output row of so many pixels.
void store_runs(__local const uint2 *stage, __global uchar *row, int width)
{
    const int items = get_local_size(0);
    const int first = (int)get_group_id(0) * items * RUN + (int)get_local_id(0);
    __local const uint2 *from = ROW_OF_GROUP(stage) + (int)get_local_id(0);
    for (int step = 0; step < RUN; step++) {
        if (first + step * items < (width >> 3) * RUN)
            ((__global uint2 *)row)[first + step * items] = from[step * items];
    }
}
