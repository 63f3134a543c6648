// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/filter.h"

#include "base/exit_guard.h"
#include "base/filter_state.h"
#include "base/log.h"
#include "base/property.h"
#include "caps/caps_forms.h"
#include "memory/allocation.h"
#include "memory/memory.h"
#include "metas/waiting_boxes.h"

#include <utility>
#include <vector>

using namespace clvideo;

G_DEFINE_ABSTRACT_TYPE(GstClVideoFilter, gst_clvideo_filter, GST_TYPE_BASE_TRANSFORM)

namespace {

GstBaseTransformClass &parentClass()
{
    return *GST_BASE_TRANSFORM_CLASS(gst_clvideo_filter_parent_class);
}

void finalize(GObject *object)
{
    guardExitOnMainThread();
    delete filterOf(object)->state;
    G_OBJECT_CLASS(gst_clvideo_filter_parent_class)->finalize(object);
}

GstStateChangeReturn changeState(GstElement *element, GstStateChange transition)
{
    // An autoplugger makes its elements on a streaming thread, but the main thread stops them.
    guardExitOnMainThread();
    return GST_ELEMENT_CLASS(gst_clvideo_filter_parent_class)->change_state(element, transition);
}

void setContext(GstElement *element, GstContext *context)
{
    stateOf(element).contexts.note(element, context);
    GST_ELEMENT_CLASS(gst_clvideo_filter_parent_class)->set_context(element, context);
}

gboolean start(GstBaseTransform *transform)
{
    return guarded(transform, FALSE, [&] {
        FilterState &state = stateOf(transform);
        std::vector<std::string> warnings;
        {
            const ObjectLock lock(transform);
            state.run = std::make_shared<ElementRun>();
            state.run->name = GST_OBJECT_NAME(transform);
            state.run->timeout = state.timeout;
            state.allocator = newAllocator(state.run);
            warnings.swap(state.earlyWarnings);
        }
        for (const std::string &text : warnings)
            postWarning(transform, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, text);
        return TRUE;
    });
}

gboolean stop(GstBaseTransform *transform)
{
    FilterState &state = stateOf(transform);
    state.stream.reset();
    stopRecycling(state.allocator.get());
    state.inCaps.reset();
    state.outCaps.reset();
    state.agreed = {};
    state.offered = {};
    state.refusals.forget(filterOf(transform));
    return TRUE;
}

// While one of these lives, changes of properties do not reach the element's caps.
class Negotiation {
public:
    explicit Negotiation(GstBaseTransform *transform)
        : transform_(transform), update_(classOf(transform).update_caps_settings)
    {
        if (!update_)
            return;
        const ObjectLock lock(transform_);
        if (stateOf(transform_).negotiations++ == 0)
            update_(filterOf(transform_));
    }
    Negotiation(const Negotiation &) = delete;
    Negotiation &operator=(const Negotiation &) = delete;
    ~Negotiation()
    {
        // This negotiation may have used up the request that came with a change.
        if (update_ && endsWithChanges())
            gst_base_transform_reconfigure_src(transform_);
    }

private:
    bool endsWithChanges() const
    {
        const ObjectLock lock(transform_);
        return --stateOf(transform_).negotiations == 0 && update_(filterOf(transform_));
    }

    GstBaseTransform *const transform_;
    bool (*const update_)(GstClVideoFilter *);
};

GstCaps *transformCaps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                       GstCaps *filter)
{
    return guarded(transform, static_cast<GstCaps *>(nullptr), [&] {
        Ref<GstCaps> other = classOf(transform).caps_across(filterOf(transform), direction, caps);
        return (filter ? applyFilter(other.get(), filter, direction) : std::move(other)).release();
    });
}

std::unique_ptr<BufferFormat> describeInput(GstClVideoFilter *filter, const GstCaps *caps)
{
    const GstClVideoFilterClass &klass = classOf(filter);
    return (klass.describe_input ? klass.describe_input : klass.describe)(filter, caps);
}

void configure(GstBaseTransform *transform)
{
    FilterState &state = stateOf(transform);
    const GstClVideoFilterClass &klass = classOf(transform);
    GstClVideoFilter *filter = filterOf(transform);
    state.needsNewOperation = false;
    state.stream->configure(
        {describeInput(filter, state.inCaps.get()), klass.describe(filter, state.outCaps.get()),
         klass.create_operation(filter, state.inCaps.get(), state.outCaps.get())});
}

std::string deviceProperty(GstBaseTransform *transform)
{
    const ObjectLock lock(transform);
    return stateOf(transform).device;
}

