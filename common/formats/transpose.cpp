// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/transpose.h"

#include "cpu/simd.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/transpose.cpp"
#include <hwy/foreach_target.h>

#include "cpu/native-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;
using TileRows = std::array<const uint8_t *, kTileRows>;

template <ptrdiff_t Bytes>
void transposePlainly(const TileRows &rows, uint8_t *out, ptrdiff_t pitch)
{
    constexpr int kColumns = tileColumns(Bytes);
    for (ptrdiff_t row = 0; row < kTileRows; row++) {
        const uint8_t *from = rows[row];
#pragma GCC unroll 16
        for (ptrdiff_t column = 0; column < kColumns; column++)
            std::memcpy(out + column * pitch + row * Bytes, from + column * Bytes, Bytes);
    }
}

#if CLVIDEO_NATIVE

// Each 128-bit block of the vectors holds a square of elements, and all are transposed at once.
template <typename Element>
void transposeElements(const TileRows &rows, uint8_t *out, ptrdiff_t pitch)
{
    constexpr ptrdiff_t kSide = 16 / sizeof(Element);
    const hn::Repartition<Element, DU8> d;
    using Square = std::array<hn::Vec<decltype(d)>, kSide>;

    for (ptrdiff_t top = 0; top < kTileRows; top += kSide) {
        for (ptrdiff_t left = 0; left < kCacheLine; left += kBlock) {
            Square square;
#pragma GCC unroll 16
            for (ptrdiff_t row = 0; row < kSide; row++)
                square[row] = hn::BitCast(d, hn::LoadU(kU8, rows[top + row] + left));
#pragma GCC unroll 4
            for (int done = 1; done < kSide; done *= 2) {
                const Square old = square;
#pragma GCC unroll 8
                for (ptrdiff_t row = 0; row < kSide / 2; row++) {
                    square[2 * row] = hn::InterleaveLower(d, old[row], old[row + kSide / 2]);
                    square[2 * row + 1] = hn::InterleaveUpper(d, old[row], old[row + kSide / 2]);
                }
            }
            uint8_t *to = out + left / 16 * kSide * pitch + top * sizeof(Element);
#pragma GCC unroll 16
            for (ptrdiff_t column = 0; column < kSide; column++) {
                HWY_ALIGN std::array<uint8_t, kBlock> blocks;
                hn::Store(hn::BitCast(kU8, square[column]), kU8, blocks.data());
                for (ptrdiff_t block = 0; block < kVectorBlocks; block++)
                    std::memcpy(to + (block * kSide + column) * pitch, &blocks[16 * block], 16);
            }
        }
    }
}

#else

template <typename Element>
void transposeElements(const TileRows &rows, uint8_t *out, ptrdiff_t pitch)
{
    transposePlainly<sizeof(Element)>(rows, out, pitch);
}

#endif

void transposeAny(int elementBytes, const TileRows &rows, uint8_t *out, ptrdiff_t pitch)
{
    if (elementBytes == 1)
        transposeElements<uint8_t>(rows, out, pitch);
    else if (elementBytes == 2)
        transposeElements<uint16_t>(rows, out, pitch);
    else if (elementBytes == 3)
        transposePlainly<3>(rows, out, pitch);
    else if (elementBytes == 4)
        transposeElements<uint32_t>(rows, out, pitch);
    else
        transposePlainly<8>(rows, out, pitch);
}

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(transposeAny);

void transposeTile(int elementBytes, const std::array<const uint8_t *, kTileRows> &rows,
                   uint8_t *out, ptrdiff_t pitch)
{
    HWY_DYNAMIC_DISPATCH(transposeAny)(elementBytes, rows, out, pitch);
}

} // namespace clvideo::chain
#endif
