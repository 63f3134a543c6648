// SPDX-License-Identifier: LGPL-2.1-or-later
// Fills all slots of a batch. A work-item takes ROWS rows of a column, or of a span.

__kernel void fill_batch(BATCH_PARAMETERS)
{
    const int3 item = place_of_item(work);
    const int index = item.z;
    const int left = item.x * (ROW_LOOP ? SPAN : 1);
    if (index >= work.w || left >= size.x)
        return;
    RESTORE_REPEATS(in);
    __global const Slot *slot = slots + index;
    const int4 picture = slot->picture;
    const int4 flags = slot->flags;
    const int4 background = settings->background;
    const int top = ROWS * item.y;
    const int shows = top + ROWS > picture.y && top < picture.y + picture.w;

    for (int x = left; x < (ROW_LOOP ? min(left + SPAN, size.x) : left + 1); x++) {
        const int column = x - picture.x;
        int4 codes[ROWS];
        for (int turn = 0; turn < ROWS; turn++)
            codes[turn] = background;
        if (shows && (uint)column < (uint)picture.z) {
            const int4 across = entries_of(slot, 0, column, picture.z, flags.z);
            // With no branch, the loads of all rows can start at once.
            for (int turn = 0; turn < ROWS; turn++) {
                const int row = top + turn - picture.y;
                const int4 down = entries_of(slot, 1, row, picture.w, flags.z);
                const int4 full = blend_taps(INPUT, FULL, across.lo, down.lo, flags.x);
                const int4 chroma = blend_taps(INPUT, CHROMA, across.hi, down.hi, flags.y);
                const int4 converted = codes_of(full + chroma, curves, settings);
                codes[turn] = (uint)row < (uint)picture.w ? converted : background;
            }
        }
        for (int turn = 0; turn < ROWS; turn++) {
            const int4 rows = out_offsets + index * size.w + (top + turn) * size.z;
            if (top + turn < size.y)
                store_codes(out + rows.s0, out + rows.s1, out + rows.s2, out + rows.s3, x, aligned,
                            codes[turn], elements);
        }
    }
}
