// SPDX-License-Identifier: LGPL-2.1-or-later
// Does what sample.cl does, on GPUs, from 8 bits to 8 bits. It loads whole words, so all rows must
// be aligned.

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

// The vectors have a part for each grid of the input.
uint make_sample(INPUT_PARAMETERS, int4 across, int4 down, int2 across_first,
                 SETTINGS_SPACE Settings *settings)
{
    const int4 full = resample(INPUT, FULL, across.lo, down.lo, across_first.x);
    const int4 chroma = resample(INPUT, CHROMA, across.hi, down.hi, across_first.y);
    return to_word(convert(full + chroma, settings));
}
