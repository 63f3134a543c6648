// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cldebayer/debayer_properties.h"

#include "base/number_array.h"
#include "base/property.h"

namespace clvideo {
namespace {

using debayer::Gamma;
using debayer::Method;
using debayer::Pattern;
using debayer::Settings;

enum Property : guint {
    kMethod = kTuningFileProperty + 1,
    kStride,
    kPattern,
    kPacking,
    kCrop,
    kBinning,
    kDefectCorrection,
    kBlackLevel,
    kWhiteLevel,
    kGainRed,
    kGainGreen,
    kGainBlue,
    kAwb,
    kAutoExposure,
    kExposureTarget,
    kColorMatrix,
    kSaturation,
    kGamma,
    kContrast,
    kSensorCrop,
};

// The pattern property is 0 to use the pattern in the caps, and otherwise the Pattern plus 1.
constexpr gint patternValue(std::optional<Pattern> pattern)
{
    return pattern ? static_cast<gint>(*pattern) + 1 : 0;
}
constexpr gint kMonoValue = 5;

// The packing property is 0 to use the format in the caps, and otherwise its position plus 1.
gint packingValue(const debayer::RawFormat *format)
{
    return format ? static_cast<gint>(format - debayer::rawFormats().data()) + 1 : 0;
}

GType packingType()
{
    static const std::vector<GEnumValue> &values = *[] {
        auto *list = new std::vector{enumValue(0, "caps", "Use the format in the caps")};
        for (const debayer::RawFormat &format : debayer::rawFormats()) {
            const std::string text = std::to_string(format.depth) + " bits, stored as in rggb";
            list->push_back(enumValue(packingValue(&format), *format.suffix ? format.suffix : "8",
                                      g_intern_string((text + format.suffix).c_str())));
        }
        list->emplace_back();
        return list;
    }();
    return enumType<debayer::RawFormat>("GstClVideoRawPacking", values.data());
}

GType methodType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(Method::Bilinear, "bilinear", "The mean of the neighbours: fastest"),
        enumValue(Method::Malvar, "malvar", "Malvar-He-Cutler 5x5: sharper"),
        enumValue(Method::Directional, "directional", "Edge-directed: best quality"),
        {},
    };
    return enumType<Method>("GstClVideoDemosaicMethod", kValues);
}

GType patternType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(0, "caps", "Use the order in the caps"),
        enumValue(patternValue(Pattern::Rggb), "rggb", "Red at the top left"),
        enumValue(patternValue(Pattern::Grbg), "grbg", "Red at the top right"),
        enumValue(patternValue(Pattern::Gbrg), "gbrg", "Red at the bottom left"),
        enumValue(patternValue(Pattern::Bggr), "bggr", "Red at the bottom right"),
        enumValue(kMonoValue, "mono", "No colour filter"),
        {},
    };
    return enumType<Pattern>("GstClVideoBayerPattern", kValues);
}

GType gammaType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(Gamma::None, "none", "Linear"),
        enumValue(Gamma::Srgb, "srgb", "The sRGB curve"),
        enumValue(Gamma::Bt709, "bt709", "The BT.709 curve"),
        {},
    };
    return enumType<Gamma>("GstClVideoGamma", kValues);
}

std::string setMatrix(Settings &settings, const GValue *value)
{
    const auto numbers = numbersIn(value);
    const auto inRange = [](double entry) { return std::abs(entry) <= debayer::kMaxMatrixEntry; };
    if (!numbers || numbers->size() != 9 ||
        !std::all_of(numbers->begin(), numbers->end(), inRange)) {
        return "color-matrix takes nine numbers from -16 to 16, row by row. These " +
               std::to_string(gst_value_array_get_size(value)) + " values are ignored";
    }
    std::copy(numbers->begin(), numbers->end(), settings.matrix.begin());
    settings.chosen.matrix = true;
    return {};
}

std::string setSensorCrop(Settings &settings, const GValue *value)
{
    std::vector<int> at;
    for (const double number : numbersIn(value).value_or(std::vector<double>{})) {
        if (number >= 0 && number <= G_MAXUINT16)
            at.push_back(static_cast<int>(std::lround(number)));
    }
    const guint count = gst_value_array_get_size(value);
    if (count == 0) {
        settings.sensorCrop.reset();
        return {};
    }
    if (count != 6 || at.size() != 6 || at[2] == 0 || at[3] == 0) {
        return "sensor-crop takes six numbers, <x,y,width,height,sensor-width,sensor-height>, of "
               "an area inside the sensor, or none for the whole sensor. These " +
               std::to_string(count) + " values are ignored";
    }
    if (at[0] + at[2] > at[4] || at[1] + at[3] > at[5]) {
        return "sensor-crop ends at " + std::to_string(at[0] + at[2]) + "," +
               std::to_string(at[1] + at[3]) + ", outside its sensor of " + std::to_string(at[4]) +
               "x" + std::to_string(at[5]) + ", and is ignored";
    }
    settings.sensorCrop = {{at[0], at[1], at[2], at[3]}, at[4], at[5]};
    return {};
}

