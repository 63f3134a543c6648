// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts whole frames of bytes on GPUs, from packed RGB or from 4:2:2 or 4:2:0, and gives
// the bytes of scale.cl. A work-item takes a run of 8 pixels, in one row of RGB output or in two
// rows of YUV. common/chain/fast/reformat_kernel.cpp defines the macros.
//
// IN_WORD and PIXEL_BYTES are the bytes in a word of luma, or in a pixel of RGB. The macros that
// end in CHROMA_WORD are the same for chroma, and are 0 for RGB. IN_0 to IN_2 and OUT_0 to OUT_2
// say which byte of its word each component is. IN_HALVED and OUT_HALVED say that two rows share
// their chroma. COSITED is about the output's x. ORDER makes a pixel of RGB output with
// pick_bytes().

// A row's run has its luma in x and y, U in z and V in w. Each word has four samples. It is no
// struct, because Oclgrind 21.10 cannot run a function that returns one.
typedef uint4 Yuv;

#if IN_CHROMA_WORD

// Returns this byte of each of the run's first four words.
uint gather(uint4 run, int word_bytes, uint byte)
{
    if (word_bytes == 1)
        return run.x;
    if (word_bytes == 2)
        return pick_bytes(run.x, run.y, 0x6420 + 0x1111 * byte);
    return pick_bytes(pick_bytes(run.x, run.y, 0x40 + 0x11 * byte),
                      pick_bytes(run.z, run.w, 0x40 + 0x11 * byte), 0x5410);
}

// `rows` has the offset of the row in each component's plane.
Yuv load_yuv(__global const uchar *luma, __global const uchar *u, __global const uchar *v,
             int4 rows, int run)
{
    const uint4 lumas = load_run(luma, rows.x, run, 8 * IN_WORD);
    const uint4 us = IN_CHROMA_WORD == 4 ? lumas : load_run(u, rows.y, run, 4 * IN_CHROMA_WORD);
    const uint4 vs = IN_CHROMA_WORD > 1 ? us : load_run(v, rows.z, run, 4);
    Yuv yuv;
    yuv.xy = (uint2)(gather(lumas, IN_WORD, IN_0),
                     gather(IN_WORD == 1 ? lumas.yyyy : lumas.zwzw, IN_WORD, IN_0));
    yuv.z = gather(us, IN_CHROMA_WORD, IN_1);
    yuv.w = gather(vs, IN_CHROMA_WORD, IN_2);
    return yuv;
}

#else

// Returns a word for each pixel. If a pixel has three bytes, the fourth has no meaning.
uint8 load_pixels(__global const uchar *plane, int row, int run)
{
    if (IN_WORD == 4)
        return (uint8)(load_run(plane, row, 2 * run, 16), load_run(plane, row, 2 * run + 1, 16));
    const uint2 a = load_run(plane, row, 3 * run, 8).xy;
    const uint2 b = load_run(plane, row, 3 * run + 1, 8).xy;
    const uint2 c = load_run(plane, row, 3 * run + 2, 8).xy;
    return (uint8)(a.x, pick_bytes(a.x, a.y, 0x543), pick_bytes(a.y, b.x, 0x432), b.x >> 8, b.y,
                   pick_bytes(b.y, c.x, 0x543), pick_bytes(c.x, c.y, 0x432), c.y >> 8);
}

// Returns the sum of a pixel's bytes, each times its 16-bit weight.
int weigh(uint pixel, int2 weights)
{
#if PTX >= 7
    int sum;
    asm("dp2a.lo.s32.u32 %0, %1, %2, 0;" : "=r"(sum) : "r"(weights.x), "r"(pixel));
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights.y), "r"(pixel));
    return sum;
#else
    const int4 products = convert_int4(as_uchar4(pixel)) * convert_int4(as_short4(weights));
    return products.x + products.y + products.z + products.w;
#endif
}

int4 weigh_four(uint4 pixels, int2 weights)
{
    return (int4)(weigh(pixels.x, weights), weigh(pixels.y, weights), weigh(pixels.z, weights),
                  weigh(pixels.w, weights));
}

