// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tuning/tuning_file.h"

#include "files/text_file.h"
#include "tuning/readers.h"

#include <cmath>
#include <set>
#include <sstream>

namespace clvideo::tuning {
namespace {

constexpr Range kMatrixEntries{-16, 16};
// libcamera's offsets count in 12-bit values.
constexpr double kOffsetScale = 4095;

bool isRaspberryPi(const Node &algorithm)
{
    return algorithm.key.rfind("rpi.", 0) == 0;
}

// Raspberry Pi's first version has no list, and has the algorithms at its top level.
Algorithms algorithmsIn(const Node &root)
{
    Algorithms algorithms;
    if (const Node *list = root.find("algorithms")) {
        if (list->kind == Node::Kind::Mapping || !list->scalar.empty())
            list->refuse("is not a list");
        for (const Node &entry : list->children) {
            if (entry.kind != Node::Kind::Mapping && !entry.scalar.empty())
                entry.refuse("is not an algorithm, whose name must end with a colon");
            for (const Node &algorithm : entry.children)
                algorithms.push_back(&algorithm);
        }
        return algorithms;
    }
    for (const Node &algorithm : root.children) {
        if (isRaspberryPi(algorithm))
            algorithms.push_back(&algorithm);
    }
    if (algorithms.empty())
        throw std::runtime_error("it has no \"algorithms\", so it is not a tuning file");
    return algorithms;
}

// calibrate keeps its own values outside the algorithms, where libcamera does not look.
void readWhiteLevel(const Node &root, Tuning &tuning)
{
    if (const Node *own = root.find("cldebayer")) {
        tuning.whiteLevel = numberIn(own->at("whiteLevel"), {1, kSixteenBits.highest});
        tuning.bitsInWord = static_cast<int>(numberOr(*own, "bitsInWord", {8, 16}, 16));
    }
}

Tuning parse(std::string_view text, const std::string &path)
{
    const Node root = files::parseYaml(text);
    const Algorithms algorithms = algorithmsIn(root);
    const bool raspberryPi = std::any_of(algorithms.begin(), algorithms.end(),
                                         [](const Node *each) { return isRaspberryPi(*each); });
    const Node *version = root.find("version");
    if (version && version->number() >= (raspberryPi ? 3 : 2))
        version->refuse("is " + version->scalar + ", which is newer than this release can read");

    // An algorithm that comes twice is read once, so a long file cannot make this slow.
    Algorithms active;
    std::set<std::string> seen;
    for (const Node *algorithm : algorithms) {
        const Node *enabled = algorithm->find("enabled");
        if ((!enabled || enabled->scalar != "false") && seen.insert(algorithm->key).second)
            active.push_back(algorithm);
    }
    const std::string fileName = path.substr(path.rfind('/') + 1);
    Tuning tuning = raspberryPi ? readRaspberryPi(active) : readLibcamera(active, fileName);
    readWhiteLevel(root, tuning);
    tuning.path = path;
    return tuning;
}

} // namespace

void skip(const Node &algorithm, std::initializer_list<std::string_view> harmless, Tuning &tuning)
{
    const bool known = std::find(harmless.begin(), harmless.end(), algorithm.key) != harmless.end();
    (known ? tuning.unneeded : tuning.unusable).push_back(algorithm.key);
}

double numberIn(const Node &node, Range range)
{
    const double number = node.number();
    if (number < range.lowest || number > range.highest) {
        std::ostringstream problem;
        problem << "is " << node.scalar << ", and must be from " << range.lowest << " to "
                << range.highest;
        node.refuse(problem.str());
    }
    return number;
}

double numberOr(const Node &mapping, const char *key, Range range, double fallback)
{
    const Node *node = mapping.find(key);
    return node ? numberIn(*node, range) : fallback;
}

std::vector<double> numbersIn(const Node &list, Range range, size_t count)
{
    std::vector<double> numbers = list.numbers();
    if (numbers.size() != count) {
        list.refuse("has " + std::to_string(numbers.size()) + " numbers, and needs " +
                    std::to_string(count));
    }
    for (const Node &each : list.children)
        numberIn(each, range);
    return numbers;
}

void readCorrections(const Node &algorithm, Tuning &tuning)
{
    tuning.corrections = readByTemperature(algorithm.find("ccms"), [](const Node &entry) {
        ColorCorrection correction;
        const std::vector<double> numbers = numbersIn(entry.at("ccm"), kMatrixEntries, 9);
        std::copy(numbers.begin(), numbers.end(), correction.matrix.begin());
        if (const Node *list = entry.find("offsets")) {
            const std::vector<double> offsets = numbersIn(*list, {-kOffsetScale, kOffsetScale}, 3);
            std::transform(offsets.begin(), offsets.end(), correction.offsets.begin(),
                           [](double offset) { return offset / kOffsetScale; });
        }
        return correction;
    });
}

void setGamma(Tuning &tuning, const std::function<double(double)> &encode)
{
    std::vector<uint16_t> table(chain::kFullScale + 1);
    for (int x = 0; x <= chain::kFullScale; x++)
        table[x] = static_cast<uint16_t>(std::min<long>(std::lround(encode(x)), UINT16_MAX));
    tuning.gamma = {chain::curveFromTable(table, false), chain::curveFromTable(table, true)};
}

Tuning parseTuning(std::string_view text)
{
    return parse(text, {});
}

Tuning loadTuning(const std::string &path)
try {
    return parse(files::readText(path), path);
} catch (const std::runtime_error &cause) {
    throw std::runtime_error("Cannot use the tuning file \"" + path + "\": " + cause.what());
}

} // namespace clvideo::tuning
