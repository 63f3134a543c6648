// SPDX-License-Identifier: LGPL-2.1-or-later
// These kernels compute HOG in OpenCL C 1.1, embedded profile. common/hog/arithmetic.h defines the
// arithmetic and its terms. common/hog/opencl.cpp defines the macros for the format and the kernel
// variant.
//
// One work-item computes each sum, in a fixed order. So there are no atomics or barriers, and the
// work-group size does not change the result.

#define GRADIENT 0
#define BLOCKS 1
#define GLYPHS 2
#define MAX_ENTRIES 66
#define SAMPLE_VALUES 256

// Every kernel takes these arguments:
// table:    the sprites for glyphs, or else the samples' values and then the blocks' weights
// frame:    the picture's offset, its stride, its last column and its last row
// channels: the offsets of up to three in a pixel, and whether to take roots
// cells:    bins, whether they are signed, the cell size, and the length of a sprite
// scales:   the fixed-point scale and offset, the angle's scale, and zero
// outputs:  the offset and stride of each of the two outputs
// glyphs:   the glyphs' bytes per pixel, whether filler comes first, and the knee
// grid:     the rectangle of pixels, cells or blocks to work on
#define PARAMETERS                                                                                 \
    __global const uchar *in, __global const float *table, __global void *scratch,                 \
        __global uchar *out, __global uchar *out_bins, int4 frame, int4 channels, int4 cells,      \
        float4 scales, float4 polynomial, int4 outputs, int4 glyphs, int4 grid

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

#define OUTSIDE_GRID ((int)get_global_id(0) >= grid.z || (int)get_global_id(1) >= grid.w)
#define REFLECT(index, last) max((last) - (int)abs((last) - (int)abs(index)), 0)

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
#if OUTPUT == GRADIENT

#define LOWER_BIN(slot) (((slot) == 0 ? (INTS)(cells.x) : (slot)) - 1)
#define UPPER_BIN(slot) ((slot) == cells.x ? (INTS)(0) : (slot))
#define BIN_PAIR(slot) (LOWER_BIN(slot) | UPPER_BIN(slot) << 8)

__kernel void gradient(PARAMETERS)
{
    if (OUTSIDE_GRID)
        return;
    const int row = get_global_id(1);
    OR_PREVIOUS(out_bins, out);
    __global float2 *vote_row =
        (__global float2 *)(out + outputs.x + row * outputs.y) + FIRST_COLUMN;
    __global uchar2 *bin_row =
        (__global uchar2 *)(out_bins + outputs.z + row * outputs.w) + FIRST_COLUMN;
#if DSP
    __local float2 votes[SPAN];
    __local uchar2 bins[SPAN];
#else
    __global float2 *votes = vote_row;
    __global uchar2 *bins = bin_row;
#endif

    for (int column = FIRST_COLUMN; column < END_COLUMN; column += LANES) {
        const int at = column - FIRST_COLUMN;
        INTS slot;
        const Pairs pairs = vote(gradient_at(in, table, frame, channels, scales, column, row),
                                 cells, scales, polynomial, &slot);
#if LANES == 1
        votes[at] = (float2)(pairs.lo, pairs.hi);
        bins[at] = as_uchar2((ushort)BIN_PAIR(slot));
#else
        const float16 interleaved = ((float16)(pairs.lo, pairs.hi)).s08192a3b4c5d6e7f;
        const uchar16 interleaved_bins = as_uchar16(convert_ushort8(BIN_PAIR(slot)));
        if (column + LANES <= grid.z) {
            vstore8(interleaved.lo, 0, (OUT_SPACE float *)(votes + at));
            vstore8(interleaved.hi, 1, (OUT_SPACE float *)(votes + at));
            vstore16(interleaved_bins, 0, (OUT_SPACE uchar *)(bins + at));
            continue;
        }
        float each_vote[2 * LANES];
        uchar each_bin[2 * LANES];
        vstore8(interleaved.lo, 0, each_vote);
        vstore8(interleaved.hi, 1, each_vote);
        vstore16(interleaved_bins, 0, each_bin);
        for (int lane = 0; column + lane < grid.z; lane++) {
            votes[at + lane] = vload2(lane, each_vote);
            bins[at + lane] = vload2(lane, each_bin);
        }
#endif
    }
#if DSP
    send(vote_row, votes, (END_COLUMN - FIRST_COLUMN) * sizeof(float2));
    send(bin_row, bins, (END_COLUMN - FIRST_COLUMN) * sizeof(uchar2));
#endif
}

#if PAIR_ROWS
// Loads two pixels of a row, with their left and right neighbours.
float4 load_pair(__global const uchar *from, int first, int last)
{
    const uint2 own = (uint2)(from[0], from[PIXEL_BYTES]);
    const uint4 samples =
        (uint4)(first ? own.y : from[-PIXEL_BYTES], own, last ? own.x : from[2 * PIXEL_BYTES]);
    return convert_float4(samples);
}

