// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes one sample of the output from the input. common/resample/taps.h defines the arithmetic.

// The first pass works on loaded values, and the second on working samples.
#define FIRST_HALF (8192 >> LOADED_SHIFT)
#define FIRST_SHIFT (14 - LOADED_SHIFT)

// An entry for one axis has the two taps' indices in one number, and then the first one's weight.
int4 blend_taps(INPUT_PARAMETERS, int wanted, int2 across, int2 down, int across_first)
{
    const int4 top_left = load_components(INPUT, wanted, across.x & 65535, down.x & 65535);
    const int4 top_right = load_components(INPUT, wanted, across.x >> 16, down.x & 65535);
    const int4 bottom_left = load_components(INPUT, wanted, across.x & 65535, down.x >> 16);
    const int4 bottom_right = load_components(INPUT, wanted, across.x >> 16, down.x >> 16);
    const int first = across_first ? across.y : down.y;
    const int second = across_first ? down.y : across.y;
    const int4 a =
        top_left * first + (across_first ? top_right : bottom_left) * (16384 - first) + FIRST_HALF;
    const int4 b = (across_first ? bottom_left : top_right) * first +
                   bottom_right * (16384 - first) + FIRST_HALF;
    return ((a >> FIRST_SHIFT) * second + (b >> FIRST_SHIFT) * (16384 - second) + 8192) >> 14;
}

int4 codes_of(int4 in, __global const uchar *curves, __constant Settings *settings)
{
#if MAPS
    in.xyz = map_color(curves, in.xyz);
#endif
    return convert(in, settings);
}
