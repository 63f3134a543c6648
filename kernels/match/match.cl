// SPDX-License-Identifier: LGPL-2.1-or-later
// These kernels compute exact sums for cells of 16x16 positions, and an upper bound of each cell's
// scores. They use no atomics, barriers or 64-bit integers. common/match/query.h defines the terms,
// and common/match/device_sums.cpp defines these macros:
//   METHOD, CHANNELS   as in match/parameters.h
//   FIELDS             the number of words in a position's sums
//   LANES, ROWS        the positions that a work-item computes, across and down

#define SQDIFF 0
#define SQDIFF_NORMED 1
#define CCORR 2
#define CCORR_NORMED 3
#define CCOEFF 4
#define CCOEFF_NORMED 5
#define MISMATCH 6

#define PTX_DOT (PTX >= 7 && LANES == 1)
#define CELL 16
#define CELL_POSITIONS (CELL * CELL)
#define MEANS (FIELDS - 4)

#if LANES == 1
typedef uint Lanes;
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#define ONE_IF(test) ((uint)(test))
#define ALL(test) (test)
#else
typedef JOIN(uint, LANES) Lanes;
#define LOAD(from) JOIN(vload, LANES)(0, from)
#define STORE(value, to) JOIN(vstore, LANES)(value, 0, to)
#define ONE_IF(test) (-JOIN(as_uint, LANES)(test))
#define ALL(test) all(test)
#endif

// A word is a colour pixel, or four grey ones side by side. For mismatches it is one pixel, with 10
// bits for each channel. Beyond the picture, its edge is repeated.
__kernel void pack_frame(__global const uchar *in, __global uint *frame,
                         int4 source, // origin, stride, last column, last row
                         int4 bytes,  // each channel's offset, bytes per pixel
                         int2 size)
{
    const int y = get_global_id(1);
    if (y >= size.y)
        return;
    __global const uchar *row = in + (source.s0 + min(y, source.s3) * source.s1);
    __global uint *target = frame + y * size.x + SPAN_START;
#if DSP
    __local uint packed[SPAN];
#else
    __global uint *packed = target;
#endif
    for (int x = SPAN_START; x < SPAN_END(size.x); x++) {
        __global const uchar *pixel = row + min(x, source.s2) * bytes.s3;
        uint word = pixel[bytes.s0];
#if CHANNELS == 3
        const int bits = METHOD == MISMATCH ? 10 : 8;
        word |= (uint)pixel[bytes.s1] << bits | (uint)pixel[bytes.s2] << 2 * bits;
#elif METHOD != MISMATCH
        for (int next = 1; next < 4; next++)
            word |= (uint)row[min(x + next, source.s2) * bytes.s3 + bytes.s0] << 8 * next;
#endif
        packed[x - SPAN_START] = word;
    }
#if DSP
    send(target, packed, (SPAN_END(size.x) - SPAN_START) * sizeof(uint));
#endif
}

#if METHOD == MISMATCH

#define GUARDS (CHANNELS == 3 ? 0x20080200u : 0x200u)

// Continues the counts in `out`, and stops once every count is above the limit.
void sum_columns(__global const uint *corner, int pitch, __global const uint4 *columns,
                 __global const uint *words, int4 span, __global uint *out)
{
    Lanes misses[ROWS];
    for (int r = 0; r < ROWS; r++)
        misses[r] = span.s2 ? LOAD(out + r * CELL) : (Lanes)0;

    for (int index = span.s0; index < span.s1; index++) {
        Lanes fewest = misses[0];
        for (int r = 1; r < ROWS; r++)
            fewest = min(fewest, misses[r]);
        if (ALL(fewest >= (Lanes)(uint)(span.s3 + 1)))
            break;

        const uint4 column = columns[index];
        __global const uint *from = corner + (column.s0 >> 16) * pitch + (column.s0 & 0xffff);
        __global const uint2 *ranges = (__global const uint2 *)(words + column.s2);
        Lanes seen[ROWS];
        for (int r = 1; r < ROWS; r++, from += pitch)
            seen[r] = LOAD(from);
#if PTX_DOT
#pragma unroll 8
#endif
        for (uint step = 0; step < column.s1; step++, from += pitch) {
            const uint2 range = ranges[step];
            for (int r = 0; r < ROWS; r++) {
                seen[r] = r + 1 < ROWS ? seen[(r + 1) % ROWS] : LOAD(from);
                const Lanes inside = (seen[r] + range.s0) & (range.s1 - seen[r]);
#if PTX_DOT
                // This takes one instruction fewer than the compiler's code.
                asm("{.reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, 1;}"
                    : "+r"(misses[r])
                    : "r"(~inside & GUARDS));
#else
                // This avoids a comparison, because Oclgrind 21.10 widens its vector result
                // wrongly.
                misses[r] += min(~inside & GUARDS, (Lanes)1);
#endif
            }
        }
    }
    for (int r = 0; r < ROWS; r++)
        STORE(misses[r], out + r * CELL);
}

