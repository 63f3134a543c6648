// SPDX-License-Identifier: LGPL-2.1-or-later
// Stores four columns of an aligned row as whole words, in any format of 8 bits, or as a tensor's
// elements. The macros are those of store_codes() in store.cl.

// Mesa adds a row's offset again for each load, unless the pointer changes its type in between.
typedef struct {
    uchar value;
} Byte;
#define AT(plane, offset) ((__global const Byte *)((plane) + (uint)(offset)))

// A word holds a sample's four codes. For packed RGB, they lie as they do in the pixel.
#ifdef PIXEL_BYTES
#define BYTE_FOR(index) (index == 3 ? (FILLER_FIRST ? 0 : 3) : SHIFT(OUT_##index) >> 3)
#else
#define BYTE_FOR(index) index
#endif

uint to_word(int4 codes)
{
#define CODE_IN(byte)                                                                              \
    (uchar)(BYTE_FOR(0) == byte   ? codes.x                                                        \
            : BYTE_FOR(1) == byte ? codes.y                                                        \
            : BYTE_FOR(2) == byte ? codes.z                                                        \
            : WRITTEN & 8         ? codes.w                                                        \
                                  : 255)
    return as_uint((uchar4)(CODE_IN(0), CODE_IN(1), CODE_IN(2), CODE_IN(3)));
}

#define ELEMENT (ELEMENT_BYTES ? ELEMENT_BYTES : 1)

// Returns the element at this place in four columns of the component's plane.
uint element_at(uint4 samples, int component, int place, __global const uchar *elements)
{
    const int column = place / WORD(component);
    const int byte = place % WORD(component);
    const uchar4 codes = as_uchar4(LANE_OF_4(samples, column));
#define IS(index) (WRITTEN >> index & 1 && OUT_##index == (component & -64) + 8 * byte)
    const int at = IS(0) ? BYTE_FOR(0) : IS(1) ? BYTE_FOR(1) : IS(2) ? BYTE_FOR(2) : BYTE_FOR(3);
    const uint code = LANE_OF_4(codes, at);
    return ELEMENT_BYTES
               ? *(__global const uint *)(AT(elements, 1024 * (PLANE(component) + byte)) + 4 * code)
               : code;
}

void store_words(__global uchar *at, int count, uint4 words)
{
    if (count == 4)
        *(__global uint4 *)at = words;
    else if (count == 2)
        *(__global uint2 *)at = words.lo;
    else
        *(__global uint *)at = words.x;
}

// Stores four columns of the component's plane. `row` is the offset of their row.
void store_columns(__global uchar *plane, int row, int component, int x, uint4 samples,
                   __global const uchar *elements)
{
#define ELEMENT_AT(place) element_at(samples, component, place, elements)
#define WORD_AT(index)                                                                             \
    (ELEMENT == 4   ? ELEMENT_AT(index)                                                            \
     : ELEMENT == 2 ? as_uint((ushort2)(ELEMENT_AT(2 * (index)), ELEMENT_AT(2 * (index) + 1)))     \
                    : as_uint((uchar4)(ELEMENT_AT(4 * (index)), ELEMENT_AT(4 * (index) + 1),       \
                                       ELEMENT_AT(4 * (index) + 2), ELEMENT_AT(4 * (index) + 3))))
    // The columns are at most three vectors of `step` words.
    const int words = WORD(component) * ELEMENT;
    const int step = min(words & -words, 4);
#define STORE_FROM(word)                                                                           \
    if (word < words)                                                                              \
    store_words(plane + (uint)(row + x * words + 4 * word), step,                                  \
                (uint4)(WORD_AT(word), WORD_AT(word + 1), WORD_AT(word + 2), WORD_AT(word + 3)))
    STORE_FROM(0);
    STORE_FROM(step);
    STORE_FROM(2 * step);
}

// Stores four columns of a row. A plane is stored with the first of its components.
void store_row(__global uchar *out_0, __global uchar *out_1, __global uchar *out_2,
               __global uchar *out_3, int4 rows, int x, uint4 samples,
               __global const uchar *elements)
{
#define STORE(index, before)                                                                       \
    if (WRITTEN >> index & 1 &&                                                                    \
        (index == 0 || !(WRITTEN >> before & 1 && PLANE(OUT_##index) == PLANE(OUT_##before))))     \
    store_columns(out_##index, rows.s##index, OUT_##index, x, samples, elements)
    STORE(0, 0);
    STORE(1, 0);
    STORE(2, 1);
    STORE(3, 2);
}
