// SPDX-License-Identifier: LGPL-2.1-or-later
// Does what warp.cl does, on GPUs, from 8 bits to 8 bits, where no samples are averaged. A
// work-item takes four columns of one cell. It loads and stores whole words, so all rows must be
// aligned.

// Returns the words of the four taps, row by row. The right ones need no address of their own.
uchar16 load_square(__global const uchar *plane, int offset, int stride, int component, int2 first)
{
    const int bytes = WORD(component);
    const int upper = offset + FIRST_BYTE(component) + first.y * stride + first.x * bytes;
    __global const Byte *top = AT(plane, upper);
    __global const Byte *bottom = AT(plane, upper + stride);
    return (uchar16)(load_word(top, bytes), load_word(top + bytes, bytes), load_word(bottom, bytes),
                     load_word(bottom + bytes, bytes));
}

// Returns a working sample. `far` has the weights of the right taps and of the lower ones.
int blend(uchar16 words, int component, int2 far)
{
    const int byte = (SHIFT(component) >> 3) - FIRST_BYTE(component);
    const int4 taps = convert_int4(TAPS_IN(words, byte));
    const int2 across = (taps.xz << 6) + (taps.yw - taps.xz) * far.x;
    return ((across.x << 6) + (across.y - across.x) * far.y + 16) >> 5;
}

// Samples the components whose bits are in `wanted`. The others are 0.
int4 sample_grid(INPUT_PARAMETERS, int wanted, const Lookup *lookup, uint2 place, int mask)
{
    const int2 at = look_up(place, lookup->scale, lookup->limits, mask);
    const int2 first = min(at >> 6, lookup->rows.hi);
    const int2 far = at - (first << 6);
    in_offsets += in_strides * lookup->rows.y;
    in_strides *= lookup->rows.x;
#define TAPS_OF(index)                                                                             \
    load_square(in_##index, in_offsets.s##index, in_strides.s##index, IN_##index, first)
    LOAD_WANTED_TAPS;
#define BLENDED(index) (wanted >> index & 1 ? blend(taps_##index, IN_##index, far) : 0)
    return (int4)(BLENDED(0), BLENDED(1), BLENDED(2), BLENDED(3));
}

// A sample of the background is worked out too. With no branch, all the loads can start at once.
uint make_sample(INPUT_PARAMETERS, const Warping *warping, uint2 place, int column)
{
    const int4 full = sample_grid(INPUT, FULL, warping->lookups, place, warping->mesh.w);
    const int4 chroma = sample_grid(INPUT, CHROMA, warping->lookups + 1, place, warping->mesh.w);
    // Mesa works out the codes that the grid lacks, unless they are cleared.
    const int4 written = -((int4)(WRITTEN) >> (int4)(0, 1, 2, 3) & 1);
    const uint word = to_word(convert(full + chroma, &warping->settings) & written);
    const int shows =
        shows_picture(place, warping->limits) & (column < warping->settings.picture.z);
    return shows ? word : to_word(warping->settings.background);
}

// Returns one coordinate of the places from column i on.
uint4 along_row(uint3 terms, int i)
{
    const uint first = terms.x + terms.y * i + terms.z * (i * (i + 1) >> 1);
    const uint slope = terms.y + terms.z * (i + 1);
    const uint third = first + 2 * slope + terms.z;
    return (uint4)(first, first + slope, third, third + slope + 2 * terms.z);
}

__kernel void warp_wide(__global const uchar *restrict in_0, __global const uchar *restrict in_1,
                        __global const uchar *restrict in_2, __global const uchar *restrict in_3,
                        __global uchar *out_0, __global uchar *out_1, __global uchar *out_2,
                        __global uchar *out_3, __global const uchar *restrict tables,
                        Warping warping, int4 in_offsets, int4 in_strides, int4 out_offsets,
                        int4 out_strides)
{
    const int x = 4 * (int)get_global_id(0);
    const int y = (int)get_global_id(1);
    if (x >= warping.settings.size.x || y >= warping.settings.size.y)
        return;
    RESTORE_REPEATS(in);
    RESTORE_REPEATS(out);
    const int4 picture = warping.settings.picture;
    const int2 own = (int2)(x, y) - picture.lo;
    uint4 samples = to_word(warping.settings.background);
    if ((uint)own.x < (uint)picture.z && (uint)own.y < (uint)picture.w) {
        const int4 tile = tile_of(tables, warping.mesh, own);
        const int level = LEVEL_OF(tile);
        __global const uint4 *numbers = (__global const uint4 *)NUMBERS(
            tables, warping.mesh,
            level == LISTED ? LISTED_AT(tile, own) : CELL_AT(tile, own, level));
        uint4 xs = numbers[0];
        uint4 ys;
        if (level == LISTED) {
            ys = numbers[128];
        } else {
            xs = along_row(terms_in_row(numbers, CELL_ROW(own, level)), CELL_COLUMN(own, level));
            ys =
                along_row(terms_in_row(numbers + 2, CELL_ROW(own, level)), CELL_COLUMN(own, level));
        }
#define COLUMN(index) make_sample(INPUT, &warping, (uint2)(xs.s##index, ys.s##index), own.x + index)
        samples = (uint4)(COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3));
    }
    store_row(out_0, out_1, out_2, out_3, out_offsets + out_strides * y, x, samples, tables);
}
