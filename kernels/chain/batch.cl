// SPDX-License-Identifier: LGPL-2.1-or-later
// Fills all slots of a batch. A work-item takes one sample, or a span of a row.

__kernel void fill_batch(BATCH_PARAMETERS)
{
    const int3 item = place_of_item(work);
    const int left = item.x * (ROW_LOOP ? SPAN : 1);
    if (item.z >= work.w || left >= size.x)
        return;
    RESTORE_REPEATS(in);
    __global const Slot *slot = slots + item.z;
    const int4 picture = slot->picture;
    const int4 flags = slot->flags;
    const int row = item.y - picture.y;
    const int4 down = entries_of(slot, 1, clamp(row, 0, max(picture.w - 1, 0)), flags.z);
    const int4 rows = out_offsets + item.z * size.w + item.y * size.z;

    for (int turn = 0; turn < (ROW_LOOP ? min(SPAN, size.x - left) : 1); turn++) {
        const int column = left + turn - picture.x;
        int4 codes = settings->background;
        if ((uint)row < (uint)picture.w && (uint)column < (uint)picture.z) {
            const int4 across = entries_of(slot, 0, column, flags.z);
            codes = codes_of(blend_taps(INPUT, FULL, across.lo, down.lo, flags.x) +
                                 blend_taps(INPUT, CHROMA, across.hi, down.hi, flags.y),
                             curves, settings);
        }
        store_codes(out + rows.s0, out + rows.s1, out + rows.s2, out + rows.s3, left + turn,
                    aligned, codes, elements);
    }
}
