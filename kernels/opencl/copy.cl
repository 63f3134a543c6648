// SPDX-License-Identifier: LGPL-2.1-or-later
// Measures how fast a device moves bytes.

__kernel void copy(__global const uint4 *from, __global uint4 *to, int row_length)
{
    const int row = (int)get_global_id(1) * row_length;
    for (int x = SPAN_START; x < SPAN_END(row_length); x++)
        to[row + x] = from[row + x];
}
