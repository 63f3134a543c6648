// SPDX-License-Identifier: LGPL-2.1-or-later
// The first passes for GATHER == WEIGHTED_BY_ALPHA. common/chain/alpha_weights.h defines the
// arithmetic.

#define OPAQUE ((1 << IN_DEPTH) - 1)

int load_alpha(INPUT_PARAMETERS, int x, int y)
{
    return load_component(in_3, in_offsets.w, in_strides.w, IN_3, x, y) +
           (IN_DEPTH == 16 ? 32768 : 0);
}

// Sets the first number of `between` if any pixel is not opaque. The other kernels end at once
// without that. Here, `full_area` has the first pixel to look at.
__kernel void find_transparency(FIRST_PASS_PARAMETERS)
{
    if ((int)get_global_id(1) >= work.y)
        return;
    RESTORE_REPEATS(in);
    int common = OPAQUE;
    for (int turn = 0; turn < TURNS(work.x); turn++)
        common &= load_alpha(INPUT, full_area.x + min(COLUMN(turn), work.x - 1),
                             full_area.y + (int)get_global_id(1));
    if (common != OPAQUE)
        between[0] = 1;
}

// Returns the alpha for a sample of a grid. The only format with alpha and subsampled chroma that
// has kernels is 4:2:0.
int alpha_of(INPUT_PARAMETERS, int subsampled, int across, int down, int4 frame)
{
    const int x = TRANSPOSED ? down : across;
    const int y = TRANSPOSED ? across : down;
    const int top = subsampled ? 2 * y - (y & frame.z) : y;
    int sum = 0;
    for (int corner = 0; corner < (subsampled ? 4 : 1); corner++)
        sum += load_alpha(INPUT, min((x << subsampled) + (corner & 1), frame.x),
                          min(top + (corner >> 1 << frame.z), frame.y));
    return sum;
}

// Keeps the working samples of each position, and then whether its taps differ in alpha. The
// embedded profile has no 64-bit integers, so a sum has a low and a high word.
__kernel void weigh(FIRST_PASS_PARAMETERS)
{
    if ((int)get_global_id(1) >= work.y || !between[0])
        return;
    RESTORE_REPEATS(in);
    const int subsampled = FULL == 0 ? 1 : CHROMA == 0 ? 0 : work.z;
    const int wanted = subsampled ? CHROMA : FULL;
    const int4 area = subsampled ? chroma_area : full_area;
    const int4 table = settings->tables[subsampled];
    const int row = area.y + (int)get_global_id(1);
    const Taps down = TAPS(table.y, row, table.w);
    for (int turn = 0; turn < TURNS(work.x) && COLUMN(turn) < work.x; turn++) {
        const Taps across = TAPS(table.x, COLUMN(turn), table.z);
        int in_all = -1;
        int in_any = 0;
        int weighted = 1;
        uint4 low;
        int4 high;
        for (;; weighted = 0) {
            low = 0;
            high = 0;
            for (int y = 0; y < TAP(down, 1); y++) {
                for (int x = 0; x < TAP(across, 1); x++) {
                    const int2 at = (int2)(TAP(across, 0) + x, TAP(down, 0) + y * settings->size.y);
                    const int alpha = alpha_of(INPUT, subsampled, at.x, at.y, settings->frame);
                    in_all &= alpha;
                    in_any |= alpha;
                    const int4 colors = load_components(INPUT, wanted & 7, at.x, at.y);
                    const int4 values =
                        (int4)(colors.xyz * (1 << LOADED_SHIFT), 1) * (weighted ? alpha : 1);
                    const int weight = TAP(across, 2 + x) * TAP(down, 2 + y);
                    const uint4 product = as_uint4(values) * (uint)weight;
                    const int4 carry = as_int4(hadd(low, product) >> 31);
                    high += mul_hi(values, (int4)(weight)) + carry;
                    low += product;
                }
            }
            if (!weighted || high.w > 0 || (high.w == 0 && low.w != 0))
                break;
        }

// Oclgrind cannot run the funnel shift that an OR would become.
#define SHIFTED(high, low, bits) ((high << (32 - (bits))) + (low >> (bits)))
        const int4 sizes = high ^ high >> 31;
        const int excess = 33 - clz(sizes.x | sizes.y | sizes.z | sizes.w);
        const int4 sums = as_int4(SHIFTED(as_uint4(high), low, excess));
        // Without weights there is no alpha, and the longer shift makes it 0.
        const int bits = weighted ? 28 - LOADED_SHIFT : 31;
        const int alpha = (int)SHIFTED((uint)high.w, low.w, bits) - (IN_DEPTH == 16 ? 32768 : 0);
        const int4 samples = CLAMPED((int4)(sums.xyz / max(sums.w, 1), alpha), IN_DEPTH);
        *keep(between + PLACE(area, wanted, COLUMN(turn), row), wanted, samples) = in_all != in_any;
    }
}
