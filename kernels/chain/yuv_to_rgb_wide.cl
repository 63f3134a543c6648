// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts YUV to RGB on large GPUs, with nearest chroma. A run is 8 consecutive pixels, and the
// rows must consist of whole, aligned runs.

// Returns a sample as it is stored. The gains are scaled instead.
int sample_at(uint4 run, int bit)
{
    const uint word = bit < 32 ? run.x : bit < 64 ? run.y : bit < 96 ? run.z : run.w;
    return DEPTH == 8 ? pick_bytes(word, 0, 0x4440 + bit % 32 / 8)
                      : word >> bit % 32 & ((1 << DEPTH) - 1);
}

// This is MULTIPLY_ADD without its last shift, so that the luma's product can be added before it is
// rounded.
#define TERM(sample, gain, bias) (((sample) * (gain) + ((bias)*32768 + 16384)) & -32768)

// The arguments are those of yuv_to_rgb().
__kernel void yuv_to_rgb_wide(__global const uchar *luma_plane, __global const uchar *a_plane,
                              __global const uchar *b_plane, __global uchar *out_plane,
                              __constant Settings *settings, int4 offsets, int4 strides,
                              int4 picture, int4 chroma, int interlaced, int vectors)
{
    __local uint2 staging[MAX_ITEMS * RUN];
    OR_PREVIOUS(a_plane, luma_plane);
    OR_PREVIOUS(b_plane, a_plane);
    const int out_y = min((int)get_global_id(1), picture.w - 1);
    const int y = picture.y + out_y;
    const int run = (picture.x >> 3) + min((int)get_global_id(0), (picture.z >> 3) - 1);
    const int tap = chroma_rows(y, interlaced, chroma.y, chroma.w).x;
    const int4 rows = offsets + strides * (int4)(y, tap, tap, out_y);

    // Components that share a plane share its load.
    const uint4 lumas = load_run(luma_plane + rows.s0, run, 8 * LUMA_WORD);
    const uint4 a_run =
        PLANES == 1 ? lumas : load_run(a_plane + rows.s1, run, SAMPLES * CHROMA_WORD);
    const uint4 b_run =
        PLANES < 3 ? a_run : load_run(b_plane + rows.s2, run, SAMPLES * CHROMA_WORD);

    const int4 biases = settings->biases;
    const int4 scaled = settings->gains * (1 << (15 - DEPTH));
    int bytes[8 * PIXEL_BYTES];
#pragma unroll
    for (int x = 0; x < 8; x++) {
        const int bit = (x >> CHROMA_SHIFT_X) * 8 * CHROMA_WORD;
        const int a = CHROMA_WORD ? sample_at(a_run, bit + A_SHIFT) : 1 << (DEPTH - 1);
        const int b = CHROMA_WORD ? sample_at(b_run, bit + B_SHIFT) : 1 << (DEPTH - 1);
        const int3 terms = (int3)(TERM(a, scaled.s0, biases.s0),
                                  TERM(a, scaled.s1, 0) + TERM(b, scaled.s2, biases.s1),
                                  TERM(b, scaled.s3, biases.s2));
        const int luma = sample_at(lumas, x * 8 * LUMA_WORD + LUMA_SHIFT);
        const int3 pixel = (luma * (biases.s3 << (15 - DEPTH)) + 16384 + terms) >> 20;
#if PIXEL_BYTES == 2
        const int3 kept = clamp(pixel, (int3)(0), (int3)(255));
        bytes[2 * x] = PACK(kept.x, kept.y, kept.z) & 255;
        bytes[2 * x + 1] = PACK(kept.x, kept.y, kept.z) >> 8;
#else
        bytes[PIXEL_BYTES * x + (FILLER_FIRST ? 0 : PIXEL_BYTES - 1)] = 255;
        bytes[PIXEL_BYTES * x + FILLER_FIRST] = pixel.x;
        bytes[PIXEL_BYTES * x + FILLER_FIRST + 1] = pixel.y;
        bytes[PIXEL_BYTES * x + FILLER_FIRST + 2] = pixel.z;
#endif
    }
#pragma unroll
    for (int pair = 0; pair < RUN; pair++) {
#define WORD(at) clamp_to_bytes((int4)(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]))
        OWN_RUN(staging)[pair] = (uint2)(WORD(8 * pair), WORD(8 * pair + 4));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((int)get_global_id(1) < picture.w)
        store_runs(staging, out_plane + rows.s3, picture.z);
}
