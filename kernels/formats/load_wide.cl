// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads a run of 2, 4, 8 or 16 bytes with one instruction. `row` is the offset of an aligned row in
// the plane. Offsets are added in 32 bits, because a sum of pointers takes several instructions.
uint4 load_run(__global const uchar *plane, int row, int run, int bytes)
{
    __global const uchar *at = plane + (uint)(row + run * bytes);
    if (bytes == 16)
        return *(__global const uint4 *)at;
    if (bytes == 8)
        return (uint4)(*(__global const uint2 *)at, 0u, 0u);
    return bytes == 4 ? *(__global const uint *)at : *(__global const ushort *)at;
}
