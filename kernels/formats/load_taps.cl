// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads the 2x2 taps of a sample as whole words, from aligned rows of 8 bits. It comes after
// store_columns.cl.

// A pixel of three bytes is loaded byte by byte.
#define FIRST_BYTE(component) (WORD(component) == 3 ? SHIFT(component) >> 3 : 0)

uchar4 load_word(__global const Byte *word, int bytes)
{
    return bytes == 4   ? *(__global const uchar4 *)word
           : bytes == 2 ? (*(__global const uchar2 *)word).xyxy
                        : (uchar4)(word->value);
}

// Returns a component's bytes from the words of four taps.
#define TAPS_IN(words, byte)                                                                       \
    byte == 0 ? words.s048c : byte == 1 ? words.s159d : byte == 2 ? words.s26ae : words.s37bf

// A component that lies in the same words as the one before shares its loads.
#define SHARES(index, before)                                                                      \
    (wanted >> before & 1 && IN_##index >> 6 == IN_##before >> 6 && WORD(IN_##index) != 3)
// Declares taps_0 to taps_3, for the components whose bits are in `wanted`, from the kernel's own
// TAPS_OF(index).
#define LOAD_WANTED_TAPS                                                                           \
    const uchar16 taps_0 = wanted & 1 ? TAPS_OF(0) : (uchar16)(0);                                 \
    const uchar16 taps_1 = SHARES(1, 0) || !(wanted & 2) ? taps_0 : TAPS_OF(1);                    \
    const uchar16 taps_2 = SHARES(2, 1) || !(wanted & 4) ? taps_1 : TAPS_OF(2);                    \
    const uchar16 taps_3 = SHARES(3, 2) || !(wanted & 8) ? taps_2 : TAPS_OF(3)
