// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pipeline_hooks.h"

#include "base/ref.h"
#include "element_times.h"

#include <dlfcn.h>
#include <gst/base/base.h>
#include <pthread.h>

#include <cerrno>
#include <cstring>
#include <tuple>

namespace clvideo::doctor {
namespace {

constexpr const char *kKey = "clvideo-profile";

// A pad's own functions.
struct Originals {
    ElementTimes *element = nullptr;
    GstPadChainFunction chain = nullptr;
    GstPadChainListFunction chainList = nullptr;
    GstPadGetRangeFunction getRange = nullptr;
    GstPadEventFunction event = nullptr;
    GstPadEventFullFunction eventFull = nullptr;
    GstPadQueryFunction query = nullptr;
};

template <typename Data>
Data *dataOf(gpointer object)
{
    return static_cast<Data *>(g_object_get_data(G_OBJECT(object), kKey));
}

Buffers buffersIn(GstBuffer * /*buffer*/)
{
    return {1, 0};
}

Buffers buffersIn(GstBufferList *list)
{
    return {gst_buffer_list_length(list), 0};
}

Buffers buffersIn(guint64 /*offset*/, guint /*length*/, GstBuffer ** /*pulled*/)
{
    return {0, 1};
}

Buffers buffersIn(const void * /*eventOrQuery*/)
{
    return {};
}

template <auto Original, typename Result, typename... Arguments>
void wrap(Result (*&function)(GstPad *, GstObject *, Arguments...), Originals &originals)
{
    originals.*Original = function;
    if (!function)
        return;
    function = [](GstPad *pad, GstObject *parent, Arguments... arguments) noexcept {
        const Originals &own = *dataOf<Originals>(pad);
        const Call call(own.element, buffersIn(arguments...));
        return (own.*Original)(pad, parent, arguments...);
    };
}

void hookPad(GstElement *element, GstPad *pad) noexcept
{
    // An element may remove a pad and add it again.
    if (dataOf<Originals>(pad))
        return;
    auto *originals = g_new(Originals, 1);
    *originals = {dataOf<ElementTimes>(element)};
    g_object_set_data_full(G_OBJECT(pad), kKey, originals, g_free);
    addPad(originals->element, GST_PAD_IS_SINK(pad));
    if (GST_PAD_IS_SRC(pad)) {
        wrap<&Originals::getRange>(GST_PAD_GETRANGEFUNC(pad), *originals);
        return;
    }
    wrap<&Originals::chain>(GST_PAD_CHAINFUNC(pad), *originals);
    wrap<&Originals::chainList>(GST_PAD_CHAINLISTFUNC(pad), *originals);
    // An encoder drains on an event, and a queue makes a query wait for downstream.
    wrap<&Originals::event>(GST_PAD_EVENTFUNC(pad), *originals);
    wrap<&Originals::eventFull>(GST_PAD_EVENTFULLFUNC(pad), *originals);
    wrap<&Originals::query>(GST_PAD_QUERYFUNC(pad), *originals);
}

void hookElement(GstElement *element) noexcept
{
    GstElementFactory *factory = gst_element_get_factory(element);
    if (GST_IS_BIN(element) || dataOf<ElementTimes>(element))
        return;
    const bool ours =
        factory &&
        g_strcmp0(gst_plugin_feature_get_plugin_name(GST_PLUGIN_FEATURE(factory)), "clvideo") == 0;
    const char *kind =
        gst_element_class_get_metadata(GST_ELEMENT_GET_CLASS(element), GST_ELEMENT_METADATA_KLASS);
    const bool unpacedSink =
        GST_IS_BASE_SINK(element) && !gst_base_sink_get_sync(GST_BASE_SINK(element));
    g_object_set_data(
        G_OBJECT(element), kKey,
        addElement({Ref<gchar>(gst_element_get_name(element)).get(),
                    factory ? GST_OBJECT_NAME(factory) : G_OBJECT_TYPE_NAME(element), ours,
                    GST_IS_AGGREGATOR(element) || (kind && std::strstr(kind, "Decoder")),
                    unpacedSink}));
    g_signal_connect(element, "pad-added", G_CALLBACK(hookPad), nullptr);
    gst_element_foreach_pad(
        element,
        [](GstElement *parent, GstPad *pad, gpointer) -> gboolean {
            hookPad(parent, pad);
            return TRUE;
        },
        nullptr);
}

void onElementAdded(GstBin * /*pipeline*/, GstBin * /*parent*/, GstElement *element)
{
    hookElement(element);
}

// A task posts these messages from its own thread.
void onStreamStatus(GstBus * /*bus*/, GstMessage *message) noexcept
{
    GstStreamStatusType type{};
    GstElement *owner = nullptr;
    gst_message_parse_stream_status(message, &type, &owner);
    if (type == GST_STREAM_STATUS_TYPE_ENTER)
        runTaskOf(dataOf<ElementTimes>(owner));
    else if (type == GST_STREAM_STATUS_TYPE_LEAVE)
        runTaskOf(nullptr);
}

template <typename Result, typename... Arguments>
void markAsWait(Result (*&function)(Arguments...))
{
    static const auto original = function;
    function = [](Arguments... arguments) noexcept {
        const Wait wait;
        return original(arguments...);
    };
}

struct NewThread {
    ElementTimes *owner;
    void *(*body)(void *);
    void *argument;

    static void *run(void *data)
    {
        const NewThread thread = *std::unique_ptr<NewThread>(static_cast<NewThread *>(data));
        becomeThreadOf(thread.owner);
        return thread.body(thread.argument);
    }
};

} // namespace

void hookWaits()
{
    markAsWait(GST_CLOCK_CLASS(g_type_class_ref(GST_TYPE_SYSTEM_CLOCK))->wait);
    // A pool is empty when downstream holds all its buffers.
    markAsWait(GST_BUFFER_POOL_CLASS(g_type_class_ref(GST_TYPE_BUFFER_POOL))->acquire_buffer);
}

void hookPipeline(GstElement *pipeline)
{
    g_signal_connect(pipeline, "deep-element-added", G_CALLBACK(onElementAdded), nullptr);
    const Ref<GstIterator> elements(gst_bin_iterate_recurse(GST_BIN(pipeline)));
    gst_iterator_foreach(
        elements.get(),
        [](const GValue *element, gpointer) {
            hookElement(GST_ELEMENT(g_value_get_object(element)));
        },
        nullptr);

    const Ref<GstBus> bus(gst_element_get_bus(pipeline));
    gst_bus_enable_sync_message_emission(bus.get());
    g_signal_connect(bus.get(), "sync-message::stream-status", G_CALLBACK(onStreamStatus), nullptr);
}

} // namespace clvideo::doctor

// Encoders work on threads of their own. This takes the place of the C library's function, because
// nothing else says which element has started a thread.
extern "C" int pthread_create(pthread_t *thread, const pthread_attr_t *attr,
                              void *(*routine)(void *), void *arg)
{
    using clvideo::doctor::NewThread;
    static const auto create =
        reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    clvideo::doctor::ElementTimes *owner = clvideo::doctor::ownerOfNewThreads();
    if (!owner)
        return create(thread, attr, routine, arg);

    std::unique_ptr<NewThread> start(new (std::nothrow) NewThread{owner, routine, arg});
    const int error = start ? create(thread, attr, NewThread::run, start.get()) : EAGAIN;
    if (error == 0)
        std::ignore = start.release();
    return error;
}
