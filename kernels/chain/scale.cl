// SPDX-License-Identifier: LGPL-2.1-or-later
// Resamples the input onto one grid of the output, converts it, and stores it.
// common/resample/taps.h defines the arithmetic, and convert.cl describes the macros.
//
// GATHER says how the taps are applied, and is one of these:

#define TWO_TAPS 0          // Each sample is made from 2x2 samples of the input.
#define FEW_TAPS 1          // The same, with loops over the taps.
#define TWO_PASSES 2        // Another kernel has filtered the first axis.
#define WEIGHTED_BY_ALPHA 3 // Another kernel has made the samples. Only the mixed ones are stored.

#if GATHER == TWO_TAPS

#define Taps int2
#define TAPS(table, entry, length) (((__global const int2 *)(tables + (table)))[entry])

#define RESAMPLE(wanted, across, down, across_first, area)                                         \
    blend_taps(INPUT, wanted, across, down, across_first)

#else

// An entry has its first index, the number of its taps, and their weights. If BY_TAP is 1, a table
// has the first number of every entry, then the second, and so on. Neighbouring work-items then
// load neighbouring numbers. The `length` is that of an entry, or else of such a run.
#define Taps int2
#define TAPS(table, entry, length)                                                                 \
    (BY_TAP ? (int2)((table) + (entry), length) : (int2)((table) + (entry) * (length), 1))
#define TAP(taps, index) tables[(taps).x + (index) * (BY_TAP ? (taps).y : 1)]

// Filters the first axis, at this index of the second. `step` is that of the vertical taps.
int4 filter_first(INPUT_PARAMETERS, int wanted, __global const int *tables, Taps taps, int other,
                  int across_first, int step)
{
    int2 at = across_first ? (int2)(TAP(taps, 0), other) : (int2)(other, TAP(taps, 0));
    const int2 move = across_first ? (int2)(1, 0) : (int2)(0, step);
    int4 sums = FIRST_HALF;
    for (int tap = 0; tap < TAP(taps, 1); tap++, at += move)
        sums += load_components(INPUT, wanted, at.x, at.y) * TAP(taps, 2 + tap);
    return CLAMPED(sums >> FIRST_SHIFT, IN_DEPTH);
}

#endif

#if GATHER == FEW_TAPS

int4 resample(INPUT_PARAMETERS, int wanted, __global const int *tables, Taps across, Taps down,
              int across_first, int step)
{
    const Taps second = across_first ? down : across;
    int4 sums = 8192;
    for (int tap = 0; tap < TAP(second, 1); tap++) {
        const int other = TAP(second, 0) + tap * (across_first ? step : 1);
        sums += filter_first(INPUT, wanted, tables, across_first ? across : down, other,
                             across_first, step) *
                TAP(second, 2 + tap);
    }
    return sums >> 14;
}

#define RESAMPLE(wanted, across, down, across_first, area)                                         \
    resample(INPUT, wanted, tables, across, down, across_first, size.y)

#elif GATHER >= TWO_PASSES

// Between the passes, the wanted components of a position lie side by side.
#define COUNT(bits) (((bits)&1) + ((bits) >> 1 & 1) + ((bits) >> 2 & 1) + ((bits) >> 3 & 1))
#define KEPT(wanted) (COUNT(wanted) + (GATHER == WEIGHTED_BY_ALPHA))
// An area has its first column and row, its width, and its start in the buffer.
#define PLACE(area, wanted, column, row)                                                           \
    ((area).w + (((row) - (area).y) * (area).z + (column) - (area).x) * KEPT(wanted))

// Returns the address after the samples.
__global short *keep(__global short *at, int wanted, int4 samples)
{
    if (wanted & 1)
        *at++ = (short)samples.x;
    if (wanted & 2)
        *at++ = (short)samples.y;
    if (wanted & 4)
        *at++ = (short)samples.z;
    if (wanted & 8)
        *at++ = (short)samples.w;
    return at;
}

