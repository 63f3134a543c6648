// SPDX-License-Identifier: LGPL-2.1-or-later
// Each property is described once, with its specification, its getter and its setter together.
#pragma once

#include "base/settings.h"
#include "base/values.h"

#include <functional>
#include <mutex>
#include <stdexcept>

namespace clvideo {

constexpr GParamFlags paramFlags(unsigned flags)
{
    return static_cast<GParamFlags>(flags | G_PARAM_STATIC_STRINGS);
}

constexpr GParamFlags kAnyState = paramFlags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING);
constexpr GParamFlags kControllable = paramFlags(kAnyState | GST_PARAM_CONTROLLABLE);
// In a later state, such a property keeps its value and posts a warning.
constexpr GParamFlags kUpToReady = paramFlags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_READY);

// A setter throws this to refuse a value. The text becomes a warning.
struct BadSetting : std::invalid_argument {
    using invalid_argument::invalid_argument;
};

// Returns a refusal that states the rule, and that the array's values are ignored.
BadSetting badArray(const std::string &rule, const GValue *array);

// Returns nothing unless the numbers are an x, a y, a width and a height that ints can hold.
std::optional<Rect> rectOf(const std::vector<double> &numbers);
// Reads <x,y,width,height>. No numbers, or four zeros, mean no rectangle. Throws BadSetting.
std::optional<Rect> rectIn(const GValue *array, const std::string &property);

struct EnumValue : GEnumValue {
    template <typename Enum>
    EnumValue(Enum number, const char *nick, const char *description)
        : GEnumValue{static_cast<gint>(number), description, nick}
    {
    }
};

// Registers the type, unless another class has done so. The strings must have static storage.
GType enumType(const char *name, const std::vector<EnumValue> &values);

// These return the specification of a property that may change in any state.
template <typename Enum>
GParamSpec *enumSpec(const char *name, const char *nick, const char *blurb, Enum initial,
                     GType type, GParamFlags flags = kAnyState)
{
    return g_param_spec_enum(name, nick, blurb, type, static_cast<gint>(initial), flags);
}
GParamSpec *numbersSpec(const char *name, const char *nick, const char *blurb);

// Installs a property whose functions do their own locking. They may throw.
void installProperty(gpointer klass, GParamSpec *spec, std::function<void(GObject *, GValue *)> get,
                     std::function<void(GObject *, const GValue *)> set = {});

// The types are those of the result, and then of the handler's arguments after the element.
template <typename Handler, typename... Types>
void addAction(GstElementClass *klass, const char *name, Handler handler, GType result,
               Types... arguments)
{
    g_signal_new_class_handler(name, G_TYPE_FROM_CLASS(klass),
                               static_cast<GSignalFlags>(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION),
                               G_CALLBACK(+handler), nullptr, nullptr, nullptr, result,
                               sizeof...(arguments), arguments...);
}

// Installs the properties whose values are in one group of latched settings.
template <typename Values>
class Properties {
public:
    using Find = std::function<Latched<Values> &(GObject *element)>;

    Properties(gpointer klass, Find find) : klass_(klass), find_(std::move(find)) {}

    // get(const Values &) returns the value. set(Values &, const GValue *) runs under the lock.
    template <typename Get, typename Set>
    void add(GParamSpec *spec, Get get, Set set) const
    {
        installProperty(
            klass_, spec,
            [find = find_, get](GObject *element, GValue *value) {
                setValue(value, std::invoke(get, find(element).latest()));
            },
            [find = find_, set](GObject *element, const GValue *value) {
                find(element).edit([&](Values &values) { set(values, value); });
            });
    }

    // Adds a property that is simply a member, of Values or of one of its bases.
    template <typename Field, typename Base>
    void add(GParamSpec *spec, Field Base::*field) const
    {
        add(spec, field, [=](Values &values, const GValue *value) {
            if constexpr (std::is_same_v<Field, std::optional<Rect>>)
                values.*field = rectIn(value, spec->name);
            else
                values.*field = valueAs<Field>(value);
        });
    }

    // These add a member that may change in any state. Its default is the one that Values gives it.
    template <typename Member>
    void addBoolean(const char *name, const char *nick, const char *blurb, Member member) const
    {
        add(g_param_spec_boolean(name, nick, blurb, Values().*member, kAnyState), member);
    }

    template <typename Member>
    void addUint(const char *name, const char *nick, const char *blurb, guint least, guint most,
                 Member member) const
    {
        add(g_param_spec_uint(name, nick, blurb, least, most, Values().*member, kAnyState), member);
    }

    template <typename Member>
    void addDouble(const char *name, const char *nick, const char *blurb, double least, double most,
                   Member member, GParamFlags flags = kAnyState) const
    {
        add(g_param_spec_double(name, nick, blurb, least, most, Values().*member, flags), member);
    }

private:
    gpointer klass_;
    Find find_;
};

// A property that names a file. A stopped element reads the file when it starts, and a running one
// reads it at once. Any thread may use it, and no frame waits for it.
class FileProperty {
public:
    // Puts the file to use, or returns the reason why it cannot.
    using Load = std::function<std::string(const std::string &path)>;

    explicit FileProperty(Load load) : load_(std::move(load)) {}

    std::string path() const;
    // Returns the reason if the file cannot be used. The old path then stays.
    std::string set(const std::string &path);
    // Posts an error and returns false if the file cannot be used.
    bool start(GstElement *element);
    void stop();

private:
    const Load load_;
    mutable std::mutex mutex_;
    std::string path_;
    bool started_ = false;
};

} // namespace clvideo
