// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/windows.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "match/windows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::match::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using cpu::HWY_NAMESPACE::kU8;
using cpu::HWY_NAMESPACE::U8;

// Accumulates a sum of products, which must stay below 2^31.
class Products {
public:
    using D16 = hn::CappedTag<int16_t, 16>;
    static constexpr int kLanes = static_cast<int>(hn::MaxLanes(D16()));

    // The constructor is not defaulted, because GCC would then compile it for the baseline target.
    Products() : first_(hn::Zero(D32())), second_(first_) {}

    static hn::Vec<D16> load(const uint8_t *bytes)
    {
        return hn::PromoteTo(D16(), hn::LoadU(hn::Rebind<uint8_t, D16>(), bytes));
    }

    void add(hn::Vec<D16> a, hn::Vec<D16> b)
    {
        first_ = hn::ReorderWidenMulAccumulate(D32(), a, b, first_, second_);
    }
    int32_t total() const { return hn::GetLane(hn::SumOfLanes(D32(), first_ + second_)); }

private:
    using D32 = hn::CappedTag<int32_t, 8>;
    hn::Vec<D32> first_;
    hn::Vec<D32> second_;
};

void sumOneWindow(const Planes &frame, const Pattern &pattern, int left, int top,
                  WindowSums &window)
{
    constexpr int kRowsInRange = 32;
    static_assert(int64_t{kRowsInRange} * kMaxTemplateSide * 255 * 255 <= INT32_MAX);

    for (int channel = 0; channel < pattern.channels; channel++) {
        for (int first = 0; first < pattern.height; first += kRowsInRange) {
            Products products;
            Products squares;
            Products sum;
            for (int y = first; y < std::min(first + kRowsInRange, pattern.height); y++) {
                const uint8_t *seen = frame.row(channel, top + y) + left;
                const uint8_t *wanted = pattern.row(channel, y);
                const uint8_t *mask = pattern.mask(y);
                for (int x = 0; x < pattern.width; x += Products::kLanes) {
                    const auto pixels = Products::load(seen + x);
                    const auto counted = Products::load(mask + x);
                    products.add(pixels, Products::load(wanted + x));
                    squares.add(pixels, hn::Mul(pixels, counted));
                    sum.add(pixels, counted);
                }
            }
            window.products += products.total();
            window.squares += squares.total();
            window.sums[channel] += sum.total();
        }
    }
}

template <bool Largest>
HWY_INLINE U8 extremeOf(const uint8_t *bytes, ptrdiff_t step, int count)
{
    U8 result = hn::LoadU(kU8, bytes);
    for (int index = 1; index < count; index++) {
        const U8 next = hn::LoadU(kU8, bytes + index * step);
        result = Largest ? hn::Max(result, next) : hn::Min(result, next);
    }
    return result;
}

template <bool Largest, int Count>
void extremesOfRow(const uint8_t *in, ptrdiff_t rowPitch, int from, int width, uint8_t *out)
{
    constexpr int kPixels = static_cast<int>(hn::MaxLanes(kU8));
    for (int x = 0; x < width + from * Count; x += kPixels)
        hn::StoreU(extremeOf<Largest>(in + x, from * rowPitch, Count), kU8, out + x);
    for (int x = 0; x < width; x += kPixels)
        hn::StoreU(extremeOf<Largest>(out + x, from, Count), kU8, out + x);
}

template <int Count>
void extremesOfRows(const Planes &narrow, int from, const Planes &wide, cpu::Band rows)
{
    const int channels = wide.count() / 2;
    const int smallest = narrow.count() - channels;
    const int width = wide.size().width;
    for (int y = rows.begin; y < rows.end; y++) {
        for (int channel = 0; channel < channels; channel++) {
            extremesOfRow<true, Count>(narrow.row(channel, y), narrow.rowPitch(), from, width,
                                       wide.row(channel, y));
            extremesOfRow<false, Count>(narrow.row(smallest + channel, y), narrow.rowPitch(), from,
                                        width, wide.row(channels + channel, y));
        }
    }
}

void findAllExtremes(const Planes &narrow, int from, const Planes &wide, int side, cpu::Band rows)
{
    (side == 2 * from ? extremesOfRows<2> : extremesOfRows<4>)(narrow, from, wide, rows);
}

