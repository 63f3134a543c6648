// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores pixels in the output's format. defineOutput() in common/formats/kernel_formats.h selects
// the format with these macros:
//   PIXEL_BYTES   The bytes of a pixel in the first plane. A pass with no output lacks it.
//   FILLER_FIRST  Whether alpha or padding comes before the colours. It is only defined for RGB.
//   YUV_PLANES    The number of planes. It is only defined for YUV and grey.
//
// Vivante's compiler has failed on inline, attributes and array parameters, so no kernel uses them.

// The weights of red, green and blue, as common/color/adjustments.h defines them.
typedef struct {
    uint4 y; // Its last element is the luma's offset.
    uint4 u;
    uint4 v;
} YuvWeights;

// A kernel takes its settings in a constant buffer, unless its program defines this.
#ifdef SETTINGS_BY_VALUE
#define SETTINGS_SPACE const
#define SETTINGS_PARAMETER Settings by_value
#define SETTINGS (&by_value)
#else
#define SETTINGS_SPACE __constant
#define SETTINGS_PARAMETER __constant Settings *in_buffer
#define SETTINGS in_buffer
#endif

// These select an element by an index that is a constant once the functions are inlined.
#define LANE_OF_4(four, at) ((at)&2 ? ((at)&1 ? (four).w : (four).z) : (at)&1 ? (four).y : (four).x)
#define LANE_OF_8(eight, at) ((at)&4 ? LANE_OF_4((eight).hi, at) : LANE_OF_4((eight).lo, at))

// A Mali has an instruction for this, which Mesa uses only for rhadd().
int mean(int a, int b)
{
#ifdef HALVING_ADD
    return rhadd((uint)a, (uint)b);
#else
    return (a + b + 1) >> 1;
#endif
}

#ifdef PIXEL_BYTES

// Packs 8-bit channels, in memory order, into a little-endian word.
#if PIXEL_BYTES == 2
#define PACK(first, green, last) ((first) >> 3 | ((green) >> 2) << 5 | ((last) >> 3) << 11)
#elif FILLER_FIRST
#define PACK(first, green, last) (255 | (first) << 8 | (green) << 16 | (last) << 24)
#else
#define PACK(first, green, last) ((first) | (green) << 8 | (last) << 16 | -(1 << 24))
#endif

// Stores a pixel of up to eight bytes, which is given as two little-endian words. `aligned` says
// that the address is a multiple of four.
void store_pixel(OUT_SPACE uchar *out, int aligned, uint low, uint high)
{
#if PIXEL_BYTES >= 4
    if (aligned) {
        for (int word = 0; word < PIXEL_BYTES / 4; word++)
            ((OUT_SPACE uint *)out)[word] = word ? high : low;
        return;
    }
#endif
    for (int byte = 0; byte < PIXEL_BYTES; byte++)
        out[byte] = (uchar)((byte < 4 ? low : high) >> 8 * (byte & 3));
}

// A program that defines LANES has vectors of that many packed RGB pixels.
#if defined(LANES) && LANES > 1

typedef JOIN(int, LANES) lanes;

// Stores eight pixels. `aligned` says that the row starts on a multiple of 16 bytes. NVIDIA's
// vstore writes word by word, so aligned rows are written through a cast.
void store_eight(OUT_SPACE uchar *out, int aligned, int8 pixels)
{
    const uint8 p = as_uint8(pixels);
#if PIXEL_BYTES == 4
    if (aligned) {
        ((OUT_SPACE uint4 *)out)[0] = p.lo;
        ((OUT_SPACE uint4 *)out)[1] = p.hi;
    } else {
        vstore8(p, 0, (OUT_SPACE uint *)out);
    }
#elif PIXEL_BYTES == 3
    const uchar16 lo = as_uchar16(p.lo);
    const uchar16 hi = as_uchar16(p.hi);
    const uint4 head = as_uint4((uchar16)(lo.s01245689, lo.sacde, hi.s0124));
    const uint2 tail = as_uint2(hi.s5689acde);
    if (aligned) {
        ((OUT_SPACE uint2 *)out)[0] = head.lo;
        ((OUT_SPACE uint2 *)out)[1] = head.hi;
        ((OUT_SPACE uint2 *)out)[2] = tail;
    } else {
        vstore4(head, 0, (OUT_SPACE uint *)out);
        vstore2(tail, 2, (OUT_SPACE uint *)out);
    }
#else
    const uint4 words = as_uint4(convert_ushort8(p));
    if (aligned)
        *(OUT_SPACE uint4 *)out = words;
    else
        vstore4(words, 0, (OUT_SPACE uint *)out);
#endif
}

