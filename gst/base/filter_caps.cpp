// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/branches.h"
#include "base/filter_state.h"
#include "base/log.h"
#include "caps/caps_forms.h"
#include "caps/color_space_caps.h"
#include "dmabuf/heap.h"
#include "memory/allocation.h"
#include "metas/waiting_boxes.h"

namespace clvideo {
namespace {

GstCaps *transformCaps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                       GstCaps *filter)
{
    return guarded<GstCaps *>(transform, nullptr, [&] {
        Ref<GstCaps> other = capsAcross(*stateOf(transform).filter, direction, caps);
        return (filter ? applyFilter(other.get(), filter, direction) : std::move(other)).release();
    });
}

Ref<GstCaps> chooseOutput(FilterState &state, GstCaps *in, Ref<GstCaps> choices)
try {
    Filter &filter = *state.filter;
    CLVIDEO_LOG(Negotiation, "%s: choosing the output for %s from %s",
                GST_OBJECT_NAME(filter.element()), textOf(in).c_str(),
                textOf(choices.get()).c_str());
    // With nothing linked, the base class proposes the input, whether we can pass it or not.
    if (!gst_pad_is_linked(filter.transform()->srcpad))
        choices = capsAcross(filter, GST_PAD_SINK, in);
    choices = fairToAllBranches(filter.transform()->srcpad, choices.get());
    return gst_caps_is_empty(choices.get()) ? nullptr : filter.chooseOutput(in, choices.get());
} catch (const std::invalid_argument &cause) {
    state.refusals.reportCause(in, cause.what());
    return nullptr;
}

GstCaps *fixateCaps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                    GstCaps *otherCaps)
{
    if (direction != GST_PAD_SINK)
        return baseTransformClass().fixate_caps(transform, direction, caps, otherCaps);
    auto *chosen = guarded<GstCaps *>(transform, nullptr, [&] {
        return chooseOutput(stateOf(transform), caps, Ref<GstCaps>(otherCaps)).release();
    });
    return chosen ? chosen : gst_caps_new_empty();
}

gboolean setCaps(GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
    FilterState &state = stateOf(transform);
    const bool accepted = guarded(transform, false, [&] {
        // A film's metadata may change with every scene, and must not cost the kernels.
        const bool sameFrames = state.configuration &&
                                differOnlyInHdrMetadata(in, state.inCaps.get()) &&
                                differOnlyInHdrMetadata(out, state.outCaps.get());
        state.configure(in, out, sameFrames ? state.configuration.get() : nullptr);
        return true;
    });
    if (accepted)
        state.refusals.forget();
    else
        state.refusals.noteExplained(in);
    return accepted;
}

gboolean query(GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
    FilterState &state = stateOf(transform);
    if ((state.filter->purpose() != Filter::Purpose::Viewing && isCleanFramesQuery(query)) ||
        answerContextQuery(GST_ELEMENT(transform), query))
        return TRUE;
    return guarded(transform, false, [&] {
        // An allocation query comes on the streaming thread, and may start a negotiation.
        const bool allocates =
            GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION && direction == GST_PAD_SINK;
        using Hold = SettingsLatch::Hold;
        const Hold hold(state.core.latch(), allocates ? Hold::ForStream : Hold::ForQuery);
        const bool answered = baseTransformClass().query(transform, direction, query);
        if (answered)
            state.refusals.reviewAnswer(direction, query);
        return answered;
    });
}

// Offers upstream our pool and allocator, unless the query already has some.
bool proposeOwnMemory(const FilterState &state, GstQuery *query)
try {
    GstCaps *caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    return caps && gst_caps_is_fixed(caps) &&
           proposeMemory(state.filter->element(), query, state.core.allocator(),
                         state.filter->describeInput(plainForm(caps).get())->size());
} catch (const std::exception &error) {
    CLVIDEO_LOG(Allocation, "%s: offering no pool: %s", GST_OBJECT_NAME(state.filter->element()),
                error.what());
    return false;
}

bool propose(GstBaseTransform *transform, GstQuery *downstream, GstQuery *query)
{
    const FilterState &state = stateOf(transform);
    // There is no downstream query while the input buffers go on. The parent then forwards ours, so
    // downstream's pool comes first.
    if (!downstream) {
        const bool answered = baseTransformClass().propose_allocation(transform, nullptr, query);
        const bool readsFrames = state.configuration && !state.configuration->passesThrough;
        return readsFrames ? proposeOwnMemory(state, query) : answered;
    }
    if (!proposeOwnMemory(state, query))
        return FALSE;
    proposeMetas(query, downstream);
    return TRUE;
}

gboolean proposeAllocation(GstBaseTransform *transform, GstQuery *downstream, GstQuery *query)
{
    const bool proposed = propose(transform, downstream, query);
    if (proposed)
        stateOf(transform).filter->amendProposal(query);
    return proposed;
}

gboolean decideAllocation(GstBaseTransform *transform, GstQuery *query)
{
    // Downstream may offer the same pool again, and an active one cannot be configured.
    if (const Ref<GstBufferPool> old{gst_base_transform_get_buffer_pool(transform)})
        gst_buffer_pool_set_active(old.get(), FALSE);

    const FilterState &state = stateOf(transform);
    return guarded(transform, false, [&] {
        return state.configuration &&
               choosePool(GST_ELEMENT(transform), query, state.core.allocator(),
                          state.configuration->out->size());
    });
}

} // namespace

