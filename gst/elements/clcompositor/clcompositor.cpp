// SPDX-License-Identifier: LGPL-2.1-or-later
// clcompositor: puts several videos into one. See docs/clcompositor.md. GstVideoAggregator does the
// timing, and a Wall makes the frames.
#include "base/branches.h"
#include "base/exit_guard.h"
#include "base/messages.h"
#include "base/navigation.h"
#include "caps/caps_forms.h"
#include "caps/size_fixation.h"
#include "caps/video_caps.h"
#include "elements/clcompositor/wall.h"
#include "elements/elements.h"
#include "memory/allocation.h"

using namespace clvideo;
using namespace clvideo::compositor;

namespace {

struct State {
    explicit State(GstElement *element) : core(element, [](GstStructure * /*stats*/) {}) {}

    ElementCore core;
    Latched<Settings> settings{core.latch()};

    // The rest belongs to the source pad's thread.
    std::optional<Wall> wall;
    Ref<GstCaps> caps;
    Layout negotiatedLayout = Layout::Manual;
    // The base class pushes the buffer that it has acquired. If this is set, that is not the frame.
    std::optional<Ref<GstBuffer>> replacement;
};

} // namespace

struct GstClCompositor {
    GstVideoAggregator parent;
    State *state;
};

using GstClCompositorClass = GstVideoAggregatorClass;

static void initChildProxy(gpointer interface, gpointer data);

G_DEFINE_TYPE_WITH_CODE(GstClCompositor, gst_cl_compositor, GST_TYPE_VIDEO_AGGREGATOR,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, initChildProxy))

