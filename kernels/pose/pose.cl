// SPDX-License-Identifier: LGPL-2.1-or-later
// These kernels do the pixel work of the search for poses, in the exact arithmetic that
// common/pose/backend.h defines. They use no atomics, barriers or 64-bit integers.
// common/pose/device_backend.cpp defines these macros, and repeats some constants of that header:
//   LANES, ROWS  the positions that a work-item ranks, across and down
//   SHARED       1 if several work-items share a position or a warp: see shared.cl
//
// An int4 that stands for a level holds its offset in the pyramid, its width and its height.

#if LANES == 1
typedef float Floats;
typedef int Ints;
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#define BITS_OF(value) as_int(value)
#define TO_INTS(value) convert_int(value)
#define TO_FLOATS(value) convert_float(value)
#else
typedef JOIN(float, LANES) Floats;
typedef JOIN(int, LANES) Ints;
#define LOAD(from) JOIN(vload, LANES)(0, from)
#define STORE(value, to) JOIN(vstore, LANES)(value, 0, to)
#define BITS_OF(value) JOIN(as_int, LANES)(value)
#define TO_INTS(value) JOIN(convert_int, LANES)(value)
#define TO_FLOATS(value) JOIN(convert_float, LANES)(value)
#endif

__kernel void load_luma(__global const uchar *in, __global uchar *pyramid,
                        int4 source,  // origin, stride, width, height
                        int4 bytes,   // each channel's offset, bytes per pixel
                        int4 factors) // each channel's weight, channels
{
    const int y = get_global_id(1);
    if (y >= source.s3)
        return;
    __global const uchar *row = in + (source.s0 + y * source.s1);
    for (int x = SPAN_START; x < SPAN_END(source.s2); x++) {
        __global const uchar *pixel = row + x * bytes.s3;
        int luma = pixel[bytes.s0];
        if (factors.s3 > 1) {
            luma = (luma * factors.s0 + pixel[bytes.s1] * factors.s1 +
                    pixel[bytes.s2] * factors.s2 + (1 << (LUMA_BITS - 1))) >>
                   LUMA_BITS;
        }
        pyramid[y * source.s2 + x] = luma;
    }
}

__global const uchar *row_of(__global const uchar *pyramid, int4 level, int y)
{
    return pyramid + level.s0 + clamp(y, 0, level.s2 - 1) * level.s1;
}

__kernel void halve(__global uchar *pyramid, int4 finer, int4 level)
{
    const int y = get_global_id(1);
    if (y >= level.s2)
        return;
    for (int x = SPAN_START; x < SPAN_END(level.s1); x++) {
        // Oclgrind 21.10 misreads scalar bounds on an integer vector.
        const int4 at = clamp(2 * x + (int4)(-1, 0, 1, 2), (int4)0, (int4)(finer.s1 - 1));
        int sum = 32;
        for (int tap = 0; tap < 4; tap++) {
            __global const uchar *row = row_of(pyramid, finer, 2 * y - 1 + tap);
            const int across = row[at.s0] + 3 * (row[at.s1] + row[at.s2]) + row[at.s3];
            sum += (tap == 0 || tap == 3 ? 1 : 3) * across;
        }
        pyramid[level.s0 + y * level.s1 + x] = sum >> 6;
    }
}

// Writes a level's pixels minus 128, with its edges repeated, so that a stencil needs no test.
__kernel void widen(__global const uchar *pyramid, __global float *pixels, int4 level,
                    int4 size) // pitch, rows, margin
{
    const int y = get_global_id(1);
    if (y >= size.s1)
        return;
    __global const uchar *row = row_of(pyramid, level, y - size.s2);
    for (int x = SPAN_START; x < SPAN_END(size.s0); x++)
        pixels[y * size.s0 + x] = row[clamp(x - size.s2, 0, level.s1 - 1)] - 128;
}

Ints logarithm(Floats value)
{
    const Ints bits = BITS_OF(value) >> 8;
    const Ints mantissa = bits & 0x7fff;
    return bits + ((mantissa * (0x8000 - mantissa) >> 15) * LOG_BEND >> 15);
}

Ints key_of(Floats products, Floats pixels, Floats squares, int taps, int stencil)
{
    const Ints sum = TO_INTS(pixels);
    const Ints spread = TO_INTS(squares) * taps - sum * sum + taps * taps;
    const Ints ratio = 2 * logarithm(fmax(products, (Floats)1)) - logarithm(TO_FLOATS(spread >> 4));
    return max((ratio - KEY_BIAS) >> 4, (Ints)0) << 16 | (0xffff - stencil);
}

