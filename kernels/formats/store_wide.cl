// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores RGB on large GPUs. Their memory is fastest when neighbouring work-items write neighbouring
// words, so a group reorders its output in local memory. Their integer units are slower than their
// memory, unless each instruction moves four bytes.

// A group has at most MAX_ITEMS work-items. Each makes a run of eight pixels, which is RUN pairs of
// words.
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

#define ROW_OF_GROUP(staging) ((staging) + (int)(get_local_id(1) * get_local_size(0)) * RUN)
#define OWN_RUN(staging) (ROW_OF_GROUP(staging) + (int)get_local_id(0) * RUN)

// Writes the runs of this row of the group into an output row of `width` pixels. A barrier must
// come before it.
void store_runs(__local const uint2 *staging, __global uchar *row, int width)
{
    const int items = get_local_size(0);
    const int first = (int)get_group_id(0) * items * RUN + (int)get_local_id(0);
    __local const uint2 *from = ROW_OF_GROUP(staging) + (int)get_local_id(0);
    for (int step = 0; step < RUN; step++) {
        if (first + step * items < (width >> 3) * RUN)
            ((__global uint2 *)row)[first + step * items] = from[step * items];
    }
}
