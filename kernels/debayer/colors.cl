// SPDX-License-Identifier: LGPL-2.1-or-later
// The settings of a frame, and the colour stages that common/color/adjustments.h defines.

typedef struct {
    // These are the scales of red, green and blue. The last element has the levels: see level().
    uint4 scales;
    // These are the matrix's shift, or 0 for no matrix, whether there is a gamma table, whether
    // there is a contrast, and the ceiling.
    int4 stages;
    // These are the rows of the colour matrix. The fourth number of each is its bias.
    int4 to_red;
    int4 to_green;
    int4 to_blue;
    int4 contrast; // These are its cut, half its slope and half its lift.
    // These are the binning, whether the sensor is mono, and red's column and row in the picture.
    int4 sampling;
    // These are a GammaSpline in parts of 65536: its slope and bend, each knot's scale, and each
    // knot's distance from full scale times that scale. The slope is 0 if the curve is no spline.
    float4 spline;
    float4 knot_scales;
    float4 knot_offsets;
    YuvWeights yuv;
} Settings;

int4 mix_channel(int4 red, int4 green, int4 blue, int4 row, int shift)
{
    const int4 sum = red * row.x + green * row.y + blue * row.z + row.w;
    return clamp(sum >> shift, (int4)(0), (int4)(65535));
}

// If red and blue come in swapped, the matrix's columns are swapped too.
void mix_colors(int4 *red, int4 *green, int4 *blue, SETTINGS_SPACE Settings *settings, int swapped)
{
    const int shift = settings->stages.x;
    const int4 first = *red;
    const int4 last = *blue;
    if (shift != 0) {
        *red = mix_channel(first, *green, last, settings->to_red, shift);
        *blue = mix_channel(first, *green, last, settings->to_blue, shift);
        *green = mix_channel(first, *green, last, settings->to_green, shift);
    } else {
        *red = swapped ? last : first;
        *blue = swapped ? first : last;
    }
}

// A 32-bit offset in bytes is the cheapest address on a small GPU.
int4 encode(__global const ushort *table, int4 values)
{
#define ENTRY(at) *(__global const ushort *)((__global const uchar *)table + (at))
    const uint4 at = 2 * as_uint4(values);
    return (int4)(ENTRY(at.x), ENTRY(at.y), ENTRY(at.z), ENTRY(at.w));
}

#if PTX
// Each of these is one instruction. From 128 to 256, a float has 16 fractional bits. So adding a
// product to such a float, and rounding in the right direction, gives (a * b) >> 16 exactly.
float fma_down(float a, float b, float c)
{
    asm("fma.rm.f32 %0, %1, %2, %0;" : "+f"(c) : "f"(a), "f"(b));
    return c;
}

float fma_up(float a, float b, float c)
{
    asm("fma.rp.f32 %0, %1, %2, %0;" : "+f"(c) : "f"(a), "f"(b));
    return c;
}

float minus_knot(float sum, float n, float scale, float offset)
{
    asm("fma.rn.sat.f32 %0, %1, %2, %0;" : "+f"(offset) : "f"(n), "f"(scale));
    const float square = fma_down(offset, offset, 128.0f) - 128.0f;
    return fma_up(-square, square, sum);
}

// This is GammaSpline::at().
int on_spline(int x, SETTINGS_SPACE Settings *settings)
{
    // Black is 129, so that no sum falls below 128 before it is rounded.
    const float white = as_float(0x4301ffff);
    const float n = white - as_float(0x43010000 | x);
    const float slope = fma_down(n, settings->spline.y, settings->spline.x + 128.0f) - 128.0f;
    float sum = fma_up(-n, slope, white);
    sum = minus_knot(sum, n, settings->knot_scales.x, settings->knot_offsets.x);
    sum = minus_knot(sum, n, settings->knot_scales.y, settings->knot_offsets.y);
    sum = minus_knot(sum, n, settings->knot_scales.z, settings->knot_offsets.z);
    return as_int(sum) & 0xffff;
}

int4 encode_by_spline(int4 values, SETTINGS_SPACE Settings *settings)
{
    return (int4)(on_spline(values.x, settings), on_spline(values.y, settings),
                  on_spline(values.z, settings), on_spline(values.w, settings));
}
#endif

int4 stretch(int4 values, int4 contrast)
{
    const uint4 above = as_uint4(max(values - contrast.x, (int4)(0)));
    return min(2 * (as_int4(above * (uint)contrast.y >> 16) + contrast.z), (int4)(65535));
}

// Applies the gamma curve and the contrast. With ONE_CURVE, the table has both.
void apply_curves(int4 *red, int4 *green, int4 *blue, SETTINGS_SPACE Settings *settings,
                  __global const ushort *gamma)
{
    const int4 stages = settings->stages;
#if PTX
    if (settings->spline.x != 0) {
        // A table is slow here, but its loads overlap the arithmetic of the other two colours.
        *red = encode_by_spline(*red, settings);
        *green = encode(gamma, *green);
        *blue = encode_by_spline(*blue, settings);
    } else
#endif
        if (stages.y) {
        *red = encode(gamma, *red);
        *green = encode(gamma, *green);
        *blue = encode(gamma, *blue);
    }
    if (!ONE_CURVE && stages.z) {
        *red = stretch(*red, settings->contrast);
        *green = stretch(*green, settings->contrast);
        *blue = stretch(*blue, settings->contrast);
    }
}