void FilterState::configure(GstCaps *in, GstCaps *out, const Configuration *previous)
{
    Stream &stream = core.stream();
    std::unique_ptr<const Configuration> next =
        filter->configure({in, out, plainForm(in).get(), plainForm(out).get(), previous});
    const bool passes = next->passesThrough;
    const bool switches = previous && previous->passesThrough != passes;
    if (!passes)
        stream.setOperation(next->operation);
    if (next->activate)
        next->activate();
    if (passes) {
        noteMove({});
    } else if (!previous) {
        // Navigation events may come before the first frame, so a buffer without metas stands in.
        noteMove(next->moveOf(next->in->layoutOf(Ref<GstBuffer>(gst_buffer_new()).get()).geometry));
    }
    if (!previous || switches) {
        CLVIDEO_LOG(Negotiation, "%s: %s %s to %s", core.run().name.c_str(),
                    passes ? "passing through" : "processing", textOf(in).c_str(),
                    textOf(out).c_str());
    }

    configuration = std::move(next);
    inCaps.reset(gst_caps_ref(in));
    outCaps.reset(gst_caps_ref(out));
    settings = core.latch().streaming();
    // An element that makes no frames has no pool to negotiate, which passthrough also means.
    gst_base_transform_set_passthrough(filter->transform(), passes || !configuration->out);
    if (switches) {
        gst_base_transform_reconfigure_src(filter->transform());
        gst_base_transform_reconfigure_sink(filter->transform());
    }
}

// GstBaseTransform does not set caps that its pads already have. A negotiation can fail after we
// have accepted its caps, and the stream may then return to those of the pads.
void FilterState::returnToPadCaps()
try {
    const Ref<GstCaps> in(gst_pad_get_current_caps(filter->transform()->sinkpad));
    const Ref<GstCaps> out(gst_pad_get_current_caps(filter->transform()->srcpad));
    if (configuration && in && out &&
        !(gst_caps_is_equal(in.get(), inCaps.get()) && gst_caps_is_equal(out.get(), outCaps.get())))
        configure(in.get(), out.get(), nullptr);
} catch (const std::invalid_argument &) {
    // One pad has the new caps and the other the old ones, and the filter cannot link those.
    configuration.reset();
}

Ref<GstCaps> capsAcross(const Filter &filter, GstPadDirection direction, GstCaps *caps)
{
    const GstBaseTransform *pads = filter.transform();
    return filter.otherCaps(
        direction,
        possibleOn(direction == GST_PAD_SINK ? pads->sinkpad : pads->srcpad, caps).get());
}

Ref<GstCaps> mapEveryForm(GstPadDirection direction, GstCaps *caps,
                          const std::function<Ref<GstCaps>(const GstCaps *)> &map)
{
    // The input may always be dmabufs. The output may be only if we can allocate them.
    const bool forward = direction == GST_PAD_SINK;
    const bool exports = dmabuf::canAllocate();
    Ref<GstCaps> other =
        map(plainForm(forward || exports ? caps : withoutDmabuf(caps).get()).get());
    return !forward || exports ? everyForm(other.get()) : std::move(other);
}

Ref<GstCaps>
chooseAmongForms(GstCaps *in, GstCaps *choices,
                 const std::function<Ref<GstCaps>(const GstCaps *, const GstCaps *)> &choose)
{
    // Our own memory can stay on the device, so dmabufs are only for elements that take nothing
    // else.
    const Ref<GstCaps> plainIn = plainForm(in);
    if (const Ref<GstCaps> plain = withoutDmabuf(choices); !gst_caps_is_empty(plain.get()))
        return choose(plainIn.get(), plain.get());
    Ref<GstCaps> forms = intersect(
        dmabufForms(choose(plainIn.get(), plainForm(choices).get()).get()).get(), choices);
    return gst_caps_is_empty(forms.get()) ? std::move(forms)
                                          : Ref<GstCaps>(gst_caps_fixate(forms.release()));
}

void addPad(GstElementClass *klass, GstPadDirection direction, const Ref<GstCaps> &caps)
{
    GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
    gst_element_class_add_pad_template(
        klass, gst_pad_template_new(direction == GST_PAD_SINK ? "sink" : "src", direction,
                                    GST_PAD_ALWAYS, caps.get()));
}

void addPads(GstElementClass *klass, const Ref<GstCaps> &sink, const Ref<GstCaps> &source)
{
    addPad(klass, GST_PAD_SINK, everyForm(sink.get()));
    addPad(klass, GST_PAD_SRC, everyForm(source.get()));
}

void installNegotiation(GstBaseTransformClass *klass)
{
    klass->transform_caps = transformCaps;
    klass->fixate_caps = fixateCaps;
    klass->set_caps = setCaps;
    klass->query = query;
    klass->propose_allocation = proposeAllocation;
    klass->decide_allocation = decideAllocation;
}

} // namespace clvideo