#else

Lanes add_products(Lanes a, Lanes b, Lanes sum)
{
#if PTX_DOT
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
    for (int shift = 0; shift < (CHANNELS == 3 ? 24 : 32); shift += 8)
        sum += (a >> shift & 255u) * (b >> shift & 255u);
#endif
    return sum;
}

// These sums depend only on the frame.
typedef struct {
    Lanes squares;
    Lanes sums[CHANNELS];
} Moments;

void add_moments(Moments *moments, Lanes word)
{
    moments->squares = add_products(word, word, moments->squares);
    for (int channel = 0; channel < MEANS; channel++) {
        const uint ones = CHANNELS == 3 ? 1u << 8 * channel : 0x01010101u;
        moments->sums[channel] = add_products(word, (Lanes)ones, moments->sums[channel]);
    }
}

void subtract_moments(Moments *moments, Lanes word)
{
    Moments part = {0};
    add_moments(&part, word);
    moments->squares -= part.squares;
    for (int channel = 0; channel < MEANS; channel++)
        moments->sums[channel] -= part.sums[channel];
}

// Adds to a 64-bit sum that is stored as two words.
void store_wide(Lanes value, __global uint *to, int resume)
{
    const Lanes low = value + (resume ? LOAD(to) : (Lanes)0);
    const Lanes high = resume ? LOAD(to + CELL_POSITIONS) : (Lanes)0;
    STORE(low, to);
    STORE(high + ONE_IF(low < value), to + CELL_POSITIONS);
}

void sum_columns(__global const uint *corner, int pitch, __global const uint4 *columns,
                 __global const uint *words, int4 span, __global uint *out)
{
    Lanes products[ROWS] = {0};
    // Element 0 holds the first row's moments. Each later element holds the difference from the row
    // above.
    Moments moments[ROWS] = {0};

    for (int index = span.s0; index < span.s1; index++) {
        const uint4 column = columns[index];
        __global const uint *from = corner + (column.s0 >> 16) * pitch + (column.s0 & 0xffff);
        Lanes seen[ROWS];
        for (int r = 1; r < ROWS; r++, from += pitch) {
            seen[r] = LOAD(from) & column.s3;
            subtract_moments(&moments[r], seen[r]);
        }
#if PTX_DOT
#pragma unroll 8
#endif
        for (uint step = 0; step < column.s1; step++, from += pitch) {
            const Lanes wanted = words[column.s2 + step];
            for (int r = 0; r < ROWS; r++) {
                seen[r] = r + 1 < ROWS ? seen[(r + 1) % ROWS] : LOAD(from) & column.s3;
                products[r] = add_products(seen[r], wanted, products[r]);
            }
            add_moments(&moments[0], seen[0]);
        }
        for (int r = 1; r < ROWS; r++)
            add_moments(&moments[r], seen[r]);
    }

    Moments total = {0};
    for (int r = 0; r < ROWS; r++, out += CELL) {
        total.squares += moments[r].squares;
        store_wide(products[r], out, span.s2);
        store_wide(total.squares, out + 2 * CELL_POSITIONS, span.s2);
        for (int channel = 0; channel < MEANS; channel++) {
            __global uint *to = out + (4 + channel) * CELL_POSITIONS;
            total.sums[channel] += moments[r].sums[channel];
            STORE(total.sums[channel] + (span.s2 ? LOAD(to) : (Lanes)0), to);
        }
    }
}

#endif

__kernel void sum_windows(__global const uint *frame, __global const uint4 *columns,
                          __global const uint *words, __global const int *list, __global uint *sums,
                          int4 cells, // first, count, whether listed, cells in a row
                          int4 span,  // first column, end, whether to add, limit
                          int pitch)
{
    const int item = get_global_id(0);
    const int slot = get_global_id(1);
    if (item >= CELL_POSITIONS / (LANES * ROWS) || slot >= cells.s1)
        return;
    const int cell = cells.s2 ? list[cells.s0 + slot] : cells.s0 + slot;
    const int x = item * LANES % CELL;
    const int y = item * LANES / CELL * ROWS;
    sum_columns(frame + (cell / cells.s3 * CELL + y) * pitch + cell % cells.s3 * CELL + x, pitch,
                columns, words, span, sums + slot * FIELDS * CELL_POSITIONS + y * CELL + x);
}

