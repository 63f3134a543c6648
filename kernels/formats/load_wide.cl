// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads a run of 2, 4, 8 or 16 bytes from an aligned row, with one instruction.
uint4 load_run(__global const uchar *row, int run, int bytes)
{
    if (bytes == 16)
        return ((__global const uint4 *)row)[run];
    if (bytes == 8)
        return (uint4)(((__global const uint2 *)row)[run], 0u, 0u);
    return bytes == 4 ? ((__global const uint *)row)[run] : ((__global const ushort *)row)[run];
}
