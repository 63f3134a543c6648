// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltensor/tensor_shape.h"

#include "files/excerpt.h"

#include <glib.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace clvideo {
namespace {

using chain::TensorType;

std::string stripped(std::string text)
{
    return g_strstrip(text.data());
}

// Returns the four innermost dimensions. A list may have any length: NNStreamer's versions leave
// the unused dimensions out, or write them as 1 or as 0.
std::array<int, 4> innerDimensions(const std::string &text)
{
    const auto refusal = [&](const std::string &why) {
        return std::invalid_argument("The dimensions \"" + files::excerpt(text) + "\" " + why);
    };
    if (text.find_first_of(",.") != std::string::npos)
        throw refusal("describe several tensors, and the element makes one");

    std::array<int, 4> inner{1, 1, 1, 1};
    size_t rank = 0;
    bool ended = false;
    std::istringstream parts(text);
    for (std::string part; std::getline(parts, part, ':');) {
        const std::string digits = stripped(part);
        if (digits.empty())
            break;
        if (digits.find_first_not_of("0123456789") != std::string::npos)
            throw refusal("are not whole numbers with colons between them");
        const guint64 length = g_ascii_strtoull(digits.c_str(), nullptr, 10);
        if (length == 0) {
            ended = true;
            continue;
        }
        if (ended)
            throw refusal("have a 0 before their end");
        if (rank >= inner.size() && length > 1)
            throw refusal("have more than four lengths, and a batch of pictures has four");
        if (rank + 1 == inner.size() && length > kMaxBatch)
            throw refusal("describe a batch of more than " + std::to_string(kMaxBatch));
        if (length > kMaxDimension)
            throw refusal("have a side of more than " + std::to_string(kMaxDimension));
        if (rank < inner.size())
            inner[rank++] = static_cast<int>(length);
    }
    if (rank == 0)
        throw refusal("are empty");
    return inner;
}

} // namespace

uint64_t TensorShape::bytes() const
{
    return static_cast<uint64_t>(width) * height * channelCount() * chain::elementBytes(type) *
           batch;
}

std::string TensorShape::dimensions() const
{
    const std::string size = std::to_string(width) + ":" + std::to_string(height);
    const std::string count = std::to_string(channelCount());
    return (layout == TensorLayout::Nchw ? size + ":" + count : count + ":" + size) + ":" +
           std::to_string(batch);
}

const char *TensorShape::videoFormat() const
{
    if (channels == TensorChannels::Gray)
        return "GRAY8";
    if (layout == TensorLayout::Nchw)
        return channels == TensorChannels::Rgb ? "RGBP" : "BGRP";
    return channels == TensorChannels::Rgb ? "RGB" : "BGR";
}

Geometry TensorShape::slotGeometry() const
{
    Geometry result{width, height, {0, 0, width, height}};
    result.planeCount = layout == TensorLayout::Nchw ? channelCount() : 1;
    const int rowBytes = width * chain::elementBytes(type) * channelCount() / result.planeCount;
    std::fill_n(result.planes.begin(), result.planeCount, PlaneShape{rowBytes, rowBytes, height});
    return result;
}

TensorShape TensorRequest::applyTo(TensorShape shape) const
{
    return {width > 0 ? width : shape.width, height > 0 ? height : shape.height,
            layout.value_or(shape.layout),   channels.value_or(shape.channels),
            type.value_or(shape.type),       batch > 0 ? batch : shape.batch};
}

std::string TensorRequest::unmetBy(const TensorShape &shape) const
{
    std::string unmet;
    const auto compare = [&](const char *name, const std::string &set, const std::string &given) {
        if (set != given)
            unmet += (unmet.empty() ? "" : " ") + std::string(name) + "=" + set;
    };
    const TensorShape wanted = applyTo(shape);
    compare("width", std::to_string(wanted.width), std::to_string(shape.width));
    compare("height", std::to_string(wanted.height), std::to_string(shape.height));
    compare("layout", nameOf(wanted.layout), nameOf(shape.layout));
    compare("channels", nameOf(wanted.channels), nameOf(shape.channels));
    compare("type", nameOf(wanted.type), nameOf(shape.type));
    compare("batch", std::to_string(wanted.batch), std::to_string(shape.batch));
    return unmet;
}

TensorType parseTensorType(const std::string &text)
{
    for (const TensorType type :
         {TensorType::Float32, TensorType::Float16, TensorType::Uint8, TensorType::Int8}) {
        if (g_ascii_strcasecmp(stripped(text).c_str(), nameOf(type)) == 0)
            return type;
    }
    throw std::invalid_argument("The type \"" + files::excerpt(text) +
                                "\" is not float32, float16, uint8 or int8");
}

std::vector<TensorShape> parseTensorDimensions(const std::string &text)
{
    const std::array<int, 4> inner = innerDimensions(text);
    std::vector<TensorShape> shapes;
    for (const TensorChannels channels : {TensorChannels::Rgb, TensorChannels::Gray}) {
        const TensorShape planar{inner[0], inner[1], TensorLayout::Nchw, channels};
        if (inner[2] == planar.channelCount())
            shapes.push_back(planar);
        if (inner[0] == planar.channelCount())
            shapes.push_back({inner[1], inner[2], TensorLayout::Nhwc, channels});
    }
    for (TensorShape &shape : shapes)
        shape.batch = inner[3];
    if (shapes.empty()) {
        throw std::invalid_argument("The dimensions \"" + files::excerpt(text) +
                                    "\" are neither W:H:C:N nor C:W:H:N with 1 or 3 channels");
    }
    return shapes;
}

} // namespace clvideo
