// SPDX-License-Identifier: LGPL-2.1-or-later
// GStreamer 1.14 declares its tracer API only if this macro is defined.
#define GST_USE_UNSTABLE_API

#include "base/tracer.h"

#include "base/trace.h"

#include <atomic>

struct GstClVideoTracer {
    GstTracer parent;
};

struct GstClVideoTracerClass {
    GstTracerClass parent;
};

G_DEFINE_TYPE(GstClVideoTracer, gst_clvideo_tracer, GST_TYPE_TRACER)

namespace {

using namespace clvideo::trace;

// These records live as long as the class, as in GStreamer's own tracers.
GstTracerRecord *frameRecord;
GstTracerRecord *downloadRecord;
GstTracerRecord *mapRecord;
// This is the time at which GStreamer's tracer clock started. Only a tracer hook can find it out.
std::atomic<Clock::time_point> epoch{Clock::time_point()};

guint64 nanoseconds(Duration time)
{
    return static_cast<guint64>(time.count());
}

class Logger final : public Listener {
public:
    void frame(const Label &label, bool onDevice, const Stages &stages, Duration total) override
    {
        gst_tracer_record_log(frameRecord, label.element, onDevice ? "opencl" : "cpu",
                              guint64{label.timestamp}, nanoseconds(label.start - epoch.load()),
                              nanoseconds(stages.upload), nanoseconds(stages.kernel),
                              nanoseconds(total));
    }

    void fetch(const Label &label, bool moved, Duration time) override
    {
        gst_tracer_record_log(moved ? downloadRecord : mapRecord, label.element,
                              guint64{label.timestamp}, nanoseconds(label.start - epoch.load()),
                              nanoseconds(time));
    }
};

void onNewElement(GObject * /*tracer*/, GstClockTime now, GstElement * /*element*/)
{
    Clock::time_point unknown;
    epoch.compare_exchange_strong(unknown, Clock::now() - Duration(now));
}

GstStructure *value(GType type, const char *description)
{
    return gst_structure_new("value", "type", G_TYPE_GTYPE, type, "description", G_TYPE_STRING,
                             description, nullptr);
}

// `fields` holds three arguments for each field: its name, GST_TYPE_STRUCTURE and a GstStructure.
template <typename... Fields>
GstTracerRecord *newRecord(const char *name, Fields... fields)
{
    GstStructure *element =
        gst_structure_new("scope", "type", G_TYPE_GTYPE, G_TYPE_STRING, "related-to",
                          GST_TYPE_TRACER_VALUE_SCOPE, GST_TRACER_VALUE_SCOPE_ELEMENT, nullptr);
    GstTracerRecord *record =
        gst_tracer_record_new(name, "element", GST_TYPE_STRUCTURE, element, fields..., nullptr);
    GST_OBJECT_FLAG_SET(record, GST_OBJECT_FLAG_MAY_BE_LEAKED);
    return record;
}

#define COUNT(name, description) name, GST_TYPE_STRUCTURE, value(G_TYPE_UINT64, description)
#define TIMESTAMPS COUNT("pts", "The frame's timestamp"), COUNT("ts", "When the work began")

void finalize(GObject *object)
{
    listen(nullptr);
    G_OBJECT_CLASS(gst_clvideo_tracer_parent_class)->finalize(object);
}

} // namespace

static void gst_clvideo_tracer_class_init(GstClVideoTracerClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    frameRecord = newRecord("clvideo-frame.class", "backend", GST_TYPE_STRUCTURE,
                            value(G_TYPE_STRING, "cpu or opencl"), TIMESTAMPS,
                            COUNT("upload", "Nanoseconds to bring the frame to the device"),
                            COUNT("kernel", "Nanoseconds in kernels, or in the CPU's own code"),
                            COUNT("total", "Nanoseconds from input to push"));
    downloadRecord = newRecord("clvideo-download.class", TIMESTAMPS,
                               COUNT("time", "Nanoseconds to copy the result to the host"));
    mapRecord = newRecord("clvideo-map.class", TIMESTAMPS,
                          COUNT("time", "Nanoseconds to hand the host a result in shared RAM"));
}

static void gst_clvideo_tracer_init(GstClVideoTracer *self)
{
    gst_tracing_register_hook(&self->parent, "element-new", G_CALLBACK(onNewElement));
    listen(std::make_shared<Logger>());
}
