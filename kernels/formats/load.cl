// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads samples of any input format. common/chain/kernel_settings.cpp selects the format with
// macros.
//
// IN_0 to IN_3 describe the components, as Component in common/image/pixel_format.h does.
// IN_DEPTH is their depth, and IN_SWAPPED says that they are big-endian.
// PACKING is a value of Packing in the same header. Tiles are TILE_WIDTH bytes wide.

#define PLANE(component) ((component) >> 10)
#define WORD(component) ((component) >> 6 & 15)
#define SHIFT(component) ((component)&63)

#define PACKED_AS_TILES 1
#define PACKED_AS_V210 2
#define PACKED_AS_TEN_BITS 3

// A loaded value, shifted left by this, is a working sample of common/rows/row.h.
#define LOADED_SHIFT (IN_DEPTH < 8 || IN_DEPTH == 16 ? 0 : 15 - IN_DEPTH)

// `x` and `y` count the component's own samples. The offset is that of the plane's first row.
int load_component(__global const uchar *plane, int offset, int stride, int component, int x, int y)
{
    const int byte = x * WORD(component) + (SHIFT(component) >> 3);
#if PACKING == PACKED_AS_TILES
    const uint height = PLANE(component) ? CHROMA_TILE_HEIGHT : LUMA_TILE_HEIGHT;
    const int inside = ((byte & -TILE_WIDTH) * height) + (y & (height - 1)) * TILE_WIDTH +
                       (byte & (TILE_WIDTH - 1));
    return plane[offset + (int)((uint)y / height) * stride + inside];
#elif PACKING == PACKED_AS_V210 || PACKING == PACKED_AS_TEN_BITS
    // This is the sample's place in its row, when luma and chroma are counted together in v210.
    const uint index =
        PACKING == PACKED_AS_V210 ? (byte & -2) + (PLANE(component) == 0) : byte >> 1;
    const uint bit = 10 * index + (PACKING == PACKED_AS_V210 ? 2 * (index / 3) : 0);
    __global const uchar *bytes = plane + (offset + y * stride + (int)(bit >> 3));
    return (bytes[0] | bytes[1] << 8) >> (bit & 7) & 1023;
#elif IN_DEPTH == 8
    return (plane + (offset + y * stride) + (uint)(x * WORD(component)))[SHIFT(component) >> 3];
#elif IN_DEPTH < 8
    __global const uchar *bytes = plane + (offset + y * stride + 2 * x);
    const int pixel = bytes[0] | bytes[1] << 8;
    return SHIFT(component) == 5 ? (pixel >> 5 & 63) * 33159 >> 6
                                 : (pixel >> SHIFT(component) & 31) * 33693 >> 5;
#else
    __global const uchar *bytes = plane + (offset + y * stride + byte);
    const int code = (bytes[IN_SWAPPED] | bytes[!IN_SWAPPED] << 8) >> (SHIFT(component) & 7) &
                     ((1 << IN_DEPTH) - 1);
    return IN_DEPTH == 16 ? code - 32768 : code;
#endif
}

// A frame is passed as a buffer, an offset and a stride for each component.
#define INPUT_PARAMETERS                                                                           \
    __global const uchar *in_0, __global const uchar *in_1, __global const uchar *in_2,            \
        __global const uchar *in_3, int4 in_offsets, int4 in_strides
#define INPUT in_0, in_1, in_2, in_3, in_offsets, in_strides
// A kernel starts with this for `in` and for `out`.
#define RESTORE_REPEATS(frame)                                                                     \
    OR_PREVIOUS(frame##_1, frame##_0);                                                             \
    OR_PREVIOUS(frame##_2, frame##_1);                                                             \
    OR_PREVIOUS(frame##_3, frame##_2)

// Loads the components whose bits are in `wanted`. The others are 0. `across` and `down` follow the
// output's axes.
int4 load_components(INPUT_PARAMETERS, int wanted, int across, int down)
{
    const int x = TRANSPOSED ? down : across;
    const int y = TRANSPOSED ? across : down;
    wanted &= FULL | CHROMA;
    // A component in the same plane as the one before shares its address.
#define LOAD_FROM(index, component)                                                                \
    load_component(in_##index, in_offsets.s##index, in_strides.s##index, component, x, y)
#define SAME(first, second) (PLANE(first) == PLANE(second))
#define LOAD_1(component) (SAME(IN_0, IN_1) ? LOAD_FROM(0, component) : LOAD_FROM(1, component))
#define LOAD_2(component) (SAME(IN_1, IN_2) ? LOAD_1(component) : LOAD_FROM(2, component))
#define LOAD_3(component) (SAME(IN_2, IN_3) ? LOAD_2(component) : LOAD_FROM(3, component))
    return (int4)(wanted & 1 ? LOAD_FROM(0, IN_0) : 0, wanted & 2 ? LOAD_1(IN_1) : 0,
                  wanted & 4 ? LOAD_2(IN_2) : 0, wanted & 8 ? LOAD_3(IN_3) : 0);
}
