// SPDX-License-Identifier: LGPL-2.1-or-later
// Does what batch.cl does, on GPUs, from 8 bits. A work-item takes four columns in ROWS rows. It
// loads and stores whole words, so all rows must be aligned.

__kernel void fill_batch_wide(BATCH_PARAMETERS)
{
    const int3 item = place_of_item(work);
    const int x = 4 * item.x;
    if (item.z >= work.w || x >= size.x)
        return;
    RESTORE_REPEATS(in);
    __global const Slot *slot = slots + item.z;
    const int4 picture = slot->picture;
    const int4 flags = slot->flags;
    const int top = ROWS * item.y;
    const int4 columns = x - picture.x + (int4)(0, 1, 2, 3);
    const uint4 border = to_word(settings->background);

    // A spare slot has no taps, and then these are never used.
#define ACROSS(column) entries_of(slot, 0, column, max(picture.z, 1), flags.z)
    const int16 across =
        (int16)(ACROSS(columns.x), ACROSS(columns.y), ACROSS(columns.z), ACROSS(columns.w));
    for (int y = top; y < min(top + ROWS, size.y); y++) {
        uint4 samples = border;
        if ((uint)(y - picture.y) < (uint)picture.w) {
            const int4 down = entries_of(slot, 1, y - picture.y, picture.w, flags.z);
#define SAMPLE(part) make_sample(INPUT, across.part, down, flags.xy, settings)
            samples = (uint4)(SAMPLE(s0123), SAMPLE(s4567), SAMPLE(s89ab), SAMPLE(scdef));
            samples = as_uint4(columns) < (uint4)(picture.z) ? samples : border;
        }
        store_row(out, out, out, out, out_offsets + item.z * size.w + y * size.z, x, samples,
                  (__global const uchar *)elements);
    }
}
