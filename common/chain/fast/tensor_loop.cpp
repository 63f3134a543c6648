// SPDX-License-Identifier: LGPL-2.1-or-later
// Scales bytes of YUV with two taps, converts them, and stores them as a tensor.
#include "chain/fast_paths.h"
#include "color/conversion_stage.h"
#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain/fast/tensor_loop.cpp"
#include <hwy/foreach_target.h>

#include "formats/float_planes-inl.h"
#include "resample/ramp_filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

#if CLVIDEO_NATIVE

// The taps of luma, or of both components of chroma.
struct Taps {
    RampFilter across;
    TapRamp down;
    bool acrossFirst = false;
    std::array<int, 2> planes{};
};

// Two rows of samples for each of `Count` components, and the weight of the second. Their blend is
// a row of the output.
template <int Count>
class RowPair {
public:
    // The pair takes 2 * Count rows of memory.
    RowPair(const Taps &taps, RowReader &source, Sample *memory, ptrdiff_t pitch)
        : taps_(taps), source_(source), memory_(memory), pitch_(pitch)
    {
    }

    HWY_INLINE void advance(int entry)
    {
        const TapRamp &down = taps_.down;
        const int place = down.placeOf(entry);
        const int first = down.firstTap(place);
        const int last = down.lastTap(place);
        const int fraction = place & TapRamp::kFraction;
        const int later = down.placeOf(std::min(entry + kRowsAhead, down.size - 1));
        const int ahead = down.firstTap(later) - first;
        if (!taps_.acrossFirst) {
            filter(first, last, fraction, ahead, memory_);
            upper_ = memory_;
            return;
        }
        upper_ = kept(first, ahead);
        lower_ = kept(last, ahead);
        weight_ = static_cast<int16_t>(2 * fraction);
    }

    HWY_INLINE I16 at(int component, ptrdiff_t x) const
    {
        x += component * pitch_;
        const I16 upper = hn::LoadU(kI16, upper_ + x);
        return lower_ ? lerp(upper, hn::LoadU(kI16, lower_ + x), hn::Set(kI16, weight_)) : upper;
    }

private:
    static constexpr int kRowsAhead = 4;

    // Returns an input row that has been filtered across. The two last ones are kept.
    HWY_INLINE const Sample *kept(int y, int ahead)
    {
        const int index = (taps_.down.fields == 1 ? y : y >> 1) & 1;
        Sample *rows = memory_ + index * Count * pitch_;
        if (std::exchange(rows_[index], y) != y)
            filter(y, y, 0, ahead, rows);
        return rows;
    }

    HWY_NOINLINE void filter(int first, int last, int weight, int ahead, Sample *out) const
    {
        const auto run = [&](auto count, int plane, Sample *to) HWY_ATTR {
            const uint8_t *top = source_.row(plane, first);
            const uint8_t *bottom = first != last ? source_.row(plane, last) : nullptr;
            if (const ptrdiff_t distance = ahead * source_.strideInFrame(plane)) {
                taps_.across.prefetch(top + distance);
                if (bottom)
                    taps_.across.prefetch(bottom + distance);
            }
            if constexpr (decltype(count)::value == 1)
                taps_.across.filter<1>(top, bottom, weight, {to});
            else
                taps_.across.filter<2>(top, bottom, weight, {to, to + pitch_});
        };
        if (Count == 2 && taps_.planes[0] == taps_.planes[1])
            return run(std::integral_constant<int, Count>(), taps_.planes[0], out);
        for (int component = 0; component < Count; component++)
            run(std::integral_constant<int, 1>(), taps_.planes[component],
                out + component * pitch_);
    }

    const Taps &taps_;
    RowReader &source_;
    Sample *const memory_;
    const ptrdiff_t pitch_;
    std::array<int, 2> rows_{-1, -1};
    const Sample *upper_ = nullptr;
    const Sample *lower_ = nullptr; // This stays null if the rows are blended as they are read.
    int16_t weight_ = 0;
};

class TensorLoop final : public FusedLoop {
public:
    explicit TensorLoop(const CpuPlan &plan)
        : plan_(plan), picture_(plan.key.transform.destination),
          pitch_(roundUp(plan.key.out[0] + kRowSpare, kRowSpare))
    {
    }

    // Returns false if the taps do not suit this loop.
    bool prepare() { return picture_.empty() || (prepare(0, 0, luma_) && prepare(1, 2, chroma_)); }
    size_t scratchBytes() const { return sizeof(Sample) * kScratchRows * pitch_; }

    void write(const Band &band) const override
    {
        const PixelFormat &format = *plan_.request.out.format;
        if (format.isPackedRgb())
            return writeInterleaved(band);
        const FloatRows rows = floatRowsOf(format, band.out, 0, *band.codes.tensor(),
                                           band.codes.background(), band.streaming);
        const auto keepsLines = [](const PlaneShape &plane) {
            return plane.stride % kCacheLine == 0;
        };
        if (canStream(rows) &&
            std::all_of(band.out.planes.begin(), band.out.planes.end(), keepsLines))
            writeFloats<true>(band, rows);
        else
            writeFloats<false>(band, rows);
    }

private:
    // The pairs take six rows. Interleaved output needs three more, and four for two rows of codes.
    static constexpr int kScratchRows = 13;

