// SPDX-License-Identifier: LGPL-2.1-or-later
// Demosaics raw Bayer frames, in OpenCL C 1.1 for the embedded profile. It takes any frame.
// common/debayer/demosaic_kernel.cpp defines the macros for the formats and the method.
//
// A work-item does one 2x2 cell, or a row of cells. The kernel sees the frame mirrored so that
// every cell is red, green, green, blue. So no code has to test a pixel's colour.

// Red and green take the places of the differences, which are no longer needed then.
#define MOSAIC_PLANE 0
#define ROWS_PLANE 1
#define COLUMNS_PLANE 2
#define BLENDED_PLANE 4
#define RGB_PLANE(channel) (1 + (channel))

// These read a plane relative to the cell's red pixel.
#define PLANE(plane, x, y) cell[grid.s3 * (plane) + grid.s2 * (y) + (x)]
#define ROWS(x, y) PLANE(ROWS_PLANE, x, y)
#define COLUMNS(x, y) PLANE(COLUMNS_PLANE, x, y)
#define ROW_CHANGE(x, y) LINE_CHANGE(ROW_SLOPE, x, y)
#define COLUMN_SLOPE_T(x, y) SLOPE(COLUMNS_T, x, y)
#define COLUMN_CHANGE(x, y) LINE_CHANGE(COLUMN_SLOPE_T, y, x)
#define BLENDED(x, y) PLANE(BLENDED_PLANE, x, y)
#if STEPS == LEVEL
#define MOSAIC(x, y) level(RAW_SAMPLE(raw + ROW(y), COLUMN(x)), SCALE(x, y), scales.s3, ceiling)
#elif DOES(LEVEL)
#define MOSAIC(x, y)                                                                               \
    level(RAW_SAMPLE(raw + rows[(y) + 2], columns[(x) + 2]), SCALE(x, y), scales.s3, ceiling)
#else
#define MOSAIC(x, y) PLANE(MOSAIC_PLANE, x, y)
#endif
#define CELL(plane)                                                                                \
    (int4)(PLANE(plane, 0, 0), PLANE(plane, 1, 0), PLANE(plane, 0, 1), PLANE(plane, 1, 1))

void write_plane_cell(__global ushort *at, int pitch, int4 values)
{
    at[0] = (ushort)values.x;
    at[1] = (ushort)values.y;
    at[pitch] = (ushort)values.z;
    at[pitch + 1] = (ushort)values.w;
}
#define WRITE_CELL(plane, values) write_plane_cell(&PLANE(plane, 0, 0), grid.z, values)

#if DOES(LEVEL)
// Returns the index mirrored into [0, last].
int mirrored(int index, int last)
{
#if DOES(INTERPOLATE)
    // Two reflections cover all that a cell reads, even in a frame of 2x2.
    index = last - (int)abs(last - (int)abs(index));
    return last - (int)abs(last - (int)abs(index));
#else
    return reflected(index, last);
#endif
}
#define COLUMN(x) mirrored(picture.s0 + out_x + (x)*mapping.s2, source.s2)
#define ROW(y) (source.s0 + mirrored(picture.s1 + out_y + (y)*mapping.s3, source.s3) * source.s1)
#endif

#if METHOD == BINNED
// Returns red, green and blue for the square of samples whose corner is (x, y) in the stored frame.
// common/debayer/binning-inl.h defines the order of the means.
int4 binned_pixel(__global const uchar *raw, int4 source, int x, int y,
                  __constant Settings *settings)
{
    const uint4 scales = settings->scales;
    const int4 sampling = settings->sampling;
    const int step = sampling.x > 1;
    const int2 red = sampling.zw * step;
    int4 pixel = 0;
    for (int left = 0; left < sampling.x; left += 2) {
        int4 cell = 0;
        for (int top = 0; top < sampling.x; top += 2) {
#define BIN(dx, dy)                                                                                \
    level(RAW_SAMPLE(raw + (source.x + (y + top + (red.y ^ (dy)*step)) * source.y),                \
                     x + left + (red.x ^ (dx)*step)),                                              \
          SCALE(dx, dy), scales.s3, settings->stages.w)
            const int4 next = (int4)(BIN(0, 0), BIN(1, 0), BIN(0, 1), BIN(1, 1));
            cell = top ? (cell + next + 1) >> 1 : next;
        }
        const int4 rgb = sampling.y ? (int4)(mean(mean(cell.x, cell.y), mean(cell.z, cell.w)))
                                    : (int4)(cell.x, mean(cell.y, cell.z), cell.w, 0);
        pixel = left ? (pixel + rgb + 1) >> 1 : rgb;
    }
    return pixel;
}
#endif

#if DOES(STORE)
// Undoes the mirroring. A pixel outside the picture repeats its neighbour, so that it does not
// change the cell's chroma.
int4 upright(int4 values, int4 mapping, int2 whole)
{
    values = mapping.z < 0 ? values.yxwz : values;
    values = mapping.w < 0 ? values.zwxy : values;
#ifdef YUV_PLANES
    values = whole.x ? values : values.xxzz;
    values = whole.y ? values : values.xyxy;
#endif
    return values;
}
#endif

