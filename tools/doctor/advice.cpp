// SPDX-License-Identifier: LGPL-2.1-or-later
#include "advice.h"

#include "base/ref.h"
#include "elements/elements.h"

#include <array>

namespace clvideo::doctor {
namespace {

// Returns whether a setting of the form NAME=VALUE is in force.
bool hasSetting(GstElement *element, const std::string &setting)
{
    const size_t sign = setting.find('=');
    const GParamSpec *spec =
        g_object_class_find_property(G_OBJECT_GET_CLASS(element), setting.substr(0, sign).c_str());
    if (!spec || sign == std::string::npos)
        return false;
    std::array<GValue, 2> values{};
    for (GValue &value : values)
        g_value_init(&value, spec->value_type);
    g_object_get_property(G_OBJECT(element), spec->name, values.data());
    const bool same = gst_value_deserialize(&values[1], &setting[sign + 1]) &&
                      gst_value_compare(values.data(), &values[1]) == GST_VALUE_EQUAL;
    for (GValue &value : values)
        g_value_unset(&value);
    return same;
}

} // namespace

std::string settingAdviceFor(GstElement *element)
{
    const ElementInfo *info = findElement(GST_OBJECT_NAME(gst_element_get_factory(element)));
    if (!info)
        return "";
    if (hasSetting(element, "backend=opencl") || hasSetting(element, "backend=offload"))
        return "backend=auto, which takes the CPU where that is faster";
    GstStructure *stats = nullptr;
    g_object_get(element, "stats", &stats, nullptr);
    const Ref<GstStructure> owned(stats);
    const gchar *plan = gst_structure_get_string(stats, "plan");
    for (const auto &[inPlan, setting, effect, inPlaceOf] : info->savings) {
        if (g_regex_match_simple(inPlan, plan ? plan : "", {}, {}) &&
            !hasSetting(element, setting) && (!inPlaceOf || hasSetting(element, inPlaceOf)))
            return setting + std::string(", which ") + effect;
    }
    return "";
}

} // namespace clvideo::doctor
