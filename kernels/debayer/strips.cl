// SPDX-License-Identifier: LGPL-2.1-or-later
// Demosaics on large GPUs, with any method and an output of 8 bits. The picture's rows must consist
// of whole, aligned quads of four pixels.
//
// A work-item walks down a strip that is one quad wide, two rows at a time. It keeps the last rows
// of each plane in registers, and gets the pixels beside them from its neighbours, through local
// memory. The SIDE_ITEMS work-items at each end of a group only serve their neighbours.
//
// A strip is walked upwards if that brings red or blue to its first pixel. Where that pixel is
// blue, the two colours swap their names until the matrix, and the host swaps their settings.

// The mosaic is read this many rows ahead of the output.
#define AHEAD (METHOD == DIRECTIONAL ? 6 : METHOD == MALVAR ? 2 : 1)
#define BEHIND (METHOD == MALVAR ? 2 : 1)

// A row of a plane has the quad, and three pixels on each side. All indices are constants after
// unrolling, so what is never read takes no register.
typedef struct {
    float at[10];
} Row;

// These read a plane relative to the pixel `left` of the first output row.
#define MOSAIC(x, y) mosaic[BEHIND + (y)].at[3 + left + (x)]
#define ROWS(x, y) in_rows[(y)-1].at[3 + left + (x)]
#define COLUMNS(x, y) in_columns[y].at[3 + left + (x)]
#define COLUMN_SLOPE_T(y, x) column_slopes[1 + (y)].at[3 + left + (x)]
#define ROW_CHANGE(x, y) row_changes[y].at[3 + left + (x)]
#define COLUMN_CHANGE(x, y) column_changes[(y)-1].at[3 + left + (x)]
#define BLENDED(x, y) blended[1 + (y)].at[3 + left + (x)]

#define ROWS_IN(plane) (int)(sizeof plane / sizeof(Row))

// With an initializer, Mesa would keep the zeros in a buffer of constants.
#define CLEAR(plane)                                                                               \
    _Pragma("unroll") for (int index = 0; index < 10 * ROWS_IN(plane); index++) plane[index / 10]  \
        .at[index % 10] = 0

#define MOVE_UP(plane)                                                                             \
    _Pragma("unroll") for (int row = 2; row < ROWS_IN(plane); row++) plane[row - 2] = plane[row]

// Each line of local memory has a quad for each work-item, and a spare one at each end.
typedef float4 Line[MAX_ITEMS + 2];

void offer(__local float4 *own, const Row *row)
{
    *own = (float4)(row->at[3], row->at[4], row->at[5], row->at[6]);
}

// A barrier must lie between this and the neighbours' offers.
void widen(Row *row, __local const float4 *own)
{
    const float4 before = own[-1];
    const float4 after = own[1];
    row->at[0] = before.y;
    row->at[1] = before.z;
    row->at[2] = before.w;
    row->at[7] = after.x;
    row->at[8] = after.y;
    row->at[9] = after.z;
}

uint4 read_quad(__global const uchar *quad)
{
    return (uint4)(RAW_SAMPLE(quad, 0), RAW_SAMPLE(quad, 1), RAW_SAMPLE(quad, 2),
                   RAW_SAMPLE(quad, 3));
}

uint4 read_columns(__global const uchar *row, int4 columns)
{
    return (uint4)(RAW_SAMPLE(row, columns.x), RAW_SAMPLE(row, columns.y),
                   RAW_SAMPLE(row, columns.z), RAW_SAMPLE(row, columns.w));
}

