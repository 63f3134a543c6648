// SPDX-License-Identifier: LGPL-2.1-or-later
// Does what scale.cl does with TWO_TAPS, on small GPUs, from 8 bits to 8 bits. A work-item takes
// four columns in ROWS rows of the picture, which is 1 or 2. It loads and stores whole words, so
// all rows must be aligned.

// Returns a column's sample in each row. `full` and `chroma` have the entries of those rows.
uint2 make_column(INPUT_PARAMETERS, int column, int4 across, int4 full, int4 chroma,
                  SETTINGS_SPACE Settings *settings)
{
    const uint upper =
        make_sample(INPUT, across, (int4)(full.lo, chroma.lo), settings->size.zw, settings);
    const uint lower = ROWS == 2 ? make_sample(INPUT, across, (int4)(full.hi, chroma.hi),
                                               settings->size.zw, settings)
                                 : 0;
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