int4 kept(__global const short *at, int wanted)
{
    return (int4)(wanted & 1 ? at[0] : 0, wanted & 2 ? at[COUNT(wanted & 1)] : 0,
                  wanted & 4 ? at[COUNT(wanted & 3)] : 0, wanted & 8 ? at[COUNT(wanted & 7)] : 0);
}

// These are the arguments of scale(), but `work` has the area's size, and then the input's grid.
#define FIRST_PASS_PARAMETERS                                                                      \
    __global const uchar *in_0, __global const uchar *in_1, __global const uchar *in_2,            \
        __global const uchar *in_3, __global uchar *out_0, __global uchar *out_1,                  \
        __global uchar *out_2, __global uchar *out_3, __global const int *tables,                  \
        __global const uchar *curves, __global short *between, __constant Settings *settings,      \
        int4 in_offsets, int4 in_strides, int4 out_offsets, int4 out_strides, int4 full_area,      \
        int4 chroma_area, int4 work

#endif

#if GATHER == TWO_PASSES

// `own` has the sample's column and row within the picture.
int4 resample(__global const short *between, int wanted, __global const int *tables, Taps across,
              Taps down, int across_first, int step, int4 area, int2 own)
{
    const Taps taps = across_first ? down : across;
    __global const short *at = between + PLACE(area, wanted, across_first ? own.x : TAP(taps, 0),
                                               across_first ? TAP(taps, 0) : own.y);
    const int move = (across_first ? step * area.z : 1) * COUNT(wanted);
    int4 sums = 8192;
    for (int tap = 0; tap < TAP(taps, 1); tap++, at += move)
        sums += kept(at, wanted) * TAP(taps, 2 + tap);
    return CLAMPED(sums >> 14, IN_DEPTH);
}

#define RESAMPLE(wanted, across, down, across_first, area)                                         \
    resample(between, wanted, tables, across, down, across_first, size.y, area, own)

#elif GATHER == WEIGHTED_BY_ALPHA

#define RESAMPLE(wanted, across, down, across_first, area)                                         \
    kept(between + PLACE(area, wanted, own.x, own.y), wanted)
#define IS_MIXED(wanted, area)                                                                     \
    (wanted ? between[PLACE(area, wanted, own.x, own.y) + COUNT(wanted)] : 0)

#endif

// A work-item takes a span of its row, or SAMPLES columns that lie a whole launch's width apart.
// With three bytes a pixel it takes four neighbours instead, because storing whole words is much
// faster.
#if SAMPLES == 4 && defined(PIXEL_BYTES) && PIXEL_BYTES == 3
#define STORES_WORDS 1
#define COLUMN(turn) (4 * SPAN_START + (turn))
#else
#define STORES_WORDS 0
#define COLUMN(turn) (SPAN_START + (turn) * (ROW_LOOP ? 1 : (int)get_global_size(0)))
#endif
#define TURNS(columns) (ROW_LOOP ? SPAN_END(columns) - SPAN_START : SAMPLES)

#if GATHER == TWO_PASSES

__kernel void filter_first_axis(FIRST_PASS_PARAMETERS)
{
    if ((int)get_global_id(1) >= work.y)
        return;
    RESTORE_REPEATS(in);
    const int wanted = FULL == 0 ? CHROMA : CHROMA == 0 ? FULL : work.z ? CHROMA : FULL;
    const int4 area = work.z ? chroma_area : full_area;
    const int4 table = settings->tables[work.z];
    const int across_first = work.z ? settings->size.w : settings->size.z;
    const int row = area.y + (int)get_global_id(1);
    for (int turn = 0; turn < TURNS(work.x) && COLUMN(turn) < work.x; turn++) {
        const int column = area.x + COLUMN(turn);
        const int4 samples = filter_first(
            INPUT, wanted, tables,
            across_first ? TAPS(table.x, column, table.z) : TAPS(table.y, row, table.w),
            across_first ? row : column, across_first, settings->size.y);
        keep(between + PLACE(area, wanted, column, row), wanted, samples);
    }
}

