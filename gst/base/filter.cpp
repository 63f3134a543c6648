// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/filter.h"

#include "base/exit_guard.h"
#include "base/filter_state.h"
#include "base/navigation.h"
#include "caps/caps_forms.h"
#include "caps/video_format.h"
#include "memory/memory.h"
#include "memory/writable.h"
#include "metas/metas.h"
#include "metas/moved_metas.h"

using namespace clvideo;

struct GstClVideoFilter {
    GstBaseTransform parent;
    FilterState *state;
    GstPadChainFunction parentChain;
};
using GstClVideoFilterClass = GstBaseTransformClass;

G_DEFINE_ABSTRACT_TYPE(GstClVideoFilter, gst_clvideo_filter, GST_TYPE_BASE_TRANSFORM)

namespace {

void finalize(GObject *object)
{
    delete &stateOf(object);
    G_OBJECT_CLASS(gst_clvideo_filter_parent_class)->finalize(object);
}

GstStateChangeReturn changeState(GstElement *element, GstStateChange transition)
{
    // An autoplugger makes its elements on a streaming thread, but the main thread stops them.
    guardExitOnMainThread();
    return baseTransformClass().parent_class.change_state(element, transition);
}

void setContext(GstElement *element, GstContext *context)
{
    stateOf(element).core.setContext(context);
    baseTransformClass().parent_class.set_context(element, context);
}

gboolean start(GstBaseTransform *transform)
{
    return guarded(transform, false, [&] {
        if (!stateOf(transform).filter->start())
            return false;
        stateOf(transform).core.start();
        return true;
    });
}

gboolean stop(GstBaseTransform *transform)
{
    FilterState &state = stateOf(transform);
    guarded(transform, [&] { state.filter->stop(); });
    state.configuration.reset();
    state.core.stop();
    state.noteMove({});
    state.refusals.forget();
    return TRUE;
}

bool takeCaps(GstBaseTransform *transform, const Ref<GstEvent> &event)
{
    FilterState &state = stateOf(transform);
    const SettingsLatch::Hold hold(state.core.latch(), SettingsLatch::Hold::ForStream);
    if (baseTransformClass().sink_event(transform, gst_event_ref(event.get())))
        return true;
    state.returnToPadCaps();
    GstCaps *caps = nullptr;
    gst_event_parse_caps(event.get(), &caps);
    state.refusals.report(caps);
    return false;
}

gboolean sinkEvent(GstBaseTransform *transform, GstEvent *taken)
{
    FilterState &state = stateOf(transform);
    Ref<GstEvent> event(taken);
    return guarded(transform, false, [&]() -> bool {
        state.filter->noteEvent(event);
        if (GST_EVENT_TYPE(event.get()) == GST_EVENT_CAPS)
            return takeCaps(transform, event);
        if (GST_EVENT_TYPE(event.get()) == GST_EVENT_EOS && state.core.hasStream())
            state.core.stream().end();
        return baseTransformClass().sink_event(transform, event.release());
    });
}

gboolean srcEvent(GstBaseTransform *transform, GstEvent *event)
{
    const std::optional<PictureMove> move = [&] {
        const ObjectLock lock(transform);
        return stateOf(transform).lastMove;
    }();
    if (const std::optional<Point> pointer = move ? pointerOf(event) : std::nullopt)
        event = withPointerInInput(event, *pointer, *move);
    return baseTransformClass().src_event(transform, event);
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

GstFlowReturn submitInput(GstBaseTransform *transform, gboolean discont, GstBuffer *taken)
{
    FilterState &state = stateOf(transform);
    Ref<GstBuffer> input(taken);
    state.outputsDone = 0;
    applyControlSources(transform, taken);
    return guarded(transform, GST_FLOW_ERROR, [&] {
        const SettingsLatch::Hold hold(state.core.latch(), SettingsLatch::Hold::ForStream);
        if (state.configuration) {
            const Filter::Renewal renewal = state.filter->inspect(*state.configuration, taken);
            if (renewal.caps)
                gst_base_transform_reconfigure_src(transform);
            if (renewal.configuration)
                state.reconfigure();
        }
        // The parent class renegotiates here, if anybody has asked for that.
        const GstFlowReturn flow =
            baseTransformClass().submit_input_buffer(transform, discont, input.release());
        if (flow == GST_BASE_TRANSFORM_FLOW_DROPPED) // QoS says that the frame is too late.
            state.core.run().statistics.countDrop();
        else if (flow != GST_FLOW_OK)
            state.returnToPadCaps();
        if (flow == GST_FLOW_NOT_NEGOTIATED) {
            if (const Ref<GstCaps> caps{gst_pad_get_current_caps(transform->sinkpad)})
                state.refusals.report(caps.get());
        }
        return flow;
    });
}

GstFlowReturn acquireOutput(FilterState &state, bool keepCropMeta)
{
    GstBaseTransform *transform = state.filter->transform();
    const BufferFormat &format = *state.configuration->out;
    GstBuffer *input = state.input.frame()->buffer();
    BufferFrame &frame = state.output.renew(Access::Write);
    GstBuffer *acquired = nullptr;
    const GstFlowReturn flow =
        baseTransformClass().prepare_output_buffer(transform, input, &acquired);
    if (flow == GST_FLOW_ERROR) {
        const std::string text =
            "There is not enough memory for an output frame of " + std::to_string(format.size()) +
            " bytes, or its pool has failed. Try smaller frames or shorter queues. The caps are " +
            textOf(state.outCaps.get());
        postError(transform, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, text.c_str());
    }
    if (flow != GST_FLOW_OK)
        return flow;
    Ref<GstBuffer> buffer(acquired);
    discardContents(acquired); // A stock pool that holds our memory does not call this.

    const BufferLayout layout = format.outputLayoutOf(acquired);
    if (const std::string defect = frame.tryAssign(std::move(buffer), layout); !defect.empty())
        throw std::runtime_error("Downstream's buffer is unusable: " + defect);

    // A crop to another size than the caps' is for someone downstream to apply.
    const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(input);
    if (crop && keepCropMeta) {
        GstVideoCropMeta *copy = gst_buffer_add_video_crop_meta(acquired);
        copy->x = crop->x;
        copy->y = crop->y;
        copy->width = crop->width;
        copy->height = crop->height;
    }
    return GST_FLOW_OK;
}

// A device that fails may have spoilt the input, or may still write to it. So only the first try is
// in place.
GstFlowReturn modifyInput(FilterState &state, const BufferLayout &layout)
{
    const std::shared_ptr<BufferFrame> &input = state.input.frame();
    bool inPlace = input->access() == Access::Modify;
    return state.core.stream().run({input}, &state.output, [&] {
        if (std::exchange(inPlace, false)) {
            state.output.share(state.input);
            return GST_FLOW_OK;
        }
        const Ref<GstAllocator> allocator =
            allocatorForCopies(state.filter->transform()->srcpad, state.core.allocator());
        if (!allocator)
            throw LostFrame(kNoDmabufCopy);
        state.output.renew(Access::Write)
            .assign(blankCopy(input->buffer(), allocator.get()), layout);
        return GST_FLOW_OK;
    });
}

// Tells downstream that nothing comes for the input's time.
GstFlowReturn pushGap(FilterState &state)
{
    const GstBaseTransform *transform = state.filter->transform();
    const GstBuffer *input = state.input.frame()->buffer();
    const GstClockTime start =
        transform->segment.format == GST_FORMAT_TIME ? transform->segment.start : 0;
    const GstClockTime time = GST_BUFFER_PTS_IS_VALID(input) ? GST_BUFFER_PTS(input) : start;
    GstEvent *gap = gst_event_new_gap(time, GST_BUFFER_DURATION(input));
    state.input.release(); // A sink may wait on the event.
    gst_pad_push_event(transform->srcpad, gap);
    return gst_pad_is_linked(transform->srcpad) ? GST_FLOW_OK : GST_FLOW_NOT_LINKED;
}

GstFlowReturn process(FilterState &state, Ref<GstBuffer> buffer, GstBuffer **result)
{
    // However the frame ends, the camera gets its buffer back at once.
    const FrameSlot::Scope releaseInput(&state.input);
    const FrameSlot::Scope releaseOutput(&state.output);
    const Configuration &configuration = *state.configuration;
    Stream &stream = state.core.stream();
    GstBuffer *input = buffer.get();
    const BufferLayout layout = configuration.in->layoutOf(input);
    GstFlowReturn flow = stream.admit(
        state.input, std::move(buffer), layout,
        configuration.modifiesInput && pixelsAreOwn(input) ? Access::Modify : Access::Read);
    if (flow != GST_FLOW_OK)
        return flow;

    state.noteMove(configuration.moveOf(layout.geometry));
    if (state.outputsDone == 0) {
        state.outputs = state.filter->countOutputs(configuration, input, layout.geometry);
        stream.noteOutputs(state.outputs);
    }
    if (state.outputs == 0)
        return pushGap(state);
    state.filter->beginOutput(configuration, *state.input.frame(), state.outputsDone);
    const bool hasWork = stream.begin({state.input.frame()});
    if (hasWork && configuration.modifiesInput) {
        flow = modifyInput(state, layout);
    } else if (hasWork) {
        flow = stream.run({state.input.frame()}, configuration.out ? &state.output : nullptr,
                          [&] { return acquireOutput(state, !layout.cropped && !state.move); });
    }
    if (flow != GST_FLOW_OK)
        return flow;

    if (configuration.out) {
        buffer = state.output.frame()->release();
        if (state.move)
            moveMetas(input, buffer.get(), *state.move);
        if (state.outputsDone > 0)
            GST_BUFFER_FLAG_UNSET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
        // The parent class asks for outputs until it gets none.
        if (++state.outputsDone < state.outputs)
            state.filter->transform()->queued_buf = gst_buffer_ref(input);
    } else {
        buffer = state.output.release();
        if (buffer && state.core.run().statistics.frames().backend == Backend::Cpu)
            state.core.run().transfers.hostCopies++;
        // A launch that has hung keeps its own reference to the input.
        if (!buffer)
            buffer.reset(gst_buffer_ref(std::exchange(input, nullptr)));
        state.input.release();
    }
    *result =
        state.filter->finish({configuration, layout, input, state.move, hasWork}, std::move(buffer))
            .release();
    return GST_FLOW_OK;
}

GstFlowReturn generateOutput(GstBaseTransform *transform, GstBuffer **output)
{
    FilterState &state = stateOf(transform);
    Ref<GstBuffer> input(std::exchange(transform->queued_buf, nullptr));
    if (!input)
        return GST_FLOW_OK;
    if (!state.configuration)
        return GST_FLOW_NOT_NEGOTIATED;

    return guarded(transform, GST_FLOW_ERROR, [&] {
        if (state.settings != state.core.latch().streaming())
            state.reconfigure();
        Stream &stream = state.core.stream();
        if (state.configuration->passesThrough) {
            stream.notePassthrough();
            *output = input.release();
            return GST_FLOW_OK;
        }
        const auto body = [&] { return process(state, std::move(input), output); };
        return stream.makeFrame(*state.core.settings(), GST_BUFFER_PTS(input.get()),
                                std::cref(body));
    });
}

// If a push fails between an input's outputs, the parent class would keep the camera's buffer.
GstFlowReturn chainInput(GstPad *pad, GstObject *element, GstBuffer *input)
{
    auto *self = reinterpret_cast<GstClVideoFilter *>(element);
    const GstFlowReturn flow = self->parentChain(pad, element, input);
    gst_buffer_replace(&self->parent.queued_buf, nullptr);
    return flow;
}

gboolean transformMeta(GstBaseTransform *transform, GstBuffer * /*out*/, GstMeta *meta,
                       GstBuffer * /*in*/)
{
    const GType api = meta->info->api;
    return metaPassesThrough(api) && !(stateOf(transform).move && metaDependsOnGeometry(api));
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
    G_OBJECT_CLASS(klass)->finalize = finalize;
    ElementCore::installProperties(&klass->parent_class);
    klass->parent_class.set_context = setContext;
    klass->parent_class.change_state = changeState;
    klass->start = start;
    klass->stop = stop;
    klass->sink_event = sinkEvent;
    klass->src_event = srcEvent;
    klass->submit_input_buffer = submitInput;
    klass->generate_output = generateOutput;
    klass->transform_meta = transformMeta;
    klass->transform = unusedTransform;
    installNegotiation(klass);
}

static void gst_clvideo_filter_init(GstClVideoFilter *self)
{
    gst_base_transform_set_gap_aware(&self->parent, TRUE);
    self->parentChain = GST_PAD_CHAINFUNC(self->parent.sinkpad);
    gst_pad_set_chain_function(self->parent.sinkpad, chainInput);
}

namespace clvideo {

Filter::Filter(GstElement *element, Purpose purpose)
    : element_(element), purpose_(purpose),
      core_(element, [this](GstStructure *stats) { addStats(stats); })
{
    gst_base_transform_set_qos_enabled(transform(), purpose == Purpose::Viewing);
}

std::unique_ptr<BufferFormat> Filter::describeInput(const GstCaps *caps) const
{
    return std::make_unique<VideoFormat>(caps);
}

void FilterState::noteMove(const std::optional<PictureMove> &latest)
{
    move = latest;
    const ObjectLock lock(filter->element());
    lastMove = move;
}

FilterState &stateOf(gpointer element)
{
    return *static_cast<GstClVideoFilter *>(element)->state;
}

GstBaseTransformClass &baseTransformClass()
{
    return *static_cast<GstBaseTransformClass *>(gst_clvideo_filter_parent_class);
}

GType registerFilterType(const char *name, GClassInitFunc initClass, GInstanceInitFunc init)
{
    return g_type_register_static_simple(gst_clvideo_filter_get_type(), name,
                                         sizeof(GstClVideoFilterClass), initClass,
                                         sizeof(GstClVideoFilter), init, {});
}

bool isFilter(GstElement *element)
{
    return G_TYPE_CHECK_INSTANCE_TYPE(element, gst_clvideo_filter_get_type());
}

void attachFilter(GTypeInstance *element, std::unique_ptr<Filter> filter)
{
    reinterpret_cast<GstClVideoFilter *>(element)->state = new FilterState(std::move(filter));
}

Filter &attachedFilter(gpointer element)
{
    return *stateOf(element).filter;
}

} // namespace clvideo