namespace {

State &stateOf(gpointer element)
{
    return *static_cast<GstClCompositor *>(element)->state;
}

GstAggregatorClass &aggregatorClass()
{
    return *GST_AGGREGATOR_CLASS(gst_cl_compositor_parent_class);
}

GstElementClass &elementClass()
{
    return aggregatorClass().parent_class;
}

void finalize(GObject *object)
{
    delete &stateOf(object);
    G_OBJECT_CLASS(gst_cl_compositor_parent_class)->finalize(object);
}

GstStateChangeReturn changeState(GstElement *element, GstStateChange transition)
{
    guardExitOnMainThread();
    return elementClass().change_state(element, transition);
}

void setContext(GstElement *element, GstContext *context)
{
    stateOf(element).core.setContext(context);
    elementClass().set_context(element, context);
}

GstPad *requestPad(GstElement *element, GstPadTemplate *shape, const gchar *name,
                   const GstCaps *caps)
{
    GstPad *pad = elementClass().request_new_pad(element, shape, name, caps);
    if (pad)
        gst_child_proxy_child_added(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_OBJECT_NAME(pad));
    return pad;
}

void releasePad(GstElement *element, GstPad *pad)
{
    const Ref<GstPad> held = share(pad);
    gst_child_proxy_child_removed(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_OBJECT_NAME(pad));
    elementClass().release_pad(element, pad);
    Input::of(pad).dropPictures();
}

gboolean start(GstAggregator *aggregator)
{
    return guarded(aggregator, false, [&] {
        stateOf(aggregator).core.start();
        return aggregatorClass().start(aggregator) != FALSE;
    });
}

gboolean stop(GstAggregator *aggregator)
{
    State &state = stateOf(aggregator);
    state.wall.reset();
    state.caps.reset();
    state.core.stop();
    guarded(aggregator, [&] {
        for (const Ref<GstPad> &pad : sinkPadsOf(GST_ELEMENT(aggregator)))
            Input::of(pad.get()).reset();
    });
    return aggregatorClass().stop(aggregator);
}

gboolean sinkEvent(GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
    return guarded(aggregator, false, [&] {
        return aggregatorClass().sink_event(
                   aggregator, pad, Input::of(pad).noteEvent(Ref<GstEvent>(event)).release()) !=
               FALSE;
    });
}

gboolean srcEvent(GstAggregator *aggregator, GstEvent *taken)
{
    const std::optional<Point> pointer = pointerOf(taken);
    if (!pointer)
        return aggregatorClass().src_event(aggregator, taken);
    const Ref<GstEvent> event(taken);
    const auto holdsPointer = [&](const Rect &part) {
        const auto [x, y] = *pointer - part.corner();
        return x >= 0 && y >= 0 && x < part.width && y < part.height;
    };
    return guarded(aggregator, false, [&] {
        for (const Ref<GstPad> &pad : sinkPadsOf(GST_ELEMENT(aggregator))) {
            const Input::Shown shown = Input::of(pad.get()).shown().get();
            if (std::any_of(shown.parts.begin(), shown.parts.end(), holdsPointer))
                gst_pad_push_event(pad.get(),
                                   withPointerInInput(gst_event_ref(taken), *pointer, shown.move));
        }
        return true;
    });
}

bool answerAllocation(GstElement *element, GstQuery *query)
try {
    GstCaps *caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    if (!caps || !gst_caps_is_fixed(caps) ||
        !proposeMemory(element, query, stateOf(element).core.allocator(),
                       InputFormat(caps).video.size()))
        return false;
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
    return true;
} catch (const std::invalid_argument &) {
    return false;
}

// The base class would tie each input's caps to the output's and to the other inputs'.
gboolean sinkQuery(GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
    return guarded(aggregator, false, [&]() -> bool {
        GstCaps *caps = nullptr;
        switch (GST_QUERY_TYPE(query)) {
        case GST_QUERY_CAPS:
            gst_query_parse_caps(query, &caps);
            gst_query_set_caps_result(query,
                                      inputCapsFor(GST_PAD(pad), aggregator->srcpad, caps).get());
            return true;
        case GST_QUERY_ACCEPT_CAPS:
            gst_query_parse_accept_caps(query, &caps);
            gst_query_set_accept_caps_result(
                query,
                !gst_caps_is_empty(possibleOn(GST_PAD(pad), wholeFramesOf(caps).get()).get()));
            return true;
        case GST_QUERY_ALLOCATION:
            return answerAllocation(GST_ELEMENT(aggregator), query);
        default:
            return answerContextQuery(GST_ELEMENT(aggregator), query) ||
                   aggregatorClass().sink_query(aggregator, pad, query);
        }
    });
}

#if GST_CHECK_VERSION(1, 18, 0)
// Our pool does not depend on the output. In the queue, the query could be freed by a release of
// its pad while we answer it.
gboolean sinkQueryPreQueue(GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
    return GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION
               ? sinkQuery(aggregator, pad, query)
               : aggregatorClass().sink_query_pre_queue(aggregator, pad, query);
}
#endif

gboolean srcQuery(GstAggregator *aggregator, GstQuery *query)
{
    return answerContextQuery(GST_ELEMENT(aggregator), query) ||
           aggregatorClass().src_query(aggregator, query);
}

std::vector<Candidate> candidatesOf(GstElement *element)
{
    std::vector<Candidate> inputs;
    for (const Ref<GstPad> &pad : sinkPadsOf(element)) {
        Input &input = Input::of(pad.get());
        if (const std::shared_ptr<const InputFormat> format = input.format()) {
            const PadSettings settings = input.settings().latest();
            inputs.push_back({format, settings,
                              input.framingOf(settings, *format).shown(format->shape.whole())});
        }
    }
    return inputs;
}

bool isForcedLive([[maybe_unused]] GstAggregator *aggregator)
{
#if GST_CHECK_VERSION(1, 22, 0)
    return gst_aggregator_get_force_live(aggregator);
#else
    return false;
#endif
}

GstFlowReturn updateSrcCaps(GstAggregator *aggregator, GstCaps *offered, GstCaps **chosen)
{
    State &state = stateOf(aggregator);
    return guarded(aggregator, GST_FLOW_ERROR, [&] {
        const std::vector<Candidate> inputs = candidatesOf(GST_ELEMENT(aggregator));
        const Ref<GstCaps> choices = fairToAllBranches(aggregator->srcpad, offered);
        // Muxers stop at new caps, so we make up a size only if frames must come with no input.
        if (inputs.empty() && !state.caps && !isForcedLive(aggregator) &&
            !fixesSize(gst_caps_get_structure(choices.get(), 0)))
            return GST_AGGREGATOR_FLOW_NEED_DATA;
        const Settings settings = state.settings.latest();
        state.negotiatedLayout = settings.layout;
        *chosen = chooseOutputCaps(inputs, settings, choices.get(), state.caps.get()).release();
        return GST_FLOW_OK;
    });
}

gboolean negotiatedSrcCaps(GstAggregator *aggregator, GstCaps *caps)
{
    State &state = stateOf(aggregator);
    return guarded(aggregator, false, [&] {
        // Each new pad starts a negotiation, which must not cost the kernels.
        if (!state.wall || !gst_caps_is_equal(caps, state.caps.get())) {
            state.wall.emplace(GST_ELEMENT(aggregator), plainForm(caps).get());
            state.caps.reset(gst_caps_ref(caps));
        }
        return aggregatorClass().negotiated_src_caps(aggregator, caps) != FALSE;
    });
}

gboolean decideAllocation(GstAggregator *aggregator, GstQuery *query)
{
    // Downstream may offer the same pool again, and an active one cannot be configured.
    if (const Ref<GstBufferPool> old{gst_aggregator_get_buffer_pool(aggregator)})
        gst_buffer_pool_set_active(old.get(), FALSE);
    const State &state = stateOf(aggregator);
    return guarded(aggregator, false, [&] {
        return state.wall && choosePool(GST_ELEMENT(aggregator), query, state.core.allocator(),
                                        state.wall->frameSize());
    });
}

GstFlowReturn aggregateFrames(GstVideoAggregator *aggregator, GstBuffer *acquired)
{
    State &state = stateOf(aggregator);
    const auto acquire = [&](Ref<GstBuffer> &buffer) {
        GstBuffer *fresh = nullptr;
        const GstFlowReturn flow =
            GST_VIDEO_AGGREGATOR_GET_CLASS(aggregator)->create_output_buffer(aggregator, &fresh);
        buffer.reset(fresh);
        if (fresh)
            gst_buffer_copy_into(fresh, acquired, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
        return flow;
    };
    return guarded(aggregator, GST_FLOW_ERROR, [&] {
        if (!state.wall)
            return GST_FLOW_NOT_NEGOTIATED;
        const Settings settings = state.settings.latest();
        if (settings.layout != state.negotiatedLayout)
            gst_pad_mark_reconfigure(GST_AGGREGATOR_SRC_PAD(aggregator));
        Wall::Result result = state.wall->compose(settings, acquired, std::cref(acquire));
        state.replacement = std::move(result.replacement);
        return result.flow;
    });
}

GstFlowReturn finishBuffer(GstAggregator *aggregator, GstBuffer *acquired)
{
    Ref<GstBuffer> buffer(acquired);
    if (std::optional<Ref<GstBuffer>> other =
            std::exchange(stateOf(aggregator).replacement, std::nullopt))
        buffer = std::move(*other);
    return buffer ? aggregatorClass().finish_buffer(aggregator, buffer.release()) : GST_FLOW_OK;
}

void addPadTemplate(GstElementClass *klass, const char *name, GstPadDirection direction,
                    const Ref<GstCaps> &caps, GType type)
{
    GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
    gst_element_class_add_pad_template(
        klass, gst_pad_template_new_with_gtype(
                   name, direction, direction == GST_PAD_SINK ? GST_PAD_REQUEST : GST_PAD_ALWAYS,
                   caps.get(), type));
}

} // namespace

// This lets gst-launch set a pad's property, as in sink_0::xpos.
static void initChildProxy(gpointer interface, gpointer /*data*/)
{
    auto *proxy = static_cast<GstChildProxyInterface *>(interface);
    proxy->get_children_count = [](GstChildProxy *element) -> guint {
        const ObjectLock lock(element);
        return GST_ELEMENT(element)->numsinkpads;
    };
    proxy->get_child_by_index = [](GstChildProxy *element, guint index) {
        const ObjectLock lock(element);
        gpointer pad = g_list_nth_data(GST_ELEMENT(element)->sinkpads, index);
        return pad ? G_OBJECT(gst_object_ref(pad)) : nullptr;
    };
}

static void gst_cl_compositor_class_init(GstClCompositorClass *klass)
{
    GstAggregatorClass &aggregator = klass->parent_class;
    GstElementClass &element = aggregator.parent_class;
    G_OBJECT_CLASS(klass)->finalize = finalize;
    element.change_state = changeState;
    element.set_context = setContext;
    element.request_new_pad = requestPad;
    element.release_pad = releasePad;
    aggregator.start = start;
    aggregator.stop = stop;
    aggregator.sink_event = sinkEvent;
    aggregator.src_event = srcEvent;
    aggregator.sink_query = sinkQuery;
#if GST_CHECK_VERSION(1, 18, 0)
    aggregator.sink_query_pre_queue = sinkQueryPreQueue;
#endif
    aggregator.src_query = srcQuery;
    aggregator.update_src_caps = updateSrcCaps;
    aggregator.negotiated_src_caps = negotiatedSrcCaps;
    aggregator.decide_allocation = decideAllocation;
    aggregator.finish_buffer = finishBuffer;
    klass->aggregate_frames = aggregateFrames;

    gst_element_class_set_static_metadata(
        &element, "Video compositor", "Filter/Editor/Video/Compositor",
        "Puts several videos into one, with OpenCL or SIMD", kElementAuthor);
    addPadTemplate(&element, "sink_%u", GST_PAD_SINK, inputCaps(),
                   gst_cl_compositor_pad_get_type());
    addPadTemplate(&element, "src", GST_PAD_SRC, outputCaps(), GST_TYPE_AGGREGATOR_PAD);
    ElementCore::installProperties(&element);
    addProperties(&element, {klass, [](GObject *self) -> auto & { return stateOf(self).settings;
}
});
}

static void gst_cl_compositor_init(GstClCompositor *self)
{
    self->state = new State(GST_ELEMENT(self));
}
