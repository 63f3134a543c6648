// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads the algorithms of Raspberry Pi's two pipelines, vc4 and pisp.
#include "tuning/readers.h"

#include <cmath>
#include <set>

namespace clvideo::tuning {
namespace {

using Table = std::vector<double>;

constexpr size_t kPispCells = size_t{32} * 32;
constexpr size_t kVc4Cells = size_t{16} * 12;

void readBlackLevel(const Node &algorithm, Tuning &tuning)
{
    const double common = numberOr(algorithm, "black_level", kSixteenBits, 4096);
    const auto level = [&](const char *key) {
        return numberOr(algorithm, key, kSixteenBits, common);
    };
    tuning.blackLevel =
        (level("black_level_r") + 2 * level("black_level_g") + level("black_level_b")) / 4;
}

// Returns a list that repeats a record of `size` numbers. The first number of each must rise.
std::vector<double> readRecords(const Node &list, size_t size, Range range)
{
    std::vector<double> numbers = numbersIn(list, range, list.children.size());
    if (numbers.size() % size != 0)
        list.refuse("does not consist of groups of " + std::to_string(size) + " numbers");
    for (size_t at = size; at < numbers.size(); at += size) {
        if (numbers[at] < numbers[at - size])
            list.children[at].refuse("is lower than the one before it in \"" + list.key + "\"");
    }
    return numbers;
}

// Sensors without an infrared filter turn `bayes` off, because their light is not on the curve.
// The sensitivities say how much weaker this module sees red and blue than the calibrated one.
void readWhitePoints(const Node &algorithm, Tuning &tuning)
{
    const Node *curve = algorithm.find("ct_curve");
    const Node *bayes = algorithm.find("bayes");
    if (!curve || (bayes && bayes->scalar == "0"))
        return;
    const double red = numberOr(algorithm, "sensitivity_r", kRatios, 1);
    const double blue = numberOr(algorithm, "sensitivity_b", kRatios, 1);
    const std::vector<double> numbers =
        readRecords(*curve, 3, {kRatios.lowest, kTemperatures.highest});
    tuning.whitePoints.clear();
    for (size_t at = 0; at < numbers.size(); at += 3)
        tuning.whitePoints.push_back(
            {numbers[at], {numbers[at + 1] / red, numbers[at + 2] / blue}});
}

void readGamma(const Node &algorithm, Tuning &tuning)
{
    const Node *curve = algorithm.find("gamma_curve");
    const std::vector<double> numbers = curve ? readRecords(*curve, 2, {0, 65536}) : Table();
    std::vector<double> linear;
    for (size_t at = 0; at < numbers.size(); at += 2)
        linear.push_back(numbers[at]);
    if (linear.size() < 2)
        return;
    setGamma(tuning, [&](double x) {
        const Interval interval(linear, x);
        return interval.mix(numbers[2 * interval.first + 1], numbers[2 * interval.second + 1]);
    });
}

// The tables' length tells the two pipelines apart.
size_t cellsIn(const Node &algorithm)
{
    const Node *table = algorithm.find("luminance_lut");
    for (const char *key : {"calibrations_Cr", "calibrations_Cb"}) {
        const Node *list = algorithm.find(key);
        if (!table && list && !list->children.empty())
            table = list->children.front().find("table");
    }
    return table && table->children.size() > kVc4Cells ? kPispCells : kVc4Cells;
}

std::vector<double> cellCentres(size_t count)
{
    std::vector<double> centres(count);
    for (size_t index = 0; index < count; index++)
        centres[index] = (static_cast<double>(index) + 0.5) / static_cast<double>(count);
    return centres;
}

// Returns the gains that undo a fall-off by the fourth power of the cosine, which are `corner` in
// the corners. `asymmetry` stretches distances along the rows.
Table cosineFallOff(const Shading &grid, double corner, double asymmetry)
{
    const auto columns = static_cast<double>(grid.columns.size());
    const auto rows = static_cast<double>(grid.rows.size());
    const double squaredReach = columns * rows * (1 + asymmetry * asymmetry) / 4;
    Table gains;
    for (const double y : grid.rows) {
        for (const double x : grid.columns) {
            const double distance = std::hypot((x - 0.5) * columns * asymmetry, (y - 0.5) * rows);
            gains.push_back(
                std::pow(1 + (std::sqrt(corner) - 1) * distance * distance / squaredReach, 2));
        }
    }
    return gains;
}

// Returns the gains that apply to every colour.
Table readLuminance(const Node &algorithm, const Shading &grid)
{
    Table gains(grid.columns.size() * grid.rows.size(), 1);
    if (const Node *corner = algorithm.find("corner_strength")) {
        gains = cosineFallOff(grid, numberIn(*corner, {1, 100}),
                              numberOr(algorithm, "asymmetry", {0, 100}, 1));
    } else if (const Node *table = algorithm.find("luminance_lut")) {
        gains = numbersIn(*table, kRatios, gains.size());
    }
    const double strength = numberOr(algorithm, "luminance_strength", {0, 100}, 1);
    for (double &gain : gains)
        gain = 1 + strength * (gain - 1);
    return gains;
}

// A colour's table includes the white balance of its light. Dividing by its lowest gain takes that
// out.
Table withColor(Table luminance, const ByTemperature<Table> &tables, double temperature)
{
    if (tables.empty())
        return luminance;
    const Interval interval(tables, temperature);
    Table color = tables[interval.first].second;
    for (size_t cell = 0; cell < color.size(); cell++)
        color[cell] = interval.mix(color[cell], tables[interval.second].second[cell]);
    const double lowest = *std::min_element(color.begin(), color.end());
    for (size_t cell = 0; cell < color.size(); cell++)
        luminance[cell] *= color[cell] / lowest;
    return luminance;
}

void readShading(const Node &algorithm, Shading &shading)
{
    const size_t cells = cellsIn(algorithm);
    shading.columns = cellCentres(cells == kPispCells ? 32 : 16);
    shading.rows = cellCentres(cells / shading.columns.size());
    const Table luminance = readLuminance(algorithm, shading);
    const auto readTable = [cells](const Node &entry) {
        return numbersIn(entry.at("table"), kRatios, cells);
    };
    const auto red = readByTemperature(algorithm.find("calibrations_Cr"), readTable);
    const auto blue = readByTemperature(algorithm.find("calibrations_Cb"), readTable);

    std::set<double> temperatures;
    for (const auto *tables : {&red, &blue}) {
        for (const auto &entry : *tables)
            temperatures.insert(entry.first);
    }
    if (temperatures.empty() && luminance != Table(cells, 1))
        temperatures.insert(kDefaultTemperature);
    for (const double temperature : temperatures) {
        shading.sets.push_back({temperature,
                                {withColor(luminance, red, temperature), luminance, luminance,
                                 withColor(luminance, blue, temperature)}});
    }
}

void readAlgorithm(const Node &algorithm, Tuning &tuning)
{
    const std::string &name = algorithm.key;
    if (name == "rpi.black_level") {
        readBlackLevel(algorithm, tuning);
    } else if (name == "rpi.alsc") {
        readShading(algorithm, tuning.shading);
    } else if (name == "rpi.awb" || name == "rpi.nn.awb") {
        if (name == "rpi.awb" || tuning.whitePoints.empty())
            readWhitePoints(algorithm, tuning);
    } else if (name == "rpi.ccm") {
        readCorrections(algorithm, tuning);
    } else if (name == "rpi.contrast") {
        readGamma(algorithm, tuning);
    } else if (name.find(".rpi.") == std::string::npos) { // A prefix turns an algorithm off.
        skip(algorithm,
             {"rpi.af", "rpi.agc", "rpi.cac", "rpi.denoise", "rpi.dpc", "rpi.focus", "rpi.geq",
              "rpi.hdr", "rpi.lux", "rpi.noise", "rpi.saturation", "rpi.sdn", "rpi.sharpen",
              "rpi.sync", "rpi.tonemap"},
             tuning);
    }
}

} // namespace

Tuning readRaspberryPi(const Algorithms &algorithms)
{
    Tuning tuning;
    for (const Node *algorithm : algorithms)
        readAlgorithm(*algorithm, tuning);
    return tuning;
}

} // namespace clvideo::tuning
