// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes a pixel to another colour space. common/color/color_map.h defines the arithmetic. Its
// curves are tables here, which common/color/device_color_map.cpp fills.
//
// MAPS says that there is a map at all. MAP_FROM_RGB, MAP_HAS_GAMMA and MAP_HAS_TONES select its
// steps, and MAP_IS_DEEP says that the input has 16 bits. MAP_IS_SHORT makes the code shorter.
#if MAPS

// The tables follow these numbers.
typedef struct {
    int4 gains;
    int4 others;   // These are the last gain, the bias, the brightest level and the system gamma.
    int2 mixes[4]; // These are for red, green, blue and the luminance.
    int4 tones;    // The first is the knee's level.
} ColorMap;

// The tables reach beyond their curves, which saves clamping an index. The roots start at a signal
// of LOWEST_SIGNAL, and the drops at the knee.
#define LOWEST_SIGNAL (-24576)
#define CORRECTIONS 64
#define ROOTS (CORRECTIONS + 1024)
#define SIGNALS (ROOTS + 65536)
#define DROPS (SIGNALS + 49152)
// `at` counts bytes. Mesa takes three more instructions for an index.
#define ENTRY(table, at)                                                                           \
    (*(__global const ushort *)((__global const uchar *)((__global const ushort *)curves +         \
                                                         (table)) +                                \
                                (uint)(at)))

#define FRACTION(value, fraction) (((value) * (fraction) + 16384) >> 15)

// A float's bits are this much above a level. NO_LIGHT has the lowest level.
#define FLOAT_BIAS ((127 + 28) << 10)
#define NO_LIGHT 0x1p-4f

// The result still has FLOAT_BIAS. A table of whole levels would be too large for a GPU's cache.
int level_of(__global const uchar *curves, int2 mix, int3 light)
{
    const int sum = (light.y << 13) + mix.x * (light.x - light.y) + mix.y * (light.z - light.y);
    const int bits = as_int(fmax(convert_float(sum & ~63), NO_LIGHT));
    return (bits >> 13) + ENTRY(CORRECTIONS, bits >> 12 & 2046);
}

// Takes working samples of the input to the output's R', G' and B'.
int3 map_color(__global const uchar *curves, int3 samples)
{
    __global const ColorMap *map = (__global const ColorMap *)curves;
    const int4 gains = map->gains;
    const int4 others = map->others;
#define TERM(sample, gain) FRACTION(MAP_IS_DEEP ? sample : 2 * (sample)-32768, gain)
    const int bias = others.y - LOWEST_SIGNAL;
#if MAP_FROM_RGB
    const int3 terms = 2 * (TERM(samples, gains.x) + bias);
#else
    const int3 chroma =
        (int3)(TERM(samples.z, gains.y), TERM(samples.z, gains.z) + TERM(samples.y, gains.w),
               TERM(samples.y, others.x));
    const int3 terms = 2 * TERM(samples.x, gains.x) + 2 * (chroma + bias);
#endif
    const int3 roots = (int3)(ENTRY(ROOTS, terms.x), ENTRY(ROOTS, terms.y), ENTRY(ROOTS, terms.z));

    const int doublings = clz(roots.x | roots.y | roots.z | 64) - 17;
    const int3 light = FRACTION(roots << doublings, roots << doublings);
#define LEVEL(mix) level_of(curves, map->mixes[mix], light)
#ifdef MAP_IS_SHORT
    int4 levels = 0;
    for (int mix = 2 + MAP_HAS_GAMMA; mix >= 0; mix--)
        levels = (int4)(LEVEL(mix), levels.xyz);
#else
    const int4 levels = (int4)(LEVEL(0), LEVEL(1), LEVEL(2), MAP_HAS_GAMMA ? LEVEL(3) : 0);
#endif
    int gain = others.z - FLOAT_BIAS - (doublings << 11);
#if MAP_HAS_GAMMA
    gain += FRACTION(max(levels.w - FLOAT_BIAS - (doublings << 11), -32768), others.w);
#endif
#if MAP_HAS_TONES
    gain -= ENTRY(DROPS, 2 * max(max(max(levels.x, levels.y), levels.z) + gain - map->tones.x, 0));
#endif
    const int3 indices = 2 * max(levels.xyz + (gain + 32767), (int3)(0));
    return (int3)(ENTRY(SIGNALS, indices.x), ENTRY(SIGNALS, indices.y), ENTRY(SIGNALS, indices.z));
}

#endif
