// SPDX-License-Identifier: LGPL-2.1-or-later
// Paints one component of a drawing. common/blend/drawing_list.h says what `list` holds.

#define TILE_WIDTH 32
#define TILE_HEIGHT 16
#define SPRITE 0

int4 four_at(__global const int *list, int index)
{
    return vload4(0, list + index);
}

void paint_run(TARGET_PARAMETERS, __global const uchar *sprites, __global const int *list,
               int patch, int2 first)
{
    const int4 area = four_at(list, patch) >> grid.xyxy;
    if (first.y < area.y || first.y > area.w)
        return;
    const int paint = list[patch + 4];
    const int4 head = four_at(list, paint);
    const int4 body = four_at(list, paint + 4);
    const int2 origin = head.xy >> grid.xy;
    const int last = min(first.x + RUN - 1, area.z);
    for (int x = max(first.x, area.x); x <= last; x++) {
        const int2 own = (int2)(x, first.y);
        if (head.z == SPRITE) {
            blend_sample(TARGET, sprites, (int4)(vload2(grid.z, list + paint + 12), origin),
                         four_at(list, paint + 8), as_uint4(body), own);
            continue;
        }
        const uint2 block = as_uint2((own - origin) << grid.xy) / (uint)head.z;
        const int color = (int)(block.x + block.y * body.x) & body.y;
        write_sample(frame, locate(layout, code, own.x, own.y), code.y,
                     list[head.w + 4 * color + grid.z]);
        fill_padding(frame, layout, grid, own);
    }
}

// A row of work-items takes a tile. `tiles` has the index of the first one in the list, and their
// number.
__kernel void paint(__global const uchar *sprites, __global const int *list, TARGET_PARAMETERS,
                    int2 tiles)
{
    if ((int)get_global_id(1) >= tiles.y)
        return;
    OR_PREVIOUS(alphas, frame);
    const int4 tile = four_at(list, tiles.x + 4 * (int)get_global_id(1));
    const int runs_shift = 3 - grid.x;
    const int end = SPAN_END((TILE_HEIGHT >> grid.y) << runs_shift);
    for (int run = SPAN_START; run < end; run++) {
        const int2 first =
            (tile.xy >> grid.xy) + (int2)(RUN * (run & ((1 << runs_shift) - 1)), run >> runs_shift);
        for (int entry = tile.z; entry < tile.w; entry++)
            paint_run(TARGET, sprites, list, list[entry], first);
    }
}

// The two kernels below find the means of a mosaic's blocks. `blocks` has the index of the first
// block in the list, their number, and the most rows in one.

__kernel void sum_rows(__global const uchar *frame, __global const int *list, __global uint *sums,
                       int4 layout, int4 code, int4 grid, int4 blocks)
{
    const int block = get_global_id(1);
    if (block >= blocks.y)
        return;
    const int4 area = four_at(list, blocks.x + 5 * block) >> grid.xyxy;
    const int end = SPAN_END(area.w + 1 - area.y);
    for (int row = SPAN_START; row < end; row++) {
        uint sum = 0;
        for (int x = area.x; x <= area.z; x++)
            sum += read_sample(frame, locate(layout, code, x, area.y + row), code.y);
        sums[block * blocks.z + row] = sum;
    }
}

// A whole block's sum may not fit 32 bits, so it is divided as it grows.
__kernel void average(__global int *list, __global const uint *sums, int4 grid, int4 blocks)
{
    const int end = SPAN_END(blocks.y);
    for (int block = SPAN_START; block < end; block++) {
        const int4 area = four_at(list, blocks.x + 5 * block) >> grid.xyxy;
        const int2 size = area.zw + 1 - area.xy;
        const uint count = size.x * size.y;
        uint mean = 0;
        uint rest = count / 2;
        for (int row = 0; row < size.y; row++) {
            rest += sums[block * blocks.z + row];
            const uint whole = rest / count;
            mean += whole;
            rest -= whole * count;
        }
        list[list[blocks.x + 5 * block + 4] + grid.z] = (int)mean;
    }
}

// `planes` has the input's offset and stride, and the output's. `size` has the bytes in a row, and
// the rows.
__kernel void copy_rows(__global const uchar *in, __global uchar *out, int4 planes, int2 size)
{
    const int y = get_global_id(1);
    in += planes.x + y * planes.y;
    out += planes.z + y * planes.w;
    const int end = y < size.y ? SPAN_END((size.x + 15) >> 4) : 0;
    for (int run = SPAN_START; run < end; run++) {
        if (16 * run + 16 <= size.x) {
            vstore16(vload16(run, in), run, out);
            continue;
        }
        for (int byte = 16 * run; byte < size.x; byte++)
            out[byte] = in[byte];
    }
}
