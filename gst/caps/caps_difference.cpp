// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/caps_difference.h"

#include "caps/caps_forms.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace clvideo {
namespace {

constexpr size_t kLongestField = 100;
constexpr guint kMostAlternatives = 3;

using Fields = std::vector<std::string>;

// What keeps two structures apart.
struct Gap {
    auto size() const { return std::tuple(mediaType, features, fields.size()); }
    bool operator==(const Gap &other) const
    {
        return size() == other.size() && fields == other.fields;
    }

    bool mediaType = false;
    bool features = false;
    Fields fields;
};

struct Pair {
    guint first;
    guint second;
    Gap gap;
};

Fields fieldsOf(const GstStructure *structure)
{
    Fields fields(gst_structure_n_fields(structure));
    for (guint index = 0; index < fields.size(); index++)
        fields[index] = gst_structure_nth_field_name(structure, index);
    return fields;
}

// Returns one structure of the caps, with only these fields.
Ref<GstCaps> excerptOf(const GstCaps *caps, guint index, const Fields &fields, bool features)
{
    Ref<GstCaps> excerpt(gst_caps_copy_nth(caps, index));
    GstStructure *structure = gst_caps_get_structure(excerpt.get(), 0);
    for (const std::string &field : fieldsOf(structure)) {
        if (std::find(fields.begin(), fields.end(), field) == fields.end())
            gst_structure_remove_field(structure, field.c_str());
    }
    if (!features)
        gst_caps_set_features(excerpt.get(), 0, nullptr);
    return excerpt;
}

Gap gapBetween(const GstCaps *first, guint firstIndex, const GstCaps *second, guint secondIndex)
{
    const GstStructure *one = gst_caps_get_structure(first, firstIndex);
    const GstStructure *other = gst_caps_get_structure(second, secondIndex);
    Gap gap;
    gap.mediaType = !gst_structure_has_name(one, gst_structure_get_name(other));
    if (gap.mediaType)
        return gap;
    gap.features = !gst_caps_can_intersect(excerptOf(first, firstIndex, {}, true).get(),
                                           excerptOf(second, secondIndex, {}, true).get());
    for (const std::string &field : fieldsOf(one)) {
        const GValue *value = gst_structure_get_value(other, field.c_str());
        if (value &&
            !gst_value_intersect(nullptr, gst_structure_get_value(one, field.c_str()), value))
            gap.fields.push_back(field);
    }
    return gap;
}

// Returns a text such as ", width=(int)320".
std::string fieldText(const GstCaps *single, const std::string &field)
{
    const std::string whole = textOf(excerptOf(single, 0, {field}, false).get());
    std::string text = whole.substr(whole.find(','));
    if (text.size() <= kLongestField)
        return text;
    const size_t lastItem = text.rfind(", ", kLongestField);
    return lastItem > 0 ? text.substr(0, lastItem) + ", ... }"
                        : text.substr(0, kLongestField) + "...";
}

std::string shortTextOf(const GstCaps *caps)
{
    const guint count = gst_caps_get_size(caps);
    if (count == 0)
        return gst_caps_is_any(caps) ? "anything" : "nothing";
    std::string text;
    for (guint index = 0; index < std::min(count, kMostAlternatives); index++) {
        const Ref<GstCaps> single(gst_caps_copy_nth(caps, index));
        text += (index == 0 ? "" : " or ") + textOf(excerptOf(caps, index, {}, true).get());
        for (const std::string &field : fieldsOf(gst_caps_get_structure(caps, index)))
            text += fieldText(single.get(), field);
    }
    return count > kMostAlternatives ? text + " or others" : text;
}

// Joins the excerpts of one side's structures in all the pairs that are like the nearest.
std::string describeSide(const GstCaps *caps, guint Pair::*side, const std::vector<Pair> &pairs,
                         const Pair &nearest)
{
    const Gap &gap = nearest.gap;
    Ref<GstCaps> all(gst_caps_new_empty());
    const auto add = [&](guint index, const Fields &fields) {
        all.reset(
            gst_caps_merge(all.release(), excerptOf(caps, index, fields, gap.features).release()));
    };
    for (const Pair &pair : pairs) {
        if (pair.gap == gap)
            add(pair.*side, gap.fields);
    }
    // A list of formats would look complete without the other media types.
    if (std::find(gap.fields.begin(), gap.fields.end(), "format") != gap.fields.end()) {
        const gchar *mediaType =
            gst_structure_get_name(gst_caps_get_structure(caps, nearest.*side));
        for (guint index = 0; index < gst_caps_get_size(caps); index++) {
            if (!gst_structure_has_name(gst_caps_get_structure(caps, index), mediaType))
                add(index, {});
        }
    }
    all.reset(gst_caps_simplify(all.release()));
    return shortTextOf(all.get());
}

} // namespace

CapsDifference differenceOf(const GstCaps *first, const GstCaps *second)
{
    std::vector<Pair> pairs;
    for (guint one = 0; one < gst_caps_get_size(first); one++) {
        for (guint other = 0; other < gst_caps_get_size(second); other++)
            pairs.push_back({one, other, gapBetween(first, one, second, other)});
    }
    if (pairs.empty())
        return {outlineOf(first), outlineOf(second)};

    const Pair &nearest =
        *std::min_element(pairs.begin(), pairs.end(),
                          [](const Pair &a, const Pair &b) { return a.gap.size() < b.gap.size(); });
    if (nearest.gap == Gap{}) {
        return {shortTextOf(Ref<GstCaps>(gst_caps_copy_nth(first, nearest.first)).get()),
                shortTextOf(Ref<GstCaps>(gst_caps_copy_nth(second, nearest.second)).get())};
    }
    return {describeSide(first, &Pair::first, pairs, nearest),
            describeSide(second, &Pair::second, pairs, nearest)};
}

std::string outlineOf(const GstCaps *caps)
{
    if (gst_caps_get_size(caps) == 0)
        return shortTextOf(caps);
    return shortTextOf(excerptOf(caps, 0, {"format", "width", "height"}, true).get());
}

} // namespace clvideo
