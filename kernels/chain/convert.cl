// SPDX-License-Identifier: LGPL-2.1-or-later
// The settings of the scaler's kernels, and their step from the input's samples to the output's
// codes. common/color/conversion.h defines the arithmetic, and common/chain/kernel_settings.cpp the
// macros.
//
// FULL and CHROMA have the bits of the components that are read from each grid of the input.
// WRITTEN has those of the output's grid, and COPIED those that need no conversion.
// TO_RGB says that the conversion is clyuv2rgb's.

typedef struct {
    int4 picture;
    // It has the grid's width, the step between vertical taps, and for each grid of the input
    // whether the first pass runs across.
    int4 size;
    // Each has the start of the horizontal and the vertical table, and the length of their entries.
    int4 tables[2];
    // With TO_RGB, the first two are the gains and the biases of a KernelMatrix.
    int4 weights[4];
    int4 biases;
    int4 shifts;
    int4 background; // These are codes.
    int4 frame;      // It has the input's last column and row, and whether it is interlaced.
} Settings;

#define CLAMPED(sums, depth) clamp(sums, (int4)((depth) == 16 ? -32768 : 0), (int4)(32767))

// A channel of RGB is the sum of rounded products, rounded down. So one of them may keep its
// fraction.
#define ROUNDED(sample, gain) (((sample) * (gain) + 16384) & -32768)

// Returns the output's codes for working samples of the input.
int4 convert(int4 in, SETTINGS_SPACE Settings *settings)
{
#define SUM(index)                                                                                 \
    (settings->weights[index].x * in.x + settings->weights[index].y * in.y +                       \
     settings->weights[index].z * in.z + settings->weights[index].w * in.w)
    const int4 sums = settings->biases + (int4)(SUM(0), SUM(1), SUM(2), SUM(3));
    const int4 converted = CLAMPED(sums >> settings->shifts, OUT_DEPTH);
    const int4 samples = (int4)(COPIED & 1 ? in.x : converted.x, COPIED & 2 ? in.y : converted.y,
                                COPIED & 4 ? in.z : converted.z, COPIED & 8 ? in.w : converted.w);
#if OUT_DEPTH == 16
    int4 codes = samples + 32768;
#else
    int4 codes =
        min((samples + (1 << (14 - OUT_DEPTH))) >> (15 - OUT_DEPTH), (int4)((1 << OUT_DEPTH) - 1));
#endif
    if (!((FULL | CHROMA) & 8))
        codes.w = (1 << OUT_DEPTH) - 1;

#if TO_RGB
    const int4 gains = settings->weights[0];
    const int4 biases = settings->weights[1];
    const int u = (FULL | CHROMA) & 2 ? in.y : 16384;
    const int v = (FULL | CHROMA) & 4 ? in.z : 16384;
    const int3 terms = (int3)(v * gains.s0, ROUNDED(v, gains.s1) + u * gains.s2, u * gains.s3);
    codes.xyz =
        clamp((terms + biases.xyz + ROUNDED(in.x, biases.s3)) >> 20, (int3)(0), (int3)(255));
#endif
    return codes;
}
