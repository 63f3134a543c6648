// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads raw samples, as RawFormat::sample() in common/debayer/raw_format.h does.

// The first three elements of a format are the high bytes, the low bytes and the left shifts, with
// a hexadecimal digit for each sample of a group. The bytes of the last element are the depth, the
// logarithm of a group's samples, a group's bytes, and whether samples are split.
uint read_sample(__global const uchar *row, uint x, uint4 format)
{
    const uint group_shift = format.w >> 8 & 255;
    __global const uchar *group = row + (x >> group_shift) * (format.w >> 16 & 255);
    const uint digit = 4 * (x & ((1 << group_shift) - 1));
    const uint word = group[format.x >> digit & 15] << 8 | group[format.y >> digit & 15];
    const uint kept = format.w >> 24 ? 0xff00 : 0;
    return ((word & kept) | (word << (format.z >> digit & 15) & ~kept & 0xffff)) >>
           (16 - (format.w & 255));
}

// A program that is built for one format defines these macros.
#define RAW_SAMPLE(row, x)                                                                         \
    read_sample(row, x, (uint4)(HIGH_BYTES, LOW_BYTES, LEFT_SHIFTS, GROUPING))

// `levels` has the span in its high half, and black in its low half.
int level(uint sample, uint scale, uint levels, uint ceiling)
{
    const uint above = clamp((int)(sample - (levels & 0xffff)), 0, (int)(levels >> 16));
    return min(above * (scale >> 16) + (above * (scale & 0xffff) >> 16), ceiling);
}

// Returns the index mirrored into [0, last], however far outside it is.
int reflected(int index, int last)
{
    return last - (int)abs(last - (int)(abs(index) % (uint)(2 * last)));
}
