// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/filter.h"

#include "base/background.h"
#include "core/allocation.h"
#include "core/caps_forms.h"
#include "core/context.h"
#include "core/dmabuf_allocator.h"
#include "core/memory.h"
#include "core/metas.h"
#include "core/negotiation.h"
#include "core/property.h"
#include "core/stats.h"
#include "core/writable.h"
#include "dmabuf/heap.h"

#include <utility>
#include <vector>

using namespace clvideo;

namespace {

constexpr guint kDefaultTimeoutMs = 2000;

} // namespace

struct clvideo::FilterState {
    // Under the object lock. The last three are replaced when the element starts.
    Scheduler::Settings settings;
    std::string device;
    guint timeoutMs = kDefaultTimeoutMs;
    Ref<GstContext> lastContext;
    std::vector<std::string> earlyWarnings;
    std::shared_ptr<opencl::ElementCounters> counters = std::make_shared<opencl::ElementCounters>();
    std::shared_ptr<Statistics> statistics = std::make_shared<Statistics>();
    Ref<GstAllocator> allocator;

    std::atomic<bool> stale{false};

    // The streaming thread's.
    guint pipeline = 0;
    std::unique_ptr<Stream> stream;
    Ref<GstCaps> inCaps; // These two are plain.
    Ref<GstCaps> outCaps;
    bool dmabufOut = false;
    bool warnedOfCopy = false;
};

G_DEFINE_ABSTRACT_TYPE(GstClVideoFilter, gst_clvideo_filter, GST_TYPE_BASE_TRANSFORM)

namespace {

enum Property : guint { kBackend = 1, kDevice, kThreads, kTimeout, kStats };

GstClVideoFilter *self(gpointer object)
{
    return static_cast<GstClVideoFilter *>(object);
}

FilterState &stateOf(gpointer object)
{
    return *self(object)->state;
}

GstBaseTransformClass &parentClass()
{
    return *GST_BASE_TRANSFORM_CLASS(gst_clvideo_filter_parent_class);
}

GType backendType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(Policy::Auto, "auto", "Whichever of the CPU and OpenCL is faster here"),
        enumValue(Policy::Offload, "offload",
                  "OpenCL whenever it works and keeps up, to keep the CPU free"),
        enumValue(Policy::OpenCl, "opencl", "OpenCL, or an error"),
        enumValue(Policy::Cpu, "cpu", "The CPU, with no OpenCL call at all"),
        {},
    };
    return enumType<Policy>("GstClVideoBackend", kValues);
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    FilterState &state = stateOf(object);
    if (id == kDevice) {
        guarded(object, [&] { setWhileStopped(object, state.device, value, spec); });
        return;
    }

    const ObjectLock lock(object);
    switch (id) {
    case kBackend:
        state.settings.policy = static_cast<Policy>(g_value_get_enum(value));
        break;
    case kThreads:
        state.settings.threads = g_value_get_uint(value);
        break;
    case kTimeout:
        state.counters->timeoutMs = state.timeoutMs = g_value_get_uint(value);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    guarded(object, [&] {
        const ObjectLock lock(object);
        const FilterState &state = stateOf(object);
        switch (id) {
        case kBackend:
            g_value_set_enum(value, static_cast<gint>(state.settings.policy));
            break;
        case kDevice:
            g_value_set_string(value, state.device.c_str());
            break;
        case kThreads:
            g_value_set_uint(value, state.settings.threads);
            break;
        case kTimeout:
            g_value_set_uint(value, state.timeoutMs);
            break;
        case kStats: {
            Ref<GstStructure> stats = statsStructure(*state.statistics, *state.counters);
            if (classOf(object).add_stats)
                classOf(object).add_stats(self(object), stats.get());
            g_value_take_boxed(value, stats.release());
            break;
        }
        default:
            G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
        }
    });
}

void finalize(GObject *object)
{
    delete self(object)->state;
    G_OBJECT_CLASS(gst_clvideo_filter_parent_class)->finalize(object);
}

void setContext(GstElement *element, GstContext *context)
{
    // GstElement's own list would not let a later context replace a persistent one.
    if (gst_context_has_context_type(context, kContextType)) {
        const ObjectLock lock(element);
        stateOf(element).lastContext.reset(gst_context_ref(context));
    }
    GST_ELEMENT_CLASS(gst_clvideo_filter_parent_class)->set_context(element, context);
}

