// SPDX-License-Identifier: LGPL-2.1-or-later
// Bilinear from 8 bits to 8 bits with every stage off, on large GPUs, for frames of whole and
// aligned runs of 8 pixels. As in common/debayer/bilinear_bytes-inl.h, each value is a mean of two
// or four samples, rounded half up. A word holds two samples, with room for their sums.

// These leave each value in the high byte of its half.
#define SAMPLE(a) ((a)*256u)
#define MEAN_OF_2(sum) ((sum)*128u + 0x00800080u)
#define MEAN_OF_4(sum) ((sum)*64u + 0x00800080u)

uint2 pick_in_both(uint2 low, uint2 high, uint order)
{
    return (uint2)(pick_bytes(low.x, high.x, order), pick_bytes(low.y, high.y, order));
}

// Something of a run's even pixels, and of its odd ones.
typedef struct {
    uint2 even;
    uint2 odd;
} Run;

typedef struct {
    Run own;
    Run beside; // The sum of each pixel's two neighbours.
} Row;

Row load_row(__global const uchar *run, int first, int last)
{
    const uint2 words = *(__global const uint2 *)run;
    const uint2 even = words & 0x00ff00ffu;
    const uint2 odd = pick_in_both(words, (uint2)(0u), 0x4341);
    const uint before = first ? odd.x : run[-1];
    const uint after = last ? even.y >> 16 : run[8];
    const uint2 left = (uint2)(pick_bytes(before, odd.x, 0x5410), pick_bytes(odd.x, odd.y, 0x5432));
    const Row loaded = {{even, odd},
                        {left + odd, even + pick_in_both(even, (uint2)(even.y, after), 0x5432)}};
    return loaded;
}

#define WEAVE(low, high) pick_in_both(low, high, 0x7351)
#define LOW_HALVES(low, high) pick_in_both(low, high, 0x5410)
#define HIGH_HALVES(low, high) pick_in_both(low, high, 0x7632)

void weave(Run first, Run green, Run last, __local uint2 *run)
{
#if PIXEL_BYTES == 3
    const uint2 start = WEAVE(first.even, green.even);
    const uint2 middle = WEAVE(last.even, first.odd);
    const uint2 end = WEAVE(green.odd, last.odd);
    const uint2 a = LOW_HALVES(start, middle);
    const uint2 b = pick_in_both(end, start, 0x7610);
    const uint2 c = HIGH_HALVES(middle, end);
    run[0] = (uint2)(a.x, b.x);
    run[1] = (uint2)(c.x, a.y);
    run[2] = (uint2)(b.y, c.y);
#else
    const uint2 filler = 0xffffffffu;
#define HEAD(side) (FILLER_FIRST ? WEAVE(filler, first.side) : WEAVE(first.side, green.side))
#define TAIL(side) (FILLER_FIRST ? WEAVE(green.side, last.side) : WEAVE(last.side, filler))
    const uint4 low = (uint4)(LOW_HALVES(HEAD(even), TAIL(even)), LOW_HALVES(HEAD(odd), TAIL(odd)));
    const uint4 high =
        (uint4)(HIGH_HALVES(HEAD(even), TAIL(even)), HIGH_HALVES(HEAD(odd), TAIL(odd)));
    run[0] = low.xz;
    run[1] = high.xz;
    run[2] = low.yw;
    run[3] = high.yw;
#endif
}

#define UP_AND_DOWN(what) (above.what + below.what)

// `odd_colour` is whether the row's red or blue samples are its odd ones.
void develop(Row above, Row here, Row below, int odd_colour, int own_first, __local uint2 *run)
{
    Run own;
    Run green;
    Run other;
#define DEVELOP(colour, between)                                                                   \
    own.colour = SAMPLE(here.own.colour);                                                          \
    green.colour = MEAN_OF_4(here.beside.colour + UP_AND_DOWN(own.colour));                        \
    other.colour = MEAN_OF_4(UP_AND_DOWN(beside.colour));                                          \
    own.between = MEAN_OF_2(here.beside.between);                                                  \
    green.between = SAMPLE(here.own.between);                                                      \
    other.between = MEAN_OF_2(UP_AND_DOWN(own.between))
    if (odd_colour) {
        DEVELOP(odd, even);
    } else {
        DEVELOP(even, odd);
    }
    if (own_first)
        weave(own, green, other, run);
    else
        weave(other, green, own, run);
}

// source: offset, stride, last run, last row.   picture: first run, y, width, height.
// target: offset, stride, and what develop() takes for the picture's first row.
__kernel void bilinear_wide(__global const uchar *raw, __global uchar *out, int4 source,
                            int4 picture, int4 target)
{
    __local uint2 stage[2][MAX_ITEMS * RUN];
    const int out_y = 2 * (int)get_global_id(1);
    const int run = picture.x + min((int)get_global_id(0), (picture.z >> 3) - 1);
    Row rows[4];
#pragma unroll
    for (int row = 0; row < 4; row++) {
        const int y = picture.y + out_y + row - 1;
        const int mirrored = y < 0 ? 1 : y > source.w ? source.w - 1 : y;
        rows[row] =
            load_row(raw + (source.x + mirrored * source.y + 8 * run), run == 0, run == source.z);
    }
    if (target.z) {
        develop(rows[0], rows[1], rows[2], 1, target.w, OWN_RUN(stage[0]));
        develop(rows[1], rows[2], rows[3], 0, !target.w, OWN_RUN(stage[1]));
    } else {
        develop(rows[0], rows[1], rows[2], 0, target.w, OWN_RUN(stage[0]));
        develop(rows[1], rows[2], rows[3], 1, !target.w, OWN_RUN(stage[1]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < 2; row++) {
        if (out_y + row < picture.w)
            store_runs(stage[row], out + (target.x + (out_y + row) * target.y), picture.z);
    }
}
