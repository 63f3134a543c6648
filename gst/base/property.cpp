// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/property.h"

#include "base/element_core.h"
#include "base/messages.h"

#include <algorithm>
#include <list>

namespace clvideo {
namespace {

struct Accessors {
    std::function<void(GObject *, GValue *)> get;
    std::function<void(GObject *, const GValue *)> set;
};

GQuark accessorsKey()
{
    static const GQuark key = g_quark_from_static_string("clvideo-accessors");
    return key;
}

const Accessors &accessorsOf(GParamSpec *spec)
{
    return *static_cast<Accessors *>(g_param_spec_get_qdata(spec, accessorsKey()));
}

bool isPastReady(GObject *element)
{
    const ObjectLock lock(element);
    return GST_STATE(element) > GST_STATE_READY || GST_STATE_NEXT(element) > GST_STATE_READY;
}

// Messages about a pad's property come from its element. A pad that has been released has none.
Ref<GstElement> elementOf(GObject *owner)
{
    return GST_IS_PAD(owner) ? Ref<GstElement>(gst_pad_get_parent_element(GST_PAD(owner)))
                             : share(GST_ELEMENT(owner));
}

template <typename Body>
void reportingFaults(GObject *owner, const Body &body) noexcept
try {
    body();
} catch (const std::exception &error) {
    const Ref<GstElement> element = elementOf(owner);
    if (element && dynamic_cast<const BadSetting *>(&error))
        guarded(element.get(), [&] { ElementCore::of(element.get()).warn(error.what()); });
    else if (element)
        postException(element.get(), error);
}

void getProperty(GObject *owner, guint /*id*/, GValue *value, GParamSpec *spec)
{
    reportingFaults(owner, [&] { accessorsOf(spec).get(owner, value); });
}

void setProperty(GObject *owner, guint /*id*/, const GValue *value, GParamSpec *spec)
{
    reportingFaults(owner, [&] {
        if ((spec->flags & GST_PARAM_MUTABLE_READY) && isPastReady(owner))
            postBadSetting(owner, std::string("The ") + spec->name +
                                      " property changes only in NULL or READY");
        else
            accessorsOf(spec).set(owner, value);
    });
}

} // namespace

BadSetting badArray(const std::string &rule, const GValue *array)
{
    const guint count = gst_value_array_get_size(array);
    return BadSetting(rule + (count == 1
                                  ? ". This one value is ignored"
                                  : ". These " + std::to_string(count) + " values are ignored"));
}

std::optional<Rect> rectOf(const std::vector<double> &numbers)
{
    const auto usable = [](double number) { return std::abs(number) <= G_MAXINT; };
    if (numbers.size() != 4 || !std::all_of(numbers.begin(), numbers.end(), usable))
        return std::nullopt;
    const auto at = [&](size_t index) { return static_cast<int>(std::lround(numbers[index])); };
    return Rect{at(0), at(1), at(2), at(3)};
}

std::optional<Rect> rectIn(const GValue *array, const std::string &property)
{
    const std::vector<double> numbers = numbersIn(array);
    const std::optional<Rect> rect = rectOf(numbers);
    if (!numbers.empty() && (!rect || numbers[2] < 0 || numbers[3] < 0)) {
        throw badArray(property + " takes four numbers, <x,y,width,height>, with no negative size, "
                                  "or none for the whole frame",
                       array);
    }
    const auto isZero = [](double number) { return number == 0; };
    return std::all_of(numbers.begin(), numbers.end(), isZero) ? std::nullopt : rect;
}

GType enumType(const char *name, const std::vector<EnumValue> &values)
{
    if (const GType known = g_type_from_name(name))
        return known;
    // A type keeps its table for ever. The table ends in a row of zeros.
    static auto &tables = *new std::list<std::vector<GEnumValue>>;
    std::vector<GEnumValue> &table = tables.emplace_back(values.begin(), values.end());
    table.emplace_back();
    return g_enum_register_static(name, table.data());
}

GParamSpec *numbersSpec(const char *name, const char *nick, const char *blurb)
{
    // There is no element spec, because GStreamer 1.14 would then refuse integers.
    return gst_param_spec_array(name, nick, blurb, nullptr, kAnyState);
}

void installProperty(gpointer klass, GParamSpec *spec, std::function<void(GObject *, GValue *)> get,
                     std::function<void(GObject *, const GValue *)> set)
{
    // GLib initializes one class at a time. It needs ids, though we never look at them.
    static guint lastId = 0;
    G_OBJECT_CLASS(klass)->get_property = getProperty;
    G_OBJECT_CLASS(klass)->set_property = setProperty;
    g_param_spec_set_qdata(spec, accessorsKey(), new Accessors{std::move(get), std::move(set)});
    g_object_class_install_property(G_OBJECT_CLASS(klass), ++lastId, spec);
}

std::string FileProperty::path() const
{
    const std::lock_guard lock(mutex_);
    return path_;
}

std::string FileProperty::set(const std::string &path)
{
    const std::lock_guard lock(mutex_);
    std::string failure = started_ ? load_(path) : "";
    if (failure.empty())
        path_ = path;
    return failure;
}

bool FileProperty::start(GstElement *element)
{
    std::unique_lock lock(mutex_);
    const std::string failure = load_(path_);
    started_ = failure.empty();
    // A bus handler may react by setting another file at once.
    lock.unlock();
    if (!failure.empty())
        postError(element, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, failure.c_str());
    return failure.empty();
}

void FileProperty::stop()
{
    const std::lock_guard lock(mutex_);
    started_ = false;
}

} // namespace clvideo