bool applyCaps(GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
    FilterState &state = stateOf(transform);
    const GstClVideoFilterClass &klass = classOf(transform);
    return guarded(transform, false, [&] {
        if (!state.stream) {
            const DeviceConfig device =
                state.contexts.chooseDevice(GST_ELEMENT(transform), deviceProperty(transform));
            state.stream = klass.create_stream(filterOf(transform), device, state.run);
        }
        state.inCaps = plainForm(in);
        state.outCaps = plainForm(out);
        state.passesThrough = klass.begin_caps
                                  ? klass.begin_caps(filterOf(transform), in, out)
                                  : klass.passes_equal_caps && gst_caps_is_equal(in, out);
        state.needsNewOperation = true;
        CLVIDEO_LOG(Negotiation, "%s: %s %s to %s", state.run->name.c_str(),
                    state.passesThrough ? "passing through" : "processing", textOf(in).c_str(),
                    textOf(out).c_str());
        // An element that makes no frames has no pool to negotiate, which passthrough also means.
        gst_base_transform_set_passthrough(transform,
                                           state.passesThrough || !state.stream->makesFrames());
        if (!state.passesThrough)
            configure(transform);
        return true;
    });
}

gboolean setCaps(GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
    FilterState &state = stateOf(transform);
    state.offered = {Ref<GstCaps>(gst_caps_ref(in)), Ref<GstCaps>(gst_caps_ref(out))};
    const bool accepted = applyCaps(transform, in, out);
    if (accepted)
        state.refusals.forget(filterOf(transform));
    else
        state.refusals.noteExplained(filterOf(transform), in);
    return accepted;
}

// GstBaseTransform does not set caps that its pads already have. A negotiation that fails before
// the new caps reach the source pad leaves both pads as they were. The stream may return to those
// caps, so the element must go back to them now.
void settleCaps(GstBaseTransform *transform, bool negotiated)
{
    FilterState &state = stateOf(transform);
    if (!state.offered.in)
        return;
    if (negotiated) {
        state.agreed = std::exchange(state.offered, {});
        return;
    }
    const Ref<GstCaps> out(gst_pad_get_current_caps(transform->srcpad));
    if (out && state.agreed.out && gst_caps_is_equal(out.get(), state.agreed.out.get())) {
        state.offered = {};
        applyCaps(transform, state.agreed.in.get(), state.agreed.out.get());
    }
}

gboolean query(GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
    if (classOf(transform).needs_clean_frames && isCleanFramesQuery(query))
        return TRUE;
    const GstQueryType type = GST_QUERY_TYPE(query);
    if (type != GST_QUERY_CAPS && type != GST_QUERY_ACCEPT_CAPS && type != GST_QUERY_ALLOCATION) {
        return answerContextQuery(GST_ELEMENT(transform), query) ||
               parentClass().query(transform, direction, query);
    }
    const Negotiation negotiation(transform);
    const gboolean answered = parentClass().query(transform, direction, query);
    if (answered)
        stateOf(transform).refusals.reviewAnswer(filterOf(transform), direction, query);
    return answered;
}

gboolean sinkEvent(GstBaseTransform *transform, GstEvent *event)
{
    FilterState &state = stateOf(transform);
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS && state.stream)
        guarded(transform, [&] { state.stream->end(); });
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS)
        return parentClass().sink_event(transform, event);

    const Negotiation negotiation(transform);
    const Ref<GstEvent> kept(gst_event_ref(event));
    const bool negotiated = parentClass().sink_event(transform, event);
    settleCaps(transform, negotiated);
    if (negotiated)
        return TRUE;
    GstCaps *caps = nullptr;
    gst_event_parse_caps(kept.get(), &caps);
    state.refusals.report(filterOf(transform), caps);
    return FALSE;
}

void applyControlSources(GstBaseTransform *transform, GstBuffer *input)
{
    if (transform->segment.format != GST_FORMAT_TIME)
        return;
    const GstClockTime time =
        gst_segment_to_stream_time(&transform->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(input));
    if (GST_CLOCK_TIME_IS_VALID(time))
        gst_object_sync_values(GST_OBJECT(transform), time);
}

GstFlowReturn submitInput(GstBaseTransform *transform, gboolean discont, GstBuffer *input)
{
    applyControlSources(transform, input);
    const Negotiation negotiation(transform);
    if (const auto prepare = classOf(transform).prepare_input) {
        const bool prepared = guarded(transform, false, [&] {
            prepare(filterOf(transform), input);
            return true;
        });
        if (!prepared) {
            gst_buffer_unref(input);
            return GST_FLOW_ERROR;
        }
    }
    // The parent class renegotiates here, if anybody has asked for that.
    const GstFlowReturn flow = parentClass().submit_input_buffer(transform, discont, input);
    settleCaps(transform, flow == GST_FLOW_OK || flow == GST_BASE_TRANSFORM_FLOW_DROPPED);
    if (flow == GST_BASE_TRANSFORM_FLOW_DROPPED) // QoS says that the frame is too late.
        stateOf(transform).run->statistics.countDrop();
    if (flow == GST_FLOW_NOT_NEGOTIATED) {
        if (const Ref<GstCaps> caps{gst_pad_get_current_caps(transform->sinkpad)})
            stateOf(transform).refusals.report(filterOf(transform), caps.get());
    }
    return flow;
}

