// SPDX-License-Identifier: LGPL-2.1-or-later
// Demosaics on GPUs, with bilinear from 8 bits to 8 bits and every stage off. The rows must consist
// of whole, aligned runs of 8 pixels. As in common/debayer/bytes-inl.h, each value is a mean of two
// or four samples, rounded half up. A word holds two samples, with room for sums.
//
// A work-item does a run in two rows. It starts with the row whose even samples are red or blue, so
// that one piece of code serves every pattern.

// These leave each value in the high byte of its half.
#define SAMPLE(a) ((a)*256u)
#define MEAN_OF_2(sum) ((sum)*128u + 0x00800080u)
#define MEAN_OF_4(sum) ((sum)*64u + 0x00800080u)

// These take two values or two halves from each of two words. Without NVIDIA's instruction, masks
// are shorter than picking each byte.
#if PTX
uint2 pick_in_both(uint2 low, uint2 high, uint order)
{
    return (uint2)(pick_bytes(low.x, high.x, order), pick_bytes(low.y, high.y, order));
}
#define ODD_BYTES(words) pick_in_both(words, (uint2)(0u), 0x4341)
#define INTERLEAVE(low, high) pick_in_both(low, high, 0x7351)
#define LOW_HALVES(low, high) pick_in_both(low, high, 0x5410)
#define HIGH_HALVES(low, high) pick_in_both(low, high, 0x7632)
#define OUTER_HALVES(low, high) pick_in_both(low, high, 0x7610)
#define INNER_HALVES(low, high) pick_in_both(low, high, 0x5432)
#else
#define ODD_BYTES(words) ((words) >> 8 & 0x00ff00ffu)
#define INTERLEAVE(low, high) (ODD_BYTES(low) | ((high)&0xff00ff00u))
#define LOW_HALVES(low, high) (((low)&0xffffu) | (high) << 16)
#define HIGH_HALVES(low, high) ((low) >> 16 | ((high)&0xffff0000u))
#define OUTER_HALVES(low, high) (((low)&0xffffu) | ((high)&0xffff0000u))
// Shifts would become a rotation, which Oclgrind 21.10 cannot do on vectors.
#define INNER_HALVES(low, high) as_uint2(as_ushort8((uint4)(low, high)).s1436)
#endif

// A run has its even pixels in .lo, and its odd ones in .hi.
typedef uint4 Run;
// A row has its own samples in .lo, and the sum of each pixel's two neighbours in .hi.
typedef uint8 Row;

// `sides` has the distances to the pixels beside the run, which are mirrored at the frame's edges.
Row load_row(__global const uchar *raw, int offset, int2 sides)
{
    const uint2 words = *(__global const uint2 *)(raw + (uint)offset);
    const uint2 even = words & 0x00ff00ffu;
    const uint2 odd = ODD_BYTES(words);
    const uint before = raw[(uint)(offset + sides.x)];
    const uint after = raw[(uint)(offset + sides.y)];
    return (Row)(even, odd, INNER_HALVES((uint2)(before << 16, odd.x), odd) + odd,
                 even + INNER_HALVES(even, (uint2)(even.y, after)));
}

// `own` is the colour that the row has samples of, and `own_first` says that it comes first in the
// output.
uint8 interleave(Run own, Run green, Run other, int own_first)
{
    const Run first = own_first ? own : other;
    const Run last = own_first ? other : own;
#if PIXEL_BYTES == 3
    const uint2 start = INTERLEAVE(first.lo, green.lo);
    const uint2 middle = INTERLEAVE(last.lo, first.hi);
    const uint2 end = INTERLEAVE(green.hi, last.hi);
    const uint2 a = LOW_HALVES(start, middle);
    const uint2 b = OUTER_HALVES(end, start);
    const uint2 c = HIGH_HALVES(middle, end);
    return (uint8)(a.x, b.x, c.x, a.y, b.y, c.y, 0u, 0u);
#else
    const uint2 filler = 0xffffffffu;
#define HEAD(side)                                                                                 \
    (FILLER_FIRST ? INTERLEAVE(filler, first.side) : INTERLEAVE(first.side, green.side))
#define TAIL(side)                                                                                 \
    (FILLER_FIRST ? INTERLEAVE(green.side, last.side) : INTERLEAVE(last.side, filler))
    const uint4 low = (uint4)(LOW_HALVES(HEAD(lo), TAIL(lo)), LOW_HALVES(HEAD(hi), TAIL(hi)));
    const uint4 high = (uint4)(HIGH_HALVES(HEAD(lo), TAIL(lo)), HIGH_HALVES(HEAD(hi), TAIL(hi)));
    return (uint8)(low.xz, high.xz, low.yw, high.yw);
#endif
}

// `odd_color` says whether the row's red or blue samples are its odd ones.
uint8 demosaic_run(Row above, Row here, Row below, int odd_color, int own_first)
{
    // The columns with those samples come first in each of these.
    const Row row = odd_color ? here.s23016745 : here;
    const Row around = odd_color ? (above + below).s23016745 : above + below;
    const Run own = (Run)(SAMPLE(row.s01), MEAN_OF_2(row.s67));
    const Run green = (Run)(MEAN_OF_4(row.s45 + around.s01), SAMPLE(row.s23));
    const Run other = (Run)(MEAN_OF_4(around.s45), MEAN_OF_2(around.s23));
    return odd_color ? interleave(own.zwxy, green.zwxy, other.zwxy, own_first)
                     : interleave(own, green, other, own_first);
}

// source   It has the raw frame's offset, stride, last run and last row.
// picture  It has the first run, y, width and height.
// target   It has the output's offset and stride. Then come which row of each pair is the first,
//          and `own_first` for that row.
__kernel void bilinear_wide(__global const uchar *raw, __global uchar *out, int4 source,
                            int4 picture, int4 target)
{
    const int2 out_ys = 2 * (int)get_global_id(1) + (int2)(target.z, 1 - target.z);
#if STAGED
    __local uint2 staging[2][MAX_ITEMS * RUN];
    const int run = picture.x + min((int)get_global_id(0), (picture.z >> 3) - 1);
#else
    const int run = picture.x + (int)get_global_id(0);
    if (2 * (int)get_global_id(1) >= picture.w || 8 * (int)get_global_id(0) >= picture.z)
        return;
#endif
    const int4 ys = picture.y + (int4)(2 * out_ys.x - out_ys.y, out_ys, 2 * out_ys.y - out_ys.x);
    const int4 mirrored = max(min(max(ys, -ys), 2 * source.w - ys), (int4)(0));
    const int4 rows = source.x + 8 * run + mirrored * source.y;
    const int2 sides = (int2)(run == 0 ? 1 : -1, run == source.z ? 6 : 8);
    const Row first = load_row(raw, rows.y, sides);
    const Row second = load_row(raw, rows.z, sides);
    const uint8 first_words =
        demosaic_run(load_row(raw, rows.x, sides), first, second, 0, target.w);
    const uint8 second_words =
        demosaic_run(first, second, load_row(raw, rows.w, sides), 1, !target.w);

    const int2 out_rows = target.x + out_ys * target.y;
#if STAGED
    stage_run(staging[0], first_words);
    stage_run(staging[1], second_words);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (out_ys.x < picture.w)
        store_runs(staging[0], out + out_rows.x, picture.z);
    if (out_ys.y < picture.w)
        store_runs(staging[1], out + out_rows.y, picture.z);
#else
    if (out_ys.x < picture.w)
        store_run(out, out_rows.x, first_words);
    if (out_ys.y < picture.w)
        store_run(out, out_rows.y, second_words);
#endif
}
