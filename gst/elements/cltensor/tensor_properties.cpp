// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltensor/tensor_properties.h"

#include "base/number_array.h"
#include "base/property.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace clvideo {
namespace {

using convert::Fit;
using pipeline::TensorType;

enum Property : guint {
    kWidth = 1,
    kHeight,
    kLayout,
    kChannels,
    kType,
    kMean,
    kStd,
    kQuantScale,
    kZeroPoint,
    kFit
};

template <typename Enum>
constexpr GEnumValue named(Enum value, const char *description)
{
    return enumValue(value, nameOf(value), description);
}

GType layoutType()
{
    static constexpr GEnumValue kValues[] = {
        named(TensorLayout::Nchw, "One plane for each channel"),
        named(TensorLayout::Nhwc, "Each pixel's channels together"),
        {},
    };
    return enumType<TensorLayout>("GstClVideoTensorLayout", kValues);
}

GType channelsType()
{
    static constexpr GEnumValue kValues[] = {
        named(TensorChannels::Rgb, "Red, green and blue"),
        named(TensorChannels::Bgr, "Blue, green and red"),
        named(TensorChannels::Gray, "One channel of brightness"),
        {},
    };
    return enumType<TensorChannels>("GstClVideoTensorChannels", kValues);
}

GType typeType()
{
    static constexpr GEnumValue kValues[] = {
        named(TensorType::Float32, "32-bit floats"),
        named(TensorType::Float16, "16-bit floats"),
        named(TensorType::Uint8, "Quantised, from 0 to 255"),
        named(TensorType::Int8, "Quantised, from -128 to 127"),
        {},
    };
    return enumType<TensorType>("GstClVideoTensorType", kValues);
}

// The engine has a further fit, so the property has its own numbers, which index this table.
constexpr std::array kFits = {Fit::Letterbox, Fit::Stretch, Fit::Cover};

GType fitType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(0, "letterbox", "Keep the shape, and add borders"),
        enumValue(1, "stretch", "Fill the tensor with the whole picture"),
        enumValue(2, "cover", "Keep the shape, and cut off both sides equally"),
        {},
    };
    return enumType<Fit>("GstClVideoTensorFit", kValues);
}

// Returns a number for each channel. Throws `rule` unless each of them is `valid`.
std::array<double, 3> channelNumbers(const GValue *value, bool (*valid)(double), const char *rule)
{
    const std::vector<double> numbers = numbersIn(value).value_or(std::vector<double>());
    if ((numbers.size() != 1 && numbers.size() != 3) ||
        !std::all_of(numbers.begin(), numbers.end(), valid))
        throw std::invalid_argument(rule);
    return {numbers.front(), numbers[numbers.size() / 2], numbers.back()};
}

} // namespace

void TensorProperties::install(GObjectClass *klass)
{
    const auto add = [&](guint id, GParamSpec *spec) {
        g_object_class_install_property(klass, id, spec);
    };
    add(kWidth,
        g_param_spec_uint("width", "Width",
                          "The tensor's width in pixels (0 = downstream's, or else the input's)", 0,
                          kMaxDimension, 0, kAnyState));
    add(kHeight,
        g_param_spec_uint("height", "Height",
                          "The tensor's height in pixels (0 = downstream's, or else the input's)",
                          0, kMaxDimension, 0, kAnyState));
    add(kLayout,
        g_param_spec_enum("layout", "Layout",
                          "The order of the dimensions. Until it is set, downstream may choose",
                          layoutType(), 0, kAnyState));
    add(kChannels, g_param_spec_enum("channels", "Channels",
                                     "The channels, in their order. Until it is set, downstream "
                                     "may choose gray",
                                     channelsType(), 0, kAnyState));
    add(kType, g_param_spec_enum("type", "Type",
                                 "The type of each element. Until it is set, downstream may choose",
                                 typeType(), 0, kAnyState));
    // The arrays have no element spec, because GStreamer 1.14 would then refuse integers.
    add(kMean, gst_param_spec_array("mean", "Mean",
                                    "One number, or one for each channel. A value is "
                                    "(code / 255 - mean) / std",
                                    nullptr, kAnyState));
    add(kStd, gst_param_spec_array("std", "Standard deviation",
                                   "One number, or one for each channel. None may be 0", nullptr,
                                   kAnyState));
    add(kQuantScale, g_param_spec_double(
                         "quant-scale", "Quantisation scale",
                         "An integer type holds round(value / quant-scale) + zero-point",
                         G_MINFLOAT, G_MAXFLOAT, pipeline::Normalization().quantScale, kAnyState));
    add(kZeroPoint,
        g_param_spec_int("zero-point", "Zero point",
                         "The integer that stands for 0. Until it is set, it is -128 for int8",
                         G_MININT16, G_MAXINT16, 0, kAnyState));
    add(kFit, g_param_spec_enum("fit", "Fit", "How a picture fits into a tensor of another shape",
                                fitType(), 0, kAnyState));
}

