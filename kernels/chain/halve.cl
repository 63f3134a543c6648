// SPDX-License-Identifier: LGPL-2.1-or-later
// Halves up to 16 pictures in one launch, as common/chain/fast/halve.cpp does. It is for large
// GPUs, where one picture takes less time than its launch.
//
// PLANES is the number of planes. CHROMA_X and CHROMA_Y are the shifts of those after the first,
// and CHROMA_BYTES the bytes in each of their samples.

// The first three numbers of `in`, `strides` and `out` follow the planes.
typedef struct {
    int4 in;      // These are offsets, and then the index of the buffer.
    int4 strides; // These are the input's.
    int4 out;     // These are offsets.
    int4 size; // This has the output's size, and the right sample's quarters for luma and chroma.
} Picture;

int of_plane(int4 numbers, int plane)
{
    return plane == 0 ? numbers.x : plane == 1 ? numbers.y : numbers.z;
}

// Returns two bytes for each word of the rows. Each half of a word holds one sum.
uint4 halve_words(uint4 top, uint4 bottom, uint quarters, bool pairs)
{
    const uint4 even = (top & 0xff00ff) + (bottom & 0xff00ff);
    const uint4 odd = (top >> 8 & 0xff00ff) + (bottom >> 8 & 0xff00ff);
    const uint4 left = pairs ? (even & 0xffff) + (odd << 16) : even;
    const uint4 right = pairs ? (even >> 16) + (odd & 0xffff0000) : odd;
    const uint4 means = (left * (4 - quarters) + right * quarters + 0x40004) >> 3 & 0xff00ff;
    return (means + (means >> 8)) & 0xffff;
}

#define FOUR(macro, a, b, c, d) macro(a) macro(b) macro(c) macro(d)
#define EACH_INPUT(macro)                                                                          \
    FOUR(macro, 0, 1, 2, 3)                                                                        \
    FOUR(macro, 4, 5, 6, 7) FOUR(macro, 8, 9, 10, 11) FOUR(macro, 12, 13, 14, 15)
#define INPUT_PARAMETER(index) __global const uchar *in_##index,
#define CHOOSE_INPUT(index) in = picture.in.w == index ? in_##index : in;

// These describe a work-item's rows. Those of luma come first.
#define ROWS ((1 << CHROMA_Y) + PLANES - 1)
#define PLANE_OF(row) max(row + 1 - (1 << CHROMA_Y), 0)
#define Y_OF(row) (PLANE_OF(row) == 0 ? (y << CHROMA_Y) + row : y)
#define HAS_RUN(row) (x < (PLANE_OF(row) == 0 ? picture.size.x : chroma_bytes))

// A work-item makes eight bytes in each of the rows that share a row of chroma. `strides` are the
// output's, and then the number of work-items down a picture.
__kernel void halve(EACH_INPUT(INPUT_PARAMETER) __global uchar *out, __constant Picture *pictures,
                    int4 strides, int count)
{
    const int index = (uint)get_global_id(1) / (uint)strides.w;
    const int x = 8 * (int)get_global_id(0);
    const int y = (int)get_global_id(1) - index * strides.w;
    if (index >= count)
        return;
    const Picture picture = pictures[index];
    __global const uchar *in = in_0;
    EACH_INPUT(CHOOSE_INPUT)
    if (y << CHROMA_Y >= picture.size.y)
        return;

    // All loads come before the first store, so that they wait for memory together. A row that is
    // too short for this work-item is read at its start.
    const int chroma_bytes = (picture.size.x >> CHROMA_X) * CHROMA_BYTES;
    uint4 means[ROWS];
    for (int row = 0; row < ROWS; row++) {
        const int plane = PLANE_OF(row);
        const int stride = of_plane(picture.strides, plane);
        __global const uchar *from = in + (of_plane(picture.in, plane) + 2 * Y_OF(row) * stride +
                                           (HAS_RUN(row) ? 2 * x : 0));
        means[row] = halve_words(
            *(__global const uint4 *)from, *(__global const uint4 *)(from + stride),
            plane == 0 ? picture.size.z : picture.size.w, CHROMA_BYTES == 2 && plane != 0);
    }
    for (int row = 0; row < ROWS; row++) {
        const int at =
            of_plane(picture.out, PLANE_OF(row)) + Y_OF(row) * of_plane(strides, PLANE_OF(row)) + x;
        if (HAS_RUN(row))
            *(__global uint2 *)(out + at) = means[row].even + (means[row].odd << 16);
    }
}
