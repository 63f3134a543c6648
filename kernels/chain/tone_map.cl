// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes 4:2:0 of 10 bits to 4:2:0 of 8 bits in another colour space, on GPUs. A work-item takes 4x2
// pixels in whole words, so all rows must be aligned.
//
// IN_SHIFT is the position of a sample in its 16 bits. IN_PAIRS and OUT_PAIRS say that U and V
// share a plane, and V_FIRST that V comes first in the output's. COSITED_X and COSITED_Y hold for
// both frames.

#define SAMPLES_OF(words) ((convert_int4(words) >> IN_SHIFT & 1023) << 5)

int4 load_four(__global const uchar *plane, int row, int run)
{
    return SAMPLES_OF(as_ushort4(load_run(plane, row, run, 8).lo));
}

// Returns the luma at the sites of two chroma samples, times 4. The row has been loaded but for the
// pixel before it.
int2 at_sites(__global const uchar *plane, int row, int run, int4 luma)
{
#if COSITED_X
    const int before = load_run(plane, row, max(4 * run - 1, 0), 2).x >> IN_SHIFT & 1023;
    return (int2)(before << 5, luma.y) + 2 * luma.even + luma.odd;
#else
    return 2 * (luma.even + luma.odd);
#endif
}

// A formula has three weights, and then a bias that also rounds the sum to a code.
uchar to_code(int3 rgb, int4 formula, int shift)
{
    return (uchar)min(
        (formula.x * rgb.x + formula.y * rgb.y + formula.z * rgb.z + formula.w) >> shift, 255);
}

uchar4 map_luma(__global const uchar *curves, int4 luma, int4 chroma, int4 formula, int shift)
{
#define LUMA(sample, pair) to_code(map_color(curves, (int3)(sample, pair)), formula, shift)
    return (uchar4)(LUMA(luma.x, chroma.lo), LUMA(luma.y, chroma.lo), LUMA(luma.z, chroma.hi),
                    LUMA(luma.w, chroma.hi));
}

__kernel void tone_map(__global const uchar *restrict in_0, __global const uchar *restrict in_1,
                       __global const uchar *restrict in_2, __global uchar *out_0,
                       __global uchar *out_1, __global uchar *out_2,
                       __global const uchar *restrict curves, int4 in_offsets, int4 in_strides,
                       int4 out_offsets, int4 out_strides, int4 y_formula, int4 u_formula,
                       int4 v_formula, int4 shifts, int2 size)
{
    const int run = get_global_id(0);
    const int pair = get_global_id(1);
    if (run >= size.x || pair >= size.y)
        return;
    OR_PREVIOUS(in_1, in_0);
    OR_PREVIOUS(in_2, in_1);
    OR_PREVIOUS(out_1, out_0);
    OR_PREVIOUS(out_2, out_1);
    const int4 from = in_offsets + in_strides * (int4)(2 * pair, pair, pair, 0);
    const int4 top = load_four(in_0, from.x, run);
    const int4 bottom = load_four(in_0, from.x + in_strides.x, run);
#if IN_PAIRS
    const int4 chroma = load_four(in_1, from.y, run);
#else
    const uint2 planes =
        (uint2)(load_run(in_1, from.y, run, 4).x, load_run(in_2, from.z, run, 4).x);
    const int4 chroma = SAMPLES_OF(as_ushort4(planes).xzyw);
#endif
    int2 sited = at_sites(in_0, from.x + in_strides.x, run, bottom);
#if COSITED_Y
    const int above = from.x - min(pair, 1) * in_strides.x;
    sited += at_sites(in_0, above, run, load_four(in_0, above, run));
#else
    sited *= 2;
#endif
    sited = (sited + 2 * at_sites(in_0, from.x, run, top)) >> 4;

    const uchar4 upper = map_luma(curves, top, chroma, y_formula, shifts.x);
    const uchar4 lower = map_luma(curves, bottom, chroma, y_formula, shifts.x);
    const int3 left = map_color(curves, (int3)(sited.x, chroma.lo));
    const int3 right = map_color(curves, (int3)(sited.y, chroma.hi));
    const uchar4 codes =
        (uchar4)(to_code(left, u_formula, shifts.y), to_code(left, v_formula, shifts.z),
                 to_code(right, u_formula, shifts.y), to_code(right, v_formula, shifts.z));

    const int4 to = out_offsets + out_strides * (int4)(2 * pair, pair, pair, 0);
    *(__global uchar4 *)(out_0 + (uint)(to.x + 4 * run)) = upper;
    *(__global uchar4 *)(out_0 + (uint)(to.x + out_strides.x + 4 * run)) = lower;
#if OUT_PAIRS
    *(__global uchar4 *)(out_1 + (uint)(to.y + 4 * run)) = V_FIRST ? codes.yxwz : codes;
#else
    *(__global uchar2 *)(out_1 + (uint)(to.y + 2 * run)) = codes.even;
    *(__global uchar2 *)(out_2 + (uint)(to.z + 2 * run)) = codes.odd;
#endif
}
