// SPDX-License-Identifier: LGPL-2.1-or-later
// Demosaics raw Bayer frames, in OpenCL C 1.1 for the embedded profile. common/debayer/arithmetic.h
// and interpolate-inl.h define the arithmetic. common/debayer/opencl.cpp defines the macros for the
// input format, and common/pipeline/kernel_passes.cpp those for the pass.
//
// A work-item does one 2x2 cell, or a row of cells. The kernel sees the frame mirrored so that
// every cell is red, green, green, blue. So no code has to test a pixel's colour.

typedef struct {
    // These are the scales of red, green and blue. The last element has the levels: see level().
    uint4 scales;
    // The first element is the matrix's shift, or 0 for no matrix. The second says whether there
    // is a gamma table.
    int4 stages;
    // These are the rows of the colour matrix.
    int4 to_red;
    int4 to_green;
    int4 to_blue;
    YuvWeights yuv;
} Settings;

// STEPS has a bit for each step that this pass does. A pass without STORE leaves its results in
// planes. PART is -1, or it selects one axis, sample or channel of a step.
#define LEVEL 1
#define DIFFERENCES 2
#define BLEND 4
#define INTERPOLATE 8
#define COLOR 16
#define STORE 32
#define DOES(step) (STEPS & (step))
#define DOES_PART(part) (PART < 0 || PART == (part))

#define BILINEAR 0
#define MALVAR 1
#define DIRECTIONAL 2

// Red and green take the places of the differences, which are no longer needed then.
#define MOSAIC_PLANE 0
#define ROWS_PLANE 1
#define COLUMNS_PLANE 2
#define BLENDED_PLANE 4
#define RGB_PLANE(channel) (1 + (channel))

// These read a plane relative to the cell's red pixel. Names that end in _T swap the two axes.
#define PLANE(plane, x, y) cell[grid.s3 * (plane) + grid.s2 * (y) + (x)]
#define ROWS(x, y) PLANE(ROWS_PLANE, x, y)
#define COLUMNS_T(x, y) PLANE(COLUMNS_PLANE, y, x)
#define BLENDED(x, y) PLANE(BLENDED_PLANE, x, y)
#define BLENDED_T(x, y) BLENDED(y, x)
#if DOES(LEVEL)
#define SCALE(x, y) (((x) ^ (y)) & 1 ? scales.s1 : (x)&1 ? scales.s2 : scales.s0)
#define MOSAIC(x, y)                                                                               \
    level(raw_sample(raw + rows[(y) + 2], columns[(x) + 2]), SCALE(x, y), scales.s3)
#else
#define MOSAIC(x, y) PLANE(MOSAIC_PLANE, x, y)
#endif
#define MOSAIC_T(x, y) MOSAIC(y, x)
#define CELL(plane)                                                                                \
    (int4)(PLANE(plane, 0, 0), PLANE(plane, 1, 0), PLANE(plane, 0, 1), PLANE(plane, 1, 1))

#define HALF 1
#define THREE_QUARTERS 2
#define SEVEN_EIGHTHS 3
#define WHOLE 16

int correct(int base, int p, int q, int drop)
{
    const int difference = p - q;
    return clamp(base + difference - difference / (1 << drop), 0, 65535);
}

#define ALONG(P, x, y, distance) mean(P((x) - (distance), y), P((x) + (distance), y))
#define ACROSS(P, x, y, distance) mean(P(x, (y) - (distance)), P(x, (y) + (distance)))
#define CROSS(P, x, y, distance) mean(ALONG(P, x, y, distance), ACROSS(P, x, y, distance))
#define CORNERS(P, x, y) mean(ALONG(P, x, (y)-1, 1), ALONG(P, x, (y) + 1, 1))

// Each method defines three values. GREEN and OPPOSITE are the missing colours at a red or blue
// pixel. BESIDE is, at a green pixel, the colour of its neighbours along the first axis of M and G.
#if METHOD == BILINEAR
#define GREEN(x, y) CROSS(MOSAIC, x, y, 1)
#define OPPOSITE(x, y) CORNERS(MOSAIC, x, y)
#define BESIDE(M, G, x, y, corners) ALONG(M, x, y, 1)
#elif METHOD == MALVAR
#define GREEN(x, y) correct(CROSS(MOSAIC, x, y, 1), MOSAIC(x, y), CROSS(MOSAIC, x, y, 2), HALF)
#define OPPOSITE(x, y)                                                                             \
    correct(CORNERS(MOSAIC, x, y), MOSAIC(x, y), CROSS(MOSAIC, x, y, 2), THREE_QUARTERS)
#define BESIDE(M, G, x, y, corners)                                                                \
    correct(ALONG(M, x, y, 1), mean(M(x, y), mean(M(x, y), mean(M(x, y), ACROSS(M, x, y, 2)))),    \
            mean(corners, mean(M(x, y), ALONG(M, x, y, 2))), WHOLE)
#else
#define GREEN(x, y) BLENDED(x, y)
#define OPPOSITE(x, y)                                                                             \
    correct(CORNERS(MOSAIC, x, y), BLENDED(x, y), CORNERS(BLENDED, x, y), SEVEN_EIGHTHS)
#define BESIDE(M, G, x, y, corners)                                                                \
    correct(ALONG(M, x, y, 1), M(x, y), ALONG(G, x, y, 1), SEVEN_EIGHTHS)
