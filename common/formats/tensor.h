// SPDX-License-Identifier: LGPL-2.1-or-later
// Turns 8-bit codes into the elements of a tensor.
#pragma once

#include <array>
#include <cstdint>

namespace clvideo::chain {

enum class TensorType { Float32, Float16, Uint8, Int8 };

constexpr int elementBytes(TensorType type)
{
    return type == TensorType::Float32 ? 4 : type == TensorType::Float16 ? 2 : 1;
}

// A value is (code / 255 - mean) / deviation. An integer element is round(value / quantScale) +
// zeroPoint, saturated.
struct Normalization {
    // These are in the order of the tensor's channels. No deviation may be 0.
    std::array<double, 3> mean{0, 0, 0};
    std::array<double, 3> deviation{1, 1, 1};
    double quantScale = 1.0 / 255;
    int zeroPoint = 0;

    bool operator==(const Normalization &other) const
    {
        return mean == other.mean && deviation == other.deviation &&
               quantScale == other.quantScale && zeroPoint == other.zeroPoint;
    }
};

// Holds the element for every code, so that all backends give the same bits.
class TensorEncoder {
public:
    using Table = std::array<std::array<uint32_t, 256>, 3>;

    TensorEncoder(TensorType type, const Normalization &normalization);

    // Each entry has an element's bits in its low bytes.
    const Table &table() const { return table_; }

    TensorType type() const { return type_; }
    float offset(int channel) const { return offsets_[channel]; }
    float scale(int channel) const { return scales_[channel]; }

    // Encodes `count` codes, which all belong to `channel`.
    void encodePlanar(const uint8_t *codes, int channel, int count, uint8_t *out) const;
    // Encodes `count` pixels of three codes.
    void encodeInterleaved(const uint8_t *codes, int count, uint8_t *out) const;

private:
    void encode(const uint8_t *codes, const std::array<int, 3> &channels, int count,
                uint8_t *out) const;

    TensorType type_;
    // A float is (code - offset) * scale. That has no sum after a product, so no compiler can fuse
    // the two and round otherwise.
    std::array<float, 3> offsets_{};
    std::array<float, 3> scales_{};
    Table table_{};
    // If every element is a byte that differs from its code by a constant, this is that constant.
    int byteOffset_ = -1;
};

} // namespace clvideo::chain
