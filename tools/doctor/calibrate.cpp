// SPDX-License-Identifier: LGPL-2.1-or-later
// The command calibrate, which writes a tuning file in libcamera's YAML. See docs/tuning.md.
#include "base/ref.h"
#include "color_chart.h"
#include "commands.h"
#include "flat_field.h"
#include "output.h"
#include "smoothness.h"
#include "tuning/tuning_file.h"

#include <glib/gstdio.h>

#include <cmath>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <sstream>

namespace clvideo::doctor {
namespace {

// Above this mean CIEDE2000, the frame is hardly a ColorChecker in the named format.
constexpr double kSuspectError = 8;

struct Results {
    int temperature = 0;
    // The levels are in the units of the samples.
    std::optional<double> blackLevel;
    std::optional<int> whiteLevel;
    int bits = 0;
    int formatBits = 0;
    std::optional<tuning::ChannelTables> shading;
    std::optional<ColorCalibration> color;
};

// Returns `fallback` for an option that was left out.
int wholeNumber(const char *option, const std::string &text, int lowest, int highest, int fallback)
{
    guint64 number = fallback;
    if (!text.empty() &&
        !g_ascii_string_to_unsigned(text.c_str(), 10, lowest, highest, &number, nullptr)) {
        throw Misuse(std::string(option) + " takes a whole number from " + std::to_string(lowest) +
                     " to " + std::to_string(highest) + ", and not \"" + text + "\"");
    }
    return static_cast<int>(number);
}

ChartCorners parseCorners(std::string text)
{
    std::replace(text.begin(), text.end(), ',', ' ');
    std::istringstream numbers(text);
    ChartCorners corners{};
    bool inRange = true;
    for (Point &corner : corners) {
        numbers >> corner.x >> corner.y;
        inRange &= std::max(std::abs(corner.x), std::abs(corner.y)) <= kMaxDimension;
    }
    if (std::string rest; !numbers || !inRange || numbers >> rest)
        throw Misuse("--patches takes eight numbers of pixels, X,Y,X,Y,X,Y,X,Y");
    return corners;
}

RawDescription describeFrames(const Options &options)
{
    const Case &wanted = options.wanted;
    const auto format = debayer::parseFormatName(wanted.format);
    if (!format) {
        throw Misuse("--format takes one of cldebayer's input formats, such as rggb10le or GRAY8, "
                     "and not \"" +
                     wanted.format + "\"");
    }
    if (wanted.width < 2 || wanted.height < 2)
        throw Misuse("A raw frame has at least 2x2 pixels");
    return {*format, wanted.width, wanted.height,
            wholeNumber("--stride", options.calibration.stride, 0, G_MAXINT, 0)};
}

void checkOptions(const Options &options, const RawDescription &frames)
{
    const Calibration &asked = options.calibration;
    if (asked.dark.empty() && asked.flat.empty() && asked.chart.empty())
        throw Misuse("calibrate needs at least one of --dark, --flat and --chart");
    if (asked.chart.empty() != asked.patches.empty())
        throw Misuse("--chart and --patches need each other");
    if (!asked.dark.empty() && !asked.blackLevel.empty())
        throw Misuse("Give either --dark or --black-level");
    // A wall cannot show the black level, and its gains are wrong without it.
    if (!asked.flat.empty() && asked.dark.empty() && asked.blackLevel.empty()) {
        throw Misuse("--flat needs the sensor's black level. Give --dark or --black-level, which "
                     "is 0 if the camera subtracts it");
    }
    if (!asked.chart.empty() && frames.format.mono)
        throw Misuse("A mono sensor has no colours for --chart to calibrate");

    GStatBuf output{};
    if (g_stat(options.wanted.output.c_str(), &output) != 0)
        return;
    if (!S_ISREG(output.st_mode))
        throw Misuse("--output must name a regular file");
    for (const std::string &path : {asked.dark, asked.flat, asked.chart}) {
        GStatBuf input{};
        if (g_stat(path.c_str(), &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            throw Misuse("--output would overwrite the raw frame \"" + path + "\"");
    }
}

RawFrame readFrame(const std::string &path, const RawDescription &description)
{
    RawFrame frame(path, description);
    requireByteOrder(frame);
    return frame;
}

// A wrong size does no harm here, because the samples' places do not matter.
double measureBlack(const RawFrame &dark, double white)
{
    std::array<double, 4> levels{};
    for (int channel = 0; channel < 4; channel++)
        levels[channel] = dark.typical(dark.whole(), channel);
    const double black = std::accumulate(levels.begin(), levels.end(), 0.0) / 4;
    if (black > white / 3)
        dark.refuse("it is too bright for a dark frame. Cover the lens, and check --format");
    const auto [lowest, highest] = std::minmax_element(levels.begin(), levels.end());
    if (*highest - *lowest > white / 64 ||
        dark.partAtLeast(dark.whole(), black + white / 16) > 0.05)
        dark.refuse("it is too uneven for a dark frame. Cover the lens, and check --format");
    return black;
}

template <typename Numbers>
void writeList(std::ostream &yaml, const char *key, const Numbers &numbers, size_t perLine)
{
    yaml << "          " << key << ": [";
    for (size_t index = 0; index < numbers.size(); index++) {
        yaml << (index % perLine == 0 ? "\n            " : " ") << numbers[index]
             << (index + 1 < numbers.size() ? "," : "\n          ]\n");
    }
}

std::string toYaml(const Results &results)
{
    std::ostringstream yaml;
    yaml << std::fixed << std::setprecision(5)
         << "# A tuning file for cldebayer, written by clvideo-doctor calibrate.\n"
            "%YAML 1.1\n---\nversion: 1\n";
    if (results.whiteLevel) {
        yaml << "cldebayer:\n  whiteLevel: " << (*results.whiteLevel << (16 - results.bits))
             << "\n";
        if (results.formatBits == 16)
            yaml << "  bitsInWord: " << results.bits << "\n";
    }
    yaml << "algorithms:\n";
    const std::string entry = "        - ct: " + std::to_string(results.temperature) + "\n";
    if (results.blackLevel) {
        yaml << "  - BlackLevel:\n      blackLevel: "
             << std::lround(std::ldexp(*results.blackLevel, 16 - results.bits)) << "\n";
    }
    if (results.shading) {
        yaml << "  - LensShadingCorrection:\n";
        for (const char *key : {"x-size", "y-size"})
            yaml << "      " << key
                 << ": [ 0.0625, 0.0625, 0.0625, 0.0625, 0.0625, 0.0625, 0.0625, 0.0625 ]\n";
        yaml << "      sets:\n" << entry;
        for (size_t channel = 0; channel < 4; channel++) {
            std::vector<long> table;
            for (const double gain : (*results.shading)[channel])
                table.push_back(std::lround(gain * tuning::kYamlUnitGain));
            writeList(yaml, tuning::kYamlChannelKeys[channel], table, tuning::kYamlShadingNodes);
        }
    }
    if (results.color) {
        yaml << "  - Awb:\n      colourGains:\n" << entry;
        writeList(yaml, "gains", std::array{results.color->redGain, results.color->blueGain}, 2);
        yaml << "  - Ccm:\n      ccms:\n" << entry;
        writeList(yaml, "ccm", results.color->matrix, 3);
    }
    yaml << "...\n";
    return yaml.str();
}

Results measure(const Options &options)
{
    const Calibration &asked = options.calibration;
    const RawDescription frames = describeFrames(options);
    checkOptions(options, frames);
    const int largest = (1 << frames.format.raw->depth) - 1;
    const int white = wholeNumber("--white-level", asked.whiteLevel, 1, largest, largest);
    const ChartCorners corners = asked.chart.empty() ? ChartCorners{} : parseCorners(asked.patches);

    Results results;
    results.temperature = wholeNumber("--temperature", asked.temperature, 2000, 15000,
                                      static_cast<int>(tuning::kDefaultTemperature));
    results.bits = frames.format.raw->sensorBits(white);
    results.formatBits = frames.format.raw->depth;
    if (white != largest)
        results.whiteLevel = white;
    if (!asked.blackLevel.empty())
        results.blackLevel = wholeNumber("--black-level", asked.blackLevel, 0, white - 1, 0);
    if (!asked.dark.empty())
        results.blackLevel = measureBlack(readFrame(asked.dark, frames), white);
    const SensorLevels levels{results.blackLevel.value_or(0), static_cast<double>(white),
                              results.blackLevel.has_value()};

    // The chart is measured through the shading that the element will read from the file.
    std::optional<debayer::ShadingTable> shading;
    if (!asked.flat.empty()) {
        results.shading = measureShading(readFrame(asked.flat, frames), levels);
        shading.emplace(tuning::parseTuning(toYaml(results)).shading,
                        debayer::ShadingTable::Key{frames.width, frames.height,
                                                   frames.format.pattern,
                                                   tuning::kDefaultTemperature});
    }
    if (!asked.chart.empty()) {
        const RawFrame chart = readFrame(asked.chart, frames);
        results.color = calibrateColor(chart, corners, levels, shading ? &*shading : nullptr);
        // The matrix would swap them back, but the white balance would stay wrong.
        if (const auto &matrix = results.color->matrix;
            matrix[0] < matrix[2] && matrix[8] < matrix[6])
            chart.refuse("its red and blue are swapped. Check the colour order in --format");
    }
    return results;
}

double largestGain(const tuning::ChannelTables &shading)
{
    double largest = 1;
    for (const std::vector<double> &gains : shading)
        largest = std::max(largest, *std::max_element(gains.begin(), gains.end()));
    return largest;
}

void printJson(const Results &results, const std::string &path)
{
    std::vector<Json::Member> members = {{"output", path}};
    if (results.blackLevel)
        members.emplace_back("black-level", *results.blackLevel);
    if (results.shading)
        members.emplace_back("largest-shading-gain", largestGain(*results.shading));
    if (const auto &color = results.color) {
        members.insert(members.end(),
                       {{"gain-red", color->redGain},
                        {"gain-blue", color->blueGain},
                        {"color-matrix", Json::array(std::vector<Json>(color->matrix.begin(),
                                                                       color->matrix.end()))},
                        {"gain-green", color->exposure},
                        {"ciede2000-before", color->errorBefore},
                        {"ciede2000-after", color->errorAfter}});
    }
    std::cout << Json::object(members).text() << "\n";
}

void printText(const Results &results, const std::string &path)
{
    std::cout << std::fixed << std::setprecision(2);
    if (results.blackLevel)
        std::cout << "Black level: " << *results.blackLevel << "\n";
    else
        std::cout << "Black level: taken to be 0, which suits the chart's greys\n";
    if (results.shading)
        std::cout << "Lens shading: gains up to " << largestGain(*results.shading) << "\n";
    if (const auto &color = results.color) {
        std::cout << "White balance: red " << color->redGain << ", blue " << color->blueGain
                  << "\nMean CIEDE2000: " << color->errorBefore
                  << " before, with white balance alone, and " << color->errorAfter
                  << " after\nThis frame shows the chart's true lightness with gain-green="
                  << color->exposure << "\n";
        if (color->errorAfter > kSuspectError)
            std::cout << "That error is high. Check the colour order in --format, --patches and "
                         "the black level\n";
    }
    std::cout << "Wrote " << path << "\n";
}

} // namespace

bool calibrate(const Options &options)
{
    const Results results = measure(options);
    const std::string &path = options.wanted.output;
    GError *error = nullptr;
    // This replaces an old file only once the new one is whole.
    if (!g_file_set_contents(path.c_str(), toYaml(results).c_str(), -1, &error))
        throw std::runtime_error("Cannot write \"" + path + "\": " + Ref<GError>(error)->message);
    (options.json ? printJson : printText)(results, path);
    return true;
}

} // namespace clvideo::doctor
