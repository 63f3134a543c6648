// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts YUV to RGB, in OpenCL C 1.1 for the embedded profile. common/chain/fast/yuv_rows.h and
// common/color/yuv_to_rgb.h define the arithmetic and its terms.
// common/chain/fast/yuv_to_rgb_kernel.cpp defines the macros for the input format and the width of
// a vector.

#define NEUTRAL_CHROMA 16384

// These steps are the same for one pixel and for a vector of them.
#define SCALED(word, shift) ((((word) >> (shift)) & ((1 << DEPTH) - 1)) << (15 - DEPTH))
#define MULTIPLY_ADD(sample, gain, bias) (((sample) * (gain) + (bias)) >> 15)
#define MULTIPLY(sample, gain) MULTIPLY_ADD(sample, gain, 16384)
#define BLEND(from, to, eighths) ((from) + ((((to) - (from)) * (eighths)) >> 3))
// Oclgrind 21.10 misreads scalar bounds on an integer vector.
#define CHANNEL(type, sum) clamp((sum) >> 5, (type)(0), (type)(255))
#define PIXEL(type, luma, a, b)                                                                    \
    PACK(CHANNEL(type, (luma) + MULTIPLY_ADD(a, gains.s0, biases.s0)),                             \
         CHANNEL(type, (luma) + MULTIPLY(a, gains.s1) + MULTIPLY_ADD(b, gains.s2, biases.s1)),     \
         CHANNEL(type, (luma) + MULTIPLY_ADD(b, gains.s3, biases.s2)))
#define EIGHTHS_X(x, cosited)                                                                      \
    ((((x) & ((1 << CHROMA_SHIFT_X) - 1)) << (3 - CHROMA_SHIFT_X)) -                               \
     ((cosited) ? 0 : 4 - (4 >> CHROMA_SHIFT_X)))

// Returns the chroma row for row y, the neighbouring chroma row, and the neighbour's weight in
// eighths.
int3 chroma_rows(int y, int interlaced, int last_row, int cosited)
{
#if CHROMA_SHIFT_Y
    const int field = y & interlaced;
    const int field_y = y >> interlaced;
    const int row = ((field_y >> 1) << interlaced) + field;
    const int site = interlaced ? 1 + 2 * field : 2;
    const int eighths = 4 * (field_y & 1) - (cosited ? 0 : site);
    const int step = 1 + interlaced;
    const int lowest = min(field, last_row);
    const int highest = last_row - ((last_row - lowest) & interlaced);
    return (int3)(min(row, highest), clamp(row + (eighths < 0 ? -step : step), lowest, highest),
                  max(eighths, -eighths));
#else
    return (int3)(y, y, 0);
#endif
}

// These functions convert one pixel at a time, and load single bytes. They serve edges and
// unaligned rows, and on a small GPU every frame that yuv_to_rgb_wide.cl does not take.

int load_sample(__global const uchar *word, int shift)
{
    __global const uchar *bytes = word + (shift >> 3);
    return SCALED(DEPTH == 8 ? bytes[0] : bytes[0] | bytes[1] << 8, shift & 7);
}

// `neighbour` has the distance to the neighbouring row in bytes, and that row's weight in eighths.
int load_column(__global const uchar *row, int shift, int index, int2 neighbour)
{
    __global const uchar *word = row + index * CHROMA_WORD;
    const int own = load_sample(word, shift);
#if LINEAR && CHROMA_SHIFT_Y
    return BLEND(own, load_sample(word + neighbour.x, shift), neighbour.y);
#else
    return own;
#endif
}

int load_chroma(__global const uchar *row, int shift, int x, int2 neighbour, int4 chroma)
{
#if CHROMA_WORD == 0
    return NEUTRAL_CHROMA;
#else
    const int index = x >> CHROMA_SHIFT_X;
    const int own = load_column(row, shift, index, neighbour);
#if LINEAR
    const int eighths = EIGHTHS_X(x, chroma.z);
    const int beside = clamp(index + (eighths < 0 ? -1 : 1), 0, chroma.x);
    return BLEND(own, load_column(row, shift, beside, neighbour), max(eighths, -eighths));
#else
    return own;
#endif
#endif
}

int convert_pixel(__global const uchar *luma_row, __global const uchar *a_row,
                  __global const uchar *b_row, int x, int3 neighbour, int4 chroma, int4 gains,
                  int4 biases)
{
    const int luma = MULTIPLY(load_sample(luma_row + x * LUMA_WORD, LUMA_SHIFT), biases.s3);
    const int a = load_chroma(a_row, A_SHIFT, x, neighbour.xz, chroma);
    const int b = load_chroma(b_row, B_SHIFT, x, neighbour.yz, chroma);
    return PIXEL(int, luma, a, b);
}

// These functions load LANES pixels at a time, by words.
#if LANES > 1

#define WORD_1 uchar
#define WORD_2 ushort
#define WORD_4 uint
#define LOAD_WORDS(count, bytes, address)                                                          \
    JOIN(convert_uint, count)(JOIN(vload, count)(0, (__global const JOIN(WORD_, bytes) *)(address)))
#define LOAD_SAMPLES(count, bytes, address, shift)                                                 \
    JOIN(as_int, count)(SCALED(LOAD_WORDS(count, bytes, address), (uint)(shift)))

