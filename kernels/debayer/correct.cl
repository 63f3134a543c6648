// SPDX-License-Identifier: LGPL-2.1-or-later
// Corrects defects, or lens shading if SHADING is 1. common/debayer/mosaic-inl.h defines the
// arithmetic. Each kernel writes a frame of 16-bit samples, which the next kernel takes as its raw
// input. Their arguments are:
//   source  It has the raw frame's offset, stride, last column and last row.
//   area    It has the x, y, width and height of the part to correct.

#if SHADING

// scales   These are for the four samples of the stored frame's first cell.
// setting  It has the levels, the ceiling, and the distance from a line's even to its odd pixels.
__kernel void correct_shading(__global const uchar *raw, __global ushort *out, int4 source,
                              int4 area, __global const short *lines, __global const uint *rows,
                              uint4 scales, uint4 setting)
{
    if ((int)get_global_id(1) >= area.w)
        return;
    const int y = area.y + (int)get_global_id(1);
    const uint2 scale = y & 1 ? scales.zw : scales.xy;
    const int weight = rows[y] & 0xffff;
    __global const short *line = lines + 2 * setting.z * (rows[y] >> 16);
    for (int x = area.x + SPAN_START; x < area.x + SPAN_END(area.z); x++) {
        const int at = (x & 1) * setting.z + (x >> 1);
        const uint gain =
            line[at] + (((line[at + 4 * setting.z] - line[at]) * weight + 16384) >> 15);
        const uint value = level(RAW_SAMPLE(raw + (source.x + y * source.y), x),
                                 x & 1 ? scale.y : scale.x, setting.x, setting.y);
        out[y * (source.z + 1) + x] = (ushort)min(value * gain >> GAIN_SHIFT, setting.y);
    }
}

#else

// Returns a position with the same colour, for one that is up to two pixels outside the frame.
int inside(int index, int last)
{
    index = index < 0 ? index + 4 : index > last ? index - 4 : index;
    // In a frame of two or three pixels, that step can be too long.
    return index < 0 ? index + 2 : index > last ? index - 2 : index;
}

#define AT(dx, dy)                                                                                 \
    (int)RAW_SAMPLE(raw + (source.x + inside(y + (dy), source.w) * source.y),                      \
                    inside(x + (dx), source.z))

// These give the steps right, down, left and up. Intel's CPU compiler crashes on a loop that turns
// one step into the next.
#define SIDE_X(side) ((side) % 2 ? 0 : 1 - (side))
#define SIDE_Y(side) ((side) % 2 ? 2 - (side) : 0)

// Loops keep this within the 512 instructions of a small GPU.
int repaired(__global const uchar *raw, int4 source, int x, int y, int threshold)
{
    const int own = RAW_SAMPLE(raw + (source.x + y * source.y), x);
    int highest = 0;
    int lowest = 65535;
    int4 sides = 0;
    for (int side = 0; side < 4; side++) {
        sides = (int4)(sides.yz, sides.w, AT(2 * SIDE_X(side), 2 * SIDE_Y(side)));
        highest = max(highest, sides.w);
        lowest = min(lowest, sides.w);
    }
    if (max(own - highest, lowest - own) <= threshold)
        return own;

    int brighter = 0;
    int darker = 0;
    for (int side = 0; side < 4; side++) {
        const int dx = SIDE_X(side);
        const int dy = SIDE_Y(side);
        const int corner = AT(2 * (dx - dy), 2 * (dy + dx));
        highest = max(highest, corner);
        lowest = min(lowest, corner);
        const int detail =
            AT(dx, dy) - mean(AT(dx - 2 * dy, dy + 2 * dx), AT(dx + 2 * dy, dy - 2 * dx));
        brighter = max(brighter, detail);
        darker = max(darker, -detail);
    }
    if (max(own - highest - 2 * brighter, lowest - own - 2 * darker) <= threshold)
        return own;
    return mean(mean(sides.x, sides.z), mean(sides.y, sides.w));
}

__kernel void correct_defects(__global const uchar *raw, __global ushort *out, int4 source,
                              int4 area, int threshold)
{
    if ((int)get_global_id(1) >= area.w)
        return;
    const int y = area.y + (int)get_global_id(1);
    for (int x = area.x + SPAN_START; x < area.x + SPAN_END(area.z); x++)
        out[y * (source.z + 1) + x] = (ushort)repaired(raw, source, x, y, threshold);
}

#endif
