// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions convert between GValues and the types that settings have.
#pragma once

#include "image/image.h"

#include <gst/gst.h>

#include <cmath>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace clvideo {

// The array may mix integers and doubles. An entry that is not a number gives NaN.
inline std::vector<double> numbersIn(const GValue *array)
{
    std::vector<double> numbers;
    for (guint index = 0; index < gst_value_array_get_size(array); index++) {
        GValue number = G_VALUE_INIT;
        const bool converts = g_value_transform(gst_value_array_get_value(array, index),
                                                g_value_init(&number, G_TYPE_DOUBLE));
        numbers.push_back(converts ? g_value_get_double(&number) : NAN);
    }
    return numbers;
}

// Returns the value as a number, an enum, a string or a list of numbers. A null string is empty.
template <typename T>
T valueAs(const GValue *value)
{
    if constexpr (std::is_same_v<T, std::string>)
        return g_value_get_string(value) ? g_value_get_string(value) : "";
    else if constexpr (std::is_same_v<T, std::vector<double>>)
        return numbersIn(value);
    else if constexpr (std::is_same_v<T, bool>)
        return g_value_get_boolean(value);
    else if constexpr (std::is_floating_point_v<T>)
        return g_value_get_double(value);
    else if (G_VALUE_HOLDS_ENUM(value))
        return static_cast<T>(g_value_get_enum(value));
    else if (G_VALUE_HOLDS_INT(value))
        return static_cast<T>(g_value_get_int(value));
    else
        return static_cast<T>(g_value_get_uint(value));
}

// Sets a GValue that has its type already. A container of ints, doubles, strings or rectangles
// fills an array.
template <typename T>
void setValue(GValue *value, const T &from)
{
    if constexpr (std::is_same_v<T, std::string>) {
        g_value_set_string(value, from.c_str());
    } else if constexpr (std::is_same_v<T, std::optional<Rect>>) {
        if (from)
            setValue(value, *from);
    } else if constexpr (std::is_same_v<T, Rect>) {
        setValue(value, std::array{from.x, from.y, from.width, from.height});
    } else if constexpr (std::is_class_v<T>) {
        using Item = typename T::value_type;
        for (const Item &item : from) {
            GValue entry = G_VALUE_INIT;
            g_value_init(&entry, std::is_integral_v<Item>         ? G_TYPE_INT
                                 : std::is_floating_point_v<Item> ? G_TYPE_DOUBLE
                                 : std::is_same_v<Item, Rect>     ? GST_TYPE_ARRAY
                                                                  : G_TYPE_STRING);
            setValue(&entry, item);
            gst_value_array_append_and_take_value(value, &entry);
        }
    } else if constexpr (std::is_same_v<T, bool>) {
        g_value_set_boolean(value, from);
    } else if constexpr (std::is_floating_point_v<T>) {
        g_value_set_double(value, from);
    } else if (G_VALUE_HOLDS_ENUM(value)) {
        g_value_set_enum(value, static_cast<gint>(from));
    } else if (G_VALUE_HOLDS_INT(value)) {
        g_value_set_int(value, static_cast<gint>(from));
    } else {
        g_value_set_uint(value, static_cast<guint>(from));
    }
}

// Sets a structure's field to an array.
template <typename Numbers>
void setNumbers(GstStructure *structure, const char *field, const Numbers &numbers)
{
    GValue array = G_VALUE_INIT;
    setValue(g_value_init(&array, GST_TYPE_ARRAY), numbers);
    gst_structure_take_value(structure, field, &array);
}

} // namespace clvideo
