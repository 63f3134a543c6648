// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/context.h"

#include <algorithm>
#include <vector>

struct GstClVideoChooser;
G_DEFINE_INTERFACE(GstClVideoChooser, gst_clvideo_chooser, GST_TYPE_ELEMENT)

static void gst_clvideo_chooser_default_init(GstClVideoChooserInterface * /*iface*/) {}

namespace clvideo {
namespace {

using Shared = std::shared_ptr<opencl::Context>;
constexpr const char *kSharedField = "opencl-context";

GType sharedType()
{
    static const GType type = g_boxed_type_register_static(
        "GstClVideoOpenClContext",
        [](gpointer held) -> gpointer { return new Shared(*static_cast<Shared *>(held)); },
        [](gpointer held) { delete static_cast<Shared *>(held); });
    return type;
}

bool isChooser(GstElement *element)
{
    return G_TYPE_CHECK_INSTANCE_TYPE(element, gst_clvideo_chooser_get_type());
}

Ref<GstObject> topLevel(GstElement *element)
{
    Ref<GstObject> top = share(GST_OBJECT(element));
    while (GstObject *parent = gst_object_get_parent(top.get()))
        top.reset(parent);
    return top;
}

// The element at the other end of a link, through any ghost pads.
Ref<GstElement> linkedElement(GstPad *pad)
{
    Ref<GstPad> peer(gst_pad_get_peer(pad));
    while (peer && GST_IS_PROXY_PAD(peer.get())) {
        const Ref<GstPad> inner(GST_PAD(gst_proxy_pad_get_internal(GST_PROXY_PAD(peer.get()))));
        peer.reset(inner ? gst_pad_get_peer(inner.get()) : nullptr);
    }
    return Ref<GstElement>(peer ? gst_pad_get_parent_element(peer.get()) : nullptr);
}

// Upstream's pads come first, so that upstream wins a tie.
std::vector<Ref<GstPad>> padsOf(GstElement *element)
{
    std::vector<Ref<GstPad>> pads;
    const ObjectLock lock(element);
    for (const GList *list : {element->sinkpads, element->srcpads}) {
        for (; list; list = list->next)
            pads.push_back(share(GST_PAD(list->data)));
    }
    return pads;
}

// A context query would find a chooser too, but not say how far away it is.
Ref<GstElement> nearestLinkedChooser(GstElement *start)
{
    std::vector<Ref<GstElement>> reached;
    reached.push_back(share(start));
    for (size_t next = 0; next < reached.size(); next++) {
        for (const Ref<GstPad> &pad : padsOf(reached[next].get())) {
            Ref<GstElement> neighbour = linkedElement(pad.get());
            if (!neighbour || std::count(reached.begin(), reached.end(), neighbour) != 0)
                continue;
            if (isChooser(neighbour.get()))
                return neighbour;
            reached.push_back(std::move(neighbour));
        }
    }
    return nullptr;
}

Ref<GstElement> anyChooser(GstElement *element)
{
    const Ref<GstObject> top = topLevel(element);
    if (!GST_IS_BIN(top.get()))
        return nullptr;
    return Ref<GstElement>(
        gst_bin_get_by_interface(GST_BIN(top.get()), gst_clvideo_chooser_get_type()));
}

Ref<GstContext> choiceOf(GstElement *chooser)
{
    const auto *iface = G_TYPE_INSTANCE_GET_INTERFACE(chooser, gst_clvideo_chooser_get_type(),
                                                      GstClVideoChooserInterface);
    return Ref<GstContext>(iface->choice(chooser));
}

} // namespace

Ref<GstContext> newContext(const DeviceConfig &place)
{
    Ref<GstContext> context(gst_context_new(kContextType, TRUE));
    gst_structure_set(gst_context_writable_structure(context.get()), "device", G_TYPE_STRING,
                      place.device.c_str(), "cache-dir", G_TYPE_STRING,
                      place.cacheDirectory.c_str(), nullptr);
    if (place.context) {
        gst_structure_set(gst_context_writable_structure(context.get()), kSharedField, sharedType(),
                          &place.context, nullptr);
    }
    return context;
}

DeviceConfig deviceConfigOf(const GstContext *context)
{
    const auto field = [&](const char *name) {
        const gchar *text = gst_structure_get_string(gst_context_get_structure(context), name);
        return text ? text : "";
    };
    const GValue *own = gst_structure_get_value(gst_context_get_structure(context), kSharedField);
    return {field("device"), field("cache-dir"),
            own && G_VALUE_HOLDS(own, sharedType()) ? *static_cast<Shared *>(g_value_get_boxed(own))
                                                    : nullptr};
}

guint pipelineId(GstElement *element)
{
    const GQuark key = g_quark_from_static_string("clvideo-pipeline-id");
    const Ref<GstObject> top = topLevel(element);
    g_object_replace_qdata(G_OBJECT(top.get()), key, nullptr,
                           GUINT_TO_POINTER(gst_util_seqnum_next()), nullptr, nullptr);
    return GPOINTER_TO_UINT(g_object_get_qdata(G_OBJECT(top.get()), key));
}

bool announcedIn(const GstContext *context, guint pipeline)
{
    guint origin = 0;
    return gst_structure_get_uint(gst_context_get_structure(context), "origin", &origin) &&
           origin == pipeline;
}

void askForContext(GstElement *element)
{
    gst_element_post_message(element,
                             gst_message_new_need_context(GST_OBJECT(element), kContextType));
}

Ref<GstContext> pipelineContext(GstElement *element)
{
    Ref<GstElement> chooser = nearestLinkedChooser(element);
    if (!chooser)
        chooser = anyChooser(element);
    return chooser ? choiceOf(chooser.get()) : newContext({});
}

void announceContext(GstElement *element, const Ref<GstContext> &context)
{
    // Bins hand an announced context to their children just as they do the application's.
    gst_structure_set(gst_context_writable_structure(context.get()), "origin", G_TYPE_UINT,
                      pipelineId(element), nullptr);
    gst_element_set_context(element, context.get());
    gst_element_post_message(
        element, gst_message_new_have_context(GST_OBJECT(element), gst_context_ref(context.get())));
}

bool answerContextQuery(GstElement *element, GstQuery *query)
{
    const gchar *type = nullptr;
    if (GST_QUERY_TYPE(query) != GST_QUERY_CONTEXT || !gst_query_parse_context_type(query, &type) ||
        g_strcmp0(type, kContextType) != 0)
        return false;

    const Ref<GstContext> context =
        isChooser(element) ? choiceOf(element)
                           : Ref<GstContext>(gst_element_get_context(element, kContextType));
    if (context)
        gst_query_set_context(query, context.get());
    return context != nullptr;
}

} // namespace clvideo