void store_lanes(OUT_SPACE uchar *out, int aligned, lanes pixels)
{
#if LANES == 8
    store_eight(out, aligned, pixels);
#elif PIXEL_BYTES == 4
    vstore16(pixels, 0, (OUT_SPACE int *)out);
#else
    store_eight(out, 0, pixels.lo);
    store_eight(out + 8 * PIXEL_BYTES, 0, pixels.hi);
#endif
}

#endif // LANES > 1

// A program that defines BLUE_FIRST has cells of 2x2 pixels in 16-bit RGB. A vector holds one
// channel of a cell, row by row.
#ifdef BLUE_FIRST

#define WEIGHTED(values, weight) ((values) * (weight) >> 16)

#ifdef YUV_PLANES
uint cell_mean(int4 values)
{
    return mean(mean(values.x, values.y), mean(values.z, values.w));
}

uint chroma(uint adds, uint subtracts)
{
    return min(128 * 256 + 128 + adds - subtracts, 65535u) >> 8;
}

// Returns a cell's U and V.
uint2 cell_chroma(int4 red, int4 green, int4 blue, SETTINGS_SPACE YuvWeights *weights)
{
    const uint r = cell_mean(red);
    const uint g = cell_mean(green);
    const uint b = cell_mean(blue);
    const uint4 u = weights->u;
    const uint4 v = weights->v;
    return (uint2)(chroma(WEIGHTED(b, u.z), WEIGHTED(r, u.x) + WEIGHTED(g, u.y)),
                   chroma(WEIGHTED(r, v.x), WEIGHTED(g, v.y) + WEIGHTED(b, v.z)));
}

// Stores the chroma of the cell whose top left pixel is `corner`. The offsets and strides are those
// of the three planes.
void store_cell_chroma(int4 red, int4 green, int4 blue, SETTINGS_SPACE YuvWeights *weights,
                       int2 corner, __global uchar *out_u, __global uchar *out_v, int4 offsets,
                       int4 strides)
{
    const uint2 both = cell_chroma(red, green, blue, weights);
    const int2 at = offsets.yz + (corner.y >> 1) * strides.yz +
                    (YUV_PLANES == 2 ? corner.x + (int2)(0, 1) : (int2)(corner.x >> 1));
    out_u[at.x] = (uchar)both.x;
    out_v[at.y] = (uchar)both.y;
}
#endif

// Returns the first four bytes of each pixel in the first plane. Here, a pixel of two bytes is
// 16-bit grey.
uint4 cell_pixels(int4 red, int4 green, int4 blue, SETTINGS_SPACE YuvWeights *weights)
{
    const uint4 r = as_uint4(red);
    const uint4 g = as_uint4(green);
    const uint4 b = as_uint4(blue);
#ifdef YUV_PLANES
    const uint4 y = weights->y;
    return (WEIGHTED(r, y.x) + WEIGHTED(g, y.y) + WEIGHTED(b, y.z) + y.w) >> 8;
#elif PIXEL_BYTES == 2
    return min(g - WEIGHTED(g, GREY_RED) - WEIGHTED(g, GREY_BLUE) + WEIGHTED(r, GREY_RED) +
                   WEIGHTED(b, GREY_BLUE),
               (uint4)(65535));
#elif PIXEL_BYTES == 8
    return 0xffff | r << 16;
#else
// This equals toByte() in common/color/adjustments.h.
#define TO_BYTES(values) (((values)*255 + 33023) >> 16)
    return as_uint4(PACK(TO_BYTES(BLUE_FIRST ? blue : red), TO_BYTES(green),
                         TO_BYTES(BLUE_FIRST ? red : blue)));
#endif
}