// source            It has the raw frame's offset, stride, last column and last row.
// picture           It has x, y, width and height. The height is even.
// by_value          As an argument, each setting can be an instruction's operand, with no load.
// offsets, strides  These are for the output's planes.
// strip_rows        This is the even height of a strip.
__kernel void debayer_strips(__global const uchar *raw, __global const ushort *gamma,
                             __global uchar *out, __global uchar *out_u, __global uchar *out_v,
                             Settings by_value, int4 source, int4 picture, int4 offsets,
                             int4 strides, int strip_rows)
{
    __local Line lines[METHOD == DIRECTIONAL ? 8 : 4];
#define OWN(line) (&lines[line][item + 1])
    const Settings *settings = &by_value;
    OR_PREVIOUS(out_u, out);
    OR_PREVIOUS(out_v, out_u);
    const int item = get_local_id(0);
    const int writers = (int)get_local_size(0) - 2 * SIDE_ITEMS;
    const int quad = (int)get_group_id(0) * writers + item - SIDE_ITEMS;
    const bool writes = (uint)(item - SIDE_ITEMS) < (uint)writers && 4 * quad < picture.z;
    const int x = picture.x + (4 * (quad - SIDE_ITEMS) < picture.z ? 4 * quad : 0);
    const bool inside = x >= 0 && x + 3 <= source.z;
    int4 columns = x + (int4)(0, 1, 2, 3);
    if (!inside) {
        columns = (int4)(reflected(x, source.z), reflected(x + 1, source.z),
                         reflected(x + 2, source.z), reflected(x + 3, source.z));
    }
    const int quad_offset = source.x + x / 4 * QUAD_BYTES;

    const int swapped = settings->sampling.z;
    const int down = settings->sampling.w == swapped ? 1 : -1;
    const int top = (int)get_group_id(1) * strip_rows;
    const int rows = min(strip_rows, picture.w - top);
    const int first_row = down > 0 ? top : top + rows - 1;
    const uint4 scales = settings->scales;
    const uint ceiling = settings->stages.w;

    Row mosaic[BEHIND + 2 + AHEAD];
    CLEAR(mosaic);
#if METHOD == DIRECTIONAL
    Row in_rows[3];
    Row in_columns[6];
    Row column_slopes[6];
    Row row_changes[4];
    Row column_changes[2];
    Row blended[4];
    CLEAR(in_rows);
    CLEAR(in_columns);
    CLEAR(column_slopes);
    CLEAR(row_changes);
    CLEAR(column_changes);
    CLEAR(blended);
#endif

    // The steps before the first row only fill the planes.
    for (int step = -2 * AHEAD; step < rows; step += 2) {
        const int2 ys = picture.y + first_row + (step + AHEAD + (int2)(0, 1)) * down;
        uint4 quads[2];
        if (inside && max((uint)ys.x, (uint)ys.y) <= (uint)source.w) {
            __global const uchar *upper = raw + (uint)(quad_offset + ys.x * source.y);
            quads[0] = read_quad(upper);
            quads[1] = read_quad(upper + down * source.y);
#if PTX
            // This asks for the next rows. It does no harm if they lie outside the buffer.
            asm volatile("prefetch.global.L1 [%0];" ::"l"(upper + 2 * down * source.y));
            asm volatile("prefetch.global.L1 [%0];" ::"l"(upper + 3 * down * source.y));
#endif
        } else {
#pragma unroll
            for (int row = 0; row < 2; row++) {
                int y = row ? ys.y : ys.x;
                if ((uint)y > (uint)source.w)
                    y = reflected(y, source.w);
                quads[row] = read_columns(raw + (source.x + y * source.y), columns);
            }
        }
        MOVE_UP(mosaic);
#pragma unroll
        for (int row = AHEAD; row < AHEAD + 2; row++) {
            const uint4 samples = quads[row - AHEAD];
            const int left = 0;
            MOSAIC(0, row) = leveled(samples.x, SCALE(0, row), scales.w, ceiling);
            MOSAIC(1, row) = leveled(samples.y, SCALE(1, row), scales.w, ceiling);
            MOSAIC(2, row) = leveled(samples.z, SCALE(0, row), scales.w, ceiling);
            MOSAIC(3, row) = leveled(samples.w, SCALE(1, row), scales.w, ceiling);
        }

#if METHOD == DIRECTIONAL
        // First come the colour differences and the changes along columns, which need no new
        // pixels from the neighbours.
        MOVE_UP(in_rows);
        MOVE_UP(in_columns);
        MOVE_UP(column_slopes);
        MOVE_UP(row_changes);
        MOVE_UP(blended);
#pragma unroll
        for (int left = 0; left < 4; left += 2) {
            ROWS(0, 2) = AT_COLOR(MOSAIC, 0, 2);
            ROWS(1, 2) = AT_GREEN(MOSAIC, 1, 2);
            ROWS(0, 3) = AT_GREEN(MOSAIC, 0, 3);
            ROWS(1, 3) = AT_COLOR(MOSAIC, 1, 3);
            COLUMNS(0, 4) = AT_COLOR(MOSAIC_T, 4, 0);
            COLUMNS(1, 4) = AT_GREEN(MOSAIC_T, 4, 1);
            COLUMNS(0, 5) = AT_GREEN(MOSAIC_T, 5, 0);
            COLUMNS(1, 5) = AT_COLOR(MOSAIC_T, 5, 1);
        }
#pragma unroll
        for (int row = 0; row < 2; row++) {
#pragma unroll
            for (int left = 0; left < 4; left++) {
                COLUMN_SLOPE_T(3 + row, 0) = SLOPE(COLUMNS_T, 3 + row, 0);
                COLUMN_CHANGE(0, 1 + row) = LINE_CHANGE(COLUMN_SLOPE_T, 1 + row, 0);
            }
            offer(OWN(row), &in_rows[1 + row]);
            offer(OWN(2 + row), &column_changes[row]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int row = 0; row < 2; row++) {
            widen(&in_rows[1 + row], OWN(row));
            widen(&column_changes[row], OWN(2 + row));
#pragma unroll
            for (int left = 0; left < 4; left++)
                ROW_CHANGE(0, 2 + row) = LINE_CHANGE(ROW_SLOPE, 0, 2 + row);
        }
        // Green follows, at the blue samples of row 1 and the red ones of row 2. The mosaic's rows
        // 4 and 5 are exchanged with it, because the next step takes their differences.
#pragma unroll
        for (int row = 1; row < 3; row++) {
#pragma unroll
            for (int left = -(row & 2); left < 4 - (row & 2); left += 2)
                BLENDED(row, row) = BLENDED_GREEN(row);
            offer(OWN(3 + row), &blended[1 + row]);
            offer(OWN(5 + row), &mosaic[BEHIND + 3 + row]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int row = 1; row < 3; row++) {
            widen(&blended[1 + row], OWN(3 + row));
            widen(&mosaic[BEHIND + 3 + row], OWN(5 + row));
        }
#else
        // Two pairs of lines take turns, so one barrier is enough.
#pragma unroll
        for (int row = 0; row < 2; row++)
            offer(OWN((step & 2) + row), &mosaic[BEHIND + AHEAD + row]);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int row = 0; row < 2; row++)
            widen(&mosaic[BEHIND + AHEAD + row], OWN((step & 2) + row));
#endif

        if (step >= 0 && writes) {
            uint8 pixels = 0;
            uint4 chromas = 0;
#pragma unroll
            for (int left = 0; left < 4; left += 2) {
                int4 red = to_ints(CELL_RED);
                int4 green = to_ints(CELL_GREEN);
                int4 blue = to_ints(CELL_BLUE);
                mix_colors(&red, &green, &blue, settings, swapped);
                apply_curves(&red, &green, &blue, settings, gamma);
                add_cell(&pixels, &chromas, red, green, blue, &settings->yuv);
            }
            store_quads(out, out_u, out_v, offsets, strides, quad, first_row + step * down, down,
                        pixels, chromas);
        }
    }
}