DeviceConfig chooseDeviceConfig(GstElement *element)
{
    FilterState &state = stateOf(element);
    // An element that has moved still holds what it announced in its last pipeline.
    const guint pipeline = pipelineId(element);
    const guint former = std::exchange(state.pipeline, pipeline);
    const auto applications = [&]() -> std::optional<DeviceConfig> {
        const ObjectLock lock(element);
        const GstContext *context = state.lastContext.get();
        if (!context || announcedIn(context, pipeline) || announcedIn(context, former))
            return std::nullopt;
        return deviceConfigOf(context);
    };
    const std::string own = [&] {
        const ObjectLock lock(element);
        return state.device;
    }();

    if (own.empty() && !applications())
        askForContext(element);
    std::optional<DeviceConfig> place = applications();
    if (!place) {
        const Ref<GstContext> context = pipelineContext(element);
        if (own.empty())
            announceContext(element, context);
        place = deviceConfigOf(context.get());
    }
    return own.empty() ? *place : DeviceConfig{own, place->cacheDirectory};
}

gboolean start(GstBaseTransform *transform)
{
    return guarded(transform, FALSE, [&] {
        background::guardThisThread();
        FilterState &state = stateOf(transform);
        std::vector<std::string> warnings;
        {
            const ObjectLock lock(transform);
            state.counters = std::make_shared<opencl::ElementCounters>();
            state.counters->name = GST_OBJECT_NAME(transform);
            state.counters->timeoutMs = state.timeoutMs;
            state.statistics = std::make_shared<Statistics>();
            state.allocator = newAllocator(state.counters);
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
    return TRUE;
}

GstCaps *transformCaps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                       GstCaps *filter)
{
    return guarded(transform, static_cast<GstCaps *>(nullptr), [&] {
        Ref<GstCaps> other = capsAcross(self(transform), direction, caps);
        return (filter ? narrow(other.get(), filter, direction) : std::move(other)).release();
    });
}

GstCaps *fixateCaps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                    GstCaps *otherCaps)
{
    if (direction != GST_PAD_SINK || classOf(transform).annotate)
        return parentClass().fixate_caps(transform, direction, caps, otherCaps);

    GstCaps *chosen = guarded(transform, static_cast<GstCaps *>(nullptr), [&] {
        return chooseOutputCaps(self(transform), caps, Ref<GstCaps>(otherCaps)).release();
    });
    return chosen ? chosen : gst_caps_new_empty();
}

void configure(GstBaseTransform *transform)
{
    FilterState &state = stateOf(transform);
    const GstClVideoFilterClass &klass = classOf(transform);
    GstClVideoFilter *filter = self(transform);
    state.stale = false;

    Setup setup;
    setup.in = klass.describe(filter, state.inCaps.get());
    setup.operation = klass.create_operation(filter, state.inCaps.get(), state.outCaps.get());
    if (klass.annotate) {
        setup.annotate = [filter, operation = setup.operation](Ref<GstBuffer> buffer) {
            return classOf(filter).annotate(filter, *operation, std::move(buffer));
        };
    } else {
        setup.out = klass.describe(filter, state.outCaps.get());
    }
    state.stream->configure(std::move(setup));
}

gboolean setCaps(GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
    return guarded(transform, FALSE, [&] {
        FilterState &state = stateOf(transform);
        if (!state.stream) {
            state.stream =
                std::make_unique<Stream>(transform, chooseDeviceConfig(GST_ELEMENT(transform)),
                                         state.counters, state.statistics);
        }
        state.inCaps = plainForm(in);
        state.outCaps = plainForm(out);
        state.dmabufOut = promisesDmabuf(out);
        const bool passes = classOf(transform).passes_equal_caps && gst_caps_is_equal(in, out);
        gst_base_transform_set_passthrough(transform, passes || classOf(transform).annotate);
        if (!passes)
            configure(transform);
        return TRUE;
    });
}

gboolean proposeAllocationUpstream(GstBaseTransform *transform, GstQuery *downstream,
                                   GstQuery *query)
{
    // Where buffers pass through, downstream's wishes come first.
    const bool passedOn =
        !downstream && parentClass().propose_allocation(transform, nullptr, query);
    if (!downstream && !classOf(transform).annotate)
        return passedOn;

    GstCaps *caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    if (!caps || !gst_caps_is_fixed(caps))
        return FALSE;
    try {
        const gsize size =
            classOf(transform).describe(self(transform), plainForm(caps).get())->size();
        GstAllocator *allocator = stateOf(transform).allocator.get();
        return downstream ? proposeAllocation(query, downstream, allocator, size)
                          : proposeMemory(query, allocator, size);
    } catch (const std::exception &error) {
        GST_INFO_OBJECT(transform, "no pool for %" GST_PTR_FORMAT ": %s", caps, error.what());
        return FALSE;
    }
}

gboolean decideAllocationDownstream(GstBaseTransform *transform, GstQuery *query)
{
    // Downstream may offer the same pool again, and an active one cannot be configured.
    if (const Ref<GstBufferPool> old{gst_base_transform_get_buffer_pool(transform)})
        gst_buffer_pool_set_active(old.get(), FALSE);

    const FilterState &state = stateOf(transform);
    return guarded(transform, false, [&] {
        return decideAllocation(query, state.allocator.get(), state.stream->outputSize());
    });
}

gboolean transformMeta(GstBaseTransform * /*transform*/, GstBuffer * /*out*/, GstMeta *meta,
                       GstBuffer * /*in*/)
{
    return metaPassesThrough(meta->info->api);
}

gboolean query(GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
    return answerContextQuery(GST_ELEMENT(transform), query) ||
           parentClass().query(transform, direction, query);
}

gboolean sinkEvent(GstBaseTransform *transform, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS && stateOf(transform).stream)
        guarded(transform, [&] { stateOf(transform).stream->end(); });
    return parentClass().sink_event(transform, event);
}

