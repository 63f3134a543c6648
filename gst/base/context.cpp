// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/context.h"

#include "base/pads.h"

#include <algorithm>
#include <optional>
#include <utility>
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

// Returns the element at the other end of a link, through any ghost pads.
Ref<GstElement> linkedElement(GstPad *pad)
{
    const Ref<GstPad> peer = realPeerOf(pad);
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

// A chooser is an element that chooses the device for others, such as clcontext. A context query
// would find one too, but would not say how far away it is.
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

// Returns a number for the element's pipeline. Unlike its address, no later pipeline gets the same.
guint pipelineId(GstElement *element)
{
    const GQuark key = g_quark_from_static_string("clvideo-pipeline-id");
    const Ref<GstObject> top = topLevel(element);
    g_object_replace_qdata(G_OBJECT(top.get()), key, nullptr,
                           GUINT_TO_POINTER(gst_util_seqnum_next()), nullptr, nullptr);
    return GPOINTER_TO_UINT(g_object_get_qdata(G_OBJECT(top.get()), key));
}

// A context that was not announced in an element's own pipeline is the application's.
bool announcedIn(const GstContext *context, guint pipeline)
{
    guint origin = 0;
    return gst_structure_get_uint(gst_context_get_structure(context), "origin", &origin) &&
           origin == pipeline;
}

// This gives the application its chance to call gst_element_set_context().
void askForContext(GstElement *element)
{
    gst_element_post_message(element,
                             gst_message_new_need_context(GST_OBJECT(element), kContextType));
}

// Returns the choice of the nearest linked chooser, or of any in the pipeline, or the default.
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

} // namespace

Ref<GstContext> newContext(const DeviceConfig &config)
{
    Ref<GstContext> context(gst_context_new(kContextType, TRUE));
    gst_structure_set(gst_context_writable_structure(context.get()), "device", G_TYPE_STRING,
                      config.device.c_str(), "cache-dir", G_TYPE_STRING,
                      config.cacheDirectory.c_str(), nullptr);
    if (config.context) {
        gst_structure_set(gst_context_writable_structure(context.get()), kSharedField, sharedType(),
                          &config.context, nullptr);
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

void ContextTracker::note(GstElement *element, GstContext *context)
{
    const ObjectLock lock(element);
    if (gst_context_has_context_type(context, kContextType))
        last_.reset(gst_context_ref(context));
}

DeviceConfig ContextTracker::chooseDevice(GstElement *element, const std::string &named)
{
    // An element that has moved still holds what it announced in its last pipeline.
    const guint pipeline = pipelineId(element);
    const guint former = std::exchange(pipeline_, pipeline);
    const auto fromApplication = [&]() -> std::optional<DeviceConfig> {
        const ObjectLock lock(element);
        if (!last_ || announcedIn(last_.get(), pipeline) || announcedIn(last_.get(), former))
            return std::nullopt;
        return deviceConfigOf(last_.get());
    };

    if (named.empty() && !fromApplication())
        askForContext(element);
    std::optional<DeviceConfig> config = fromApplication();
    if (!config) {
        const Ref<GstContext> context = pipelineContext(element);
        if (named.empty())
            announceContext(element, context);
        config = deviceConfigOf(context.get());
    }
    return named.empty() ? *config : DeviceConfig{named, config->cacheDirectory};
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
