// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cldebayer/debayer_properties.h"

#include "base/scale_properties.h"
#include "debayer/frame_setup.h"

#include <algorithm>

namespace clvideo {
namespace {

using debayer::Gamma;
using debayer::Method;
using debayer::Pattern;
using Settings = DebayerSettings;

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
    std::vector<EnumValue> values{{0, "caps", "Use the format in the caps"}};
    for (const debayer::RawFormat &format : debayer::rawFormats()) {
        const std::string text = std::to_string(format.depth) + " bits, stored as in rggb";
        values.emplace_back(packingValue(&format), *format.suffix ? format.suffix : "8",
                            g_intern_string((text + format.suffix).c_str()));
    }
    return enumType("GstClVideoRawPacking", values);
}

GType methodType()
{
    return enumType("GstClVideoDemosaicMethod",
                    {{Method::Bilinear, "bilinear", "The mean of the neighbours: fastest"},
                     {Method::Malvar, "malvar", "Malvar-He-Cutler 5x5: sharper"},
                     {Method::Directional, "directional", "Edge-directed: best quality"}});
}

GType patternType()
{
    return enumType("GstClVideoBayerPattern",
                    {{0, "caps", "Use the order in the caps"},
                     {patternValue(Pattern::Rggb), "rggb", "Red at the top left"},
                     {patternValue(Pattern::Grbg), "grbg", "Red at the top right"},
                     {patternValue(Pattern::Gbrg), "gbrg", "Red at the bottom left"},
                     {patternValue(Pattern::Bggr), "bggr", "Red at the bottom right"},
                     {kMonoValue, "mono", "No colour filter"}});
}

GType gammaType()
{
    return enumType("GstClVideoGamma", {{Gamma::None, "none", "Linear"},
                                        {Gamma::Srgb, "srgb", "The sRGB curve"},
                                        {Gamma::Bt709, "bt709", "The BT.709 curve"}});
}

void setMatrix(Settings &settings, const GValue *value)
{
    const std::vector<double> numbers = numbersIn(value);
    const auto inRange = [](double entry) { return std::abs(entry) <= debayer::kMaxMatrixEntry; };
    if (numbers.size() != 9 || !std::all_of(numbers.begin(), numbers.end(), inRange))
        throw badArray("color-matrix takes nine numbers from -16 to 16, row by row", value);
    std::copy(numbers.begin(), numbers.end(), settings.matrix.begin());
    settings.chosen.matrix = true;
}

void setSensorCrop(Settings &settings, const GValue *value)
{
    const std::vector<double> numbers = numbersIn(value);
    if (numbers.empty()) {
        settings.sensorCrop.reset();
        return;
    }
    std::vector<int> at;
    for (const double number : numbers) {
        if (number >= 0 && number <= G_MAXUINT16)
            at.push_back(static_cast<int>(std::lround(number)));
    }
    if (numbers.size() != 6 || at.size() != 6 || at[2] == 0 || at[3] == 0) {
        throw badArray("sensor-crop takes six numbers, <x,y,width,height,sensor-width,"
                       "sensor-height>, of an area inside the sensor, or none for the whole sensor",
                       value);
    }
    if (at[0] + at[2] > at[4] || at[1] + at[3] > at[5]) {
        throw BadSetting("sensor-crop ends at " + std::to_string(at[0] + at[2]) + "," +
                         std::to_string(at[1] + at[3]) + ", outside its sensor of " +
                         std::to_string(at[4]) + "x" + std::to_string(at[5]) + ", and is ignored");
    }
    settings.sensorCrop = {{at[0], at[1], at[2], at[3]}, at[4], at[5]};
}

std::vector<int> sensorCropOf(const Settings &settings)
{
    if (!settings.sensorCrop)
        return {};
    const auto &[area, width, height] = *settings.sensorCrop;
    return {area.x, area.y, area.width, area.height, width, height};
}

void setPattern(Settings &settings, const GValue *value)
{
    const gint pattern = g_value_get_enum(value);
    settings.forcesMono = pattern == kMonoValue;
    settings.pattern.reset();
    if (pattern != 0 && !settings.forcesMono)
        settings.pattern = static_cast<Pattern>(pattern - 1);
}

debayer::Settings tuned(const Settings &settings)
{
    return debayer::withTunedDefaults(settings, settings.tuning.get());
}

void addGain(const Properties<Settings> &properties, debayer::Color color, const char *name,
             const char *nick)
{
    properties.add(
        g_param_spec_double(name, nick, "Multiplies this colour, above the black level", 0,
                            debayer::kMaxGain, 1, kControllable),
        [color](const Settings &settings) { return settings.gains[color]; },
        [color](Settings &settings, const GValue *value) {
            settings.gains[color] = g_value_get_double(value);
            settings.chosen.gains[color] = true;
        });
}

} // namespace