void appendSensorCrop(GValue *array, const std::optional<debayer::SensorCrop> &crop)
{
    if (!crop)
        return;
    appendRect(array, crop->area);
    for (const int side : {crop->sensorWidth, crop->sensorHeight}) {
        GValue number = G_VALUE_INIT;
        g_value_set_int(g_value_init(&number, G_TYPE_INT), side);
        gst_value_array_append_and_take_value(array, &number);
    }
}

void setPattern(DebayerConfig &config, Settings &settings, gint pattern)
{
    config.forcesMono = pattern == kMonoValue;
    config.forcesColor = pattern != 0 && !config.forcesMono;
    settings.pattern.reset();
    if (config.forcesColor)
        settings.pattern = static_cast<Pattern>(pattern - 1);
}

} // namespace

bool DebayerConfig::equalButForCrop(const DebayerConfig &other) const
{
    const auto fields = [](const DebayerConfig &config) {
        return std::tie(config.raw.packing, config.raw.stride, config.raw.binning, config.method,
                        config.forcesMono, config.forcesColor, config.correctsDefects,
                        config.tuning);
    };
    return fields(*this) == fields(other);
}

std::string setDebayerProperty(DebayerConfig &config, Settings &settings, guint id,
                               const GValue *value)
{
    switch (id) {
    case kMethod:
        config.method = static_cast<Method>(g_value_get_enum(value));
        break;
    case kStride:
        config.raw.stride = g_value_get_uint(value);
        break;
    case kPattern:
        setPattern(config, settings, g_value_get_enum(value));
        break;
    case kPacking: {
        const gint packing = g_value_get_enum(value);
        config.raw.packing = packing != 0 ? &debayer::rawFormats()[packing - 1] : nullptr;
        break;
    }
    case kCrop:
        return readRect(value, config.raw.crop) ? "" : badRectText("crop", value);
    case kBinning:
        if (g_value_get_uint(value) == 3)
            return "binning takes 1, 2 or 4, so 3 is ignored";
        config.raw.binning = static_cast<int>(g_value_get_uint(value));
        break;
    case kDefectCorrection:
        config.correctsDefects = g_value_get_boolean(value);
        break;
    case kBlackLevel:
        settings.blackLevel = g_value_get_uint(value);
        settings.chosen.blackLevel = true;
        break;
    case kWhiteLevel:
        settings.whiteLevel = g_value_get_uint(value);
        settings.chosen.whiteLevel = true;
        break;
    case kGainRed:
    case kGainGreen:
    case kGainBlue:
        settings.gains[id - kGainRed] = g_value_get_double(value);
        settings.chosen.gains[id - kGainRed] = true;
        break;
    case kAwb:
        settings.autoWhiteBalance = g_value_get_boolean(value);
        settings.chosen.autoWhiteBalance = true;
        break;
    case kAutoExposure:
        settings.autoExposure = g_value_get_boolean(value);
        break;
    case kExposureTarget:
        settings.exposureTarget = g_value_get_double(value);
        break;
    case kColorMatrix:
        return setMatrix(settings, value);
    case kSaturation:
        settings.saturation = g_value_get_double(value);
        break;
    case kGamma:
        settings.gamma = static_cast<Gamma>(g_value_get_enum(value));
        settings.chosen.gamma = true;
        break;
    case kContrast:
        settings.contrast = g_value_get_double(value);
        break;
    case kSensorCrop:
        return setSensorCrop(settings, value);
    default:
        g_warn_if_reached();
    }
    return {};
}

void getDebayerProperty(const DebayerConfig &config, const Settings &settings, guint id,
                        GValue *value)
{
    switch (id) {
    case kMethod:
        g_value_set_enum(value, static_cast<gint>(config.method));
        break;
    case kStride:
        g_value_set_uint(value, config.raw.stride);
        break;
    case kPattern:
        g_value_set_enum(value, config.forcesMono ? kMonoValue : patternValue(settings.pattern));
        break;
    case kPacking:
        g_value_set_enum(value, packingValue(config.raw.packing));
        break;
    case kCrop:
        appendRect(value, config.raw.crop);
        break;
    case kBinning:
        g_value_set_uint(value, config.raw.binning);
        break;
    case kDefectCorrection:
        g_value_set_boolean(value, config.correctsDefects);
        break;
    case kBlackLevel:
        g_value_set_uint(value, settings.blackLevel);
        break;
    case kWhiteLevel:
        g_value_set_uint(value, settings.whiteLevel);
        break;
    case kGainRed:
    case kGainGreen:
    case kGainBlue:
        g_value_set_double(value, settings.gains[id - kGainRed]);
        break;
    case kAwb:
        g_value_set_boolean(value, settings.autoWhiteBalance);
        break;
    case kAutoExposure:
        g_value_set_boolean(value, settings.autoExposure);
        break;
    case kExposureTarget:
        g_value_set_double(value, settings.exposureTarget);
        break;
    case kColorMatrix:
        appendNumbers(value, settings.matrix);
        break;
    case kSaturation:
        g_value_set_double(value, settings.saturation);
        break;
    case kGamma:
        g_value_set_enum(value, static_cast<gint>(settings.gamma));
        break;
    case kContrast:
        g_value_set_double(value, settings.contrast);
        break;
    case kSensorCrop:
        appendSensorCrop(value, settings.sensorCrop);
        break;
    default:
        g_warn_if_reached();
    }
}