// Returns four times the filtered values of a row's four chroma samples. `before` is the value to
// the left of the run.
int4 filter_chroma(int8 values, int before)
{
    return COSITED ? (int4)(before, values.odd.xyz) + 2 * values.even + values.odd
                   : 2 * (values.even + values.odd);
}

// Returns the weighted sums of the chroma samples, for the upper row and for the lower one. If the
// rows share their chroma, only the total of the two counts.
int8 weigh_chroma(uint8 top, uint8 bottom, uint2 before, int2 weights)
{
#if PTX >= 7
#define WEIGHED(row, left)                                                                         \
    filter_chroma((int8)(weigh_four(row.lo, weights), weigh_four(row.hi, weights)),                \
                  weigh(left, weights))
    return (int8)(WEIGHED(top, before.x), WEIGHED(bottom, before.y));
#else
    // Other GPUs multiply slowly, so they filter first. A word holds two bytes, with room for sums.
#define FILTERED(row, left, shift)                                                                 \
    filter_chroma(as_int8(row >> shift & 0x00ff00ffu), left >> shift & 0x00ff00ff)
    int8 even = (int8)(FILTERED(top, before.x, 0), FILTERED(bottom, before.y, 0));
    int8 odd = (int8)(FILTERED(top, before.x, 8), FILTERED(bottom, before.y, 8));
    if (OUT_HALVED) {
        even = (int8)(even.lo + even.hi, (int4)(0));
        odd = (int8)(odd.lo + odd.hi, (int4)(0));
    }
    const int4 each = convert_int4(as_short4(weights));
    return (even & 0xffff) * each.x + (odd & 0xffff) * each.y + (even >> 16) * each.z +
           (odd >> 16) * each.w;
#endif
}

// A formula has the weights in x and y, and then the bias and the shift. The sums are of working
// samples.
uint codes_of(int4 sums, int4 formula)
{
    return clamp_to_bytes((sums + formula.z) >> formula.w);
}

uint2 luma_of(uint8 pixels, int4 formula)
{
    return (uint2)(codes_of(128 * weigh_four(pixels.lo, formula.xy), formula),
                   codes_of(128 * weigh_four(pixels.hi, formula.xy), formula));
}

uint2 chroma_of(uint8 top, uint8 bottom, uint2 before, int4 formula)
{
    const int8 sums = weigh_chroma(top, bottom, before, formula.xy);
    return OUT_HALVED ? (uint2)(codes_of(16 * (sums.lo + sums.hi), formula))
                      : (uint2)(codes_of(32 * sums.lo, formula), codes_of(32 * sums.hi, formula));
}

uint pixel_before(__global const uchar *plane, int row, int run)
{
    if (!COSITED)
        return 0;
    const uint word = load_run(plane, row, max(2 * IN_WORD * run - 1, 0), 4).x;
    return IN_WORD == 3 && run > 0 ? word >> 8 : word;
}

#endif

uint2 interleave(uint first, uint second)
{
    return (uint2)(pick_bytes(first, second, 0x5140), pick_bytes(first, second, 0x7362));
}

// A row of 4:2:0 that has no chroma of its own passes 0 for `with_chroma`.
void store_yuv(__global uchar *luma, __global uchar *u, __global uchar *v, int4 rows, int run,
               Yuv yuv, int with_chroma)
{
#define RUN_AT(type, plane, row)                                                                   \
    *(__global type *)((plane) + (uint)((row) + run * (int)sizeof(type)))
    const uint2 pairs = OUT_1 < OUT_2 ? interleave(yuv.z, yuv.w) : interleave(yuv.w, yuv.z);
    if (OUT_CHROMA_WORD == 4) {
        RUN_AT(uint4, luma, rows.x) =
            OUT_0 == 0 ? (uint4)(interleave(yuv.x, pairs.x), interleave(yuv.y, pairs.y))
                       : (uint4)(interleave(pairs.x, yuv.x), interleave(pairs.y, yuv.y));
        return;
    }
    RUN_AT(uint2, luma, rows.x) = yuv.xy;
    if (!with_chroma)
        return;
    if (OUT_CHROMA_WORD == 2) {
        RUN_AT(uint2, u, rows.y) = pairs;
    } else {
        RUN_AT(uint, u, rows.y) = yuv.z;
        RUN_AT(uint, v, rows.z) = yuv.w;
    }
}