// source            It has the raw frame's offset, stride, last column and last row.
// picture           It has the picture's x and y, and the output's width and height.
// grid              It has the cells across and down, and the pitch and size of a plane.
// mapping           It has the output position of the first cell's red pixel, and the direction of
//                   each axis.
// offsets, strides  These are for the output's planes. The last offset says whether all rows start
//                   on a multiple of four bytes.
// margin            The pass also does this many cells around the grid.
__kernel void debayer(__global const uchar *raw, __global ushort *planes,
                      __global const ushort *gamma, __global uchar *out, __global uchar *out_u,
                      __global uchar *out_v, __constant Settings *settings, int4 source,
                      int4 picture, int4 grid, int4 mapping, int4 offsets, int4 strides, int margin)
{
    const uint4 scales = settings->scales;
    const uint ceiling = settings->stages.w;
    const int cell_y = (int)get_global_id(1) - margin;
    if (cell_y >= grid.y + margin)
        return;
    const int out_y = mapping.y + 2 * cell_y * mapping.w;
    const int first = SPAN_START - margin;
    const int end = SPAN_END(grid.x + 2 * margin) - margin;
    OR_PREVIOUS(out_u, out);
    OR_PREVIOUS(out_v, out_u);
#if DSP && DOES(STORE)
    __local uint staging[2][SPAN * PIXEL_BYTES / 2];
    const int left = (mapping.x + 2 * (mapping.z < 0 ? 1 - end : first)) & ~1;
#endif

#if ROW_LOOP
    for (int cell_x = first; cell_x < end; cell_x++) {
#else
    const int cell_x = first;
    if (cell_x < end) {
#endif
        const int out_x = mapping.x + 2 * cell_x * mapping.z;
        __global ushort *cell =
            planes + 2 * ((cell_y + PLANE_MARGIN) * grid.z + cell_x + PLANE_MARGIN);

#if DOES(LEVEL) && STEPS != LEVEL
        const int columns[6] = {COLUMN(-2), COLUMN(-1), COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3)};
        const int rows[6] = {ROW(-2), ROW(-1), ROW(0), ROW(1), ROW(2), ROW(3)};
#endif

#if STEPS == LEVEL
        WRITE_CELL(MOSAIC_PLANE, (int4)(MOSAIC(0, 0), MOSAIC(1, 0), MOSAIC(0, 1), MOSAIC(1, 1)));
#elif STEPS == DIFFERENCES
#if DOES_PART(0)
        WRITE_CELL(ROWS_PLANE, CELL_DIFFERENCES(MOSAIC));
#endif
#if DOES_PART(1)
        WRITE_CELL(COLUMNS_PLANE, (CELL_DIFFERENCES(MOSAIC_T)).xzyw);
#endif
#elif STEPS == BLEND
#if DOES_PART(0)
    BLENDED(0, 0) = (ushort)BLENDED_GREEN(0);
#endif
#if DOES_PART(1)
    BLENDED(1, 1) = (ushort)BLENDED_GREEN(1);
#endif
#else

#if METHOD == BINNED
    int4 red = 0;
    int4 green = 0;
    int4 blue = 0;
    for (int at = 0; at < 4; at++) {
        const int2 place = min((int2)(out_x + (at & 1), out_y + (at >> 1)), picture.zw - 1);
        const int2 from = picture.xy + place * settings->sampling.x;
        const int4 pixel = binned_pixel(raw, source, from.x, from.y, settings);
        red = (int4)(red.yz, red.w, pixel.x);
        green = (int4)(green.yz, green.w, pixel.y);
        blue = (int4)(blue.yz, blue.w, pixel.z);
    }
#elif DOES(INTERPOLATE)
    int4 red = CELL_RED;
    int4 green = CELL_GREEN;
    int4 blue = CELL_BLUE;
#else
    int4 red = CELL(RGB_PLANE(0));
    int4 green = CELL(RGB_PLANE(1));
    int4 blue = CELL(RGB_PLANE(2));
#endif

#if DOES(COLOR)
    mix_colors(&red, &green, &blue, settings, 0);
    apply_curves(&red, &green, &blue, settings, gamma);
#endif

#if !DOES(STORE)
#if DOES_PART(0)
    WRITE_CELL(RGB_PLANE(0), red);
#endif
#if DOES_PART(1)
    WRITE_CELL(RGB_PLANE(1), green);
#endif
#if DOES_PART(2)
    WRITE_CELL(RGB_PLANE(2), blue);
#endif
#else
    const int2 corner = (int2)(out_x, out_y) & ~1;
    const int2 whole = corner + 1 < picture.zw;
    red = upright(red, mapping, whole);
    green = upright(green, mapping, whole);
    blue = upright(blue, mapping, whole);

#if defined(YUV_PLANES) && YUV_PLANES > 1
    store_cell_chroma(red, green, blue, &settings->yuv, corner, out_u, out_v, offsets, strides);
#endif
#if DSP
    __local uchar *top = (__local uchar *)staging + (corner.x - left) * PIXEL_BYTES;
    const int down = sizeof staging[0];
#else
    __global uchar *top = out + offsets.x + corner.y * strides.x + corner.x * PIXEL_BYTES;
    const int down = strides.x;
#endif
    store_cell(red, green, blue, &settings->yuv, whole, top, down, offsets.w);
#endif // STORE
#endif // The steps from INTERPOLATE on
    }

#if DSP && DOES(STORE)
    const int bytes = min(2 * (end - first), picture.z - left) * PIXEL_BYTES;
    for (int y = out_y & ~1; y < min((out_y | 1) + 1, picture.w); y++)
        send(out + offsets.x + y * strides.x + left * PIXEL_BYTES, staging[y & 1], bytes);
#endif
}