void installDebayerProperties(GObjectClass *klass)
{
    constexpr GParamFlags kControllable = paramFlags(kAnyState | GST_PARAM_CONTROLLABLE);
    const auto install = [&](guint id, GParamSpec *spec) {
        g_object_class_install_property(klass, id, spec);
    };
    const auto gain = [](const char *name, const char *nick) {
        return g_param_spec_double(name, nick, "Multiplies this colour, above the black level", 0,
                                   debayer::kMaxGain, 1, kControllable);
    };
    install(kMethod, g_param_spec_enum("method", "Method", "How missing colours are interpolated",
                                       methodType(), 0, kAnyState));
    install(kStride, g_param_spec_uint("stride", "Stride", "Bytes per input row (0 = automatic)", 0,
                                       G_MAXINT, 0, kAnyState));
    install(kPattern,
            g_param_spec_enum("pattern", "Pattern",
                              "Overrules the colour order in the caps, for a sensor "
                              "that is mono, or whose order changes when the image is flipped",
                              patternType(), 0, kAnyState));
    install(kBlackLevel, g_param_spec_uint("black-level", "Black level", "The input value of black",
                                           0, G_MAXUINT16, 0, kAnyState));
    install(kWhiteLevel,
            g_param_spec_uint("white-level", "White level",
                              "The input value of full scale (0 = the largest sample value)", 0,
                              G_MAXUINT16, 0, kAnyState));
    install(kGainRed, gain("gain-red", "Red gain"));
    install(kGainGreen, gain("gain-green", "Green gain"));
    install(kGainBlue, gain("gain-blue", "Blue gain"));
    install(kAwb, g_param_spec_boolean("awb", "Automatic white balance",
                                       "Find the red and blue gains from the picture (until it is "
                                       "set, on with a tuning file that has no white balance)",
                                       FALSE, kAnyState));
    // There is no element spec, because GStreamer 1.14 would then refuse integers.
    install(kColorMatrix,
            gst_param_spec_array("color-matrix", "Colour matrix",
                                 "Nine numbers, row by row, from sensor RGB to output RGB", nullptr,
                                 kAnyState));
    install(kGamma,
            g_param_spec_enum(
                "gamma", "Gamma",
                "The transfer curve (until it is set, the tuning file's, or srgb if that has none)",
                gammaType(), 0, kAnyState));
    install(kPacking, g_param_spec_enum("packing", "Packing",
                                        "Overrules the way of storing samples that the caps name",
                                        packingType(), 0, kAnyState));
    install(kCrop,
            gst_param_spec_array("crop", "Crop",
                                 "<x,y,width,height> of the input to use (empty = the whole frame)",
                                 nullptr, kAnyState));
    install(kBinning,
            g_param_spec_uint("binning", "Binning",
                              "Makes one pixel from each square of 1, 2 or 4 samples a side", 1, 4,
                              1, kAnyState));
    install(kDefectCorrection,
            g_param_spec_boolean("defect-correction", "Defect correction",
                                 "Find and replace stuck and hot pixels", FALSE, kAnyState));
    install(
        kTuningFileProperty,
        g_param_spec_string("tuning-file", "Tuning file",
                            "The sensor's calibration, from libcamera or clvideo-doctor calibrate",
                            "", kAnyState));
    install(kAutoExposure,
            g_param_spec_boolean("auto-exposure", "Automatic exposure",
                                 "Reach the exposure target with a digital gain from 1 to 16",
                                 FALSE, kAnyState));
    install(kExposureTarget,
            g_param_spec_double("exposure-target", "Exposure target",
                                "The wanted mean linear level, as a part of full scale", 0, 1,
                                Settings().exposureTarget, kControllable));
    install(kSaturation,
            g_param_spec_double("saturation", "Saturation",
                                "Scales each colour's distance from grey", 0, 2, 1, kControllable));
    install(kContrast,
            g_param_spec_double("contrast", "Contrast",
                                "Scales each value's distance from half of full scale, after gamma",
                                0, 2, 1, kControllable));
    install(kSensorCrop, gst_param_spec_array(
                             "sensor-crop", "Sensor crop",
                             "<x,y,width,height,sensor-width,sensor-height>: the part of the "
                             "sensor that the frames show, for lens shading (empty = all of it)",
                             nullptr, kAnyState));
}

} // namespace clvideo
