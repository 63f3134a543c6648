// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads the algorithms of libcamera's software ISP, and of its rkisp1 and Mali-C55 pipelines.
#include "tuning/readers.h"
#include "tuning/sensors.h"
#include "tuning/tuning_file.h"

#include <cmath>
#include <numeric>

namespace clvideo::tuning {
namespace {

constexpr double kDefaultGamma = 2.2;
constexpr double kRkisp1FallbackBlackLevel = 4096;
constexpr size_t kMaliNodes = 32;

// The channels' levels seldom differ, so their mean serves for all.
std::optional<double> meanOf(const Node &algorithm, const std::array<const char *, 4> &keys,
                             Range range)
{
    double sum = 0;
    int count = 0;
    for (const char *key : keys) {
        if (const Node *level = algorithm.find(key)) {
            sum += numberIn(*level, range);
            count++;
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::optional<double> blackLevelIn(const Node &algorithm)
{
    if (const Node *level = algorithm.find("blackLevel"))
        return numberIn(*level, kSixteenBits);

    // Older rkisp1 files have 12-bit levels under the same keys. Those are at most 256, and
    // libcamera knows no sensor whose 16-bit level is below 1024.
    if (const auto level = meanOf(algorithm, {"R", "Gr", "Gb", "B"}, kSixteenBits))
        return *level < 512 ? *level * 16 : *level;

    // The Mali-C55's levels have 20 bits, and four zeros stand for the sensor's own level.
    const auto offset =
        meanOf(algorithm, {"offset00", "offset01", "offset10", "offset11"}, {0, 0xfffff});
    return offset > 0 ? std::optional(*offset / 16) : std::nullopt;
}

void readBlackLevel(const Node &algorithm, const std::string &fileName, Tuning &tuning)
{
    tuning.blackLevel = blackLevelIn(algorithm);
    tuning.blackLevelSource.clear();
    if (tuning.blackLevel)
        return;
    if (const Sensor *sensor = sensorNamedIn(fileName)) {
        tuning.blackLevel = sensor->blackLevel;
        tuning.blackLevelSource = std::string("libcamera's level for the ") + sensor->model;
    } else if (algorithm.key == "BlackLevelCorrection" && algorithm.children.empty()) {
        tuning.blackLevel = kRkisp1FallbackBlackLevel;
        tuning.blackLevelSource = "libcamera's level for an unknown sensor";
    }
}

// The file gives the sizes of the sectors from an edge to the middle. The other half mirrors them.
std::vector<double> nodePositions(const Node &list)
{
    const std::vector<double> sizes = numbersIn(list, {0.001, 0.5}, kYamlShadingNodes / 2);
    const double half = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    if (std::abs(half - 0.5) > 0.005)
        list.refuse("does not add up to 0.5");
    std::vector<double> positions(kYamlShadingNodes);
    for (size_t index = 0; index < sizes.size(); index++)
        positions[index + 1] = positions[index] + sizes[index] / (2 * half);
    for (size_t index = 0; index < sizes.size(); index++)
        positions[kYamlShadingNodes - 1 - index] = 1 - positions[index];
    return positions;
}

// Returns the nodes along a side of a square grid that has no sizes in the file.
std::vector<double> evenPositions(const Node &firstTable, bool radial)
{
    const size_t count =
        radial ? kMaliNodes : static_cast<size_t>(std::sqrt(firstTable.children.size()));
    if (count < 2 || count > kMaliNodes)
        firstTable.refuse("is not a square table of 2x2 to 32x32 numbers");
    std::vector<double> positions(count);
    for (size_t index = 0; index < count; index++)
        positions[index] = static_cast<double>(index) / static_cast<double>(count - 1);
    return positions;
}

// A table's number n stands for a gain of base + n * step.
struct GainCoding {
    Range range;
    double base;
    double step;
};

// The bytes of a mesh span gains from 0 to 2, 4, 8 or 16, or from 1 to 2, 3, 5 or 9.
GainCoding meshCoding(const Node &algorithm)
{
    const auto scale = static_cast<int>(numberOr(algorithm, "meshScale", {0, 7}, 1));
    return {
        {0, 255}, scale < 4 ? 0.0 : 1.0, std::ldexp(1, scale < 4 ? scale + 1 : scale - 4) / 256};
}

std::vector<double> readGains(const Node &table, const Shading &grid, const GainCoding &coding)
{
    std::vector<double> gains =
        numbersIn(table, coding.range, grid.columns.size() * grid.rows.size());
    for (double &gain : gains)
        gain = coding.base + gain * coding.step;
    return gains;
}

std::vector<double> readPolynomial(const Node &polynomial)
{
    std::vector<double> model;
    for (const char *key : {"cx", "cy", "k0", "k1", "k2", "k3", "k4"})
        model.push_back(numberIn(polynomial.at(key), {-1e6, 1e6}));
    return model;
}

// Returns null if the algorithm has no sets of tables.
const Node *firstSetIn(const Node &algorithm)
{
    const Node *sets = algorithm.find("sets");
    return sets && !sets->children.empty() ? &sets->children.front() : nullptr;
}

// rkisp1 has four tables of words. The Mali-C55 and the software ISP have a mesh: three tables of
// bytes, on an even grid.
void readShading(const Node &algorithm, Shading &shading)
{
    const Node *type = algorithm.find("type");
    shading.radial = type && type->scalar == "polynomial";
    if (type && !shading.radial && type->scalar != "table")
        type->refuse("is neither table nor polynomial");
    const Node *first = firstSetIn(algorithm);
    const bool mesh = first && first->find("g");
    if (mesh) {
        shading.columns = shading.rows = evenPositions(first->at("g"), shading.radial);
    } else if (first) {
        shading.columns = nodePositions(algorithm.at("x-size"));
        shading.rows = nodePositions(algorithm.at("y-size"));
    }
    const std::array keys = mesh ? std::array{"r", "g", "g", "b"} : kYamlChannelKeys;
    const GainCoding coding =
        mesh ? meshCoding(algorithm) : GainCoding{kSixteenBits, 0, 1 / kYamlUnitGain};
    shading.sets = readByTemperature(algorithm.find("sets"), [&](const Node &set) {
        ChannelTables tables;
        for (size_t channel = 0; channel < tables.size(); channel++) {
            const Node &table = set.at(keys[channel]);
            tables[channel] =
                shading.radial ? readPolynomial(table) : readGains(table, shading, coding);
        }
        return tables;
    });
}

WhitePoint readWhitePoint(const Node &entry)
{
    const std::vector<double> gains = numbersIn(entry.at("gains"), kRatios, 2);
    return {1 / gains[0], 1 / gains[1]};
}

void readGamma(const Node &algorithm, Tuning &tuning)
{
    const double exponent = 1 / numberOr(algorithm, "gamma", {0.1, 10}, kDefaultGamma);
    setGamma(tuning, [exponent](double x) {
        return chain::kFullScale * std::pow(x / chain::kFullScale, exponent);
    });
}

// Returns whether a sensor's linearization is a straight line through its 12-bit values.
bool isStraight(const Node &algorithm)
{
    const Node *curves = algorithm.find("y");
    if (!curves)
        return true;
    return std::all_of(curves->children.begin(), curves->children.end(), [](const Node &curve) {
        double straight = 0;
        for (const double level : curve.numbers()) {
            if (std::abs(level - straight) > 1)
                return false;
            straight += 256;
        }
        return true;
    });
}

void readAlgorithm(const Node &algorithm, const std::string &fileName, Tuning &tuning)
{
    const std::string &name = algorithm.key;
    if (name == "BlackLevel" || name == "BlackLevelCorrection") {
        readBlackLevel(algorithm, fileName, tuning);
    } else if (name == "LensShadingCorrection" || name == "Lsc") {
        readShading(algorithm, tuning.shading);
    } else if (name == "Awb") {
        tuning.whitePoints = readByTemperature(algorithm.find("colourGains"), readWhitePoint);
    } else if (name == "Ccm") {
        readCorrections(algorithm, tuning);
    } else if (name == "GammaOutCorrection" || name == "Gamma" ||
               (name == "Adjust" && algorithm.find("gamma"))) {
        readGamma(algorithm, tuning);
    } else if (name != "GammaSensorLinearization" || !isStraight(algorithm)) {
        skip(algorithm,
             {"Adjust", "Af", "Agc", "ColorProcessing", "Compress", "DefectPixelClusterCorrection",
              "Dpf", "Filter", "Lut", "Lux", "ToneMapping", "WideDynamicRange"},
             tuning);
    }
}

// A file does not name its pipeline, but no other one has these keys or so large a mesh.
bool isOfMali(const Node *algorithm)
{
    const Node *set = firstSetIn(*algorithm);
    const Node *green = set ? set->find("g") : nullptr;
    return algorithm->find("offset00") || algorithm->find("meshScale") ||
           (green && green->children.size() == kMaliNodes * kMaliNodes);
}

} // namespace

Tuning readLibcamera(const Algorithms &algorithms, const std::string &fileName)
{
    Tuning tuning;
    for (const Node *algorithm : algorithms)
        readAlgorithm(*algorithm, fileName, tuning);

    // rkisp1 adds the offsets after the matrix, but the Mali-C55 subtracts them before it.
    if (std::any_of(algorithms.begin(), algorithms.end(), isOfMali)) {
        for (auto &entry : tuning.corrections) {
            ColorCorrection &correction = entry.second;
            correction.offsets = chain::multiply(correction.matrix, correction.offsets);
            for (double &offset : correction.offsets)
                offset = -offset;
        }
    }
    return tuning;
}

} // namespace clvideo::tuning
