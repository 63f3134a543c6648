// SPDX-License-Identifier: LGPL-2.1-or-later
// This file describes a tensor that holds pictures, and how NNStreamer spells its dimensions.
#pragma once

#include "convert/regions.h"
#include "formats/tensor.h"
#include "image/image.h"

#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clvideo {

enum class TensorLayout { Nchw, Nhwc };
enum class TensorChannels { Rgb, Bgr, Gray };
enum class TensorSource { Frame, Regions, Tiles };

constexpr int kMaxBatch = 256;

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
    int batch = 1;

    int channelCount() const { return channels == TensorChannels::Gray ? 1 : 3; }
    uint64_t bytes() const;
    // Returns a text such as "640:480:3:1". The innermost dimension is first.
    std::string dimensions() const;
    // Returns the name of the 8-bit video format that has its samples in the same order.
    const char *videoFormat() const;
    // Describes one picture. The planes have no padding, and follow each other.
    Geometry slotGeometry() const;
};

// The parts of a shape that the user has set, and what else decides it. A number of 0 is not set.
struct TensorRequest {
    int width = 0;
    int height = 0;
    std::optional<TensorLayout> layout;
    std::optional<TensorChannels> channels;
    std::optional<chain::TensorType> type;
    int batch = 0;
    TensorSource source = TensorSource::Frame;
    convert::Tiling tiling{};

    bool operator==(const TensorRequest &other) const
    {
        const auto fields = [](const TensorRequest &each) {
            return std::tie(each.width, each.height, each.layout, each.channels, each.type,
                            each.batch, each.source, each.tiling);
        };
        return fields(*this) == fields(other);
    }

    // Returns `shape`, with the parts that are set here replaced.
    TensorShape applyTo(TensorShape shape) const;
    // Returns the settings that `shape` does not meet, as in "width=64 layout=nhwc".
    std::string unmetBy(const TensorShape &shape) const;
};

// These functions parse caps' fields as NNStreamer does. They throw std::invalid_argument, with the
// cause, unless the text describes a tensor that we can make.

chain::TensorType parseTensorType(const std::string &text);
// Dimensions do not say which of them counts the channels, so this returns each shape that has
// them, the likeliest first. Three channels are RGB, and the type is the default.
std::vector<TensorShape> parseTensorDimensions(const std::string &text);

} // namespace clvideo