// SAMPLES is the number of chroma samples in a vector, and SPREAD is the swizzle that gives each
// lane its sample.
#if LANES == 8
#define LANE_INDEX (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#define SAMPLES_0 8
#define SAMPLES_1 4
#define SAMPLES_2 2
#define SPREAD_0 s01234567
#define SPREAD_1 s00112233
#define SPREAD_2 s00001111
#else
#define LANE_INDEX (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SAMPLES_0 16
#define SAMPLES_1 8
#define SAMPLES_2 4
#define SPREAD_0 s0123456789abcdef
#define SPREAD_1 s0011223344556677
#define SPREAD_2 s0000111122223333
#endif
#define SAMPLES JOIN(SAMPLES_, CHROMA_SHIFT_X)
#define SPREAD JOIN(SPREAD_, CHROMA_SHIFT_X)

#if CHROMA_WORD != 0
lanes load_columns(__global const uchar *word, int shift, int2 neighbour)
{
    JOIN(int, SAMPLES) own = LOAD_SAMPLES(SAMPLES, CHROMA_WORD, word, shift);
#if LINEAR && CHROMA_SHIFT_Y
    own = BLEND(own, LOAD_SAMPLES(SAMPLES, CHROMA_WORD, word + neighbour.x, shift), neighbour.y);
#endif
    return own.SPREAD;
}
#endif

lanes load_chromas(__global const uchar *row, int shift, int x, int2 neighbour, int4 chroma)
{
#if CHROMA_WORD == 0
    return (lanes)(NEUTRAL_CHROMA);
#else
    __global const uchar *word = row + (x >> CHROMA_SHIFT_X) * CHROMA_WORD;
    const lanes own = load_columns(word, shift, neighbour);
#if LINEAR
    const lanes eighths = EIGHTHS_X(LANE_INDEX, chroma.z);
    const lanes beside = eighths < 0 ? load_columns(word - CHROMA_WORD, shift, neighbour)
                                     : load_columns(word + CHROMA_WORD, shift, neighbour);
    return BLEND(own, beside, max(eighths, -eighths));
#else
    return own;
#endif
#endif
}

#endif // LANES > 1

// gains, biases     See KernelMatrix in common/formats/kernel_formats.h.
// offsets, strides  These are for luma, a, b and the output, in bytes.
// picture           It has x, y, width and height.
// chroma            It has the last column, the last row, and whether x and y are cosited.
// vectors           It says whether the rows are aligned well enough for vectors.
__kernel void yuv_to_rgb(__global const uchar *luma_plane, __global const uchar *a_plane,
                         __global const uchar *b_plane, __global uchar *out_plane, int4 gains,
                         int4 biases, int4 offsets, int4 strides, int4 picture, int4 chroma,
                         int interlaced, int vectors)
{
    const int out_y = get_global_id(1);
    if (out_y >= picture.w)
        return;
    OR_PREVIOUS(a_plane, luma_plane);
    OR_PREVIOUS(b_plane, a_plane);

    const int y = picture.y + out_y;
    const int3 tap = chroma_rows(y, interlaced, chroma.y, chroma.w);
    const int4 rows = offsets + strides * (int4)(y, tap.x, tap.x, out_y);
    __global const uchar *luma_row = luma_plane + rows.s0;
    __global const uchar *a_row = a_plane + rows.s1;
    __global const uchar *b_row = b_plane + rows.s2;
    const int3 neighbour = (int3)((tap.y - tap.x) * strides.s12, tap.z);

    // This work-item converts the columns from x up to `end` of the stored frame.
    const int first = get_global_id(0) * (ROW_LOOP ? SPAN : LANES);
    const int end = picture.x + min(first + (ROW_LOOP ? SPAN : LANES), picture.z);
    int x = picture.x + first;
    __global uchar *target = out_plane + rows.s3 + first * PIXEL_BYTES;
#if DSP
    __local uint4 staging[SPAN * PIXEL_BYTES / 16];
    __local uchar *out = (__local uchar *)staging;
#else
    __global uchar *out = target;
#endif

#if LANES > 1
    // Interpolation reads one chroma sample beyond each end of a vector.
    const int vector_end = !vectors ? 0 : LINEAR ? min(end, chroma.x << CHROMA_SHIFT_X) : end;
    const int vector_begin = LINEAR ? min(max(x, picture.x ? 0 : LANES), end) : x;
    for (; x < vector_begin; x++, out += PIXEL_BYTES)
        store_pixel(out, 0,
                    convert_pixel(luma_row, a_row, b_row, x, neighbour, chroma, gains, biases), 0);

    for (; x + LANES <= vector_end; x += LANES, out += LANES * PIXEL_BYTES) {
        const lanes luma = MULTIPLY(
            LOAD_SAMPLES(LANES, LUMA_WORD, luma_row + x * LUMA_WORD, LUMA_SHIFT), biases.s3);
        const lanes a = load_chromas(a_row, A_SHIFT, x, neighbour.xz, chroma);
        const lanes b = load_chromas(b_row, B_SHIFT, x, neighbour.yz, chroma);
        store_lanes(out, (rows.s3 & 15) == 0, PIXEL(lanes, luma, a, b));
    }
#endif
    for (; x < end; x++, out += PIXEL_BYTES)
        store_pixel(out, 0,
                    convert_pixel(luma_row, a_row, b_row, x, neighbour, chroma, gains, biases), 0);
#if DSP
    send(target, staging, (end - picture.x - first) * PIXEL_BYTES);
#endif
}
