// SPDX-License-Identifier: LGPL-2.1-or-later
// The elements use these helpers to define their properties.
#pragma once

#include "base/messages.h"
#include "base/ref.h"

#include <utility>

namespace clvideo {

// Sets the field and returns whether it changed. Applications often set the same value repeatedly.
template <typename Field, typename Value>
bool change(Field &field, Value value)
{
    const auto next = static_cast<Field>(value);
    return std::exchange(field, next) != next;
}

constexpr GParamFlags paramFlags(unsigned flags)
{
    return static_cast<GParamFlags>(flags | G_PARAM_STATIC_STRINGS);
}

constexpr GParamFlags kAnyState = paramFlags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING);
constexpr GParamFlags kUpToReady = paramFlags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_READY);

// Returns the GType for a C++ enum. `values` must have static storage and end in a row of zeros.
template <typename Enum>
GType enumType(const char *name, const GEnumValue *values)
{
    static const GType type = g_enum_register_static(name, values);
    return type;
}

template <typename Enum>
constexpr GEnumValue enumValue(Enum value, const char *nick, const char *description)
{
    return {static_cast<gint>(value), description, nick};
}

// Sets a kUpToReady string property, or posts a warning if the element is past READY.
inline void setWhileStopped(gpointer element, std::string &field, const GValue *value,
                            const GParamSpec *spec)
{
    {
        const ObjectLock lock(element);
        if (GST_STATE(element) <= GST_STATE_READY && GST_STATE_NEXT(element) <= GST_STATE_READY) {
            const gchar *text = g_value_get_string(value);
            field = text ? text : "";
            return;
        }
    }
    postWarning(element, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
                std::string("The ") + spec->name + " property changes only in NULL or READY");
}

} // namespace clvideo