// These functions work on 64-bit integers, stored with the low word first.
uint2 wide_add(uint2 a, uint2 b)
{
    return (uint2)(a.s0 + b.s0, a.s1 + b.s1 + (a.s0 + b.s0 < a.s0));
}

uint2 wide_subtract(uint2 a, uint2 b)
{
    return (uint2)(a.s0 - b.s0, a.s1 - b.s1 - (a.s0 < b.s0));
}

uint2 wide_times(uint2 a, uint b)
{
    return (uint2)(a.s0 * b, a.s1 * b + mul_hi(a.s0, b));
}

float wide_float(uint2 a)
{
    const int negative = (int)a.s1 < 0;
    const uint2 size = negative ? wide_subtract((uint2)0, a) : a;
    return ((float)size.s1 * 0x1p32f + (float)size.s0) * (negative ? -1.0f : 1.0f);
}

// This margin covers the rounding errors below, even with rounding toward zero and with the
// embedded profile's less accurate division and square root.
#define SLACK 0x1p-18f

float raised(float value)
{
    return value + fabs(value) * SLACK;
}

// Returns an upper bound of scoreOf() in match/score.cpp. `pattern` holds each channel's sum and
// then the number of pixels.
float bound_score(__global const uint *at, uint4 pattern, uint2 pattern_squares, float scale)
{
#if METHOD == MISMATCH
    return -(float)at[0];
#else
    const uint2 products = (uint2)(at[0], at[CELL_POSITIONS]);
    const uint2 squares = (uint2)(at[2 * CELL_POSITIONS], at[3 * CELL_POSITIONS]);
    const float distance =
        wide_float(wide_subtract(wide_add(squares, pattern_squares), wide_add(products, products)));
    uint2 numerator = MEANS ? wide_times(products, pattern.s3) : products;
    uint2 norm = MEANS ? wide_times(squares, pattern.s3) : squares;
    for (int channel = 0; channel < MEANS; channel++) {
        const uint2 sum = (uint2)(at[(4 + channel) * CELL_POSITIONS], 0);
        const uint wanted = channel == 0 ? pattern.s0 : channel == 1 ? pattern.s1 : pattern.s2;
        numerator = wide_subtract(numerator, wide_times(sum, wanted));
        norm = wide_subtract(norm, wide_times(sum, sum.s0));
    }

    if (METHOD == SQDIFF)
        return raised(-distance);
    if (METHOD == CCORR)
        return raised(wide_float(numerator));
    if (METHOD == CCOEFF)
        return raised(wide_float(numerator) / (float)pattern.s3);
    if (scale == 0.0f || (norm.s0 | norm.s1) == 0)
        return distance == 0.0f ? 1.0f : 0.0f;
    scale *= rsqrt(wide_float(norm));
    if (METHOD == SQDIFF_NORMED)
        return clamp(1.0f + SLACK + raised(-distance * scale), 0.0f, 1.0f);
    return clamp(raised(wide_float(numerator) * scale), -1.0f, 1.0f);
#endif
}

__kernel void bound_columns(__global const uint *sums, __global float *bounds,
                            int4 cells, // first, count, positions across and down
                            uint4 pattern, uint2 pattern_squares, float scale)
{
    const int x = get_global_id(0);
    const int slot = get_global_id(1);
    if (x >= CELL || slot >= cells.s1)
        return;
    const int across = (cells.s2 + CELL - 1) / CELL;
    const int cell = cells.s0 + slot;
    const int rows =
        cell % across * CELL + x < cells.s2 ? min(CELL, cells.s3 - cell / across * CELL) : 0;

    __global const uint *at = sums + slot * FIELDS * CELL_POSITIONS + x;
    float highest = -FLT_MAX;
    for (int y = 0; y < rows; y++)
        highest = max(highest, bound_score(at + y * CELL, pattern, pattern_squares, scale));
    bounds[slot * CELL + x] = highest;
}

__kernel void bound_cells(__global const float *columns, __global float *bounds, int count,
                          int per_cell)
{
    const int slot = get_global_id(0);
    if (slot >= count)
        return;
    float highest = -FLT_MAX;
    for (int x = 0; x < per_cell; x++)
        highest = max(highest, columns[slot * per_cell + x]);
    bounds[slot] = highest;
}