// This variant is for one channel on large GPUs. A work-item computes two columns, and loads each
// row once.
__kernel void gradient_pairs(PARAMETERS)
{
    const int column = 2 * (int)get_global_id(0);
    const int top = PAIR_ROWS * (int)get_global_id(1);
    if (column >= grid.z || top >= grid.w)
        return;
    OR_PREVIOUS(out_bins, out);
    const int origin = frame.x + channels.x + column * PIXEL_BYTES;
    float4 rows[PAIR_ROWS + 2];
    for (int row = 0; row < PAIR_ROWS + 2; row++) {
        const int y = top + row - 1;
        const int mirrored = y < 0 ? min(1, frame.w) : y > frame.w ? max(frame.w - 1, 0) : y;
        rows[row] =
            load_pair(in + (origin + mirrored * frame.y), column == 0, column + 1 == frame.z);
    }
    if (channels.w) {
        for (int row = 0; row < PAIR_ROWS + 2; row++)
            rows[row] = sqrt(rows[row]);
    }

    for (int row = 0; row < PAIR_ROWS; row++) {
        const float2 dx = rows[row + 1].zw - rows[row + 1].xy;
        const float2 dy = rows[row + 2].yz - rows[row].yz;
        const Pairs gradients[2] = {{dx.x, dy.x}, {dx.y, dy.y}};
        int left_slot;
        int right_slot;
        const Pairs left = vote(gradients[0], cells, scales, polynomial, &left_slot);
        const Pairs right = vote(gradients[1], cells, scales, polynomial, &right_slot);
        const int y = top + row;
        if (y < grid.w) {
            ((__global float4 *)(out + (outputs.x + y * outputs.y)))[column >> 1] =
                (float4)(left.lo, left.hi, right.lo, right.hi);
            ((__global uint *)(out_bins + (outputs.z + y * outputs.w)))[column >> 1] =
                BIN_PAIR(left_slot) | BIN_PAIR(right_slot) << 16;
        }
    }
}
#endif

#elif OUTPUT == BLOCKS

// SUMS holds one histogram entry for each of a block's four cells. A row loop keeps two blocks at
// once: the one that starts in a column of cells, and the one that ends there. A small GPU has too
// few registers for even one block, so it keeps the sums in global memory.
#if ROW_LOOP
#define SUMS float8
#define ENDING(sums) (sums).hi
#else
#define SUMS float4
#define ENDING(sums) (sums)
#endif
#if SMALL_GPU
#define SUMS_SPACE __global
#define OWN_SUMS                                                                                   \
    ((__global SUMS *)scratch + (get_global_id(1) * grid.z + get_global_id(0)) * (cells.x + 2))
#else
#define SUMS_SPACE __private
#endif

// Applies L2-Hys normalisation, and stores the block.
void store_block(SUMS_SPACE SUMS *sums, int bins, __global uchar *row, int column)
{
    ENDING(sums[1]) += ENDING(sums[bins + 1]);
    ENDING(sums[bins]) += ENDING(sums[0]);

    float4 squares = 0.0f;
    for (int entry = 1; entry <= bins; entry++)
        squares += ENDING(sums[entry]) * ENDING(sums[entry]);
    const float scale = 1.0f / (sqrt(dot(squares, (float4)(1.0f))) + 0.4f * bins);

    squares = 0.0f;
    for (int entry = 1; entry <= bins; entry++) {
        const float4 clipped = min(ENDING(sums[entry]) * scale, (float4)(0.2f));
        ENDING(sums[entry]) = clipped;
        squares += clipped * clipped;
    }
    const float rescale = 1.0f / (sqrt(dot(squares, (float4)(1.0f))) + 0.001f);

    __global float *block = (__global float *)row + column * 4 * bins;
    for (int bin = 0; bin < bins; bin++) {
        const float4 values = ENDING(sums[bin + 1]) * rescale;
        block[bin] = values.x;
        block[bins + bin] = values.y;
        block[2 * bins + bin] = values.z;
        block[3 * bins + bin] = values.w;
    }
}

__kernel void sum_blocks(PARAMETERS)
{
    if (OUTSIDE_GRID)
        return;
    __global const float4 *weights = (__global const float4 *)table + SAMPLE_VALUES / 4;
    const int size = cells.z;
    const int block_row = grid.y + (int)get_global_id(1);
#if SMALL_GPU
    __global SUMS *sums = OWN_SUMS;
#else
    SUMS sums[MAX_ENTRIES];
#endif
    for (int entry = 0; entry < cells.x + 2; entry++)
        sums[entry] = 0.0f;

    for (int cell = FIRST_COLUMN; cell <= END_COLUMN; cell++) {
        for (int row = 0; row < 2 * size; row++) {
            const float2 down = row < size ? weights[row].lo : weights[row - size].hi;
            for (int column = 0; column < size; column += LANES) {
                INTS slot;
                const Pairs pairs = vote(gradient_at(in, table, frame, channels, scales,
                                                     cell * size + column, block_row * size + row),
                                         cells, scales, polynomial, &slot);
                float lower[LANES];
                float upper[LANES];
                int slots[LANES];
                TO_ARRAY(pairs.lo, lower);
                TO_ARRAY(pairs.hi, upper);
                TO_ARRAY(slot, slots);
                for (int lane = 0; lane < min(LANES, size - column); lane++) {
                    const float4 across = weights[column + lane];
#if ROW_LOOP
                    const SUMS weight = across.s00112233 * down.s01010101;
#else
                    const SUMS weight =
                        (cell == FIRST_COLUMN ? across.xxyy : across.zzww) * down.xyxy;
#endif
                    sums[slots[lane]] += lower[lane] * weight;
                    sums[slots[lane] + 1] += upper[lane] * weight;
                }
            }
        }
#if !SMALL_GPU
        if (cell > FIRST_COLUMN)
            store_block(sums, cells.x, out + outputs.x + block_row * outputs.y, cell - 1);
#endif
#if ROW_LOOP
        for (int entry = 0; entry < cells.x + 2; entry++)
            sums[entry] = (float8)((float4)(0.0f), sums[entry].lo);
#endif
    }
}

