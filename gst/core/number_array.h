// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions read and write properties that are arrays of numbers.
#pragma once

#include <gst/gst.h>

#include <optional>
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

} // namespace clvideo
