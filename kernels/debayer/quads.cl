// SPDX-License-Identifier: LGPL-2.1-or-later
// Demosaics on small GPUs, with bilinear or Malvar and an output of 8 bits. The rows of the frame
// and of the picture must consist of whole, aligned quads of four pixels.
// common/debayer/aligned_kernels.cpp defines the macros.
//
// A work-item does one quad in two rows. The first pass also fills a margin around the mosaic, so
// that the others have no edges. A work-item starts with the row whose first pixel is red or blue.
// Where that is blue, the two colours swap their names until the matrix, and the host swaps their
// settings.

// These are the four samples from (x, y) on, relative to the quad in the first row. Plane 0 has the
// mosaic, and the next three have red, green and blue.
#define FOUR_AT(plane, x, y)                                                                       \
    *(__global uint2 *)(planes + (uint)(own + layout.w * (plane) + layout.z * (y) + 2 * (x)))
#define PACKED(values) as_uint2(convert_ushort4(values))

#if DOES(LEVEL)

uint sample_in(uchar8 bytes, uint x)
{
#define BYTE(digits) LANE_OF_8(bytes, group_of(x, RAW_FORMAT) + ((digits) >> digit & 15))
    const uint digit = digit_of(x, RAW_FORMAT);
    return sample_from(BYTE(HIGH_BYTES), BYTE(LOW_BYTES), digit, RAW_FORMAT);
}

// A packed quad lies in two whole words. `scales` has those of the even and the odd samples.
int4 read_quad(__global const uchar *raw, uint offset, uint2 scales, uint levels, uint ceiling)
{
#define WORD_AT(at) (*(__global const uint *)(raw + (at)))
#if QUAD_BYTES == 4
    const uint2 words = WORD_AT(offset);
#elif QUAD_BYTES == 8
    const uint2 words = *(__global const uint2 *)(raw + offset);
#else
    const uint low = WORD_AT(offset & -4);
    const uint high = WORD_AT((offset & -4) + 4);
    // A shift uses only the low five bits of its count.
    const uint shift = 8 * offset;
    const uint2 words = (uint2)(low >> shift | high << 1 << ~shift, high >> shift);
#endif
    const uchar8 bytes = as_uchar8(words);
    return (int4)(level(sample_in(bytes, 0), scales.x, levels, ceiling),
                  level(sample_in(bytes, 1), scales.y, levels, ceiling),
                  level(sample_in(bytes, 2), scales.x, levels, ceiling),
                  level(sample_in(bytes, 3), scales.y, levels, ceiling));
}

// Outside the frame, only the two nearest columns are read. In the quad at the edge, one of those
// is in its place already.
uint2 mirrored(int4 quad, int column, int last)
{
    return PACKED((int4)(column > last ? quad.z : quad.x, quad.yz, column < 0 ? quad.y : quad.w));
}

#endif

// A row of the mosaic has the quad, and two pixels on each side. It is stored two samples to the
// right, so that it takes two aligned loads.
#define LOAD_ROW(y) as_ushort8((uint4)(FOUR_AT(0, 0, y), FOUR_AT(0, 4, y)))

int sample_at(ushort8 row, int x)
{
    return LANE_OF_8(row, x);
}

#define ROW(y) ((y)&1 ? PAIR(y).hi : PAIR(y).lo)
#define PAIR(y) ((y) < 0 ? above : (y) < 2 ? here : below)
#define MOSAIC(x, y) sample_at(ROW(y), 2 + left + (x))

