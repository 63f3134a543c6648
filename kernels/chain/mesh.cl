// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds a sample's place in the input. common/resample/mesh.h defines the arithmetic, and
// common/chain/warp_kernels.cpp fills the tables.

typedef struct {
    int4 scale;  // These are the biases of x and y, and then their shifts.
    int4 limits; // These are the lowest x and y, and then the highest, with their fractions.
    // These are the step between the field's rows, its parity, and the last x and y but one.
    int4 rows;
} Lookup;

typedef struct {
    // Its size has the grid's width and height, the columns to write, and whether the rows are
    // aligned to four bytes.
    Settings settings;
    // These are the first bytes of the tiles and of their numbers, the tiles in a row, and the
    // lookups' mask.
    int4 mesh;
    uint4 limits; // These are for x and y, and then the slack.
    Lookup lookups[2];
} Warping;

#define LISTED 3
#define LEVEL_OF(tile) ((tile).y & 255)

// `own` is a column and a row within the picture.
int4 tile_of(__global const uchar *tables, int4 mesh, int2 own)
{
    return *(__global const int4 *)(tables +
                                    (uint)(mesh.x + 16 * ((own.y >> 4) * mesh.z + (own.x >> 5))));
}

// Returns the terms of 1, i and q(i) for one coordinate in row j of a cell.
uint3 terms_in_row(__global const uint4 *cell, int j)
{
    const uint4 first = cell[0];
    const uint4 second = cell[1];
    const uint triangle = j * (j + 1) >> 1;
    return (uint3)(first.x + first.w * j + second.z * triangle,
                   first.y + second.x * j + second.w * triangle, first.z + second.y * j);
}

#define NUMBERS(tables, mesh, index) ((tables) + (uint)((mesh).y + 4 * (index)))
#define LISTED_AT(tile, own) ((tile).x + ((own).y & 15) * 32 + ((own).x & 31))
#define CELL_AT(tile, own, level)                                                                  \
    ((tile).x +                                                                                    \
     16 * ((((own).y & 15) << (level) >> 4 << (level)) + (((own).x & 31) << (level) >> 5)))
// These count from the cell's centre.
#define CELL_COLUMN(own, level) (((own).x & (31 >> (level))) - (16 >> (level)))
#define CELL_ROW(own, level) (((own).y & (15 >> (level))) - (8 >> (level)))

int shows_picture(uint2 place, uint4 limits)
{
    return (place.x + limits.z < limits.x) & (place.y + limits.z < limits.y);
}

// The result has six bits of fraction.
int2 look_up(uint2 place, int4 scale, int4 limits, int mask)
{
    return clamp(as_int2(place + as_uint2(scale.lo)) >> scale.hi & mask, limits.lo, limits.hi);
}
