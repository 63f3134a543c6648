// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/tensor.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clvideo::reference {
namespace {

using chain::TensorType;

template <typename Element>
Element load(const uint8_t *row, int index)
{
    Element element{};
    std::memcpy(&element, row + sizeof(Element) * index, sizeof(Element));
    return element;
}

double halfValue(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

struct Comparison {
    double found;
    double wanted;
    double slack;
};

Comparison compare(const uint8_t *row, int index, double value, TensorType type,
                   const chain::Normalization &normalization)
{
    // This allows for arithmetic in single precision.
    const double noise = 1e-6 * (1 + std::abs(value));
    const double quantised = value / normalization.quantScale + normalization.zeroPoint;
    switch (type) {
    case TensorType::Float32:
        return {load<float>(row, index), value, noise};
    case TensorType::Float16:
        return {halfValue(load<uint16_t>(row, index)), value, std::abs(value) / 2048 + noise};
    case TensorType::Uint8:
        return {1.0 * load<uint8_t>(row, index), std::clamp(quantised, 0.0, 255.0), 0.501};
    default:
        return {1.0 * load<int8_t>(row, index), std::clamp(quantised, -128.0, 127.0), 0.501};
    }
}

} // namespace

std::string tensorMismatch(const HostImage &tensor, const HostImage &codes, TensorType type,
                           const chain::Normalization &normalization)
{
    for (int plane = 0; plane < codes.planeCount; plane++) {
        const int count = codes.planes[plane].rowBytes;
        for (int y = 0; y < codes.height; y++) {
            for (int x = 0; x < count; x++) {
                const int channel = plane + x % (count / codes.width);
                const double value =
                    (codes.row(plane, y)[x] / 255.0 - normalization.mean[channel]) /
                    normalization.deviation[channel];
                const auto [found, wanted, slack] =
                    compare(tensor.row(plane, y), x, value, type, normalization);
                if (std::isnan(found) || std::abs(found - wanted) > slack) {
                    return "element " + positionText(x, y) + " of plane " + std::to_string(plane) +
                           " is " + std::to_string(found) + ", not " + std::to_string(wanted);
                }
            }
        }
    }
    return "";
}

} // namespace clvideo::reference