    bool prepare(int first, int second, Taps &taps) const
    {
        const PixelFormat &format = *plan_.request.in.format;
        const std::optional<std::array<TapRamp, 2>> ramps = makeRamps(
            plan_.request, plan_.key, format.isSubsampled(first) ? kChromaGrid : kFullGrid);
        if (!ramps)
            return false;
        const Component &one = format.components[first];
        const Component &other = format.components[second];
        taps.down = (*ramps)[1];
        taps.acrossFirst = taps.down.comesSecond();
        taps.planes = {one.plane, other.plane};
        const int words =
            format.isSubsampled(first) ? format.chromaWidth(plan_.key.in[0]) : plan_.key.in[0];
        return taps.across.prepare((*ramps)[0], one.wordBytes, {one.shift / 8, other.shift / 8},
                                   words * one.wordBytes);
    }

    // Calls write(y, columns, luma, chroma) for each row. A row of the border has no columns.
    template <typename Write>
    HWY_INLINE void forEachRow(const Band &band, const Write &write) const
    {
        auto *memory = reinterpret_cast<Sample *>(band.scratch);
        RowPair<1> luma(luma_, band.source, memory, pitch_);
        RowPair<2> chroma(chroma_, band.source, memory + 2 * pitch_, pitch_);
        for (int y = band.rows.begin; y < band.rows.end; y++) {
            const int entry = y - picture_.y;
            const bool inside = entry >= 0 && entry < picture_.height;
            if (inside) {
                luma.advance(entry);
                chroma.advance(entry);
            }
            // With copies, the compiler knows that the stores change nothing in them.
            write(y, inside ? picture_.width : 0, RowPair<1>(luma), RowPair<2>(chroma));
        }
    }

    template <bool Streaming>
    HWY_NOINLINE void writeFloats(const Band &band, const FloatRows &rows) const
    {
        const YuvToRgbVectors matrix(*plan_.color.toRgb);
        const FloatStore<Streaming> store(rows);
        const std::array<Component, 4> &components = plan_.request.out.format->components;
        forEachRow(band, [&](int y, int columns, const auto &luma, const auto &chroma) HWY_ATTR {
            const auto row = [&](int channel) {
                return band.out.row(components[channel].plane, y);
            };
            store.write({row(0), row(1), row(2)}, picture_.x, columns, [&](ptrdiff_t x) HWY_ATTR {
                return matrix.codes(luma.at(0, x), {chroma.at(1, x), chroma.at(0, x)});
            });
        });
    }

    void writeInterleaved(const Band &band) const
    {
        const PixelFormat &format = *plan_.request.out.format;
        const int width = band.out.width;
        Sample *rows = reinterpret_cast<Sample *>(band.scratch) + 6 * pitch_;
        auto *border = reinterpret_cast<uint8_t *>(rows + 3 * pitch_);
        auto *codes = reinterpret_cast<uint8_t *>(rows + 5 * pitch_);
        for (int component = 0; component < 3; component++) {
            const auto code = static_cast<uint8_t>(toCode(band.codes.background()[component], 8));
            for (int at = format.components[component].shift / 8; at < 3 * width; at += 3)
                border[at] = codes[at] = code;
        }
        forEachRow(band, [&](int y, int columns, const auto &luma, const auto &chroma) HWY_ATTR {
            for (ptrdiff_t x = 0; x < columns; x += kLanes) {
                hn::Store(luma.at(0, x), kI16, rows + x);
                hn::Store(chroma.at(0, x), kI16, rows + pitch_ + x);
                hn::Store(chroma.at(1, x), kI16, rows + 2 * pitch_ + x);
            }
            if (columns > 0)
                storeAsRgb(*plan_.color.toRgb, {rows, rows + pitch_, rows + 2 * pitch_}, columns,
                           format, false, codes + ptrdiff_t{3} * picture_.x);
            band.codes.tensor()->encodeInterleaved(columns > 0 ? codes : border, width,
                                                   band.out.row(0, y));
        });
    }

    const CpuPlan &plan_;
    const Rect picture_;
    const ptrdiff_t pitch_;
    Taps luma_;
    Taps chroma_;
};

std::unique_ptr<FusedLoop> makeLoop(CpuPlan &plan)
{
    constexpr size_t kPixelCost = 24;
    auto loop = std::make_unique<TensorLoop>(plan);
    if (plan.key.out[0] < kLanes || !loop->prepare())
        return nullptr;
    plan.scratchBytes = loop->scratchBytes();
    plan.access.rowsInUse = plan.key.field ? 4 : 2;
    plan.rowCost = kPixelCost * plan.key.out[0];
    return loop;
}

#else

std::unique_ptr<FusedLoop> makeLoop(CpuPlan & /*plan*/)
{
    return nullptr;
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(makeLoop);

std::unique_ptr<FusedLoop> makeTensorLoop(CpuPlan &plan)
{
    return HWY_DYNAMIC_DISPATCH(makeLoop)(plan);
}

} // namespace clvideo::chain
#endif
