// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions compute each pixel's gradient and votes, in OpenCL C 1.1, embedded profile.
// common/hog/arithmetic.h defines the arithmetic and its terms. common/hog/vote_arguments.h defines
// the macros for the format, and these arguments:
// table:    the samples' values and then the blocks' weights, or the sprites for glyphs
// frame:    the picture's offset, its stride, its last column and its last row
// channels: the offsets of up to three in a pixel, and whether to take roots
// cells:    bins, whether they are signed, the cell size, and the length of a sprite
// scales:   the fixed-point scale and offset, the angle's scale, and zero

#define GRADIENT 0
#define BLOCKS 1
#define GLYPHS 2

#if ROW_LOOP
#define LANES 8
#define FLOATS float8
#define INTS int8
#define TO_FLOATS convert_float8
#define TO_INTS convert_int8
#define TO_ARRAY(values, array) vstore8(values, 0, array)
#else
#define LANES 1
#define FLOATS float
#define INTS int
#define TO_FLOATS convert_float
#define TO_INTS convert_int
#define TO_ARRAY(values, array) ((array)[0] = (values))
#endif
#define FIRST_COLUMN SPAN_START
#define END_COLUMN (ROW_LOOP ? SPAN_END(grid.z) : FIRST_COLUMN + 1)

// A pyramid's tiles have their own border, and rows that are long enough for the last vector.
#if PYRAMID
#define REFLECT(index, last) (index)
#else
#define REFLECT(index, last) max((last) - (int)abs((last) - (int)abs(index)), 0)
#endif

#if CHANNELS > 1 && OUTPUT != GLYPHS

// The choice of a colour channel needs correctly rounded square roots, and OpenCL's sqrt may be a
// few ulp off. So the values come from a table.
FLOATS load_values(__global const uchar *row, int column, int last, int roots,
                   __global const float *table)
{
#if LANES == 1
    return table[row[REFLECT(column, last) * PIXEL_BYTES]];
#else
    if (column >= 0 && column + LANES - 1 <= last) {
        __global const uchar *from = row + column * PIXEL_BYTES;
#define VALUE(lane) table[from[(lane)*PIXEL_BYTES]]
        return (float8)(VALUE(0), VALUE(1), VALUE(2), VALUE(3), VALUE(4), VALUE(5), VALUE(6),
                        VALUE(7));
    }
    float each[LANES];
    for (int lane = 0; lane < LANES; lane++)
        each[lane] = table[row[REFLECT(column + lane, last) * PIXEL_BYTES]];
    return vload8(0, each);
#endif
}

#else

FLOATS load_values(__global const uchar *row, int column, int last, int roots,
                   __global const float *table)
{
#if LANES == 1
    const uchar samples = row[REFLECT(column, last) * PIXEL_BYTES];
#else
    uchar8 samples;
    // A vector's bytes reach up to two pixels past its last sample.
    if (column >= 0 && column + LANES + 1 <= last) {
        __global const uchar *from = row + column * PIXEL_BYTES;
#if PIXEL_BYTES == 1
        samples = vload8(0, from);
#elif PIXEL_BYTES == 2
        samples = vload16(0, from).even;
#elif PIXEL_BYTES == 3
        samples = (uchar8)(vload16(0, from).s0369, vload16(0, from + 12).s0369);
#else
        samples = (uchar8)(vload16(0, from).s048c, vload16(1, from).s048c);
#endif
    } else {
        uchar each[LANES];
        for (int lane = 0; lane < LANES; lane++)
            each[lane] = row[REFLECT(column + lane, last) * PIXEL_BYTES];
        samples = vload8(0, each);
    }
#endif
    return roots ? sqrt(TO_FLOATS(samples)) : TO_FLOATS(samples);
}

#endif

#define FIXED_POINT(value) TO_INTS((value)*scales.x + scales.y)

typedef struct {
    FLOATS lo;
    FLOATS hi;
} Pairs;

// Returns dx and dy of the steepest channel. For glyphs they are differences of fixed-point
// samples.
Pairs gradient_at(__global const uchar *in, __global const float *table, int4 frame, int4 channels,
                  float4 scales, int column, int row)
{
    __global const uchar *centre = in + frame.x + row * frame.y;
    __global const uchar *top = in + frame.x + REFLECT(row - 1, frame.w) * frame.y;
    __global const uchar *bottom = in + frame.x + REFLECT(row + 1, frame.w) * frame.y;
    FLOATS dx = 0.0f;
    FLOATS dy = 0.0f;
#if OUTPUT == GLYPHS
    INTS most = -1;
#else
    FLOATS most = -1.0f;
#endif
    int4 offsets = channels;
    for (int channel = 0; channel < CHANNELS; channel++, offsets = offsets.yzxw) {
        const FLOATS left = load_values(centre + offsets.x, column - 1, frame.z, channels.w, table);
        const FLOATS right =
            load_values(centre + offsets.x, column + 1, frame.z, channels.w, table);
        const FLOATS above = load_values(top + offsets.x, column, frame.z, channels.w, table);
        const FLOATS below = load_values(bottom + offsets.x, column, frame.z, channels.w, table);
#if OUTPUT == GLYPHS
        const INTS across = FIXED_POINT(right) - FIXED_POINT(left);
        const INTS down = FIXED_POINT(below) - FIXED_POINT(above);
        const INTS square = across * across + down * down;
#else
        const FLOATS across = right - left;
        const FLOATS down = below - above;
        // Adding zero rounds each product by itself, whatever the compiler fuses.
        const FLOATS square = (across * across + scales.w) + (down * down + scales.w);
#endif
        const INTS steeper = CHANNELS == 1 ? (INTS)(-1) : square > most;
        dx = steeper ? TO_FLOATS(across) : dx;
        dy = steeper ? TO_FLOATS(down) : dy;
        most = steeper ? square : most;
    }
    const Pairs derivatives = {dx, dy};
    return derivatives;
}

#if OUTPUT != GLYPHS

// Returns the lower and the upper votes.
Pairs vote(Pairs derivatives, int4 cells, float4 scales, float4 polynomial, INTS *slot)
{
    const FLOATS dx = derivatives.lo;
    const FLOATS dy = derivatives.hi;
    const FLOATS square = dx * dx + dy * dy;
    const FLOATS inverse = rsqrt(square + 1e-12f);
    const FLOATS v = (fabs(dy) - fabs(dx)) * inverse;
    const FLOATS v2 = v * v;
    const FLOATS from_vertical =
        v * (polynomial.x + v2 * (polynomial.y + v2 * (polynomial.z + v2 * polynomial.w))) - 0.25f;
    const FLOATS turned = dx < 0.0f ? -from_vertical : from_vertical;
    const FLOATS angle = dy < 0.0f ? (cells.y ? 1.5f : 0.5f) - turned : 0.5f + turned;

    const FLOATS position = angle * scales.z + 0.5f;
    *slot = TO_INTS(position);
    const FLOATS magnitude = square * inverse;
    const FLOATS upper = magnitude * (position - TO_FLOATS(*slot));
    const Pairs votes = {magnitude - upper, upper};
    return votes;
}

#endif