// A small level has too few positions to fill a large GPU. So the stencils are dealt out to several
// *slices*, each with its own plane of keys.
__kernel void rank_positions(__global const float *pixels, __global const int2 *taps,
                             __global const int *tap_counts, __global int *keys,
                             int4 part, // first stencil, end, first row of work-items, rows
                             int4 size) // work-items across, margin, slices, keys in a plane
{
    const int slice = SHARED ? (int)get_global_id(1) / part.s3 : 0;
    const int row = (int)get_global_id(1) - slice * part.s3;
    if (row >= part.s3 || slice >= size.s2)
        return;
    const int y = (part.s2 + row) * ROWS;
    const int key_pitch = size.s0 * LANES;
    const int pitch = key_pitch + 2 * size.s1;
    for (int item = SPAN_START; item < SPAN_END(size.s0); item++) {
        __global const float *centre = pixels + (y + size.s1) * pitch + size.s1 + item * LANES;
        __global int *out = keys + slice * size.s3 + y * key_pitch + item * LANES;
        Ints best[ROWS];
        for (int r = 0; r < ROWS; r++)
            best[r] = part.s0 == 0 ? (Ints)0 : LOAD(out + r * key_pitch);

        for (int stencil = part.s0 + slice; stencil < part.s1; stencil += size.s2) {
            const int count = tap_counts[stencil];
            Floats products[ROWS] = {0};
            Floats sums[ROWS] = {0};
            Floats squares[ROWS] = {0};
#if PTX
#pragma unroll 16
#endif
            for (int index = 0; index < count; index++) {
                const int2 tap = taps[stencil * MAX_TAPS + index];
                __global const float *seen = centre + ((tap.s0 >> 16) * pitch + (short)tap.s0);
#if ROWS > 1
#pragma unroll
#endif
                for (int r = 0; r < ROWS; r++) {
                    const Floats pixel = LOAD(seen + r * pitch);
                    products[r] += pixel * as_float(tap.s1);
                    sums[r] += pixel;
                    squares[r] += pixel * pixel;
                }
            }
            for (int r = 0; r < ROWS; r++)
                best[r] = max(best[r], key_of(products[r], sums[r], squares[r], count, stencil));
        }
        for (int r = 0; r < ROWS; r++)
            STORE(best[r], out + r * key_pitch);
    }
}

// `at` has 16 fraction bits. `last` is the level's last column and row.
int sample_at(__global const uchar *level, int2 last, int2 at)
{
    at = clamp(at, (int2)0, last << 16);
    const int2 whole = at >> 16;
    const int2 fraction = at >> 8 & 0xff;
    __global const uchar *upper = level + whole.y * (last.x + 1) + whole.x;
    __global const uchar *lower = upper + (whole.y < last.y ? last.x + 1 : 0);
    const int right = whole.x < last.x;
    const int above = (upper[0] << 8) + (upper[right] - upper[0]) * fraction.x;
    const int below = (lower[0] << 8) + (lower[right] - lower[0]) * fraction.x;
    return ((above << 8) + (below - above) * fraction.y + 0x8000) >> 16;
}

// A warp holds its left, top, cosine and sine, its first point and its end, and its level's offset
// and size. This adds up every `step`th point, from the one at `share` on.
void sum_points(__global const uchar *pyramid, __global const short *points, int pitch, int8 warp,
                int share, int step, int *sums)
{
    const int2 last = (int2)(warp.s7 >> 16, warp.s7 & 0xffff) - 1;
#if PTX
#pragma unroll 4
#endif
    for (int index = warp.s4 + share; index < warp.s5; index += step) {
        const int x = points[index];
        const int y = points[pitch + index];
        const int2 at = warp.s01 + warp.s23 * x + (int2)(-warp.s3, warp.s2) * y;
        const int seen = sample_at(pyramid + warp.s6, last, at);
        sums[0] += seen;
        sums[1] += seen * seen;
        for (int plane = 2; plane < SUMS; plane++)
            sums[plane] += seen * points[plane * pitch + index];
    }
}

#if !SHARED
__kernel void sum_warps(__global const uchar *pyramid, __global const short *points,
                        __global const int8 *warps, __global int *results,
                        int2 part, // first warp, count
                        int pitch)
{
    if ((int)get_global_id(0) >= part.s1)
        return;
    const int slot = part.s0 + get_global_id(0);
    int sums[SUMS] = {0};
    sum_points(pyramid, points, pitch, warps[slot], 0, 1, sums);
    for (int field = 0; field < SUMS; field++)
        results[slot * SUMS + field] = sums[field];
}
#endif
