// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads raw samples, as RawFormat::sample() in common/debayer/raw_format.h does.

// The first three elements of a format are the high bytes, the low bytes and the left shifts, with
// a hexadecimal digit for each sample of a group. The bytes of the last element are the depth, the
// logarithm of a group's samples, a group's bytes, and whether samples are split.
uint sample_from(uint high, uint low, uint digit, uint4 format)
{
    const uint depth = format.w & 255;
    const uint shift = 16 - depth - (format.z >> digit & 15);
    return format.w >> 24 ? high << (depth - 8) | (low >> shift & ((1 << (depth - 8)) - 1))
                          : (high << 8 | low) >> shift & ((1 << depth) - 1);
}

// Returns where a format's elements have the digit of sample x.
uint digit_of(uint x, uint4 format)
{
    return 4 * (x & ((1 << (format.w >> 8 & 255)) - 1));
}

// Returns the byte at which the group of sample x starts.
uint group_of(uint x, uint4 format)
{
    return (x >> (format.w >> 8 & 255)) * (format.w >> 16 & 255);
}

uint read_sample(__global const uchar *row, uint x, uint4 format)
{
    __global const uchar *group = row + group_of(x, format);
    const uint digit = digit_of(x, format);
    return sample_from(group[format.x >> digit & 15], group[format.y >> digit & 15], digit, format);
}

// A program that is built for one format defines these macros.
#define RAW_FORMAT (uint4)(HIGH_BYTES, LOW_BYTES, LEFT_SHIFTS, GROUPING)
#define RAW_SAMPLE(row, x) read_sample(row, x, RAW_FORMAT)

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
