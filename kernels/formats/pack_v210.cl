// SPDX-License-Identifier: LGPL-2.1-or-later
// Packs planes of 10-bit 4:2:2 without padding into v210. Chroma and luma alternate there, and each
// 32-bit word holds three samples. The last pixel is repeated to fill its group of six.

// `frame` has the width, the height, and the output's offset and stride in bytes.
__kernel void pack_v210(__global const ushort *luma, __global const ushort *u,
                        __global const ushort *v, __global uchar *out, int4 frame)
{
    const int y = get_global_id(1);
    if (y >= frame.y)
        return;
    const int pairs = (frame.x + 1) >> 1;
    for (int word = SPAN_START; word < SPAN_END((frame.x + 5) / 6 * 4); word++) {
        uint bits = 0;
        for (int place = 0; place < 3; place++) {
            const int index = 3 * word + place;
            const int pair = y * pairs + min(index >> 2, pairs - 1);
            const uint code = index & 1   ? luma[y * frame.x + min(index >> 1, frame.x - 1)]
                              : index & 2 ? v[pair]
                                          : u[pair];
            bits |= code << 10 * place;
        }
        for (int byte = 0; byte < 4; byte++)
            out[frame.z + y * frame.w + 4 * word + byte] = (uchar)(bits >> 8 * byte);
    }
}
