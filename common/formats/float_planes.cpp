// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/float_planes.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/float_planes.cpp"
#include <hwy/foreach_target.h>

#include "formats/float_planes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

constexpr ptrdiff_t kFloat = sizeof(float);

void storePlainly(const YuvToRgb &matrix, const ConstRow &in, int left, int count,
                  const FloatRows &rows)
{
    for (ptrdiff_t x = 0; x < rows.width; x++) {
        std::array<int, 3> codes = rows.borderCodes;
        if (const ptrdiff_t at = x - left; at >= 0 && at < count) {
            const auto [red, green, blue] = matrix(in[0][at], in[2][at], in[1][at]);
            codes = {red, green, blue};
        }
        for (int channel = 0; channel < 3; channel++) {
            const float value =
                (static_cast<float>(codes[channel]) - rows.offsets[channel]) * rows.scales[channel];
            std::memcpy(rows.out[channel] + kFloat * x, &value, kFloat);
        }
    }
}

#if CLVIDEO_NATIVE

template <bool Streaming>
HWY_NOINLINE void storeVectors(const YuvToRgb &matrix, const ConstRow &row, int left, int count,
                               const FloatRows &rows)
{
    const YuvToRgbVectors stage(matrix);
    const ConstRow in = row; // The stores could change the original.
    FloatStore<Streaming>(rows).write(rows.out, left, count, [&](ptrdiff_t x) HWY_ATTR {
        return stage.codes(hn::LoadU(kI16, in[0] + x),
                           {hn::LoadU(kI16, in[2] + x), hn::LoadU(kI16, in[1] + x)});
    });
}

void storeFloats(const YuvToRgb &matrix, const ConstRow &in, int left, int count,
                 const FloatRows &rows)
{
    const auto store = rows.width < kLanes ? storePlainly
                       : canStream(rows)   ? storeVectors<true>
                                           : storeVectors<false>;
    store(matrix, in, left, count, rows);
}

#else

void storeFloats(const YuvToRgb &matrix, const ConstRow &in, int left, int count,
                 const FloatRows &rows)
{
    storePlainly(matrix, in, left, count, rows);
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(storeFloats);

void storeAsFloats(const YuvToRgb &matrix, const ConstRow &in, int x, int count,
                   const FloatRows &rows)
{
    HWY_DYNAMIC_DISPATCH(storeFloats)(matrix, in, x, count, rows);
}

} // namespace clvideo::chain
#endif