#if !DOES(LEVEL)
// Does the cell whose first column is `left`. A loop would not be unrolled by every compiler.
void do_cell(__global uchar *planes, int own, int4 layout, __global const ushort *gamma,
             SETTINGS_SPACE Settings *settings, int swapped, ushort16 above, ushort16 here,
             ushort16 below, int left, uint8 *pixels, uint4 *chromas)
{
    // Between passes, a cell's four values lie side by side, and the right cell is in row 1.
#define CELL(channel) FOUR_AT(1 + (channel), 0, left / 2)
#if DOES(INTERPOLATE)
    int4 red = CELL_RED;
    int4 green = CELL_GREEN;
    int4 blue = CELL_BLUE;
    mix_colors(&red, &green, &blue, settings, swapped);
#else
    int4 red = convert_int4(as_ushort4(CELL(0)));
    int4 green = convert_int4(as_ushort4(CELL(1)));
    int4 blue = convert_int4(as_ushort4(CELL(2)));
#endif
#if DOES(STORE)
    apply_curves(&red, &green, &blue, settings, gamma);
    add_cell(pixels, chromas, red, green, blue, &settings->yuv);
#else
    CELL(0) = PACKED(red);
    CELL(1) = PACKED(green);
    CELL(2) = PACKED(blue);
#endif
}
#endif

// source  It has the raw frame's offset, stride, last column and last row.
// work    It has the quads across, the pairs of rows, and the first work-item's column and row.
//         These count in the frame for LEVEL, and else in the output.
// layout  It has the first work-item's place in the planes, and the distances to the next pair of
//         rows, to a pair's second row and to the next plane. All count bytes.
// order   It has the step from a pair's first row to its second, and whether the colours swap.
__kernel void debayer_quads(__global const uchar *raw, __global uchar *planes,
                            __global const ushort *gamma, __global uchar *out,
                            __global uchar *out_u, __global uchar *out_v, SETTINGS_PARAMETER,
                            int4 source, int4 work, int4 layout, int4 offsets, int4 strides,
                            int2 order)
{
    const int quad = get_global_id(0);
    const int pair = get_global_id(1);
    if (quad >= work.x || pair >= work.y)
        return;
    const int own = layout.x + pair * layout.y + 8 * quad;
    const int y = work.w + 2 * pair;

#if DOES(LEVEL)
    const int column = work.z + 4 * quad;
    const int2 ys = (int2)(y, y + order.x);
    const uint2 at = as_uint2(source.x + (clamp(column, 0, source.z) >> 2) * QUAD_BYTES +
                              min(as_int2(abs(ys)), 2 * source.w - ys) * source.y);
    const uint4 scales = SETTINGS->scales;
    const uint ceiling = SETTINGS->stages.w;
    const uint2 first =
        mirrored(read_quad(raw, at.x, scales.xy, scales.w, ceiling), column, source.z);
    const uint2 second =
        mirrored(read_quad(raw, at.y, scales.yz, scales.w, ceiling), column, source.z);
#define TWO_AT(x, y) *(__global uint *)&FOUR_AT(0, 2 + (x), y)
    TWO_AT(0, 0) = first.x;
    TWO_AT(2, 0) = first.y;
    TWO_AT(0, 1) = second.x;
    TWO_AT(2, 1) = second.y;
#else

    // Each of these has two rows of the mosaic. What is not used is not loaded.
    const ushort16 above = (ushort16)(LOAD_ROW(-2), LOAD_ROW(-1));
    const ushort16 here = (ushort16)(LOAD_ROW(0), LOAD_ROW(1));
    const ushort16 below = (ushort16)(LOAD_ROW(2), LOAD_ROW(3));
    uint8 pixels = 0;
    uint4 chromas = 0;
    do_cell(planes, own, layout, gamma, SETTINGS, order.y, above, here, below, 0, &pixels,
            &chromas);
    do_cell(planes, own, layout, gamma, SETTINGS, order.y, above, here, below, 2, &pixels,
            &chromas);
#if DOES(STORE)
    OR_PREVIOUS(out_u, out);
    OR_PREVIOUS(out_v, out_u);
    store_quads(out, out_u, out_v, offsets, strides, quad, y, order.x, pixels, chromas);
#endif
#endif // The steps after LEVEL
}
