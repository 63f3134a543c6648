// SPDX-License-Identifier: LGPL-2.1-or-later
// The steps of common/debayer/arithmetic.h, on integers.

typedef int Value;
typedef int4 Cell;

#define MEAN mean

int correct(int base, int p, int q, int drop)
{
    const int difference = p - q;
    return clamp(base + difference - difference / (1 << drop), 0, 65535);
}

int half_difference(int a, int b)
{
    return mean(a, 65535 - b);
}

int slope(int a, int b)
{
    return abs(a - b);
}

// Returns a weighted mean of five slopes along a line.
int line_change(int a, int b, int c, int d, int e)
{
    return mean(mean(mean(a, e), c), mean(b, d));
}

int to_int(int value)
{
    return value;
}