// Returns the rounded mean of each pair of bytes.
uint mean(uint a, uint b)
{
    return (a | b) - (((a ^ b) & 0xfefefefe) >> 1);
}

// There is a buffer, an offset and a stride for each component.
__kernel void reformat(__global const uchar *in_0, __global const uchar *in_1,
                       __global const uchar *in_2, __global uchar *out_0, __global uchar *out_1,
                       __global uchar *out_2, int4 in_offsets, int4 in_strides, int4 out_offsets,
                       int4 out_strides, int4 luma_formula, int4 u_formula, int4 v_formula,
                       int2 size)
{
#if OUT_CHROMA_WORD
    OR_PREVIOUS(in_1, in_0);
    OR_PREVIOUS(in_2, in_1);
    OR_PREVIOUS(out_1, out_0);
    OR_PREVIOUS(out_2, out_1);
    const int run = get_global_id(0);
    const int y = 2 * (int)get_global_id(1);
    if (8 * run >= size.x || y >= size.y)
        return;
#define ROWS(side, row, halved)                                                                    \
    side##_0, side##_1, side##_2,                                                                  \
        side##_offsets + side##_strides *(int4)(row, (row) >> (halved), (row) >> (halved), 0)

#if IN_CHROMA_WORD
    Yuv top = load_yuv(ROWS(in, y, IN_HALVED), run);
    const Yuv bottom = load_yuv(ROWS(in, y + 1, IN_HALVED), run);
    if (OUT_HALVED > IN_HALVED) {
        top.z = mean(top.z, bottom.z);
        top.w = mean(top.w, bottom.w);
    }
#else
    const int2 rows = in_offsets.x + in_strides.x * (y + (int2)(0, 1));
    const uint8 upper = load_pixels(in_0, rows.x, run);
    const uint8 lower = load_pixels(in_0, rows.y, run);
    const uint2 before = (uint2)(pixel_before(in_0, rows.x, run), pixel_before(in_0, rows.y, run));
    const uint2 u = chroma_of(upper, lower, before, u_formula);
    const uint2 v = chroma_of(upper, lower, before, v_formula);
    const Yuv top = (Yuv)(luma_of(upper, luma_formula), u.x, v.x);
    const Yuv bottom = (Yuv)(luma_of(lower, luma_formula), u.y, v.y);
#endif
    store_yuv(ROWS(out, y, OUT_HALVED), run, top, 1);
    store_yuv(ROWS(out, y + 1, OUT_HALVED), run, bottom, !OUT_HALVED);

#else
    const int y = min((int)get_global_id(1), size.y - 1);
    const int run = min((int)get_global_id(0), (size.x >> 3) - 1);
    const uint8 in = load_pixels(in_0, in_offsets.x + in_strides.x * y, run);
#define OUT(index) pick_bytes(in.s##index, 255, ORDER)
#if PIXEL_BYTES == 4
    const uint8 words = (uint8)(OUT(0), OUT(1), OUT(2), OUT(3), OUT(4), OUT(5), OUT(6), OUT(7));
#else
    const uint8 words =
        (uint8)(pick_bytes(OUT(0), OUT(1), 0x4210), pick_bytes(OUT(1), OUT(2), 0x5421),
                pick_bytes(OUT(2), OUT(3), 0x6542), pick_bytes(OUT(4), OUT(5), 0x4210),
                pick_bytes(OUT(5), OUT(6), 0x5421), pick_bytes(OUT(6), OUT(7), 0x6542), 0u, 0u);
#endif
#if STAGED
    __local uint2 staging[MAX_ITEMS * RUN];
    stage_run(staging, words);
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((int)get_global_id(1) < size.y)
        store_runs(staging, out_0 + (out_offsets.x + out_strides.x * y), size.x);
#else
    if ((int)get_global_id(1) == y && (int)get_global_id(0) == run)
        store_run(out_0, out_offsets.x + out_strides.x * y, words);
#endif
#endif
}
