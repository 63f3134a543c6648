// SPDX-License-Identifier: LGPL-2.1-or-later
// These kernels compute the gradient and the glyphs. votes.cl comes before this file.
//
// One work-item computes each sum, in a fixed order. So there are no atomics or barriers, and the
// work-group size does not change the result.

// Every kernel takes the arguments that votes.cl lists, and these:
// outputs:  the offset and stride of each of the two outputs
// glyphs:   the glyphs' bytes per pixel, whether filler comes first, and the knee
// grid:     the rectangle of pixels or cells to work on
#define PARAMETERS                                                                                 \
    __global const uchar *in, __global const float *table, __global void *scratch,                 \
        __global uchar *out, __global uchar *out_bins, int4 frame, int4 channels, int4 cells,      \
        float4 scales, float4 polynomial, int4 outputs, int4 glyphs, int4 grid

#define OUTSIDE_GRID ((int)get_global_id(0) >= grid.z || (int)get_global_id(1) >= grid.w)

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
