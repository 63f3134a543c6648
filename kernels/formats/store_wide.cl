// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores runs of eight RGB pixels on GPUs, as whole words. A run is RUN pairs of words.
//
// A large GPU's memory is fastest when neighbouring work-items write neighbouring words. So if
// STAGED is 1, a group of at most MAX_ITEMS work-items reorders its output in local memory. On a
// small GPU, local memory is the same RAM, so each work-item stores its own run.
#define MAX_ITEMS 256
#define RUN PIXEL_BYTES

// Each hexadecimal digit of `order` names one of the two words' eight bytes. NVIDIA's integer units
// are slower than its memory, unless each instruction moves four bytes.
uint pick_bytes(uint low, uint high, uint order)
{
#if PTX
    uint word;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(order));
    return word;
#else
#define PICKED(digit) (uchar)(((digit)&4 ? high : low) >> 8 * ((digit)&3))
    return as_uint(
        (uchar4)(PICKED(order), PICKED(order >> 4), PICKED(order >> 8), PICKED(order >> 12)));
#endif
}

uint clamp_to_bytes(int4 values)
{
#if PTX >= 8
    uint word;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(word) : "r"(values.w), "r"(values.z));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(values.y), "r"(values.x));
    return word;
#else
    return as_uint(convert_uchar4(clamp(values, (int4)(0), (int4)(255))));
#endif
}

#if STAGED

#define ROW_OF_GROUP(staging) ((staging) + (int)(get_local_id(1) * get_local_size(0)) * RUN)

// This work-item's run is as many of the words as a run has.
void stage_run(__local uint2 *staging, uint8 words)
{
    __local uint2 *run = ROW_OF_GROUP(staging) + (int)get_local_id(0) * RUN;
    run[0] = words.s01;
    run[1] = words.s23;
    if (RUN > 2)
        run[2] = words.s45;
    if (RUN > 3)
        run[3] = words.s67;
}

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

#else

// Stores this work-item's run. `row` is the offset of its row in the plane, which is a multiple of
// 16 unless RUN is 3. Mesa's vstore would write word by word.
void store_run(__global uchar *plane, int row, uint8 words)
{
    const uint at = row + (int)get_global_id(0) * 8 * RUN;
#if RUN == 3
    *(__global uint2 *)(plane + at) = words.s01;
    *(__global uint2 *)(plane + (at + 8)) = words.s23;
    *(__global uint2 *)(plane + (at + 16)) = words.s45;
#else
    *(__global uint4 *)(plane + at) = words.lo;
    if (RUN == 4)
        *(__global uint4 *)(plane + (at + 16)) = words.hi;
#endif
}

#endif
