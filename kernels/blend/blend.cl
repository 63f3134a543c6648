// SPDX-License-Identifier: LGPL-2.1-or-later
// Blends one component of a layer onto a frame. common/blend/arithmetic.h defines the arithmetic.
//
// DEPTH is the number of bits in an alpha. HAS_ALPHA says that the frame has one, and LAYER_ALPHA
// that the layer has. LAYER_IN_BYTES and LAYER_SWAPPED describe the layer's samples. PADDED says
// that the frame's pixels have a byte of padding.

#define SOURCE 0
#define OVER 1
#define WHOLE (1 << 30)
#define HIGHEST ((1 << DEPTH) - 1)

// These describe the component that a launch changes. `grid` has its shifts along x and y, its
// index, and the byte at which it finds the frame's padding. `alpha` is the layout of the
// frame's alpha, and `size` that of the frame. `layer_code` has the bytes in a word of the layer's
// component, its lowest bit, its number of bits, and the bytes in a word of the layer's alpha.
#define TARGET_PARAMETERS                                                                          \
    __global uchar *frame, __global const uchar *alphas, int4 layout, int4 code, int4 grid,        \
        int4 alpha, int4 layer_code
#define TARGET frame, alphas, layout, code, grid, alpha, layer_code

int mix_codes(int under, int over, uint weight)
{
    return under + ((mul_hi((over - under) * 8, (int)weight) + 1) >> 1);
}

void fill_padding(__global uchar *frame, int4 layout, int4 grid, int2 own)
{
    if (PADDED && grid.z == 0)
        frame[layout.x + own.y * layout.y + 4 * own.x + grid.w] = 255;
}

int read_layer(__global const uchar *bytes, int bit, int bits)
{
    return LAYER_IN_BYTES ? *bytes : read_word(bytes, LAYER_SWAPPED) >> bit & ((1 << bits) - 1);
}

// `plane` has an alpha's offset, the stride, and the last pixel's x and y.
uint cover_of(__global const uchar *alphas, int4 plane, int word, int bit, int2 shift, int2 at)
{
    const int2 first = at << shift;
    const int2 last = min(first + (((int2)(1) << shift) - 1), plane.zw);
    __global const uchar *top = alphas + (plane.x + first.y * plane.y);
    const uint corner = read_layer(top + first.x * word, bit, DEPTH);
    if (shift.x == 0)
        return 4 * corner;
    __global const uchar *bottom = alphas + (plane.x + last.y * plane.y);
    return corner + read_layer(top + last.x * word, bit, DEPTH) +
           read_layer(bottom + first.x * word, bit, DEPTH) +
           read_layer(bottom + last.x * word, bit, DEPTH);
}

// The embedded profile has no 64-bit integers, so this divides bit by bit.
uint weight_over_transparency(uint cover, uint cover_under, uint4 gains)
{
    uint rest = mul_hi(cover << (30 - DEPTH), gains.y);
    const uint total =
        rest + mul_hi(2 * mul_hi(cover_under << (30 - DEPTH), gains.z), 2 * (WHOLE - rest));
    uint weight = 0;
    for (uint bit = WHOLE; bit >= 1 << 12 && rest != 0; bit >>= 1, rest *= 2) {
        if (rest >= total) {
            rest -= total;
            weight |= bit;
        }
    }
    return weight;
}

// `from` has the offset and the stride of the layer's component, and its corner in the frame's
// samples. `layer_alpha` is as cover_of() takes it. `gains` has those of a Blending, and then its
// operator.
void blend_sample(TARGET_PARAMETERS, __global const uchar *layer, int4 from, int4 layer_alpha,
                  uint4 gains, int2 own)
{
    const int2 at = own - from.zw;
    const uint cover = LAYER_ALPHA
                           ? cover_of(layer, layer_alpha, layer_code.w, layer_code.y, grid.xy, at)
                           : 4 * HIGHEST;
    if (cover == 0 && gains.w != SOURCE)
        return;
#if DEPTH <= 12
    uint weight = (cover << (14 - DEPTH)) * gains.x >> 16 << 15;
#else
    uint weight = mul_hi(cover << (30 - DEPTH), gains.y);
#endif
    const int2 place = locate(layout, code, own.x, own.y);
    const int under = read_sample(frame, place, code.y);
#if HAS_ALPHA
    if (grid.z == 3) {
        const int mixed = mix_codes(gains.w == OVER ? under : 0, HIGHEST, weight);
        write_sample(frame, place, code.y, gains.w > OVER ? min(under + mixed, HIGHEST) : mixed);
        return;
    }
    const uint cover_under = cover_of(alphas, alpha, layer_code.w, layer_code.y, grid.xy, own);
    if (cover_under != 4 * HIGHEST)
        weight = weight_over_transparency(cover, cover_under, gains);
#endif
    if (gains.w == SOURCE) {
        weight = WHOLE;
        fill_padding(frame, layout, grid, own);
    }
    const int over = read_layer(layer + (from.x + at.y * from.y + at.x * layer_code.x),
                                layer_code.y, layer_code.z) >>
                     (layer_code.z - code.y);
    if (weight != 0)
        write_sample(frame, place, code.y, mix_codes(under, over, weight));
}

// `area` has the first sample, and the one past the last.
__kernel void blend_layer(__global const uchar *layer, TARGET_PARAMETERS, int4 from,
                          int4 layer_alpha, uint4 gains, int4 area)
{
    OR_PREVIOUS(alphas, frame);
    const int y = area.y + (int)get_global_id(1);
    const int left = area.x + (int)get_global_id(0) * (ROW_LOOP ? SPAN : 1);
    const int right = min(left + (ROW_LOOP ? SPAN : 1), area.z);
    for (int x = left; x < right && y < area.w; x++)
        blend_sample(TARGET, layer, from, layer_alpha, gains, (int2)(x, y));
}