template <int Channels, bool Extremes>
HWY_INLINE int countOneWindow(const MismatchJob &job, const uint8_t *corner)
{
    constexpr hn::CappedTag<uint8_t, PixelRun::kPixels> kTag;
    constexpr int kPixels = static_cast<int>(hn::MaxLanes(kTag));
    const ptrdiff_t plane = job.planes.planePitch();
    const ptrdiff_t row = job.planes.rowPitch();

    int count = 0;
    const PixelRun *end = job.runs.data() + job.runs.size();
    for (const PixelRun *batch = job.runs.data(); batch != end && count <= job.limit;
         batch += PixelRun::kBatch) {
        auto misses = hn::Zero(kTag);
        for (size_t index = 0; index < PixelRun::kBatch; index++) {
            const PixelRun &run = batch[index];
            const uint8_t *seen = corner + run.y * row + run.x;
            for (int x = 0; x < PixelRun::kPixels; x += kPixels) {
                auto excess = hn::Zero(kTag);
                for (int channel = 0; channel < Channels; channel++) {
                    const auto high = hn::LoadU(kTag, seen + channel * plane + x);
                    const auto low =
                        Extremes ? hn::LoadU(kTag, seen + (Channels + channel) * plane + x) : high;
                    excess = hn::Or3(
                        excess, hn::SaturatedSub(hn::LoadU(kTag, &run.least[channel][x]), high),
                        hn::SaturatedSub(low, hn::LoadU(kTag, &run.most[channel][x])));
                }
                misses += hn::Min(excess, hn::Set(kTag, 1));
            }
        }
        const auto sums = hn::SumsOf8(misses);
        count += static_cast<int>(hn::GetLane(hn::SumOfLanes(hn::DFromV<decltype(sums)>(), sums)));
    }
    return count;
}

template <int Channels>
void countWindows(const MismatchJob &job, const uint8_t *corner, int step, int count,
                  int *mismatches)
{
    for (int index = 0; index < count; index++, corner += step) {
        mismatches[index] = job.planes.count() == Channels
                                ? countOneWindow<Channels, false>(job, corner)
                                : countOneWindow<Channels, true>(job, corner);
    }
}

void countAllWindows(const MismatchJob &job, const uint8_t *corner, int step, int count,
                     int *mismatches)
{
    (job.channels == 1 ? countWindows<1> : countWindows<3>)(job, corner, step, count, mismatches);
}

} // namespace
} // namespace clvideo::match::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::match {

HWY_EXPORT(sumOneWindow);
HWY_EXPORT(findAllExtremes);
HWY_EXPORT(countAllWindows);

WindowSums sumWindow(const Planes &frame, const Pattern &pattern, int x, int y)
{
    WindowSums window;
    HWY_DYNAMIC_DISPATCH(sumOneWindow)(frame, pattern, x, y, window);
    return window;
}

void findExtremes(const Planes &narrow, int from, const Planes &wide, int side, cpu::Band rows)
{
    HWY_DYNAMIC_DISPATCH(findAllExtremes)(narrow, from, wide, side, rows);
}

void countMismatches(const MismatchJob &job, int x, int y, int step, int count, int *mismatches)
{
    HWY_DYNAMIC_DISPATCH(countAllWindows)(job, job.planes.row(0, y) + x, step, count, mismatches);
}

std::vector<PixelRun> pixelRunsOf(const Pattern &pattern, int tolerance)
{
    const std::vector<Rect> areas = pattern.distinctiveAreas({PixelRun::kPixels, 1});
    PixelRun anything{};
    for (auto &most : anything.most)
        most.fill(255);

    std::vector<PixelRun> runs(roundUp(areas.size(), PixelRun::kBatch), anything);
    for (size_t index = 0; index < areas.size(); index++) {
        const Rect &area = areas[index];
        PixelRun &run = runs[index];
        run.x = area.x;
        run.y = area.y;
        for (int channel = 0; channel < pattern.channels; channel++) {
            for (int x = 0; x < area.width; x++) {
                if (!pattern.mask(area.y)[area.x + x])
                    continue;
                const int value = pattern.row(channel, area.y)[area.x + x];
                run.least[channel][x] = static_cast<uint8_t>(std::max(value - tolerance, 0));
                run.most[channel][x] = static_cast<uint8_t>(std::min(value + tolerance, 255));
            }
        }
    }
    return runs;
}

} // namespace clvideo::match
#endif
