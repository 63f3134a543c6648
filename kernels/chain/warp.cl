// SPDX-License-Identifier: LGPL-2.1-or-later
// Warps the input onto one grid of the output, converts it, and stores it, in any format.
// convert.cl describes the macros, and common/resample/tile_alpha.h how colours are weighted.
//
// STEPS has a bit for each of these that the kernel does. Where they would make it too long,
// several kernels pass their samples on in `between`.

#define BLENDS (STEPS & 1)
#define WEIGHS_FULL (STEPS & 2)
#define WEIGHS_CHROMA (STEPS & 4)
#define STORES (STEPS & 8)

#define LOWEST (IN_DEPTH == 16 ? -32768 : 0)

uint2 place_of(__global const uchar *tables, int4 mesh, int4 tile, int2 own)
{
    const int level = LEVEL_OF(tile);
    if (level == LISTED) {
        __global const uint *listed =
            (__global const uint *)NUMBERS(tables, mesh, LISTED_AT(tile, own));
        return (uint2)(listed[0], listed[512]);
    }
    __global const uint4 *cell =
        (__global const uint4 *)NUMBERS(tables, mesh, CELL_AT(tile, own, level));
    const uint3 x = terms_in_row(cell, CELL_ROW(own, level));
    const uint3 y = terms_in_row(cell + 2, CELL_ROW(own, level));
    const int i = CELL_COLUMN(own, level);
    return (uint2)(x.x, y.x) + (uint2)(x.y, y.y) * i + (uint2)(x.z, y.z) * (i * (i + 1) >> 1);
}

// Returns the place of one of the samples that are averaged.
uint2 spread(uint2 place, int4 tile, int index)
{
    const int2 counts = convert_int4(as_uchar4(tile.y)).yz;
    const int4 steps = convert_int4(as_short4(tile.zw));
    const int row = (uint)index / (uint)counts.x;
    const int2 twice = 2 * (int2)(index - row * counts.x, row) + 1 - counts;
    return place + (as_uint2(twice.x * steps.lo + twice.y * steps.hi) << 9);
}

// Returns the column and the row of one of the four taps, and its weight. A tap with no weight
// repeats another, so that it lies in the frame.
int3 tap_of(int2 at, int tap)
{
    const int2 far = (int2)(tap & 1, tap >> 1);
    const int2 weights = select(64 - (at & 63), at & 63, -far);
    return (int3)((at + 63 * far) >> 6, weights.x * weights.y);
}

// Returns working samples, less the lowest one.
int4 load_tap(INPUT_PARAMETERS, int wanted, __constant Lookup *lookup, int2 tap)
{
    return load_components(INPUT, wanted, tap.x, tap.y * lookup->rows.x + lookup->rows.y) *
               (1 << LOADED_SHIFT) -
           LOWEST;
}

int4 blend(INPUT_PARAMETERS, int wanted, __constant Lookup *lookup, uint2 place, int mask)
{
    const int2 at = look_up(place, lookup->scale, lookup->limits, mask);
    int4 sums = 2048;
    for (int index = 0; index < 4; index++) {
        const int3 tap = tap_of(at, index);
        sums += load_tap(INPUT, wanted, lookup, tap.xy) * tap.z;
    }
    return sums >> 12;
}

#if WEIGHS_FULL || WEIGHS_CHROMA

// The result has 15 bits. The only format with alpha and subsampled chroma that has kernels is
// 4:2:0.
int alpha_at(INPUT_PARAMETERS, int subsampled, __constant Lookup *full, int2 tap)
{
    int sum = 0;
    for (int corner = 0; corner < (subsampled ? 4 : 1); corner++) {
        const int2 pixel = subsampled ? clamp(2 * tap + (int2)(corner & 1, corner >> 1),
                                              full->limits.lo >> 6, full->limits.hi >> 6)
                                      : tap;
        sum += load_component(in_3, in_offsets.w, in_strides.w, IN_3, pixel.x,
                              pixel.y * full->rows.x + full->rows.y) *
                   (1 << LOADED_SHIFT) -
               LOWEST;
    }
    return sum >> (2 * subsampled + (IN_DEPTH == 16));
}