#endif
#define IN_ROW(x, y) BESIDE(MOSAIC, BLENDED, x, y, CORNERS(MOSAIC, x, y))
#define IN_COLUMN(x, y) BESIDE(MOSAIC_T, BLENDED_T, y, x, CORNERS(MOSAIC, x, y))

// These are the directional method's first two steps. The cell's red pixel is (0, 0), and its blue
// (1, 1).
#define ESTIMATE(M, x, y) correct(ALONG(M, x, y, 1), M(x, y), ALONG(M, x, y, 2), HALF)
#define AT_COLOR(M, x, y) mean(ESTIMATE(M, x, y), 65535 - M(x, y))
#define AT_GREEN(M, x, y) mean(M(x, y), 65535 - ESTIMATE(M, x, y))
#define CELL_DIFFERENCES(M)                                                                        \
    (int4)(AT_COLOR(M, 0, 0), AT_GREEN(M, 1, 0), AT_GREEN(M, 0, 1), AT_COLOR(M, 1, 1))

#define SMOOTHED(M, D, at) correct(ESTIMATE(M, at, at), ALONG(D, at, at, 1), D(at, at), WHOLE)
#define SLOPE(D, x, y) (int)abs(D((x)-1, y) - D((x) + 1, y))
#define LINE_CHANGE(D, x, y)                                                                       \
    mean(mean(SLOPE(D, x, y), mean(SLOPE(D, (x)-2, y), SLOPE(D, (x) + 2, y))),                     \
         mean(SLOPE(D, (x)-1, y), SLOPE(D, (x) + 1, y)))
#define CHANGE(D, at)                                                                              \
    mean(LINE_CHANGE(D, at, at), mean(LINE_CHANGE(D, at, (at)-1), LINE_CHANGE(D, at, (at) + 1)))
#define BLENDED_GREEN(at)                                                                          \
    vote(SMOOTHED(MOSAIC, ROWS, at), SMOOTHED(MOSAIC_T, COLUMNS_T, at), CHANGE(ROWS, at),          \
         CHANGE(COLUMNS_T, at))

int vote(int h, int v, int change_h, int change_v)
{
    const int more_h = change_h + (change_h >> 2);
    const int more_v = change_v + (change_v >> 2);
    return mean(mean(more_h < change_v ? h : v, more_v < change_h ? v : h),
                mean(2 * more_h < change_v ? h : v, 2 * more_v < change_h ? v : h));
}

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
    return last - (int)abs(last - (int)(abs(index) % (uint)(2 * last)));
#endif
}
#define COLUMN(x) mirrored(picture.s0 + out_x + (x)*mapping.s2, source.s2)
#define ROW(y) (source.s0 + mirrored(picture.s1 + out_y + (y)*mapping.s3, source.s3) * source.s1)

// HIGH_BYTES, LOW_BYTES and LEFT_SHIFTS have a hexadecimal digit for each sample of a group.
uint raw_sample(__global const uchar *row, uint x)
{
    __global const uchar *group = row + x / GROUP_SAMPLES * GROUP_BYTES;
    const uint digit = 4 * (x % GROUP_SAMPLES);
    const uint word = group[HIGH_BYTES >> digit & 15] << 8 | group[LOW_BYTES >> digit & 15];
    const uint kept = SPLIT ? 0xff00 : 0;
    return ((word & kept) | (word << (LEFT_SHIFTS >> digit & 15) & ~kept & 0xffff)) >> (16 - DEPTH);
}

// `levels` has the span in its high half, and black in its low half.
int level(uint sample, uint scale, uint levels)
{
    const uint above = clamp((int)(sample - (levels & 0xffff)), 0, (int)(levels >> 16));
    return min(above * (scale >> 16) + (above * (scale & 0xffff) >> 16), 65535u);
}
#endif

int4 mix_channel(int4 red, int4 green, int4 blue, int4 row, int shift)
{
    const int4 sum = red * row.x + green * row.y + blue * row.z + (1 << (shift - 1));
    return clamp(sum >> shift, (int4)(0), (int4)(65535));
}

int4 encode(__global const ushort *table, int4 at)
{
    return (int4)(table[at.x], table[at.y], table[at.z], table[at.w]);
}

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
// picture           It has x, y, width and height.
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
    const int4 stages = settings->stages;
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

#if DOES(LEVEL)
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

#if DOES(INTERPOLATE)
    int4 red = (int4)(MOSAIC(0, 0), IN_ROW(1, 0), IN_COLUMN(0, 1), OPPOSITE(1, 1));
    int4 green = (int4)(GREEN(0, 0), MOSAIC(1, 0), MOSAIC(0, 1), GREEN(1, 1));
    int4 blue = (int4)(OPPOSITE(0, 0), IN_COLUMN(1, 0), IN_ROW(0, 1), MOSAIC(1, 1));
#else
    int4 red = CELL(RGB_PLANE(0));
    int4 green = CELL(RGB_PLANE(1));
    int4 blue = CELL(RGB_PLANE(2));
#endif

#if DOES(COLOR)
    if (stages.x != 0) {
        const int4 new_red = mix_channel(red, green, blue, settings->to_red, stages.x);
        const int4 new_green = mix_channel(red, green, blue, settings->to_green, stages.x);
        blue = mix_channel(red, green, blue, settings->to_blue, stages.x);
        red = new_red;
        green = new_green;
    }
    if (stages.y) {
        red = encode(gamma, red);
        green = encode(gamma, green);
        blue = encode(gamma, blue);
    }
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