void addDebayerProperties(const Properties<Settings> &properties)
{
    properties.add(newCropSpec(), &Settings::crop);
    addGain(properties, debayer::kRed, "gain-red", "Red gain");
    addGain(properties, debayer::kGreen, "gain-green", "Green gain");
    addGain(properties, debayer::kBlue, "gain-blue", "Blue gain");
    properties.add(
        enumSpec("method", "Method", "How missing colours are interpolated", 0, methodType()),
        &Settings::method);
    properties.addUint("stride", "Stride", "Bytes per input row (0 = automatic)", 0, G_MAXINT,
                       &Settings::stride);
    properties.add(
        enumSpec("pattern", "Pattern",
                 "Overrules the colour order in the caps, for a sensor "
                 "that is mono, or whose order changes when the image is flipped",
                 0, patternType()),
        [](const Settings &settings) {
            return settings.forcesMono ? kMonoValue : patternValue(settings.pattern);
        },
        setPattern);
    properties.add(g_param_spec_uint("black-level", "Black level", "The input value of black", 0,
                                     G_MAXUINT16, 0, kAnyState),
                   &Settings::blackLevel, [](Settings &settings, const GValue *value) {
                       settings.blackLevel = valueAs<unsigned>(value);
                       settings.chosen.blackLevel = true;
                   });
    properties.add(g_param_spec_uint("white-level", "White level",
                                     "The input value of full scale (0 = the largest sample value)",
                                     0, G_MAXUINT16, 0, kAnyState),
                   &Settings::whiteLevel, [](Settings &settings, const GValue *value) {
                       settings.whiteLevel = valueAs<unsigned>(value);
                       settings.chosen.whiteLevel = true;
                   });
    properties.add(
        g_param_spec_boolean("awb", "Automatic white balance",
                             "Find the red and blue gains from the picture (until it is "
                             "set, on with a tuning file that has no white balance)",
                             FALSE, kAnyState),
        [](const Settings &settings) { return tuned(settings).autoWhiteBalance; },
        [](Settings &settings, const GValue *value) {
            settings.autoWhiteBalance = valueAs<bool>(value);
            settings.chosen.autoWhiteBalance = true;
        });
    properties.add(numbersSpec("color-matrix", "Colour matrix",
                               "Nine numbers, row by row, from sensor RGB to output RGB"),
                   &Settings::matrix, setMatrix);
    properties.add(
        enumSpec(
            "gamma", "Gamma",
            "The transfer curve (until it is set, the tuning file's, or srgb if that has none)", 0,
            gammaType()),
        [](const Settings &settings) { return tuned(settings).gamma; },
        [](Settings &settings, const GValue *value) {
            settings.gamma = valueAs<Gamma>(value);
            settings.chosen.gamma = true;
        });
    properties.add(
        enumSpec("packing", "Packing", "Overrules the way of storing samples that the caps name", 0,
                 packingType()),
        [](const Settings &settings) { return packingValue(settings.packing); },
        [](Settings &settings, const GValue *value) {
            const gint packing = g_value_get_enum(value);
            settings.packing = packing != 0 ? &debayer::rawFormats()[packing - 1] : nullptr;
        });
    properties.add(g_param_spec_uint("binning", "Binning",
                                     "Makes one pixel from each square of 1, 2 or 4 samples a side",
                                     1, 4, 1, kAnyState),
                   &Settings::binning, [](Settings &settings, const GValue *value) {
                       if (g_value_get_uint(value) == 3)
                           throw BadSetting("binning takes 1, 2 or 4, so 3 is ignored");
                       settings.binning = valueAs<int>(value);
                   });
    properties.addBoolean("defect-correction", "Defect correction",
                          "Find and replace stuck and hot pixels", &Settings::correctsDefects);
    properties.addBoolean("auto-exposure", "Automatic exposure",
                          "Reach the exposure target with a digital gain from 1 to 16",
                          &Settings::autoExposure);
    properties.addDouble("exposure-target", "Exposure target",
                         "The wanted mean linear level, as a part of full scale", 0, 1,
                         &Settings::exposureTarget, kControllable);
    properties.addDouble("saturation", "Saturation", "Scales each colour's distance from grey", 0,
                         2, &Settings::saturation, kControllable);
    properties.addDouble("contrast", "Contrast",
                         "Scales each value's distance from half of full scale, after gamma", 0, 2,
                         &Settings::contrast, kControllable);
    properties.add(numbersSpec("sensor-crop", "Sensor crop",
                               "<x,y,width,height,sensor-width,sensor-height>: the part of the "
                               "sensor that the frames show, for lens shading (empty = all of it)"),
                   sensorCropOf, setSensorCrop);
}

} // namespace clvideo
