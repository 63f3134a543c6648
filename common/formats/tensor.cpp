// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/tensor.h"

#include "cpu/simd.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/tensor.cpp"
#include <hwy/foreach_target.h>

#include "formats/rgb_store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::chain::HWY_NAMESPACE {
namespace {

using namespace cpu::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR

int encodeFloats(const uint8_t * /*codes*/, const std::array<float, 3> & /*offsets*/,
                 const std::array<float, 3> & /*scales*/, int /*count*/, uint8_t * /*out*/)
{
    return 0;
}

#else

// Encodes whole vectors, and returns the number of codes that are done. The offsets and scales
// repeat after three codes.
int encodeFloats(const uint8_t *codes, const std::array<float, 3> &offsets,
                 const std::array<float, 3> &scales, int count, uint8_t *out)
{
    constexpr ptrdiff_t kPeriod = ptrdiff_t{3} * kWideLanes;
    HWY_ALIGN std::array<float, kPeriod> subtracted;
    HWY_ALIGN std::array<float, kPeriod> factors;
    for (int lane = 0; lane < kPeriod; lane++) {
        subtracted[lane] = offsets[lane % 3];
        factors[lane] = scales[lane % 3];
    }
    const auto encode = [&](ptrdiff_t at, ptrdiff_t phase) HWY_ATTR {
        const F32 values = hn::ConvertTo(
            kF32, hn::PromoteTo(kI32, hn::LoadU(hn::Rebind<uint8_t, DI32>(), codes + at)));
        const F32 result = hn::Mul(hn::Sub(values, hn::Load(kF32, &subtracted[phase])),
                                   hn::Load(kF32, &factors[phase]));
        prefetchAhead<kBlock>(out + 4 * at);
        hn::StoreU(hn::BitCast(kU8, result), kU8, out + 4 * at);
    };
    ptrdiff_t done = 0;
    while (done + kPeriod <= count) {
        for (ptrdiff_t phase = 0; phase < kPeriod; phase += kWideLanes, done += kWideLanes)
            encode(done, phase);
    }
    for (ptrdiff_t phase = 0; done + kWideLanes <= count; phase += kWideLanes, done += kWideLanes)
        encode(done, phase);
    return static_cast<int>(done);
}

#endif

} // namespace
} // namespace clvideo::chain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::chain {

HWY_EXPORT(encodeFloats);

namespace {

// Rounds to the nearest half-precision number, with ties to even.
uint32_t halfBits(float value)
{
    constexpr int kInfinity = 0x7c00;
    const double size = std::min(std::abs(double{value}), 65536.0);
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    const auto steps = static_cast<int>(std::lrint(std::ldexp(size, 10 - exponent)));
    return (std::signbit(value) ? 0x8000 : 0) |
           std::min(((exponent + 14) << 10) + steps, kInfinity);
}

template <typename Element>
void lookUp(const std::array<const uint32_t *, 3> &tables, const uint8_t *codes, ptrdiff_t at,
            int count, uint8_t *out)
{
    const auto one = [&](ptrdiff_t index, const uint32_t *table) {
        const auto element = static_cast<Element>(table[codes[index]]);
        std::memcpy(out + index * sizeof element, &element, sizeof element);
    };
    const uint32_t *const first = tables[at % 3];
    const uint32_t *const second = tables[(at + 1) % 3];
    const uint32_t *const third = tables[(at + 2) % 3];
    for (; at + 3 <= count; at += 3) {
        one(at, first);
        one(at + 1, second);
        one(at + 2, third);
    }
    for (; at < count; at++)
        one(at, tables[at % 3]);
}

} // namespace

TensorEncoder::TensorEncoder(TensorType type, const Normalization &normalization) : type_(type)
{
    // The limit keeps the floats finite, so that no element is NaN.
    const auto finite = [](double value) {
        return static_cast<float>(std::clamp(value, -1e18, 1e18));
    };
    const int lowest = type == TensorType::Int8 ? INT8_MIN : 0;
    for (int channel = 0; channel < 3; channel++) {
        const double mean = normalization.mean[channel];
        const double deviation = normalization.deviation[channel];
        offsets_[channel] = finite(255 * mean);
        scales_[channel] = finite(1 / (255 * deviation));
        for (int code = 0; code < 256; code++) {
            uint32_t &element = table_[channel][code];
            const float value = (static_cast<float>(code) - offsets_[channel]) * scales_[channel];
            if (type == TensorType::Float32) {
                std::memcpy(&element, &value, sizeof element);
            } else if (type == TensorType::Float16) {
                element = halfBits(value);
            } else {
                const double steps =
                    std::round((code / 255.0 - mean) / deviation / normalization.quantScale);
                element = static_cast<int>(std::clamp<double>(steps + normalization.zeroPoint,
                                                              lowest, lowest + 255)) &
                          255;
            }
        }
    }

    byteOffset_ = elementBytes(type) == 1 ? static_cast<int>(table_[0][0]) : -1;
    for (const auto &elements : table_) {
        for (uint32_t code = 0; code < 256 && byteOffset_ >= 0; code++)
            byteOffset_ = elements[code] == ((code + byteOffset_) & 255) ? byteOffset_ : -1;
    }
}

void TensorEncoder::encodePlanar(const uint8_t *codes, int channel, int count, uint8_t *out) const
{
    encode(codes, {channel, channel, channel}, count, out);
}

void TensorEncoder::encodeInterleaved(const uint8_t *codes, int count, uint8_t *out) const
{
    encode(codes, {0, 1, 2}, 3 * count, out);
}

// Code i belongs to channels[i % 3].
void TensorEncoder::encode(const uint8_t *codes, const std::array<int, 3> &channels, int count,
                           uint8_t *out) const
{
    const auto [a, b, c] = channels;
    const std::array tables = {table_[a].data(), table_[b].data(), table_[c].data()};
    if (type_ == TensorType::Float32) {
        const int done =
            HWY_DYNAMIC_DISPATCH(encodeFloats)(codes, {offsets_[a], offsets_[b], offsets_[c]},
                                               {scales_[a], scales_[b], scales_[c]}, count, out);
        lookUp<uint32_t>(tables, codes, done, count, out);
    } else if (type_ == TensorType::Float16) {
        lookUp<uint16_t>(tables, codes, 0, count, out);
    } else if (byteOffset_ >= 0) {
        std::transform(codes, codes + count, out, [offset = byteOffset_](uint8_t code) {
            return static_cast<uint8_t>(code + offset);
        });
    } else {
        lookUp<uint8_t>(tables, codes, 0, count, out);
    }
}

} // namespace clvideo::chain
#endif
