// SPDX-License-Identifier: LGPL-2.1-or-later
// Collects the samples of a SampleGrid, which common/debayer/measurement.h defines. The format is
// an argument, so that one program serves all formats.

// source  It has the offset of the picture's first row, the stride, the picture's x, and its cells
//         across.
// grid    It has the steps across and down, the columns and the lines.
__kernel void gather(__global const uchar *raw, __global ushort *samples, uint4 format, int4 source,
                     int4 grid)
{
    const int line = get_global_id(1);
    for (int column = SPAN_START; line < grid.w && column < SPAN_END(grid.z); column++) {
        const int cell_x = min(line % grid.x + column * grid.x, source.w - 1);
        const int cell_y = grid.y / 2 + line * grid.y;
        for (int at = 0; at < 4; at++) {
            samples[4 * (line * grid.z + column) + at] =
                (ushort)read_sample(raw + (source.x + (2 * cell_y + (at >> 1)) * source.y),
                                    source.z + 2 * cell_x + (at & 1), format);
        }
    }
}
