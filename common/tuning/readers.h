// SPDX-License-Identifier: LGPL-2.1-or-later
// The readers of each family of tuning files, and what they share. They throw std::runtime_error
// with a cause that names the key and the line.
#pragma once

#include "files/document.h"
#include "tuning/tuning.h"

#include <functional>

namespace clvideo::tuning {

using files::Node;

// These are the algorithms that a file has turned on. No name comes twice.
using Algorithms = std::vector<const Node *>;

// libcamera names a file after its sensor, so `fileName` may tell the black level.
Tuning readLibcamera(const Algorithms &algorithms, const std::string &fileName);
Tuning readRaspberryPi(const Algorithms &algorithms);

// Notes an algorithm that is not read. `harmless` has the names of those that leave colours as
// they are.
void skip(const Node &algorithm, std::initializer_list<std::string_view> harmless, Tuning &tuning);

struct Range {
    double lowest;
    double highest;
};
constexpr Range kTemperatures{1, 100000};
constexpr Range kSixteenBits{0, 65535};
constexpr Range kRatios{0.01, 100};

double numberIn(const Node &node, Range range);
// Returns `fallback` if the mapping lacks the key.
double numberOr(const Node &mapping, const char *key, Range range, double fallback);
// The list must have `count` numbers.
std::vector<double> numbersIn(const Node &list, Range range, size_t count);

template <typename Value>
void sortByTemperature(ByTemperature<Value> &values)
{
    std::stable_sort(values.begin(), values.end(),
                     [](const auto &a, const auto &b) { return a.first < b.first; });
}

// Reads a list of mappings that each have a temperature, `ct`. It calls read(const Node &) for each
// mapping's value. A list that is missing or blank gives no values.
template <typename Read>
auto readByTemperature(const Node *list, const Read &read)
{
    ByTemperature<decltype(read(*list))> values;
    if (!list)
        return values;
    if (list->kind != Node::Kind::Sequence && !(list->scalar.empty() && list->children.empty()))
        list->refuse("is not a list");
    for (const Node &entry : list->children) {
        const double temperature = numberIn(entry.at("ct"), kTemperatures);
        values.emplace_back(temperature, read(entry));
    }
    sortByTemperature(values);
    return values;
}

// Both families write their matrices alike.
void readCorrections(const Node &algorithm, Tuning &tuning);

// Sets the gamma curve from encode(linear). Both values are from 0 to 65535.
void setGamma(Tuning &tuning, const std::function<double(double)> &encode);

} // namespace clvideo::tuning
