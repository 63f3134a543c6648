// SPDX-License-Identifier: LGPL-2.1-or-later
// The two passes of a reduction on GPUs, which runs down first. In each, four samples share the
// loads of their weights.

// The first pass is for frames of bytes. A work-item takes four columns in whole words, so all rows
// must be aligned.
#if FILTERS_WORDS

// Unpacking a component here would make a switch on four bits, which Oclgrind 21.10 misreads.
int4 load_columns(__global const uchar *plane, int row, int word, int shift, int run)
{
    const uint4 words = load_run(plane, row, run, 4 * word);
    const uint4 columns = word == 4   ? words
                          : word == 2 ? convert_uint4(as_ushort4(words.lo))
                                      : convert_uint4(as_uchar4(words.x));
    return as_int4(columns >> shift & 255);
}

void filter_columns(INPUT_PARAMETERS, int wanted, __global const int *tables, Taps taps, int step,
                    int run, __global short *out)
{
    int4 rows = in_offsets + in_strides * TAP(taps, 0);
    int16 sums = FIRST_HALF;
    const int count = TAP(taps, 1);
#if PTX
#pragma unroll 4
#endif
    for (int tap = 0; tap < count; tap++, rows += step * in_strides) {
#undef LOAD_FROM
#define LOAD_FROM(index, component)                                                                \
    load_columns(in_##index, rows.s##index, WORD(component), SHIFT(component), run)
        sums += (int16)(wanted & 1 ? LOAD_FROM(0, IN_0) : 0, wanted & 2 ? LOAD_1(IN_1) : 0,
                        wanted & 4 ? LOAD_2(IN_2) : 0, wanted & 8 ? LOAD_3(IN_3) : 0) *
                TAP(taps, 2 + tap);
    }
    const int16 samples = clamp(sums >> FIRST_SHIFT, (int16)(0), (int16)(32767));

    // The place is within the four columns, whose wanted components lie side by side.
#define NTH(n)                                                                                     \
    (COUNT(wanted & 1) > n   ? samples.lo.lo                                                       \
     : COUNT(wanted & 3) > n ? samples.lo.hi                                                       \
     : COUNT(wanted & 7) > n ? samples.hi.lo                                                       \
                             : samples.hi.hi)
#define SAMPLE_AT(place) (short)LANE_OF_4(NTH((place) % COUNT(wanted)), (place) / COUNT(wanted))
#define STORE_WORDS(index)                                                                         \
    if (COUNT(wanted) > index)                                                                     \
    ((__global short4 *)out)[index] = (short4)(SAMPLE_AT(4 * index), SAMPLE_AT(4 * index + 1),     \
                                               SAMPLE_AT(4 * index + 2), SAMPLE_AT(4 * index + 3))
    STORE_WORDS(0);
    STORE_WORDS(1);
    STORE_WORDS(2);
    STORE_WORDS(3);
}

// An area starts and ends on a multiple of four columns.
__kernel void filter_down(FIRST_PASS_PARAMETERS)
{
    const int x = 4 * (int)get_global_id(0);
    if (x >= work.x || (int)get_global_id(1) >= work.y)
        return;
    RESTORE_REPEATS(in);
    const int4 area = work.z ? chroma_area : full_area;
    const int4 table = settings->tables[work.z];
    const int row = area.y + (int)get_global_id(1);
#define FILTER(wanted)                                                                             \
    filter_columns(INPUT, wanted, tables, TAPS(table.y, row, table.w), settings->size.y,           \
                   (area.x + x) >> 2, between + PLACE(area, wanted, area.x + x, row))
#if FULL
    if (!work.z)
        FILTER(FULL);
#endif
#if CHROMA
    if (work.z)
        FILTER(CHROMA);
#endif
}

#endif

// The second pass is for large GPUs. A work-item takes one column in four rows of the picture.
#if BY_TAP

int4 kept_together(__global const short *at, int wanted)
{
    if (wanted == 6)
        return (int4)(0, convert_int2(*(__global const short2 *)at), 0);
    return wanted == 15 ? convert_int4(*(__global const short4 *)at) : kept(at, wanted);
}

int16 filter_rows(__global const short *between, int wanted, __global const int *tables, Taps taps,
                  int4 area, int4 rows)
{
    const int4 starts = PLACE(area, wanted, TAP(taps, 0), rows);
    const int count = TAP(taps, 1);
    int16 sums = 8192;
#if PTX
#pragma unroll 4
#endif
    for (int tap = 0; tap < count; tap++) {
#define IN_ROW(start) kept_together(between + start + tap * COUNT(wanted), wanted)
        sums += (int16)(IN_ROW(starts.x), IN_ROW(starts.y), IN_ROW(starts.z), IN_ROW(starts.w)) *
                TAP(taps, 2 + tap);
    }
    const int16 samples = clamp(sums >> 14, (int16)(IN_DEPTH == 16 ? -32768 : 0), (int16)(32767));
    const int4 mask = ((int4)(1, 2, 4, 8) & wanted) != 0;
    return samples & (int16)(mask, mask, mask, mask);
}

__kernel void filter_across(SCALE_PARAMETERS)
{
    const int x = get_global_id(0);
    const int top = 4 * (int)get_global_id(1);
    if (x >= work.x || top >= work.y)
        return;
    RESTORE_REPEATS(out);
    const int4 picture = settings->picture;
    const int column = min(x, settings->size.x - 1) - picture.x;
    const int own = clamp(column, 0, picture.z - 1);
    // The last row may be made several times.
    const int4 ys = work.z + min(top + (int4)(0, 1, 2, 3), (int4)(work.y - 1));
#define FILTERED(wanted, from, area)                                                               \
    filter_rows(between, wanted, tables,                                                           \
                TAPS(settings->tables[from].x, own, settings->tables[from].z), area,               \
                ys - picture.y)
    int16 samples = 0;
#if FULL
    samples |= FILTERED(FULL, 0, full_area);
#endif
#if CHROMA
    samples |= FILTERED(CHROMA, 1, chroma_area);
#endif
#define STORE_IN(y, in)                                                                            \
    store_codes(out_0 + (out_offsets.s0 + out_strides.s0 * y),                                     \
                out_1 + (out_offsets.s1 + out_strides.s1 * y),                                     \
                out_2 + (out_offsets.s2 + out_strides.s2 * y),                                     \
                out_3 + (out_offsets.s3 + out_strides.s3 * y), x, work.w,                          \
                column == own ? codes_of(in, curves, settings) : settings->background, tables)
    STORE_IN(ys.x, samples.lo.lo);
    STORE_IN(ys.y, samples.lo.hi);
    STORE_IN(ys.z, samples.hi.lo);
    STORE_IN(ys.w, samples.hi.hi);
}

#endif
