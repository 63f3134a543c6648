// SPDX-License-Identifier: LGPL-2.1-or-later
// These types hold GStreamer's objects and locks for a scope.
#pragma once

#include <gst/gst.h>

#include <memory>
#include <type_traits>

namespace clvideo {

struct Release {
    void operator()(GstBuffer *buffer) const { gst_buffer_unref(buffer); }
    void operator()(GstCaps *caps) const { gst_caps_unref(caps); }
    void operator()(GstContext *context) const { gst_context_unref(context); }
    void operator()(GstEvent *event) const { gst_event_unref(event); }
    void operator()(GstMemory *memory) const { gst_memory_unref(memory); }
    void operator()(GstMessage *message) const { gst_message_unref(message); }
    void operator()(GstQuery *query) const { gst_query_unref(query); }
    void operator()(GstSample *sample) const { gst_sample_unref(sample); }
    void operator()(GstStructure *structure) const { gst_structure_free(structure); }
    void operator()(GstIterator *iterator) const { gst_iterator_free(iterator); }
    void operator()(GError *error) const { g_error_free(error); }
    void operator()(gchar *text) const { g_free(text); }

    void operator()(GstAllocator *allocator) const { gst_object_unref(allocator); }
    void operator()(GstBufferPool *pool) const { gst_object_unref(pool); }
    void operator()(GstBus *bus) const { gst_object_unref(bus); }
    void operator()(GstElement *element) const { gst_object_unref(element); }
    void operator()(GstObject *object) const { gst_object_unref(object); }
    void operator()(GstPad *pad) const { gst_object_unref(pad); }
};

// A Ref owns one reference. Its constructor takes over the caller's reference.
template <typename T>
using Ref = std::unique_ptr<T, Release>;

// Takes a new reference to a GstObject.
template <typename T>
Ref<T> share(T *object)
{
    return Ref<T>(static_cast<T *>(gst_object_ref(object)));
}

class ObjectLock {
public:
    explicit ObjectLock(gpointer object) : object_(GST_OBJECT_CAST(object))
    {
        GST_OBJECT_LOCK(object_);
    }
    ObjectLock(const ObjectLock &) = delete;
    ObjectLock &operator=(const ObjectLock &) = delete;
    ~ObjectLock() { GST_OBJECT_UNLOCK(object_); }

private:
    GstObject *object_;
};

} // namespace clvideo
