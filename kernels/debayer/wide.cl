// SPDX-License-Identifier: LGPL-2.1-or-later
// Demosaics on large GPUs, with bilinear from 8 bits to 8 bits and every stage off. The rows must
// consist of whole, aligned runs of 8 pixels. As in common/debayer/bytes-inl.h, each value
// is a mean of two or four samples, rounded half up. A word holds two samples, with room for sums.

// These leave each value in the high byte of its half.
#define SAMPLE(a) ((a)*256u)
#define MEAN_OF_2(sum) ((sum)*128u + 0x00800080u)
#define MEAN_OF_4(sum) ((sum)*64u + 0x00800080u)

uint2 pick_in_both(uint2 low, uint2 high, uint order)
{
    return (uint2)(pick_bytes(low.x, high.x, order), pick_bytes(low.y, high.y, order));
}

// One value for each pixel of a run, split into even and odd pixels.
typedef struct {
    uint2 even;
    uint2 odd;
} Run;

typedef struct {
    Run own;
    Run beside; // This is the sum of each pixel's two neighbours.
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

#define INTERLEAVE(low, high) pick_in_both(low, high, 0x7351)
#define LOW_HALVES(low, high) pick_in_both(low, high, 0x5410)
#define HIGH_HALVES(low, high) pick_in_both(low, high, 0x7632)

void interleave(Run first, Run green, Run last, __local uint2 *run)
{
#if PIXEL_BYTES == 3
    const uint2 start = INTERLEAVE(first.even, green.even);
    const uint2 middle = INTERLEAVE(last.even, first.odd);
    const uint2 end = INTERLEAVE(green.odd, last.odd);
    const uint2 a = LOW_HALVES(start, middle);
    const uint2 b = pick_in_both(end, start, 0x7610);
    const uint2 c = HIGH_HALVES(middle, end);
    run[0] = (uint2)(a.x, b.x);
    run[1] = (uint2)(c.x, a.y);
    run[2] = (uint2)(b.y, c.y);
#else
    const uint2 filler = 0xffffffffu;
#define HEAD(side)                                                                                 \
    (FILLER_FIRST ? INTERLEAVE(filler, first.side) : INTERLEAVE(first.side, green.side))
#define TAIL(side)                                                                                 \
    (FILLER_FIRST ? INTERLEAVE(green.side, last.side) : INTERLEAVE(last.side, filler))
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

// `odd_color` says whether the row's red or blue samples are its odd ones. `own_first`
// says whether that colour comes first in the output.
void demosaic_run(Row above, Row here, Row below, int odd_color, int own_first, __local uint2 *run)
{
    Run own;
    Run green;
    Run other;
#define DEMOSAIC(color, between)                                                                   \
    own.color = SAMPLE(here.own.color);                                                            \
    green.color = MEAN_OF_4(here.beside.color + UP_AND_DOWN(own.color));                           \
    other.color = MEAN_OF_4(UP_AND_DOWN(beside.color));                                            \
    own.between = MEAN_OF_2(here.beside.between);                                                  \
    green.between = SAMPLE(here.own.between);                                                      \
    other.between = MEAN_OF_2(UP_AND_DOWN(own.between))
    if (odd_color) {
        DEMOSAIC(odd, even);
    } else {
        DEMOSAIC(even, odd);
    }
    if (own_first)
        interleave(own, green, other, run);
    else
        interleave(other, green, own, run);
}

// source   It has the raw frame's offset, stride, last run and last row.
// picture  It has the first run, y, width and height.
// target   It has the output's offset and stride, and then `odd_color` and `own_first` for the
//          picture's first row.
__kernel void bilinear_wide(__global const uchar *raw, __global uchar *out, int4 source,
                            int4 picture, int4 target)
{
    __local uint2 staging[2][MAX_ITEMS * RUN];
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
        demosaic_run(rows[0], rows[1], rows[2], 1, target.w, OWN_RUN(staging[0]));
        demosaic_run(rows[1], rows[2], rows[3], 0, !target.w, OWN_RUN(staging[1]));
    } else {
        demosaic_run(rows[0], rows[1], rows[2], 0, target.w, OWN_RUN(staging[0]));
        demosaic_run(rows[1], rows[2], rows[3], 1, !target.w, OWN_RUN(staging[1]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < 2; row++) {
        if (out_y + row < picture.w)
            store_runs(staging[row], out + (target.x + (out_y + row) * target.y), picture.z);
    }
}
