// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/orientation.h"

#include <array>

namespace clvideo {
namespace {

struct Direction {
    GstVideoOrientationMethod method;
    const char *tag;
    Orientation orientation;
};

constexpr const char *kUpright = "rotate-0";

// A tag's name gives the flip first, and then the clockwise rotation.
constexpr std::array<Direction, 8> kDirections = {{
    {GST_VIDEO_ORIENTATION_IDENTITY, kUpright, {false, false, false}},
    {GST_VIDEO_ORIENTATION_90R, "rotate-90", {true, true, false}},
    {GST_VIDEO_ORIENTATION_180, "rotate-180", {false, true, true}},
    {GST_VIDEO_ORIENTATION_90L, "rotate-270", {true, false, true}},
    {GST_VIDEO_ORIENTATION_HORIZ, "flip-rotate-0", {false, true, false}},
    {GST_VIDEO_ORIENTATION_UR_LL, "flip-rotate-90", {true, true, true}},
    {GST_VIDEO_ORIENTATION_VERT, "flip-rotate-180", {false, false, true}},
    {GST_VIDEO_ORIENTATION_UL_LR, "flip-rotate-270", {true, false, false}},
}};

const GstTagList *tagsOf(GstEvent *event)
{
    GstTagList *tags = nullptr;
    gst_event_parse_tag(event, &tags);
    return tags;
}

std::optional<Orientation> orientationIn(const GstTagList *tags)
{
    const gchar *text = nullptr;
    gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &text);
    for (const Direction &each : kDirections) {
        if (g_strcmp0(each.tag, text) == 0)
            return each.orientation;
    }
    return std::nullopt;
}

} // namespace

Orientation orientationOf(GstVideoOrientationMethod direction)
{
    for (const Direction &each : kDirections) {
        if (each.method == direction)
            return each.orientation;
    }
    return {};
}

Orientation OrientationTags::orientation() const
{
    return stream_.orientation.value_or(global_.orientation.value_or(Orientation{}));
}

void OrientationTags::noteStreamStart(GstEvent *event)
{
    const gchar *id = nullptr;
    gst_event_parse_stream_start(event, &id);
    if (id && streamId_ == id)
        return;
    streamId_ = id ? id : "";
    global_ = {};
    stream_ = {};
}

Ref<GstEvent> OrientationTags::noteTags(Ref<GstEvent> event, bool follows)
{
    const GstTagList *tags = tagsOf(event.get());
    Scope &scope = gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_GLOBAL ? global_ : stream_;
    scope = {std::move(event), orientationIn(tags)};
    return eventForDownstream(scope, follows);
}

void OrientationTags::updateDownstream(GstPad *srcpad, bool follows)
{
    // The stream's tag goes last, because some elements obey the last tag of either scope.
    for (Scope *scope : {&global_, &stream_}) {
        if (scope->orientation && scope->takenOff != follows)
            gst_pad_push_event(srcpad, eventForDownstream(*scope, follows).release());
    }
}

Ref<GstEvent> OrientationTags::eventForDownstream(Scope &scope, bool follows)
{
    scope.takenOff = follows;
    if (!follows || !scope.orientation) {
        downstreamHeardOfATurn_ |= scope.orientation && !scope.orientation->isIdentity();
        return Ref<GstEvent>(gst_event_ref(scope.event.get()));
    }

    GstTagList *rest = gst_tag_list_copy(tagsOf(scope.event.get()));
    gst_tag_list_remove_tag(rest, GST_TAG_IMAGE_ORIENTATION);
    // Sinks and older versions of videoflip keep a turn until a tag names another one.
    if (downstreamHeardOfATurn_)
        gst_tag_list_add(rest, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, kUpright, nullptr);
    Ref<GstEvent> replacement(gst_event_new_tag(rest));
    gst_event_set_seqnum(replacement.get(), gst_event_get_seqnum(scope.event.get()));
    return replacement;
}

} // namespace clvideo
