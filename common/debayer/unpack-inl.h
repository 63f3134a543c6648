// SPDX-License-Identifier: LGPL-2.1-or-later
// Unpacks a row of raw samples into a scratch row, and applies levels and gains.
// Highway includes this file once for each target.
#if defined(CLVIDEO_DEBAYER_UNPACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CLVIDEO_DEBAYER_UNPACK_INL_H
#undef CLVIDEO_DEBAYER_UNPACK_INL_H
#else
#define CLVIDEO_DEBAYER_UNPACK_INL_H
#endif

#include "debayer/blocks-inl.h"

#include <hwy/cache_control.h>

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace clvideo::debayer::HWY_NAMESPACE {

// This is Coefficients::level() for a vector.
class LevelScaler {
public:
    LevelScaler(const Coefficients &coefficients, Color color)
        : black_(splat(coefficients.levels.black)), whole_(splat(coefficients.scales[color] >> 16)),
          fraction_(splat(coefficients.scales[color]))
    {
        const uint64_t scale = std::max(coefficients.scales[color], 1U);
        const uint64_t atCeiling = ((uint64_t{1} * coefficients.ceiling << 16) + scale - 1) / scale;
        const auto limit =
            static_cast<int>(std::min<uint64_t>(atCeiling, coefficients.levels.span));
        limit_ = splat(limit);
        highest_ = splat(coefficients.level(coefficients.levels.black + limit, color));
    }

    HWY_INLINE U16 operator()(U16 samples) const
    {
        const U16 above = hn::Min(hn::SaturatedSub(samples, black_), limit_);
        const U16 scaled = hn::Add(hn::Mul(above, whole_), hn::MulHigh(above, fraction_));
        return hn::IfThenElse(hn::Eq(above, limit_), highest_, scaled);
    }

private:
    U16 black_, whole_, fraction_;
    // From this value above black on, the result is `highest_`. Below it, no product overflows.
    U16 limit_;
    U16 highest_;
};

// Has the LevelScaler for each sample of a cell.
class LevelScalers {
public:
    explicit LevelScalers(const Coefficients &coefficients)
        : scalers_{{{coefficients, kRed}, {coefficients, kGreen}, {coefficients, kBlue}}},
          coefficients_(coefficients)
    {
    }

    const LevelScaler &at(int x, int y) const { return scalers_[coefficients_.colorAt(x, y)]; }

private:
    const std::array<LevelScaler, 3> scalers_;
    const Coefficients &coefficients_;
};

#if HWY_TARGET == HWY_SCALAR

class Unpacker {
public:
    explicit Unpacker(const RowTask &task) : task_(task) {}

    void unpackSamples(int y, uint16_t *row, ptrdiff_t half) const
    {
        const uint8_t *bytes = task_.raw.row(0, y);
        for (int x = 0; x < task_.in.width; x++)
            row[(x & 1) * half + (x >> 1)] =
                static_cast<uint16_t>(task_.parameters.in->sample(bytes, x));
    }

    void unpack(int y, uint16_t *row, ptrdiff_t half) const
    {
        unpackSamples(y, row, half);
        const Coefficients &coefficients = task_.coefficients;
        for (int x = 0; x < task_.in.width; x++) {
            uint16_t &value = row[(x & 1) * half + (x >> 1)];
            value = static_cast<uint16_t>(coefficients.level(value, coefficients.colorAt(x, y)));
        }
    }

private:
    const RowTask &task_;
};

#else

// Each reader takes the address of a block, and returns its samples.
struct ByteReader {
    HWY_INLINE Block operator()(const uint8_t *bytes) const
    {
        const U16 words = loadWords(bytes);
        return {hn::And(words, splat(0xff)), hn::ShiftRight<8>(words)};
    }
};

// Repeats the low or the high byte of each word, which scales it to 16 bits.
template <int Byte>
HWY_INLINE U16 repeatByte(U16 words)
{
    HWY_ALIGN constexpr std::array<uint8_t, 16> kLow = {0, 0, 2,  2,  4,  4,  6,  6,
                                                        8, 8, 10, 10, 12, 12, 14, 14};
    const U8 order = hn::Add(hn::LoadDup128(kU8, kLow.data()), hn::Set(kU8, Byte));
    return hn::BitCast(kU16, hn::TableLookupBytes(hn::BitCast(kU8, words), order));
}

// This is for samples that need no levels or gains.
struct FullScaleByteReader {
    HWY_INLINE Block operator()(const uint8_t *bytes) const
    {
        const U16 words = loadWords(bytes);
        return {repeatByte<0>(words), repeatByte<1>(words)};
    }
};

struct WordReader {
    U16 mask;

    HWY_INLINE Block operator()(const uint8_t *bytes) const
    {
        const auto [even, odd] = loadEvenAndOdd(bytes);
        return {hn::And(even, mask), hn::And(odd, mask)};
    }
};

// Reads any format. A byte shuffle works within 16 bytes, so each 16 bytes get eight samples:
// the four even ones, and then the four odd ones.
class ShuffleReader {
public:
    explicit ShuffleReader(const RawFormat &format)
        : bytesPerEight_(format.rowBytes(8)), drop_(16 - format.depth)
    {
        HWY_ALIGN std::array<uint16_t, 8> order;
        HWY_ALIGN std::array<uint16_t, 8> leftShift;
        HWY_ALIGN std::array<uint16_t, 8> kept;
        for (int x = 0; x < 8; x++) {
            const SampleBits &field = format.fields[x % format.groupSamples];
            const int group = x / format.groupSamples * format.groupBytes;
            const int lane = x % 2 * 4 + x / 2;
            order[lane] =
                static_cast<uint16_t>((group + field.highByte) << 8 | (group + field.lowByte));
            leftShift[lane] = static_cast<uint16_t>(1 << field.leftShift);
            kept[lane] = field.split ? 0xff00 : 0;
        }
        order_ = hn::BitCast(kU8, hn::LoadDup128(kU16, order.data()));
        multipliers_ = hn::LoadDup128(kU16, leftShift.data());
        kept_ = hn::LoadDup128(kU16, kept.data());
    }

    HWY_INLINE Block operator()(const uint8_t *bytes) const
    {
        const hn::ScalableTag<uint64_t> halves;
        const auto first = hn::BitCast(halves, samples(bytes));
        const auto second = hn::BitCast(halves, samples(bytes + bytesPerEight_));
        return {hn::BitCast(kU16, hn::InterleaveLower(halves, first, second)),
                hn::BitCast(kU16, hn::InterleaveUpper(halves, first, second))};
    }

private:
    // Loads every second run of eight samples.
    template <typename D>
    HWY_INLINE hn::Vec<D> gather(D d, const uint8_t *bytes) const
    {
        constexpr ptrdiff_t kParts = hn::MaxLanes(D()) / 16;
        if constexpr (kParts == 1) {
            return hn::LoadU(d, bytes);
        } else {
            const hn::Half<D> half;
            return hn::Combine(d, gather(half, bytes + kParts * bytesPerEight_),
                               gather(half, bytes));
        }
    }

    HWY_INLINE U16 samples(const uint8_t *bytes) const
    {
        const U16 words = hn::BitCast(kU16, hn::TableLookupBytes(gather(kU8, bytes), order_));
        return hn::ShiftRightSame(hn::IfVecThenElse(kept_, words, hn::Mul(words, multipliers_)),
                                  drop_);
    }

    U8 order_;
    U16 multipliers_;
    U16 kept_;
    ptrdiff_t bytesPerEight_;
    int drop_;
};

class Unpacker {
public:
    explicit Unpacker(const RowTask &task)
        : fields_(*task.parameters.in), scalers_(task.coefficients), task_(task),
          format_(*task.parameters.in), blockBytes_(format_.rowBytes(kBlock)),
          plain_(task.plainBytes())
    {
    }

    // Gives the samples as they are.
    HWY_NOINLINE void unpackSamples(int y, uint16_t *row, ptrdiff_t half) const
    {
        readFormat(Unchanged{}, Unchanged{}, task_.raw.row(0, y), row, half);
    }

    // Gives the samples with levels and gains.
    HWY_NOINLINE void unpack(int y, uint16_t *row, ptrdiff_t half) const
    {
        const uint8_t *bytes = task_.raw.row(0, y);
        if (plain_)
            read(FullScaleByteReader{}, Unchanged{}, Unchanged{}, 0, bytes, row, half);
        else
            readFormat(scalers_.at(0, y), scalers_.at(1, y), bytes, row, half);
    }

private:
    struct Unchanged {
        HWY_INLINE U16 operator()(U16 samples) const { return samples; }
    };

    template <typename Level>
    HWY_INLINE void readFormat(const Level &even, const Level &odd, const uint8_t *bytes,
                               uint16_t *row, ptrdiff_t half) const
    {
        if (format_.depth == 8)
            read(ByteReader{}, even, odd, 0, bytes, row, half);
        else if (!format_.packed() && format_.fields[0].lowByte == 0)
            read(WordReader{splat((1 << format_.depth) - 1)}, even, odd, 0, bytes, row, half);
        else
            read(fields_, even, odd, 16 - format_.rowBytes(8), bytes, row, half);
    }

    // The reader loads `extraBytes` past its block. The arguments are passed by value, so that they
    // stay in registers.
    template <typename Reader, typename Level>
    HWY_INLINE void read(const Reader reader, const Level even, const Level odd, int extraBytes,
                         const uint8_t *bytes, uint16_t *row, ptrdiff_t half) const
    {
        const ptrdiff_t blockBytes = blockBytes_;
        const ptrdiff_t ahead = 2 * task_.raw.strideInFrame(0);
        HWY_ALIGN std::array<uint8_t, 2 * kBlock + 16> tail;
        for (ptrdiff_t left = task_.in.planes[0].rowBytes; left > 0; left -= blockBytes) {
            const uint8_t *from = bytes;
            if (HWY_UNLIKELY(left < blockBytes + extraBytes)) {
                tail.fill(0);
                from = static_cast<uint8_t *>(std::memcpy(tail.data(), bytes, left));
            }
            // A row is too short for the hardware to prefetch it in time.
            for (ptrdiff_t at = 0; at < blockBytes; at += kCacheLine)
                hwy::Prefetch(bytes + ahead + at);
            const Block block = reader(from);
            hn::Store(even(block.even), kU16, row);
            hn::Store(odd(block.odd), kU16, row + half);
            bytes += blockBytes;
            row += kLanes;
        }
    }

    const ShuffleReader fields_;
    const LevelScalers scalers_;
    const RowTask &task_;
    const RawFormat &format_;
    const int blockBytes_;
    const bool plain_;
};

#endif

} // namespace clvideo::debayer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