// Stores a cell in the first plane, as RGB or as luma. `top` is the address of its top left pixel,
// and `stride` is the distance to the next row in bytes. `whole` says whether the cell's second
// column and second row lie within the picture.
void store_cell(int4 red, int4 green, int4 blue, SETTINGS_SPACE YuvWeights *weights, int2 whole,
                OUT_SPACE uchar *top, int stride, int aligned)
{
    const uint4 low = cell_pixels(red, green, blue, weights);
    const uint4 high = as_uint4(green) | as_uint4(blue) << 16;
    store_pixel(top, aligned, low.x, high.x);
    if (whole.x)
        store_pixel(top + PIXEL_BYTES, aligned, low.y, high.y);
    if (whole.y)
        store_pixel(top + stride, aligned, low.z, high.z);
    if (whole.x && whole.y)
        store_pixel(top + stride + PIXEL_BYTES, aligned, low.w, high.w);
}

#endif // BLUE_FIRST
#endif // PIXEL_BYTES

// A program that defines WRITTEN has a code for each of those components, and comes after load.cl.
// OUT_0 to OUT_3, OUT_DEPTH and OUT_SWAPPED describe the output as its macros describe the input.
// If ELEMENT_BYTES is not 0, each code is replaced by its element from a table.
#ifdef WRITTEN

void store_code(__global uchar *row, int component, int x, int aligned, uint code,
                __global const int *elements)
{
    const int byte = x * WORD(component) + (SHIFT(component) >> 3);
#if ELEMENT_BYTES
    const uint element = elements[256 * (PLANE(component) + (SHIFT(component) >> 3)) + code];
    if (ELEMENT_BYTES == 4 && aligned) {
        ((__global uint *)row)[byte] = element;
        return;
    }
    for (int part = 0; part < ELEMENT_BYTES; part++)
        row[ELEMENT_BYTES * byte + part] = (uchar)(element >> 8 * part);
#elif OUT_DEPTH == 8
    row[byte] = (uchar)code;
#else
    const uint word = code << (SHIFT(component) & 7);
    row[byte + OUT_SWAPPED] = (uchar)word;
    row[byte + !OUT_SWAPPED] = (uchar)(word >> 8);
#endif
}

#define PACK_CODES(c) ((c).x << SHIFT(OUT_0) | (c).y << SHIFT(OUT_1) | (c).z << SHIFT(OUT_2))

// Stores column x, given each component's row. `aligned` says that the rows start on a multiple of
// four bytes.
void store_codes(__global uchar *row_0, __global uchar *row_1, __global uchar *row_2,
                 __global uchar *row_3, int x, int aligned, int4 codes,
                 __global const int *elements)
{
#ifndef PIXEL_BYTES
    if (WRITTEN & 1)
        store_code(row_0, OUT_0, x, aligned, codes.x, elements);
    if (WRITTEN & 2)
        store_code(row_1, OUT_1, x, aligned, codes.y, elements);
    if (WRITTEN & 4)
        store_code(row_2, OUT_2, x, aligned, codes.z, elements);
    if (WRITTEN & 8)
        store_code(row_3, OUT_3, x, aligned, codes.w, elements);
#else
    const uint4 c = as_uint4(codes);
#if PIXEL_BYTES == 8
    const uint2 words = c.wy | c.xz << 16;
#elif PIXEL_BYTES == 2
    const uint2 words = PACK(c.z, c.y, c.x);
#else
    const uint2 words = PACK_CODES(c) | (WRITTEN & 8 ? c.w : 255u) << (FILLER_FIRST ? 0 : 24);
#endif
    store_pixel(row_0 + x * PIXEL_BYTES, aligned, words.x, words.y);
#endif
}

#if defined(PIXEL_BYTES) && PIXEL_BYTES == 3
// Stores four pixels, or only `count` if that is less.
void store_four(__global uchar *out, int aligned, int count, uint4 pixels)
{
    if (aligned && count >= 4) {
        ((__global uint *)out)[0] = pixels.x | pixels.y << 24;
        ((__global uint *)out)[1] = pixels.y >> 8 | pixels.z << 16;
        ((__global uint *)out)[2] = pixels.z >> 16 | pixels.w << 8;
        return;
    }
    for (int x = 0; x < min(count, 4); x++, pixels = pixels.yzwx)
        store_pixel(out + 3 * x, 0, pixels.x, 0);
}
#endif

#endif // WRITTEN