#if SMALL_GPU
__kernel void finish_blocks(PARAMETERS)
{
    if (OUTSIDE_GRID)
        return;
    const int block_row = grid.y + (int)get_global_id(1);
    store_block(OWN_SUMS, cells.x, out + outputs.x + block_row * outputs.y, FIRST_COLUMN);
}
#endif

#else // GLYPHS

__constant int cordic_angles[9] = {16384, 9672, 5110, 2594, 1302, 652, 326, 163, 81};

#define NEGATED(value, sign) (((value) ^ (sign)) - (sign))

// Computes each cell's histogram, and leaves each bin's brightness in its entry.
__kernel void count_cells(PARAMETERS)
{
    if (OUTSIDE_GRID)
        return;
    const int bins = cells.x;
    const int size = cells.z;
    const int top = (grid.y + (int)get_global_id(1)) * size;

    for (int cell = FIRST_COLUMN; cell < END_COLUMN; cell++) {
        __global int *counts =
            (__global int *)scratch + (get_global_id(1) * grid.z + cell) * (bins + 2);
        for (int entry = 0; entry < bins + 2; entry++)
            counts[entry] = 0;

        const int end = min((cell + 1) * size, frame.z + 1);
        for (int row = top; row < min(top + size, frame.w + 1); row++) {
            for (int column = cell * size; column < end; column += LANES) {
                const Pairs derivatives =
                    gradient_at(in, table, frame, channels, scales, column, row);
                const INTS leftwards = TO_INTS(derivatives.lo) >> 31;
                INTS along = NEGATED(TO_INTS(derivatives.lo), leftwards) * 16;
                INTS across = NEGATED(TO_INTS(derivatives.hi), leftwards) * 16;
                INTS angle = leftwards & 65536;
                for (int turn = 0; turn < 9; turn++) {
                    const INTS side = across >> 31;
                    const INTS turned = across - NEGATED(along >> turn, side);
                    along += NEGATED(across >> turn, side);
                    across = turned;
                    angle += NEGATED(cordic_angles[turn], side);
                }

                int positions[LANES];
                int magnitudes[LANES];
                TO_ARRAY((((angle >> cells.y) & 65535) * bins >> 8) + 128, positions);
                TO_ARRAY(along >> 8, magnitudes);
                for (int lane = 0; lane < min(LANES, end - column); lane++) {
                    const int upper = magnitudes[lane] * (positions[lane] & 255) >> 8;
                    counts[positions[lane] >> 8] += magnitudes[lane] - upper;
                    counts[(positions[lane] >> 8) + 1] += upper;
                }
            }
        }

        counts[1] += counts[bins + 1];
        counts[bins] += counts[0];
        int peak = 0;
        for (int entry = 1; entry <= bins; entry++)
            peak = max(peak, counts[entry]);
        for (int entry = 1; entry <= bins; entry++)
            counts[entry] = (counts[entry] << 8) / (peak + glyphs.z * size * size);
    }
}

__kernel void draw_glyphs(PARAMETERS)
{
    if (OUTSIDE_GRID)
        return;
    const int size = cells.z;
    const int row = get_global_id(1);
    const int first_cell = row / size * (frame.z / size + 1);
    __global uchar *target = out + outputs.x + (grid.y + row) * outputs.y + FIRST_COLUMN * glyphs.x;
#if DSP
    __local uchar pixels[4 * SPAN];
#else
    __global uchar *pixels = target;
#endif

    for (int column = FIRST_COLUMN; column < END_COLUMN; column++) {
        __global const int *levels =
            (__global const int *)scratch + (first_cell + column / size) * (cells.x + 2) + 1;
        __global const ushort *lines =
            (__global const ushort *)table + row % size * size + column % size;
        int brightest = 0;
        for (int bin = 0; bin < cells.x; bin++)
            brightest = max(brightest, lines[bin * cells.w] * levels[bin]);

        OUT_SPACE uchar *pixel = pixels + (column - FIRST_COLUMN) * glyphs.x;
        if (glyphs.x == 4)
            pixel[glyphs.y ? 0 : 3] = 255;
        vstore3((uchar3)((uchar)(brightest >> 16)), 0, pixel + glyphs.y);
    }
#if DSP
    send(target, pixels, (END_COLUMN - FIRST_COLUMN) * glyphs.x);
#endif
}

#endif
