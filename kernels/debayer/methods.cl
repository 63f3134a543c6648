// SPDX-License-Identifier: LGPL-2.1-or-later
// The demosaicing methods, for one cell of 2x2 pixels whose red pixel is (0, 0).
// common/debayer/interpolate-inl.h defines the arithmetic. integers.cl or floats.cl
// comes before this file, and says how a Value is held.
//
// Before it uses a method, a kernel defines MOSAIC, ROWS, COLUMNS, ROW_CHANGE, COLUMN_CHANGE and
// BLENDED. Each takes x and y, and reads that plane.

#define BILINEAR 0
#define MALVAR 1
#define DIRECTIONAL 2
#define BINNED 3

// Names that end in _T swap the two axes.
#define MOSAIC_T(x, y) MOSAIC(y, x)
#define COLUMNS_T(x, y) COLUMNS(y, x)
#define COLUMN_CHANGE_T(x, y) COLUMN_CHANGE(y, x)
#define BLENDED_T(x, y) BLENDED(y, x)
#define SCALE(x, y) (((x) ^ (y)) & 1 ? scales.s1 : (x)&1 ? scales.s2 : scales.s0)

#define HALF 1
#define THREE_QUARTERS 2
#define SEVEN_EIGHTHS 3
#define WHOLE 16

#define ALONG(P, x, y, distance) MEAN(P((x) - (distance), y), P((x) + (distance), y))
#define ACROSS(P, x, y, distance) MEAN(P(x, (y) - (distance)), P(x, (y) + (distance)))
#define CROSS(P, x, y, distance) MEAN(ALONG(P, x, y, distance), ACROSS(P, x, y, distance))
#define CORNERS(P, x, y) MEAN(ALONG(P, x, (y)-1, 1), ALONG(P, x, (y) + 1, 1))

// Each method defines three values. GREEN and OPPOSITE are the missing colours at a red or blue
// pixel. BESIDE is, at a green pixel, the colour of its neighbours along the first axis of M and G.
#if METHOD == BILINEAR
#define GREEN(x, y) CROSS(MOSAIC, x, y, 1)
#define OPPOSITE(x, y) CORNERS(MOSAIC, x, y)
#define BESIDE(M, G, x, y, corners) ALONG(M, x, y, 1)
#elif METHOD == MALVAR
#define GREEN(x, y) correct(CROSS(MOSAIC, x, y, 1), MOSAIC(x, y), CROSS(MOSAIC, x, y, 2), HALF)
#define OPPOSITE(x, y)                                                                             \
    correct(CORNERS(MOSAIC, x, y), MOSAIC(x, y), CROSS(MOSAIC, x, y, 2), THREE_QUARTERS)
#define BESIDE(M, G, x, y, corners)                                                                \
    correct(ALONG(M, x, y, 1), MEAN(MEAN(MEAN(ACROSS(M, x, y, 2), M(x, y)), M(x, y)), M(x, y)),    \
            MEAN(corners, MEAN(ALONG(M, x, y, 2), M(x, y))), WHOLE)
#else
#define GREEN(x, y) BLENDED(x, y)
#define OPPOSITE(x, y)                                                                             \
    correct(CORNERS(MOSAIC, x, y), BLENDED(x, y), CORNERS(BLENDED, x, y), SEVEN_EIGHTHS)
#define BESIDE(M, G, x, y, corners)                                                                \
    correct(ALONG(M, x, y, 1), M(x, y), ALONG(G, x, y, 1), SEVEN_EIGHTHS)
#endif
#define IN_ROW(x, y) BESIDE(MOSAIC, BLENDED, x, y, CORNERS(MOSAIC, x, y))
#define IN_COLUMN(x, y) BESIDE(MOSAIC_T, BLENDED_T, y, x, CORNERS(MOSAIC, x, y))
#define CELL_RED (Cell)(MOSAIC(0, 0), IN_ROW(1, 0), IN_COLUMN(0, 1), OPPOSITE(1, 1))
#define CELL_GREEN (Cell)(GREEN(0, 0), MOSAIC(1, 0), MOSAIC(0, 1), GREEN(1, 1))
#define CELL_BLUE (Cell)(OPPOSITE(0, 0), IN_COLUMN(1, 0), IN_ROW(0, 1), MOSAIC(1, 1))

// These are the directional method's first two steps.
#define ESTIMATE(M, x, y) correct(ALONG(M, x, y, 1), M(x, y), ALONG(M, x, y, 2), HALF)
#define AT_COLOR(M, x, y) half_difference(ESTIMATE(M, x, y), M(x, y))
#define AT_GREEN(M, x, y) half_difference(M(x, y), ESTIMATE(M, x, y))
#define CELL_DIFFERENCES(M)                                                                        \
    (Cell)(AT_COLOR(M, 0, 0), AT_GREEN(M, 1, 0), AT_GREEN(M, 0, 1), AT_COLOR(M, 1, 1))

#define SMOOTHED(M, D, at) correct(ESTIMATE(M, at, at), ALONG(D, at, at, 1), D(at, at), WHOLE)
#define SLOPE(D, x, y) slope(D((x)-1, y), D((x) + 1, y))
#define ROW_SLOPE(x, y) SLOPE(ROWS, x, y)
// S(x, y) gives a SLOPE.
#define LINE_CHANGE(S, x, y)                                                                       \
    line_change(S((x)-2, y), S((x)-1, y), S(x, y), S((x) + 1, y), S((x) + 2, y))
// L(x, y) gives a LINE_CHANGE.
#define CHANGE(L, at) MEAN(ACROSS(L, at, at, 1), L(at, at))
#define BLENDED_GREEN(at)                                                                          \
    vote(SMOOTHED(MOSAIC, ROWS, at), SMOOTHED(MOSAIC_T, COLUMNS_T, at), CHANGE(ROW_CHANGE, at),    \
         CHANGE(COLUMN_CHANGE_T, at))

Value vote(Value h, Value v, Value change_h, Value change_v)
{
    const int in_row = to_int(change_h);
    const int in_column = to_int(change_v);
    const int more_h = in_row + (in_row >> 2);
    const int more_v = in_column + (in_column >> 2);
    return MEAN(MEAN(more_h < in_column ? h : v, more_v < in_row ? v : h),
                MEAN(2 * more_h < in_column ? h : v, 2 * more_v < in_row ? v : h));
}
