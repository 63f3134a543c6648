// SPDX-License-Identifier: LGPL-2.1-or-later
// Blocks of pixels in vectors, which the loops of the Bayer source work on.
// Highway includes this file once for each target.
#if defined(CLVIDEO_DEBAYER_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_BLOCKS_INL_H
#undef CLVIDEO_DEBAYER_BLOCKS_INL_H
#else
#define CLVIDEO_DEBAYER_BLOCKS_INL_H
#endif

#include "cpu/lanes-inl.h"
#include "debayer/loops.h"

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;
static_assert(kLanes <= RowAllocator::kMaxLanes);

// A block's position in its row is counted in pairs of pixels.
struct PixelBlock {
    Block first;
    Block second;
    Block third;
};

// The blocks of a SplitRow. The loops that store also take any other type with this call operator.
struct StoredBlocks {
    SplitRow row;

    HWY_INLINE Block channel(int index, ptrdiff_t pair) const
    {
        return loadValues(row.channels[index] + pair, row.half);
    }

    HWY_INLINE PixelBlock operator()(ptrdiff_t pair) const
    {
        return {channel(0, pair), channel(1, pair), channel(2, pair)};
    }
};

// The same for a grey row, whose one channel is loaded once.
struct GreyBlocks {
    StoredBlocks stored;

    HWY_INLINE PixelBlock operator()(ptrdiff_t pair) const
    {
        const Block grey = stored.channel(0, pair);
        return {grey, grey, grey};
    }
};

// Gives demosaiced rows, which must be read in order.
class RgbRows {
public:
    virtual void read(int y, const SplitRow &row) = 0;

protected:
    ~RgbRows() = default;
};

// Returns (a + b + 1) >> 1.
HWY_INLINE U16 mean(U16 a, U16 b)
{
    return hn::AverageRound(a, b);
}

#if HWY_TARGET != HWY_SCALAR
// Returns the high byte of each value, in the order of the pixels.
HWY_INLINE U8 highBytes(const Block &block)
{
    return hn::BitCast(kU8, hn::OrAnd(hn::ShiftRight<8>(block.even), block.odd, splat(0xff00)));
}
#endif

// Fills `bytes` of an output row by calling write(pair, address), which stores BlockBytes. A last,
// partial block goes through the stack.
template <int BlockBytes, typename Write>
HWY_INLINE void forEachBlock(uint8_t *out, ptrdiff_t bytes, const Write &write)
{
    // The address is unaligned on purpose, so that no streaming store sends the block to RAM.
    HWY_ALIGN std::array<uint8_t, BlockBytes + 2> spare;
    uint8_t *const tail = spare.data() + 2;
    for (ptrdiff_t pair = 0; bytes > 0; pair += kLanes, out += BlockBytes, bytes -= BlockBytes) {
        write(pair, bytes >= BlockBytes ? out : tail);
        if (HWY_UNLIKELY(bytes < BlockBytes))
            std::memcpy(out, tail, bytes);
    }
}

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