#endif

// `work` has the number of columns and rows to write, the first row, and whether the rows are
// aligned to four bytes. A column past the grid's width repeats the last one.
#define SCALE_PARAMETERS                                                                           \
    __global const uchar *restrict in_0, __global const uchar *restrict in_1,                      \
        __global const uchar *restrict in_2, __global const uchar *restrict in_3,                  \
        __global uchar *out_0, __global uchar *out_1, __global uchar *out_2,                       \
        __global uchar *out_3, __global const int *restrict tables,                                \
        __global const uchar *restrict curves, __global const short *restrict between,             \
        __constant Settings *settings, int4 in_offsets, int4 in_strides, int4 out_offsets,         \
        int4 out_strides, int4 full_area, int4 chroma_area, int4 work

__kernel void scale(SCALE_PARAMETERS)
{
    if ((int)get_global_id(1) >= work.y)
        return;
#if GATHER == WEIGHTED_BY_ALPHA
    if (!between[0])
        return;
#endif
    RESTORE_REPEATS(in);
    RESTORE_REPEATS(out);
    const int4 picture = settings->picture;
    const int4 size = settings->size;
    const int4 full = settings->tables[0];
    const int4 chroma = settings->tables[1];
    const int y = work.z + (int)get_global_id(1);
    const int4 rows = out_offsets + out_strides * y;
    const int4 background = settings->background;
    const int row = y - picture.y;
    if ((uint)row >= (uint)picture.w) {
        for (int turn = 0; turn < TURNS(work.x) && COLUMN(turn) < work.x; turn++)
            store_codes(out_0 + rows.s0, out_1 + rows.s1, out_2 + rows.s2, out_3 + rows.s3,
                        COLUMN(turn), work.w, background, tables);
        return;
    }
#if FULL
    Taps full_down = TAPS(full.y, row, full.w);
#endif
#if CHROMA
    Taps chroma_down = TAPS(chroma.y, row, chroma.w);
#endif

    // A sample of a border at the side is worked out too. With no branch, all the loads can start
    // at once.
#if STORES_WORDS
    uint pixels[4];
#pragma unroll
#endif
    for (int turn = 0; turn < TURNS(work.x); turn++) {
        const int x = COLUMN(turn);
        const int column = min(x, size.x - 1) - picture.x;
        const int2 own = (int2)(clamp(column, 0, picture.z - 1), row);
#if GATHER == WEIGHTED_BY_ALPHA
        if (!(IS_MIXED(FULL, full_area) | IS_MIXED(CHROMA, chroma_area)))
            continue;
#endif
        int4 in = 0;
#if FULL
        const int4 from_full =
            RESAMPLE(FULL, TAPS(full.x, own.x, full.z), full_down, size.z, full_area);
        in = (int4)(FULL & 1 ? from_full.x : 0, FULL & 2 ? from_full.y : 0,
                    FULL & 4 ? from_full.z : 0, FULL & 8 ? from_full.w : 0);
#endif
#if CHROMA
        in.yz =
            RESAMPLE(CHROMA, TAPS(chroma.x, own.x, chroma.z), chroma_down, size.w, chroma_area).yz;
#endif
        const int4 converted = codes_of(in, curves, settings);
        const int4 codes = column == own.x ? converted : background;
#if STORES_WORDS
        pixels[turn] = PACK_CODES(as_uint4(codes));
#else
        if (x < work.x)
            store_codes(out_0 + rows.s0, out_1 + rows.s1, out_2 + rows.s2, out_3 + rows.s3, x,
                        work.w, codes, tables);
#endif
    }
#if STORES_WORDS
    store_four(out_0 + rows.s0 + 3 * COLUMN(0), work.w, work.x - COLUMN(0),
               (uint4)(pixels[0], pixels[1], pixels[2], pixels[3]));
#endif
}
