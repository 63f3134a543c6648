// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts YUV to RGB on GPUs, with nearest chroma. A run is 8 consecutive pixels, and the rows
// must consist of whole, aligned runs. A vector holds one value for each of four pixels.

// Returns a sample as it is stored. The host scales the gains instead.
int sample_at(uint4 run, int bit)
{
    const uint word = bit < 32 ? run.x : bit < 64 ? run.y : bit < 96 ? run.z : run.w;
#if PTX && DEPTH == 8
    return pick_bytes(word, 0, 0x4440 + bit % 32 / 8);
#else
    return word >> bit % 32 & ((1 << DEPTH) - 1);
#endif
}

// Returns the samples of the four pixels from x on. A sample covers 2^halvings pixels.
int4 samples_at(uint4 run, int x, int word_bytes, int shift, int halvings)
{
    const int4 bits = ((x + (int4)(0, 1, 2, 3)) >> halvings) * 8 * word_bytes + shift;
    return word_bytes == 0 ? (int4)(1 << (DEPTH - 1))
                           : (int4)(sample_at(run, bits.x), sample_at(run, bits.y),
                                    sample_at(run, bits.z), sample_at(run, bits.w));
}

// A channel is the sum of rounded products, rounded down. So one of them may keep its fraction.
#if FLOATS

// A small GPU multiplies floats much faster than integers. With 8-bit samples, no value has more
// than 24 bits, so all are exact.
typedef float4 Numbers;
#define NUMBERS convert_float4
#define ROUNDED(samples, gain) floor((samples) * (gain) + 0.5f)
#define PLUS(sums, rounded) ((rounded) * (1.0f / 32) + (sums))
#define CHANNELS(sums) convert_int4(fmin(fmax(sums, 0.0f), 255.0f))
#define TO_WORD(bytes) as_uint(convert_uchar4(bytes))

#else

typedef int4 Numbers;
#define NUMBERS
#define ROUNDED(samples, gain) (((samples) * (gain) + 16384) & -32768)
#define PLUS(sums, rounded) ((sums) + (rounded))
#define CHANNELS(sums) ((sums) >> 20)
#define TO_WORD clamp_to_bytes

#endif

// Returns the PIXEL_BYTES words of the four pixels from x on.
uint4 convert_four(uint4 lumas, uint4 a_run, uint4 b_run, int x, Numbers gains, Numbers biases)
{
    const Numbers a = NUMBERS(samples_at(a_run, x, CHROMA_WORD, A_SHIFT, CHROMA_SHIFT_X));
    const Numbers b = NUMBERS(samples_at(b_run, x, CHROMA_WORD, B_SHIFT, CHROMA_SHIFT_X));
    const Numbers luma =
        ROUNDED(NUMBERS(samples_at(lumas, x, LUMA_WORD, LUMA_SHIFT, 0)), biases.s3);
    const int4 first = CHANNELS(PLUS(a * gains.s0 + biases.s0, luma));
    const int4 green = CHANNELS(PLUS(PLUS(b * gains.s2 + biases.s1, ROUNDED(a, gains.s1)), luma));
    const int4 last = CHANNELS(PLUS(b * gains.s3 + biases.s2, luma));
#if PIXEL_BYTES == 2
#define KEPT(values) clamp(values, (int4)(0), (int4)(255))
    const uint4 pixels = as_uint4(PACK(KEPT(first), KEPT(green), KEPT(last)));
    return (pixels.even | pixels.odd << 16).xyxy;
#elif PIXEL_BYTES == 3
    return (uint4)(TO_WORD((int4)(first.x, green.x, last.x, first.y)),
                   TO_WORD((int4)(green.y, last.y, first.z, green.z)),
                   TO_WORD((int4)(last.z, first.w, green.w, last.w)), 0u);
#else
#define WORD_OF(at)                                                                                \
    TO_WORD(FILLER_FIRST ? (int4)(255, first.at, green.at, last.at)                                \
                         : (int4)(first.at, green.at, last.at, 255))
    return (uint4)(WORD_OF(x), WORD_OF(y), WORD_OF(z), WORD_OF(w));
#endif
}

// The arguments are those of yuv_to_rgb(), but for the scale of the gains and the biases.
__kernel void yuv_to_rgb_wide(__global const uchar *luma_plane, __global const uchar *a_plane,
                              __global const uchar *b_plane, __global uchar *out_plane,
                              Numbers gains, Numbers biases, int4 offsets, int4 strides,
                              int4 picture, int4 chroma, int interlaced, int vectors)
{
#if STAGED
    __local uint2 staging[MAX_ITEMS * RUN];
    const int out_y = min((int)get_global_id(1), picture.w - 1);
    const int run = (picture.x >> 3) + min((int)get_global_id(0), (picture.z >> 3) - 1);
#else
    const int out_y = get_global_id(1);
    const int run = (picture.x >> 3) + (int)get_global_id(0);
    if (out_y >= picture.w || 8 * (int)get_global_id(0) >= picture.z)
        return;
#endif
    OR_PREVIOUS(a_plane, luma_plane);
    OR_PREVIOUS(b_plane, a_plane);
    const int y = picture.y + out_y;
    const int tap = chroma_rows(y, interlaced, chroma.y, chroma.w).x;
    const int4 rows = offsets + strides * (int4)(y, tap, tap, out_y);

    // Components that share a plane share its load.
    const int chroma_bytes = (8 >> CHROMA_SHIFT_X) * CHROMA_WORD;
    const uint4 lumas = load_run(luma_plane, rows.s0, run, 8 * LUMA_WORD);
    const uint4 a_run = PLANES == 1 ? lumas : load_run(a_plane, rows.s1, run, chroma_bytes);
    const uint4 b_run = PLANES < 3 ? a_run : load_run(b_plane, rows.s2, run, chroma_bytes);

    const uint4 left = convert_four(lumas, a_run, b_run, 0, gains, biases);
    const uint4 right = convert_four(lumas, a_run, b_run, 4, gains, biases);
    const uint8 words = RUN == 2   ? (uint8)(left.xy, right, 0u, 0u)
                        : RUN == 3 ? (uint8)(left.xyz, right, 0u)
                                   : (uint8)(left, right);
#if STAGED
    stage_run(staging, words);
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((int)get_global_id(1) < picture.w)
        store_runs(staging, out_plane + rows.s3, picture.z);
#else
    store_run(out_plane, rows.s3, words);
#endif
}