bool TensorProperties::has(guint id)
{
    return id >= kWidth && id <= kFit;
}

void TensorProperties::set(guint id, const GValue *value)
{
    switch (static_cast<Property>(id)) {
    case kWidth:
        request.width = static_cast<int>(g_value_get_uint(value));
        break;
    case kHeight:
        request.height = static_cast<int>(g_value_get_uint(value));
        break;
    case kLayout:
        request.layout = static_cast<TensorLayout>(g_value_get_enum(value));
        break;
    case kChannels:
        request.channels = static_cast<TensorChannels>(g_value_get_enum(value));
        break;
    case kType:
        request.type = static_cast<TensorType>(g_value_get_enum(value));
        break;
    case kMean:
        normalization_.mean = channelNumbers(
            value, [](double mean) { return std::isfinite(static_cast<float>(mean)); },
            "mean takes one number or three");
        break;
    case kStd:
        normalization_.deviation = channelNumbers(
            value, [](double deviation) { return std::isnormal(static_cast<float>(deviation)); },
            "std takes one number or three, and none may be 0");
        break;
    case kQuantScale:
        normalization_.quantScale = g_value_get_double(value);
        break;
    case kZeroPoint:
        normalization_.zeroPoint = g_value_get_int(value);
        zeroPointIsSet_ = true;
        break;
    case kFit:
        fit = kFits.at(g_value_get_enum(value));
        break;
    }
}

void TensorProperties::get(guint id, GValue *value, TensorType negotiated) const
{
    const TensorShape shape = request.applyTo({});
    switch (static_cast<Property>(id)) {
    case kWidth:
        g_value_set_uint(value, shape.width);
        break;
    case kHeight:
        g_value_set_uint(value, shape.height);
        break;
    case kLayout:
        g_value_set_enum(value, static_cast<gint>(shape.layout));
        break;
    case kChannels:
        g_value_set_enum(value, static_cast<gint>(shape.channels));
        break;
    case kType:
        g_value_set_enum(value, static_cast<gint>(shape.type));
        break;
    case kMean:
        appendNumbers(value, normalization_.mean);
        break;
    case kStd:
        appendNumbers(value, normalization_.deviation);
        break;
    case kQuantScale:
        g_value_set_double(value, normalization_.quantScale);
        break;
    case kZeroPoint:
        g_value_set_int(value, normalizationFor(request.type.value_or(negotiated)).zeroPoint);
        break;
    case kFit:
        g_value_set_enum(
            value, static_cast<gint>(std::find(kFits.begin(), kFits.end(), fit) - kFits.begin()));
        break;
    }
}

pipeline::Normalization TensorProperties::normalizationFor(TensorType type) const
{
    pipeline::Normalization result = normalization_;
    if (!zeroPointIsSet_ && type == TensorType::Int8)
        result.zeroPoint = G_MININT8;
    return result;
}

} // namespace clvideo