// Returns the colours by their shares, or else `plain`. A sum would not fit 32 bits, so the two
// bytes of a sample have one each.
int3 weigh(INPUT_PARAMETERS, int subsampled, __constant Warping *warping, uint2 place, int4 tile,
           int count, int3 plain)
{
    __constant Lookup *lookup = warping->lookups + subsampled;
    int in_all = -1;
    int in_any = 0;
    uint3 high = 0;
    uint3 low = 0;
    uint shares = 0;
    for (int index = 0; index < 4 * count; index++) {
        const int3 tap = tap_of(look_up(spread(place, tile, index >> 2), lookup->scale,
                                        lookup->limits, warping->mesh.w),
                                index & 3);
        const int alpha = alpha_at(INPUT, subsampled, warping->lookups, tap.xy);
        in_all &= alpha;
        in_any |= alpha;
        const uint share = (tap.z * alpha + 4095) >> 12;
        const uint3 colors =
            as_uint4(load_tap(INPUT, (subsampled ? CHROMA : FULL) & 7, lookup, tap.xy)).xyz;
        high += share * (colors >> 8);
        low += share * (colors & 255);
        shares += share;
    }
    if (in_all == in_any)
        return plain;
    const uint3 whole = high / shares;
    return convert_int3((whole << 8) + (((high - whole * shares) << 8) + low) / shares);
}

#endif

// Returns working samples, less the lowest one.
int4 average(INPUT_PARAMETERS, __constant Warping *warping, uint2 place, int4 tile, int count)
{
    int4 full = 0;
    int4 chroma = 0;
    for (int index = 0; index < count; index++) {
        const uint2 own = count > 1 ? spread(place, tile, index) : place;
#if FULL
        full += blend(INPUT, FULL, warping->lookups, own, warping->mesh.w);
#endif
#if CHROMA
        chroma += blend(INPUT, CHROMA, warping->lookups + 1, own, warping->mesh.w);
#endif
    }
    const int4 in = (int4)(FULL & 1 ? full.x : 0, FULL & 2 ? full.y : chroma.y,
                           FULL & 4 ? full.z : chroma.z, FULL & 8 ? full.w : 0);
    return count > 1 ? as_int4(as_uint4(in + count / 2) / (uint)count) : in;
}

// Takes samples through the steps before the last. They are negative for the background.
int4 make_sample(INPUT_PARAMETERS, __global const uchar *tables, __constant Warping *warping,
                 int2 own, int4 in)
{
    const int4 picture = warping->settings.picture;
    if ((uint)own.x >= (uint)picture.z || (uint)own.y >= (uint)picture.w)
        return -1;
    const int4 tile = tile_of(tables, warping->mesh, own);
    const uint2 place = place_of(tables, warping->mesh, tile, own);
    if (!shows_picture(place, warping->limits))
        return -1;
    const int count = as_uchar4(tile.y).y * as_uchar4(tile.y).z;
#if BLENDS
    in = average(INPUT, warping, place, tile, count);
#endif
#if WEIGHS_FULL
    const int3 colors = weigh(INPUT, 0, warping, place, tile, count, in.xyz);
    in.xyz = (int3)(colors.x, FULL & 2 ? colors.y : in.y, FULL & 4 ? colors.z : in.z);
#endif
#if WEIGHS_CHROMA
    in.yz = weigh(INPUT, 1, warping, place, tile, count, in.xyz).yz;
#endif
    return in;
}

// A column past the grid's width repeats the last one. `strip` has the first row, and the end.
__kernel void warp(__global const uchar *restrict in_0, __global const uchar *restrict in_1,
                   __global const uchar *restrict in_2, __global const uchar *restrict in_3,
                   __global uchar *out_0, __global uchar *out_1, __global uchar *out_2,
                   __global uchar *out_3, __global const uchar *restrict tables,
                   __global const uchar *restrict curves, __global int4 *between,
                   __constant Warping *warping, int2 strip, int4 in_offsets, int4 in_strides,
                   int4 out_offsets, int4 out_strides)
{
    const int4 size = warping->settings.size;
    const int y = strip.x + (int)get_global_id(1);
    if (y >= strip.y)
        return;
    RESTORE_REPEATS(in);
    RESTORE_REPEATS(out);
    const int4 rows = out_offsets + out_strides * y;
    const int kept = (int)get_global_id(1) * size.z;
    for (int x = SPAN_START; x < SPAN_END(size.z); x++) {
        int4 in = BLENDS ? (int4)(0) : between[kept + x];
#if BLENDS || !STORES
        in = make_sample(INPUT, tables, warping,
                         (int2)(min(x, size.x - 1), y) - warping->settings.picture.lo, in);
#endif
#if STORES
        int4 codes = warping->settings.background;
        if (in.x >= 0) {
            in += LOWEST;
#if MAPS
            in.xyz = map_color(curves, in.xyz);
#endif
            codes = convert(in, &warping->settings);
        }
        store_codes(out_0 + rows.s0, out_1 + rows.s1, out_2 + rows.s2, out_3 + rows.s3, x, size.w,
                    codes, (__global const int *)tables);
#else
        between[kept + x] = in;
#endif
    }
}
