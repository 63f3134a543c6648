// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions read and write properties that are arrays of numbers.
#pragma once

#include "image/image.h"

#include <gst/gst.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace clvideo {

// The array may mix integers and doubles. Returns nullopt if an entry is not a number.
inline std::optional<std::vector<double>> numbersIn(const GValue *array)
{
    std::vector<double> numbers;
    for (guint index = 0; index < gst_value_array_get_size(array); index++) {
        GValue number = G_VALUE_INIT;
        if (!g_value_transform(gst_value_array_get_value(array, index),
                               g_value_init(&number, G_TYPE_DOUBLE)))
            return std::nullopt;
        numbers.push_back(g_value_get_double(&number));
    }
    return numbers;
}

template <typename Numbers>
void appendNumbers(GValue *array, const Numbers &numbers)
{
    for (const double each : numbers) {
        GValue number = G_VALUE_INIT;
        g_value_set_double(g_value_init(&number, G_TYPE_DOUBLE), each);
        gst_value_array_append_and_take_value(array, &number);
    }
}

// Reads <x,y,width,height> into `rect`. No numbers, or four zeros, mean no rectangle. Returns
// false, and changes nothing, if the array is anything else or has a negative size.
inline bool readRect(const GValue *array, std::optional<Rect> &rect)
{
    const std::vector<double> numbers = numbersIn(array).value_or(std::vector<double>{NAN});
    const auto usable = [](double number) { return std::abs(number) <= G_MAXINT; };
    if (!numbers.empty() && (numbers.size() != 4 || numbers[2] < 0 || numbers[3] < 0 ||
                             !std::all_of(numbers.begin(), numbers.end(), usable)))
        return false;
    const auto at = [&](size_t index) { return static_cast<int>(std::lround(numbers[index])); };
    rect.reset();
    if (std::any_of(numbers.begin(), numbers.end(), [](double number) { return number != 0; }))
        rect = Rect{at(0), at(1), at(2), at(3)};
    return true;
}

// Returns the warning for an array that readRect() has refused.
inline std::string badRectText(const std::string &property, const GValue *array)
{
    return property +
           " takes four numbers, <x,y,width,height>, with no negative size, or none for the whole "
           "frame. These " +
           std::to_string(gst_value_array_get_size(array)) + " values are ignored";
}

// Returns the warning for a crop that shares no pixel with the picture.
inline std::string missedCropText(const Rect &crop, const Rect &picture)
{
    using std::to_string;
    const std::string fault = crop.empty() ? "has no area"
                                           : "misses the frame of " + to_string(picture.width) +
                                                 "x" + to_string(picture.height);
    return "The crop <" + to_string(crop.x) + "," + to_string(crop.y) + "," +
           to_string(crop.width) + "," + to_string(crop.height) + "> " + fault +
           ", so the output shows only the background";
}

inline void appendRect(GValue *array, const std::optional<Rect> &rect)
{
    if (!rect)
        return;
    for (const int each : {rect->x, rect->y, rect->width, rect->height}) {
        GValue number = G_VALUE_INIT;
        g_value_set_int(g_value_init(&number, G_TYPE_INT), each);
        gst_value_array_append_and_take_value(array, &number);
    }
}

} // namespace clvideo
