// SPDX-License-Identifier: LGPL-2.1-or-later
// The steps of common/debayer/arithmetic.h, on floats. A large GPU has twice as many units for
// floats as for integers, and a fused multiply-add does a step's sum, shift and rounding at once.
//
// A Value is ZERO plus the 16-bit number. Floats of that size have no fractional bits, so every
// result is rounded to a whole number. Each formula keeps away from ties, and so gives exactly the
// integers' result.

typedef float Value;
typedef float4 Cell;

#define ZERO 12582912.0f
#define ZERO_BITS 0x4b400000

// The factor's last bit adds 3/4, so the mean is a quarter too high before it is rounded. The
// compiler shares the inner step between all means that have the same `b`.
float float_mean(float a, float b)
{
    return fma(a, 0x1.000002p-1f, fma(b, 0.5f, -0.5f));
}
#define MEAN float_mean

// The correction is rounded away from zero.
float correct(float base, float p, float q, int drop)
{
    const float difference = p - q;
    const float moved =
        drop == 16  ? base + difference
        : drop == 1 ? fma(difference, 0x1.00002p-1f, base)
                    : fma(difference + copysign(0.5f, difference), 1.0f - 1.0f / (1 << drop), base);
    return fmin(fmax(moved, ZERO), ZERO + 65535);
}

// Returns the mean of a and 65535 - b.
float half_difference(float a, float b)
{
    return fma(a, 0x1.000002p-1f, fma(b, -0.5f, ZERO + 32767));
}

// Returns |a - b| in the form that line_change() takes, which is half of its Value plus 1.
float slope(float a, float b)
{
    return fma(fabs(a - b), 0.5f, ZERO / 2 + 0.5f);
}

// The factors' last bits take away 3/4 and 3/8, so these means too are a little too high.
float line_change(float a, float b, float c, float d, float e)
{
    return MEAN(fma(fma(a, 0x1.fffffcp-1f, e), 0x1.fffffep-2f, c), fma(b, 0x1.fffffcp-1f, d));
}

int to_int(float value)
{
    return as_int(value) & 0xffff;
}

int4 to_ints(float4 values)
{
    return as_int4(values) & 0xffff;
}

// This is level() in raw.cl.
float leveled(uint sample, uint scale, uint levels, uint ceiling)
{
    const uint above = max(min((int)(sample - (levels & 0xffff)), (int)(levels >> 16)), 0);
    return as_float(min(mad_hi(above << 16, scale, (uint)ZERO_BITS), ZERO_BITS + ceiling));
}
