// SPDX-License-Identifier: LGPL-2.1-or-later
// Does what scale.cl does with TWO_TAPS, on small GPUs, from 8 bits to 8 bits. A work-item takes
// four columns in ROWS rows of the picture, which is 1 or 2. It loads and stores whole words, so
// all rows must be aligned.

// Returns the words of the four taps, row by row.
uchar16 load_taps(__global const uchar *plane, int offset, int stride, int component, uint2 xs,
                  uint2 ys)
{
    const uint2 rows = offset + FIRST_BYTE(component) + ys * stride;
    const int bytes = WORD(component);
    const uint2 columns = xs * bytes;
    return (uchar16)(load_word(AT(plane, rows.x) + columns.x, bytes),
                     load_word(AT(plane, rows.x) + columns.y, bytes),
                     load_word(AT(plane, rows.y) + columns.x, bytes),
                     load_word(AT(plane, rows.y) + columns.y, bytes));
}

// Returns a working sample. The first pass is exact in floats, which a small GPU multiplies faster.
// Its weight counts 128ths.
int filter(uchar16 words, int component, int x_first, float first, int second)
{
    const int byte = (SHIFT(component) >> 3) - FIRST_BYTE(component);
    const float4 taps = convert_float4(TAPS_IN(words, byte));
    const float2 next = x_first ? taps.yz : taps.zy;
    const int2 between = convert_int2((float2)(taps.x, next.y) * first +
                                      ((float2)(next.x, taps.w) * (128 - first) + 0.5f));
    return between.y + (((between.x - between.y) * second + 8192) >> 14);
}

// Resamples the components whose bits are in `wanted`. The others are 0.
int4 resample(INPUT_PARAMETERS, int wanted, int2 across, int2 down, int across_first)
{
    const uint2 xs = convert_uint2(as_ushort2(TRANSPOSED ? down.x : across.x));
    const uint2 ys = convert_uint2(as_ushort2(TRANSPOSED ? across.x : down.x));
    const float first = convert_float(across_first ? across.y : down.y) * (1.0f / 128);
    const int second = across_first ? down.y : across.y;
    const int x_first = TRANSPOSED ? !across_first : across_first;

#define TAPS_OF(index)                                                                             \
    load_taps(in_##index, in_offsets.s##index, in_strides.s##index, IN_##index, xs, ys)
    LOAD_WANTED_TAPS;
#define FILTERED(index)                                                                            \
    (wanted >> index & 1 ? filter(taps_##index, IN_##index, x_first, first, second) : 0)
    return (int4)(FILTERED(0), FILTERED(1), FILTERED(2), FILTERED(3));
}

// `across` and `down` have an entry for each grid of the input.
uint make_sample(INPUT_PARAMETERS, int4 across, int4 down, SETTINGS_SPACE Settings *settings)
{
    const int4 full = resample(INPUT, FULL, across.lo, down.lo, settings->size.z);
    const int4 chroma = resample(INPUT, CHROMA, across.hi, down.hi, settings->size.w);
    return to_word(convert(full + chroma, settings));
}

// Returns a column's sample in each row. `full` and `chroma` have the entries of those rows.
uint2 make_column(INPUT_PARAMETERS, int column, int4 across, int4 full, int4 chroma,
                  SETTINGS_SPACE Settings *settings)
{
    const uint upper = make_sample(INPUT, across, (int4)(full.lo, chroma.lo), settings);
    const uint lower =
        ROWS == 2 ? make_sample(INPUT, across, (int4)(full.hi, chroma.hi), settings) : 0;
    // With no branch, the columns share the addresses of their rows.
    const uint border = to_word(settings->background);
    const int inside = (uint)column < (uint)settings->picture.z;
    return (uint2)(inside ? upper : border, inside ? lower : border);
}

// The arguments are those of scale(). The host pads the tables, so that the borders at the sides
// have entries too, and two entries take one aligned load.
__kernel void scale_wide(__global const uchar *restrict in_0, __global const uchar *restrict in_1,
                         __global const uchar *restrict in_2, __global const uchar *restrict in_3,
                         __global uchar *out_0, __global uchar *out_1, __global uchar *out_2,
                         __global uchar *out_3, __global const uchar *restrict tables,
                         SETTINGS_PARAMETER, int4 in_offsets, int4 in_strides, int4 out_offsets,
                         int4 out_strides)
{
    const int4 picture = SETTINGS->picture;
    const int x = 4 * (int)get_global_id(0);
    const int row = ROWS * (int)get_global_id(1);
    if (x >= SETTINGS->size.x || row >= picture.w)
        return;
    RESTORE_REPEATS(in);
    RESTORE_REPEATS(out);
#define TWO_ENTRIES(bits, table, entry)                                                            \
    (bits ? *(__global const int4 *)AT(tables, 4 * SETTINGS->table + 8 * (entry)) : (int4)(0))
#define DOWN(bits, table)                                                                          \
    (ROWS == 2 || !bits                                                                            \
         ? TWO_ENTRIES(bits, table, row)                                                           \
         : (*(__global const int2 *)AT(tables, 4 * SETTINGS->table + 8 * row)).xyxy)
    const int4 full_down = DOWN(FULL, tables[0].y);
    const int4 chroma_down = DOWN(CHROMA, tables[1].y);
    const int left = x - picture.x;
#define COLUMN(turn, side)                                                                         \
    make_column(INPUT, left + turn,                                                                \
                (int4)(TWO_ENTRIES(FULL, tables[0].x, left + (turn & 2)).side,                     \
                       TWO_ENTRIES(CHROMA, tables[1].x, left + (turn & 2)).side),                  \
                full_down, chroma_down, SETTINGS)
    const uint8 samples = (uint8)(COLUMN(0, lo), COLUMN(1, hi), COLUMN(2, lo), COLUMN(3, hi));

    // An odd last row is made twice.
    const int4 rows = out_offsets + out_strides * (picture.y + row);
    store_row(out_0, out_1, out_2, out_3, rows, x, samples.even, tables);
    if (ROWS == 2)
        store_row(out_0, out_1, out_2, out_3, rows + out_strides * min(picture.w - 1 - row, 1), x,
                  samples.odd, tables);
}
