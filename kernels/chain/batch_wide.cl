// SPDX-License-Identifier: LGPL-2.1-or-later
// Does what batch.cl does, on GPUs, from 8 bits. A work-item takes four columns of one row, because
// more would spill a small GPU's registers. It loads and stores whole words, so all rows must be
// aligned.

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
    const int left = x - picture.x;
    const int row = item.y - picture.y;
    const uint border = to_word(settings->background);

    uint4 samples = border;
    if ((uint)row < (uint)picture.w) {
        const int4 down = entries_of(slot, 1, row, flags.z);
#define SAMPLE(column)                                                                             \
    ((uint)(column) < (uint)picture.z                                                              \
         ? make_sample(INPUT, entries_of(slot, 0, column, flags.z), down, flags.xy, settings)      \
         : border)
        samples = (uint4)(SAMPLE(left), SAMPLE(left + 1), SAMPLE(left + 2), SAMPLE(left + 3));
    }
    store_row(out, out, out, out, out_offsets + item.z * size.w + item.y * size.z, x, samples,
              (__global const uchar *)elements);
}