GstFlowReturn submitInput(GstBaseTransform *transform, gboolean discont, GstBuffer *input)
{
    const GstFlowReturn flow = parentClass().submit_input_buffer(transform, discont, input);
    if (flow == GST_BASE_TRANSFORM_FLOW_DROPPED) // Too late, says QoS.
        stateOf(transform).statistics->countDrop();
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
    if (gst_base_transform_is_passthrough(transform) && !classOf(transform).annotate) {
        state.stream->notePassthrough();
        *output = input.release();
        return GST_FLOW_OK;
    }

    return guarded(transform, GST_FLOW_ERROR, [&] {
        if (state.stale)
            configure(transform);
        const Scheduler::Settings settings = [&] {
            const ObjectLock lock(transform);
            return state.settings;
        }();
        return state.stream->process(settings, std::move(input), output);
    });
}

// GstBaseTransform takes a class without this method to work in place, or to pass all through.
GstFlowReturn unusedTransform(GstBaseTransform * /*transform*/, GstBuffer * /*in*/,
                              GstBuffer * /*out*/)
{
    g_return_val_if_reached(GST_FLOW_ERROR);
}

void installProperties(GObjectClass *klass)
{
    g_object_class_install_property(klass, kBackend,
                                    g_param_spec_enum("backend", "Backend",
                                                      "Where frames are processed", backendType(),
                                                      static_cast<gint>(Policy::Auto), kAnyState));
    g_object_class_install_property(
        klass, kDevice,
        g_param_spec_string("device", "Device",
                            "The OpenCL device: gpu, accelerator, cpu, PLATFORM:DEVICE or part of "
                            "its name (empty = the pipeline's choice)",
                            "", kUpToReady));
    g_object_class_install_property(klass, kThreads,
                                    g_param_spec_uint("n-threads", "Threads",
                                                      "The CPU path's threads (0 = one per core)",
                                                      0, G_MAXUINT, 0, kAnyState));
    g_object_class_install_property(
        klass, kTimeout,
        g_param_spec_uint("timeout", "Timeout",
                          "Milliseconds to wait with no launch, transfer or map finishing "
                          "(0 = for ever)",
                          0, G_MAXUINT, kDefaultTimeoutMs, kAnyState));
    g_object_class_install_property(
        klass, kStats,
        g_param_spec_boxed("stats", "Statistics",
                           "Which backend ran and why, and counts of frames and transfers",
                           GST_TYPE_STRUCTURE, paramFlags(G_PARAM_READABLE)));
}

} // namespace

static void gst_clvideo_filter_class_init(GstClVideoFilterClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    object->finalize = finalize;
    installProperties(object);

    GST_ELEMENT_CLASS(klass)->set_context = setContext;

    GstBaseTransformClass &transform = klass->parent;
    transform.start = start;
    transform.stop = stop;
    transform.transform_caps = transformCaps;
    transform.fixate_caps = fixateCaps;
    transform.set_caps = setCaps;
    transform.propose_allocation = proposeAllocationUpstream;
    transform.decide_allocation = decideAllocationDownstream;
    transform.transform_meta = transformMeta;
    transform.query = query;
    transform.sink_event = sinkEvent;
    transform.submit_input_buffer = submitInput;
    transform.generate_output = generateOutput;
    transform.transform = unusedTransform;
}

static void gst_clvideo_filter_init(GstClVideoFilter *self)
{
    background::guardThisThread();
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
    filter->state->stale = true;
}

Ref<GstBuffer> gst_clvideo_filter_copy_pixels(GstClVideoFilter *filter, GstBuffer *buffer)
{
    FilterState &state = *filter->state;
    if (state.dmabufOut && !dmabuf::canAllocate()) {
        if (!std::exchange(state.warnedOfCopy, true)) {
            gst_clvideo_filter_warn(filter,
                                    "Nothing is drawn on a dmabuf that is shared or read-only, "
                                    "since a copy needs /dev/dma_heap or /dev/udmabuf");
        }
        return nullptr;
    }
    state.counters->hostCopies++;
    return copyPixels(buffer, state.dmabufOut ? newDmabufAllocator().get() : state.allocator.get());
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