GstFlowReturn generateOutput(GstBaseTransform *transform, GstBuffer **output)
{
    if (!transform->queued_buf)
        return GST_FLOW_OK;

    FilterState &state = stateOf(transform);
    Ref<GstBuffer> input(std::exchange(transform->queued_buf, nullptr));
    if (!state.stream)
        return GST_FLOW_NOT_NEGOTIATED;
    if (state.passesThrough) {
        state.stream->notePassthrough();
        *output = input.release();
        return GST_FLOW_OK;
    }

    return guarded(transform, GST_FLOW_ERROR, [&] {
        if (state.needsNewOperation)
            configure(transform);
        const Scheduler::Settings settings = [&] {
            const ObjectLock lock(transform);
            return state.settings;
        }();
        return state.stream->process(settings, std::move(input), output);
    });
}

// Without this method, GstBaseTransform would assume that the element works in place.
GstFlowReturn unusedTransform(GstBaseTransform * /*transform*/, GstBuffer * /*in*/,
                              GstBuffer * /*out*/)
{
    g_return_val_if_reached(GST_FLOW_ERROR);
}

} // namespace

static void gst_clvideo_filter_class_init(GstClVideoFilterClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->finalize = finalize;
    installFilterProperties(object);

    GST_ELEMENT_CLASS(klass)->set_context = setContext;
    GST_ELEMENT_CLASS(klass)->change_state = changeState;

    GstBaseTransformClass &transform = klass->parent;
    transform.start = start;
    transform.stop = stop;
    transform.transform_caps = transformCaps;
    transform.set_caps = setCaps;
    transform.query = query;
    transform.sink_event = sinkEvent;
    transform.submit_input_buffer = submitInput;
    transform.generate_output = generateOutput;
    transform.transform = unusedTransform;
}

static void gst_clvideo_filter_init(GstClVideoFilter *self)
{
    guardExitOnMainThread();
    self->state = new FilterState();
    gst_base_transform_set_gap_aware(&self->parent, TRUE);
}

void gst_clvideo_filter_class_add_pads(GstClVideoFilterClass *klass, GstCaps *sink, GstCaps *source)
{
    const auto add = [&](const char *name, GstPadDirection direction, const GstCaps *plain) {
        const Ref<GstCaps> caps = everyForm(plain);
        GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
        gst_element_class_add_pad_template(
            GST_ELEMENT_CLASS(klass),
            gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps.get()));
    };
    add("sink", GST_PAD_SINK, sink);
    add("src", GST_PAD_SRC, source);
}

void gst_clvideo_filter_reconfigure(GstClVideoFilter *filter)
{
    filter->state->needsNewOperation = true;
}

GstAllocator *gst_clvideo_filter_get_allocator(GstClVideoFilter *filter)
{
    return filter->state->allocator.get();
}

Stream &gst_clvideo_filter_get_stream(GstClVideoFilter *filter)
{
    return *filter->state->stream;
}

void gst_clvideo_filter_set_passthrough(GstClVideoFilter *filter, bool passes)
{
    GstBaseTransform *transform = &filter->parent;
    if (!passes && filter->state->needsNewOperation)
        configure(transform);
    filter->state->passesThrough = passes;
    gst_base_transform_set_passthrough(transform, passes);
    gst_base_transform_reconfigure_src(transform);
    gst_base_transform_reconfigure_sink(transform);
}

void gst_clvideo_filter_refuse(GstClVideoFilter *filter, GstCaps *in, const std::string &cause)
{
    filter->state->refusals.reportCause(filter, in, cause);
}

bool gst_clvideo_filter_propose_memory(GstClVideoFilter *filter, GstQuery *query)
try {
    GstCaps *caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    return caps && gst_caps_is_fixed(caps) &&
           proposeMemory(GST_ELEMENT(filter), query, filter->state->allocator.get(),
                         describeInput(filter, plainForm(caps).get())->size());
} catch (const std::exception &error) {
    CLVIDEO_LOG(Allocation, "%s: offering no pool: %s", GST_OBJECT_NAME(filter), error.what());
    return false;
}

void gst_clvideo_filter_warn(GstClVideoFilter *filter, const std::string &text)
{
    {
        // A stopped pipeline has a bus, but may be flushing it.
        const ObjectLock lock(filter);
        if (GST_STATE(filter) == GST_STATE_NULL || !GST_ELEMENT_BUS(filter)) {
            filter->state->earlyWarnings.push_back(text);
            return;
        }
    }
    postWarning(filter, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, text);
}
