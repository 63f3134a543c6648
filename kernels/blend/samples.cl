// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads and changes single samples where they lie, as common/blend/samples.h does.
//
// PACKING is a value of Packing in common/image/pixel_format.h. IN_BYTES says that a sample is a
// byte, and SWAPPED that the frame's words are big-endian.

#define PACKED_AS_WORDS 0
#define PACKED_AS_TILES 1
#define PACKED_AS_V210 2

// A component is described by two vectors. Its `layout` has the offset of its plane, the stride,
// the bytes in a word, and the sample's first byte in a word. Its `code` has the sample's lowest
// bit from there, the number of bits, and for tiles their width and height. In v210, the third
// number is 1 for luma.

// Returns the sample's first byte and its lowest bit.
int2 locate(int4 layout, int4 code, int x, int y)
{
    const int expanded = x * layout.z + layout.w;
#if PACKING == PACKED_AS_WORDS
    return (int2)(layout.x + y * layout.y + expanded, code.x);
#elif PACKING == PACKED_AS_TILES
    const int inside =
        (expanded & -code.z) * code.w + (y & (code.w - 1)) * code.z + (expanded & (code.z - 1));
    return (int2)(layout.x + (y >> (31 - clz(code.w))) * layout.y + inside, 0);
#else
    const uint index = PACKING == PACKED_AS_V210 ? expanded + code.z : expanded >> 1;
    const uint position = 10 * index + (PACKING == PACKED_AS_V210 ? 2 * (index / 3) : 0);
    return (int2)(layout.x + y * layout.y + (int)(position >> 3), position & 7);
#endif
}

int read_word(__global const uchar *bytes, int swapped)
{
    return bytes[swapped] | bytes[!swapped] << 8;
}

int read_sample(__global const uchar *frame, int2 at, int bits)
{
    return IN_BYTES ? frame[at.x] : read_word(frame + at.x, SWAPPED) >> at.y & ((1 << bits) - 1);
}

void write_sample(__global uchar *frame, int2 at, int bits, int value)
{
#if IN_BYTES
    frame[at.x] = (uchar)value;
#else
    int word = value << at.y;
    if (PACKING != PACKED_AS_WORDS || bits < 8)
        word |= read_word(frame + at.x, SWAPPED) & ~(((1 << bits) - 1) << at.y);
    frame[at.x + SWAPPED] = (uchar)word;
    frame[at.x + !SWAPPED] = (uchar)(word >> 8);
#endif
}

// A work-item of a GPU takes a run of this many samples. No two runs share a byte.
#define RUN 4
