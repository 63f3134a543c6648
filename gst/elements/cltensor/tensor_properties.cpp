// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltensor/tensor_properties.h"

#include <algorithm>
#include <cmath>

namespace clvideo {
namespace {

using chain::TensorType;
using Settings = TensorSettings;

template <typename Enum>
EnumValue named(Enum value, const char *description)
{
    return {value, nameOf(value), description};
}

GType layoutType()
{
    return enumType("GstClVideoTensorLayout",
                    {named(TensorLayout::Nchw, "One plane for each channel"),
                     named(TensorLayout::Nhwc, "Each pixel's channels together")});
}

GType channelsType()
{
    return enumType("GstClVideoTensorChannels",
                    {named(TensorChannels::Rgb, "Red, green and blue"),
                     named(TensorChannels::Bgr, "Blue, green and red"),
                     named(TensorChannels::Gray, "One channel of brightness")});
}

GType typeType()
{
    return enumType("GstClVideoTensorType",
                    {named(TensorType::Float32, "32-bit floats"),
                     named(TensorType::Float16, "16-bit floats"),
                     named(TensorType::Uint8, "Quantised, from 0 to 255"),
                     named(TensorType::Int8, "Quantised, from -128 to 127")});
}

// The engine has a further fit, so the property has its own numbers, which index this table.
constexpr std::array kFits = {Fit::Letterbox, Fit::Stretch, Fit::Cover};

GType fitType()
{
    return enumType("GstClVideoTensorFit",
                    {{0, "letterbox", "Keep the shape, and add borders"},
                     {1, "stretch", "Fill the tensor with the whole picture"},
                     {2, "cover", "Keep the shape, and cut off both sides equally"}});
}

// Returns a number for each channel. Refuses them, by `rule`, unless each of them is `valid`.
std::array<double, 3> channelNumbers(const GValue *value, bool (*valid)(double),
                                     const std::string &rule)
{
    const std::vector<double> numbers = numbersIn(value);
    if ((numbers.size() != 1 && numbers.size() != 3) ||
        !std::all_of(numbers.begin(), numbers.end(), valid))
        throw BadSetting(rule + ". The new value is ignored");
    return {numbers.front(), numbers[numbers.size() / 2], numbers.back()};
}

GType sourceType()
{
    return enumType("GstClVideoTensorSource",
                    {{TensorSource::Frame, "frame", "One picture of the frame"},
                     {TensorSource::Regions, "regions", "A picture of each detection or region"},
                     {TensorSource::Tiles, "tiles", "A picture of each tile"}});
}

void setTiles(Settings &settings, const GValue *value)
{
    const std::vector<double> numbers = numbersIn(value);
    const auto isCount = [](double number) { return number >= 1 && number == std::floor(number); };
    if (numbers.size() != 2 || !isCount(numbers[0]) || !isCount(numbers[1]) ||
        numbers[0] * numbers[1] > kMaxRegions) {
        throw badArray("tiles takes two whole numbers, <columns,rows>, for 1 to " +
                           std::to_string(kMaxRegions) + " tiles",
                       value);
    }
    settings.tiling.columns = static_cast<int>(numbers[0]);
    settings.tiling.rows = static_cast<int>(numbers[1]);
}

void setRegions(RegionSettings &settings, const GValue *value)
{
    settings.regions.clear();
    for (guint index = 0; index < gst_value_array_get_size(value); index++) {
        const GValue *entry = gst_value_array_get_value(value, index);
        const std::optional<Rect> region =
            GST_VALUE_HOLDS_ARRAY(entry) ? rectOf(numbersIn(entry)) : std::nullopt;
        if (!region)
            throw badArray("regions takes a list of boxes, <<x,y,width,height>,...>", value);
        settings.regions.push_back(*region);
    }
}

void setLabels(RegionSettings &settings, const GValue *value)
{
    settings.labels.clear();
    for (guint index = 0; index < gst_value_array_get_size(value); index++) {
        // GStreamer reads a label such as 7 as a number.
        GValue text = G_VALUE_INIT;
        const std::unique_ptr<GValue, decltype(&g_value_unset)> scope(
            g_value_init(&text, G_TYPE_STRING), g_value_unset);
        const GValue *entry = gst_value_array_get_value(value, index);
        if (!(G_VALUE_HOLDS_STRING(entry) || G_VALUE_HOLDS_INT(entry)) ||
            !g_value_transform(entry, &text)) {
            throw badArray("labels takes a list of strings. If GStreamer reads one as another "
                           "type, write (string) before it",
                           value);
        }
        settings.labels.push_back(valueAs<std::string>(&text));
    }
}

void addBatchProperties(const Properties<Settings> &properties,
                        const Properties<RegionSettings> &regions)
{
    properties.add(enumSpec("source", "Source", "What each picture of a tensor shows",
                            TensorSource::Frame, sourceType()),
                   &Settings::source);
    properties.addUint("batch", "Batch",
                       "The pictures in one tensor (0 = downstream's, or else the number of "
                       "tiles, or else 1)",
                       0, kMaxBatch, &Settings::batch);
    properties.add(
        numbersSpec("tiles", "Tiles", "<columns,rows> of equal tiles, for source=tiles"),
        [](const Settings &settings) {
            return std::array{settings.tiling.columns, settings.tiling.rows};
        },
        setTiles);
    properties.add(
        g_param_spec_double("tile-overlap", "Tile overlap",
                            "The part of a tile that it shares with the next", 0, 1,
                            convert::Tiling().overlap, kAnyState),
        [](const Settings &settings) { return settings.tiling.overlap; },
        [](Settings &settings, const GValue *value) {
            settings.tiling.overlap = valueAs<double>(value);
        });
    regions.add(numbersSpec("regions", "Regions",
                            "<<x,y,width,height>,...> for source=regions (empty = the buffer's "
                            "detections)"),
                &RegionSettings::regions, setRegions);
    regions.add(numbersSpec("labels", "Labels",
                            "Takes only the detections with these labels (empty = all)"),
                &RegionSettings::labels, setLabels);
    regions.addDouble("margin", "Margin",
                      "The part of a region's width and height that is added on each side", 0,
                      kMaxDimension, &RegionSettings::margin);
}

} // namespace

void addTensorProperties(const Properties<Settings> &properties,
                         const Properties<RegionSettings> &regions,
                         const Properties<ScalingSettings> &scaling)
{
    properties.addUint("width", "Width",
                       "The tensor's width in pixels (0 = downstream's, or else the input's)", 0,
                       kMaxDimension, &Settings::width);
    properties.addUint("height", "Height",
                       "The tensor's height in pixels (0 = downstream's, or else the input's)", 0,
                       kMaxDimension, &Settings::height);
    properties.add(
        enumSpec("layout", "Layout",
                 "The order of the dimensions. Until it is set, downstream may choose", 0,
                 layoutType()),
        [](const Settings &settings) { return settings.applyTo({}).layout; },
        [](Settings &settings, const GValue *value) {
            settings.layout = valueAs<TensorLayout>(value);
        });
    properties.add(
        enumSpec("channels", "Channels",
                 "The channels, in their order. Until it is set, downstream "
                 "may choose gray",
                 0, channelsType()),
        [](const Settings &settings) { return settings.applyTo({}).channels; },
        [](Settings &settings, const GValue *value) {
            settings.channels = valueAs<TensorChannels>(value);
        });
    properties.add(
        enumSpec("type", "Type", "The type of each element. Until it is set, downstream may choose",
                 0, typeType()),
        [](const Settings &settings) { return settings.applyTo({}).type; },
        [](Settings &settings, const GValue *value) {
            settings.type = valueAs<TensorType>(value);
        });
    properties.add(numbersSpec("mean", "Mean",
                               "One number, or one for each channel. A value is "
                               "(code / 255 - mean) / std"),
                   &Settings::mean, [](Settings &settings, const GValue *value) {
                       settings.mean = channelNumbers(
                           value,
                           [](double mean) { return std::isfinite(static_cast<float>(mean)); },
                           "mean takes one number or three");
                   });
    properties.add(
        numbersSpec("std", "Standard deviation",
                    "One number, or one for each channel. None may be 0"),
        &Settings::deviation, [](Settings &settings, const GValue *value) {
            settings.deviation = channelNumbers(
                value,
                [](double deviation) { return std::isnormal(static_cast<float>(deviation)); },
                "std takes one number or three, and none may be 0");
        });
    properties.addDouble("quant-scale", "Quantisation scale",
                         "An integer type holds round(value / quant-scale) + zero-point",
                         G_MINFLOAT, G_MAXFLOAT, &Settings::quantScale);
    properties.add(
        g_param_spec_int("zero-point", "Zero point",
                         "The integer that stands for 0. Until it is set, it is -128 for int8",
                         G_MININT16, G_MAXINT16, 0, kAnyState),
        [](const Settings &settings) {
            return settings.normalizationFor(settings.type.value_or(settings.negotiated)).zeroPoint;
        },
        [](Settings &settings, const GValue *value) {
            settings.zeroPoint = g_value_get_int(value);
            settings.zeroPointIsSet = true;
        });
    scaling.add(
        enumSpec("fit", "Fit", "How a picture fits into a tensor of another shape", 0, fitType()),
        [](const ScalingSettings &settings) {
            return std::find(kFits.begin(), kFits.end(), settings.fit) - kFits.begin();
        },
        [](ScalingSettings &settings, const GValue *value) {
            settings.fit = kFits.at(g_value_get_enum(value));
        });
    scaling.addDouble("crop-fraction", "Crop fraction",
                      "The central part of each side that fit=cover keeps", G_MINDOUBLE, 1,
                      &ScalingSettings::coverFraction);
    addBatchProperties(properties, regions);
}

chain::Normalization TensorSettings::normalizationFor(TensorType made) const
{
    chain::Normalization result = *this;
    if (!zeroPointIsSet && made == TensorType::Int8)
        result.zeroPoint = G_MININT8;
    return result;
}

} // namespace clvideo
