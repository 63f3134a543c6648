// SPDX-License-Identifier: LGPL-2.1-or-later
// These are the detector's kernels, apart from those that compute blocks. They run in the order of
// this file. common/hog/device_search.cpp defines their macros.
//
// `rows` has the index of the launch's first TileRow, and their number.

#define END_OF_SPAN(limit) (ROW_LOOP ? SPAN_END(limit) : min(SPAN_START + 1, limit))

// This is the arithmetic of common/resample/taps.h for two taps, with a weight of 8 bits.
#define BLEND(first, second, weight) ((first) + ((((second) - (first)) * (weight) + 128) >> 8))
#define SAMPLE_SHIFT 7

#define GATHER(row, columns)                                                                       \
    ((int4)((row)[(columns).x], (row)[(columns).y], (row)[(columns).z], (row)[(columns).w])        \
     << SAMPLE_SHIFT)

// Makes the tiles' pixels. A work-item takes four columns of one row of cells.
// taps:     for each pixel, 256 times its first sample's index plus its second sample's weight
// frame:    the stored frame's offset, its stride, and its bytes in a pixel
// channels: the offsets of up to three in a pixel, and their number
__kernel void resample(__global const uchar *in, __global const int *taps, __global uchar *pixels,
                       __global const TileRow *tile_rows, int2 rows, int4 frame, int4 channels)
{
    if ((int)get_global_id(1) >= rows.y)
        return;
    __global const TileRow *tile = tile_rows + rows.x + get_global_id(1);
    const int quads = tile->pitch / 4;
    const int lines = tile->pixel_rows;
    const int across_first = tile->across_first;
    __global const int *down_taps = taps + tile->down;
    __global uchar4 *out = (__global uchar4 *)(pixels + tile->pixels);

    for (int quad = SPAN_START; quad < END_OF_SPAN(quads); quad++) {
        const int4 across = vload4(quad, taps + tile->across);
        const int4 weights = across & 255;
        const int4 left = (across >> 8) * frame.z;
        const int4 right = left + min(weights, (int4)(1)) * frame.z;
        for (int line = 0; line < lines; line++) {
            const int down = down_taps[line];
            const int4 weight = down & 255;
            int4 offsets = channels;
            for (int channel = 0; channel < channels.w; channel++, offsets = offsets.yzxw) {
                __global const uchar *upper = in + (frame.x + (down >> 8) * frame.y + offsets.x);
                __global const uchar *lower = upper + (weight.x != 0 ? frame.y : 0);
                const int4 a = GATHER(upper, left);
                const int4 b = GATHER(upper, right);
                const int4 c = GATHER(lower, left);
                const int4 d = GATHER(lower, right);
                const int4 first = across_first ? weights : weight;
                const int4 low = BLEND(a, across_first ? b : c, first);
                const int4 high = BLEND(across_first ? c : b, d, first);
                const int4 sample = BLEND(low, high, across_first ? weight : weights);
                out[(line * channels.w + channel) * quads + quad] =
                    convert_uchar4((sample + (1 << (SAMPLE_SHIFT - 1))) >> SAMPLE_SHIFT);
            }
        }
    }
}

// A row loop scores four neighbouring windows with each vector.
#if ROW_LOOP
#define WINDOW_COLUMNS 4
#define PRODUCTS float16
#define LOAD_BINS(from) vload16(0, (__global const float *)(from))
#define REPEATED(weights) (weights).s0123012301230123
#define STORE_PRODUCTS(products, array) vstore16(products, 0, (float *)(array))
#else
#define WINDOW_COLUMNS 1
#define PRODUCTS float4
#define LOAD_BINS(from) (*(from))
#define REPEATED(weights) (weights)
#define STORE_PRODUCTS(products, array) ((array)[0] = (products))
#endif

void store_scores(PRODUCTS products, float bias, __global float *to, int count)
{
    float4 each[WINDOW_COLUMNS];
    STORE_PRODUCTS(products, each);
    for (int window = 0; window < WINDOW_COLUMNS; window++) {
        if (window < count)
            to[window] = dot(each[window], (float4)(1.0f)) + bias;
    }
}

// Scores the windows. A work-item takes four that lie below each other, and loads each of their
// blocks once.
// weights: for each row of blocks that those windows cover, each bin and each column, the weights
//          of the four windows. They are 0 for a window that does not cover the row.
// model:   the blocks across a window, the blocks down it, and the bins
__kernel void score_windows(__global const float4 *blocks, __global const float4 *weights,
                            __global float *scores, __global const TileRow *tile_rows, int2 rows,
                            int4 model, float bias)
{
    if ((int)get_global_id(1) >= rows.y)
        return;
    __global const TileRow *tile = tile_rows + rows.x + get_global_id(1);
    const int columns = tile->window_columns;
    const int count = tile->window_rows;
    const int pitch = tile->block_columns;

    for (int x = SPAN_START; x < END_OF_SPAN(columns); x += WINDOW_COLUMNS) {
        PRODUCTS first = 0.0f;
        PRODUCTS second = 0.0f;
        PRODUCTS third = 0.0f;
        PRODUCTS fourth = 0.0f;
        __global const float4 *weight = weights;
        // Each line holds one bin of one row of blocks.
        __global const float4 *line = blocks + tile->blocks + x;
        for (int index = (model.y + count - 1) * model.z; index > 0; index--, line += pitch) {
            for (int column = 0; column < model.x; column++, weight += 4) {
                const PRODUCTS values = LOAD_BINS(line + column);
                first += values * REPEATED(weight[0]);
                second += values * REPEATED(weight[1]);
                third += values * REPEATED(weight[2]);
                fourth += values * REPEATED(weight[3]);
            }
        }
        for (int row = 0; row < count; row++) {
            store_scores(first, bias, scores + tile->scores + row * columns + x, columns - x);
            first = second;
            second = third;
            third = fourth;
        }
    }
}

// Some devices have no atomics. So this kernel runs twice, and a work-item takes one segment of the
// scores. The first run counts each segment's candidates. The host then replaces the counts with
// their running totals, and the second run stores each candidate's index and score.
__kernel void find_candidates(__global const float *scores, __global int *counts,
                              __global int2 *candidates, int score_count, float threshold,
                              int stores)
{
    const int segment = get_global_id(0);
    const int begin = segment * SEGMENT;
    if (begin >= score_count)
        return;
    const int end = min(begin + SEGMENT, score_count);
    if (!stores) {
        int count = 0;
        for (int index = begin; index < end; index++)
            count += scores[index] >= threshold;
        counts[segment] = count;
        return;
    }
    const int last = counts[segment];
    int next = segment == 0 ? 0 : counts[segment - 1];
    for (int index = begin; index < end && next < last; index++) {
        if (scores[index] >= threshold)
            candidates[next++] = (int2)(index, as_int(scores[index]));
    }
}
