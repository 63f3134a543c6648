// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/detection_message.h"

namespace clvideo {

void setBoxFields(GstStructure *structure, const Rect &box)
{
    gst_structure_set(structure, "x", G_TYPE_UINT, box.x, "y", G_TYPE_UINT, box.y, "width",
                      G_TYPE_UINT, box.width, "height", G_TYPE_UINT, box.height, nullptr);
}

void setStructures(GstStructure *structure, const char *field,
                   std::vector<Ref<GstStructure>> entries)
{
    GValue array = G_VALUE_INIT;
    g_value_init(&array, GST_TYPE_ARRAY);
    for (Ref<GstStructure> &entry : entries) {
        GValue value = G_VALUE_INIT;
        g_value_take_boxed(g_value_init(&value, GST_TYPE_STRUCTURE), entry.release());
        gst_value_array_append_and_take_value(&array, &value);
    }
    gst_structure_take_value(structure, field, &array);
}

DetectionMessage::DetectionMessage(GstBaseTransform *element, const char *name,
                                   const GstBuffer *frame, bool truncated)
    : element_(GST_ELEMENT(element))
{
    const GstSegment *segment = &element->segment;
    const GstClockTime time = GST_BUFFER_PTS(frame);
    const bool timed = segment->format == GST_FORMAT_TIME && GST_CLOCK_TIME_IS_VALID(time);
    const GstClockTime runningTime =
        timed ? gst_segment_to_running_time(segment, GST_FORMAT_TIME, time) : GST_CLOCK_TIME_NONE;
    const GstClockTime streamTime =
        timed ? gst_segment_to_stream_time(segment, GST_FORMAT_TIME, time) : GST_CLOCK_TIME_NONE;
    fields_.reset(gst_structure_new(name, "timestamp", G_TYPE_UINT64, time, "running-time",
                                    G_TYPE_UINT64, runningTime, "stream-time", G_TYPE_UINT64,
                                    streamTime, "truncated", G_TYPE_BOOLEAN, gboolean{truncated},
                                    nullptr));
}

void DetectionMessage::post(const char *arrayName, std::vector<Ref<GstStructure>> entries) &&
{
    setStructures(fields_.get(), arrayName, std::move(entries));
    gst_element_post_message(element_,
                             gst_message_new_element(GST_OBJECT(element_), fields_.release()));
}

} // namespace clvideo
