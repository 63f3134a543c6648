// SPDX-License-Identifier: LGPL-2.1-or-later
// This file describes a tensor that holds one picture, and how NNStreamer spells its dimensions.
#pragma once

#include "formats/tensor.h"
#include "image/image.h"

#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clvideo {

enum class TensorLayout { Nchw, Nhwc };
enum class TensorChannels { Rgb, Bgr, Gray };

// These are the names in the properties. Those of the types are NNStreamer's too.
constexpr const char *nameOf(TensorLayout layout)
{
    return layout == TensorLayout::Nchw ? "nchw" : "nhwc";
}

constexpr const char *nameOf(TensorChannels channels)
{
    return std::array{"rgb", "bgr", "gray"}[static_cast<size_t>(channels)];
}

constexpr const char *nameOf(chain::TensorType type)
{
    return std::array{"float32", "float16", "uint8", "int8"}[static_cast<size_t>(type)];
}

struct TensorShape {
    int width = 0;
    int height = 0;
    TensorLayout layout = TensorLayout::Nchw;
    TensorChannels channels = TensorChannels::Rgb;
    chain::TensorType type = chain::TensorType::Float32;

    int channelCount() const { return channels == TensorChannels::Gray ? 1 : 3; }
    uint64_t bytes() const;
    // Returns a text such as "640:480:3:1". The innermost dimension is first.
    std::string dimensions() const;
    // Returns the name of the 8-bit video format that has its samples in the same order.
    const char *videoFormat() const;
    // The planes have no padding, and follow each other.
    Geometry geometry() const;
};

// The parts of a shape that the user has set. A size of 0 is not set.
struct TensorRequest {
    int width = 0;
    int height = 0;
    std::optional<TensorLayout> layout;
    std::optional<TensorChannels> channels;
    std::optional<chain::TensorType> type;

    bool operator==(const TensorRequest &other) const
    {
        return std::tie(width, height, layout, channels, type) ==
               std::tie(other.width, other.height, other.layout, other.channels, other.type);
    }

    // Returns `shape`, with the parts that are set here replaced.
    TensorShape applyTo(TensorShape shape) const;
    // Returns the settings that `shape` does not meet, as in "width=64 layout=nhwc".
    std::string unmetBy(const TensorShape &shape) const;
};

// These functions parse caps' fields as NNStreamer does. They throw std::invalid_argument, with the
// cause, unless the text describes one picture that we can make.

chain::TensorType parseTensorType(const std::string &text);
// Dimensions do not say which of them counts the channels, so this returns each shape that has
// them, the likeliest first. Three channels are RGB, and the type is the default.
std::vector<TensorShape> parseTensorDimensions(const std::string &text);

} // namespace clvideo
