// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts YUV to RGB with four bytes a pixel, and turns it by a quarter, on large GPUs. A
// work-item takes a run from each of four rows, and so has four neighbouring pixels for each of
// eight output rows. The work-items of a group then read and write whole pieces of memory, with no
// local memory.

// `flips` says whether the output's x and y run against the input's axes.
__kernel void yuv_to_rgb_turned(__global const uchar *luma_plane, __global const uchar *a_plane,
                                __global const uchar *b_plane, __global uchar *out_plane,
                                int4 gains, int4 biases, int4 offsets, int4 strides, int4 picture,
                                int2 flips)
{
    const int down = 4 * (int)get_global_id(0);
    const int across = 8 * (int)get_global_id(1);
    if (down >= picture.w || across >= picture.z)
        return;
    OR_PREVIOUS(a_plane, luma_plane);
    OR_PREVIOUS(b_plane, a_plane);
    const int run = (picture.x + across) >> 3;
    const int top = picture.y + down;
    const int chroma_bytes = (8 >> CHROMA_SHIFT_X) * CHROMA_WORD;

    uint8 pixels[4];
#pragma unroll
    for (int row = 0; row < 4; row++) {
        const int tap = (top >> CHROMA_SHIFT_Y) + (row >> CHROMA_SHIFT_Y);
        const int4 rows = offsets + strides * (int4)(top + row, tap, tap, 0);
        const uint4 lumas = load_run(luma_plane, rows.s0, run, 8 * LUMA_WORD);
        const uint4 a_run = PLANES == 1 ? lumas : load_run(a_plane, rows.s1, run, chroma_bytes);
        const uint4 b_run = PLANES < 3 ? a_run : load_run(b_plane, rows.s2, run, chroma_bytes);
        pixels[row] = (uint8)(convert_four(lumas, a_run, b_run, 0, gains, biases),
                              convert_four(lumas, a_run, b_run, 4, gains, biases));
    }

    const int step = flips.y ? -strides.s3 : strides.s3;
    const int first = offsets.s3 + strides.s3 * (flips.y ? picture.z - 1 - across : across) +
                      4 * (flips.x ? picture.w - 4 - down : down);
#define STORE_COLUMN(at)                                                                           \
    {                                                                                              \
        const uint4 column =                                                                       \
            (uint4)(pixels[0].s##at, pixels[1].s##at, pixels[2].s##at, pixels[3].s##at);           \
        *(__global uint4 *)(out_plane + (uint)(first + (at)*step)) =                               \
            flips.x ? column.wzyx : column;                                                        \
    }
    STORE_COLUMN(0)
    STORE_COLUMN(1)
    STORE_COLUMN(2)
    STORE_COLUMN(3)
    STORE_COLUMN(4)
    STORE_COLUMN(5)
    STORE_COLUMN(6)
    STORE_COLUMN(7)
}
