// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/channels.h"

#include "cpu/simd.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/channels.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::cpu::HWY_NAMESPACE {
namespace {

template <int PixelBytes>
void split(const Channels &channels, const uint8_t *pixels, int count, uint8_t *rows,
           ptrdiff_t pitch)
{
    std::array<uint8_t *, PixelBytes> rowOfByte{};
    for (int channel = 0; channel < channels.count; channel++)
        rowOfByte[channels.offsets[channel]] = rows + channel * pitch;

    constexpr int kPixels = static_cast<int>(hn::MaxLanes(kU8));
    ptrdiff_t x = 0;
    for (; x + kPixels <= count; x += kPixels) {
        std::array<U8, PixelBytes> bytes;
        const uint8_t *from = pixels + x * PixelBytes;
        if constexpr (PixelBytes == 2)
            hn::LoadInterleaved2(kU8, from, bytes[0], bytes[1]);
        else if constexpr (PixelBytes == 3)
            hn::LoadInterleaved3(kU8, from, bytes[0], bytes[1], bytes[2]);
        else
            hn::LoadInterleaved4(kU8, from, bytes[0], bytes[1], bytes[2], bytes[3]);
        for (int byte = 0; byte < PixelBytes; byte++) {
            if (rowOfByte[byte])
                hn::StoreU(bytes[byte], kU8, rowOfByte[byte] + x);
        }
    }
    for (int byte = 0; byte < PixelBytes; byte++) {
        for (ptrdiff_t rest = x; rest < count && rowOfByte[byte]; rest++)
            rowOfByte[byte][rest] = pixels[rest * PixelBytes + byte];
    }
}

void splitRow(const Channels &channels, const uint8_t *pixels, int count, uint8_t *rows,
              ptrdiff_t pitch)
{
    if (channels.pixelBytes == 1)
        std::memcpy(rows, pixels, count);
    else if (channels.pixelBytes == 2)
        split<2>(channels, pixels, count, rows, pitch);
    else if (channels.pixelBytes == 3)
        split<3>(channels, pixels, count, rows, pitch);
    else
        split<4>(channels, pixels, count, rows, pitch);
}

} // namespace
} // namespace clvideo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::cpu {

HWY_EXPORT(splitRow);

void splitChannels(const Channels &channels, const uint8_t *pixels, int count, uint8_t *rows,
                   ptrdiff_t pitch)
{
    HWY_DYNAMIC_DISPATCH(splitRow)(channels, pixels, count, rows, pitch);
}

} // namespace clvideo::cpu
#endif
