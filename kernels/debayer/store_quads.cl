// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores two cells that lie side by side, as whole words of aligned rows. The output has 8 bits.
#ifdef PIXEL_BYTES

void store_quad(__global uchar *plane, int row, int quad, uint4 pixels)
{
    __global uint *words = (__global uint *)(plane + (uint)(row + 4 * PIXEL_BYTES * quad));
#if PIXEL_BYTES == 1
    *words = as_uint(convert_uchar4(pixels));
#elif PIXEL_BYTES == 3
    pixels &= 0xffffff;
    words[0] = pixels.x | pixels.y << 24;
    words[1] = pixels.y >> 8 | pixels.z << 16;
    words[2] = pixels.z >> 16 | pixels.w << 8;
#else
    *(__global uint4 *)words = pixels;
#endif
}

// Call this for the left cell, and then for the right one.
void add_cell(uint8 *pixels, uint4 *chromas, int4 red, int4 green, int4 blue,
              SETTINGS_SPACE YuvWeights *weights)
{
    *pixels = (uint8)((*pixels).hi, cell_pixels(red, green, blue, weights));
#if defined(YUV_PLANES) && YUV_PLANES > 1
    *chromas = (uint4)((*chromas).hi, cell_chroma(red, green, blue, weights));
#endif
}

// The cells cover rows y and y + step.
void store_quads(__global uchar *out, __global uchar *out_u, __global uchar *out_v, int4 offsets,
                 int4 strides, int quad, int y, int step, uint8 pixels, uint4 chromas)
{
    const int4 rows = offsets + strides * (int4)(y, y >> 1, y >> 1, 0);
    store_quad(out, rows.x, quad, pixels.s0145);
    store_quad(out, rows.x + step * strides.x, quad, pixels.s2367);
#if defined(YUV_PLANES) && YUV_PLANES == 2
    store_quad(out_u, rows.y, quad, chromas);
#elif defined(YUV_PLANES) && YUV_PLANES == 3
    const uint2 pairs = chromas.lo | chromas.hi << 8;
    *(__global ushort *)(out_u + (uint)(rows.y + 2 * quad)) = (ushort)pairs.x;
    *(__global ushort *)(out_v + (uint)(rows.z + 2 * quad)) = (ushort)pairs.y;
#endif
}

#endif
