// SPDX-License-Identifier: LGPL-2.1-or-later
#include "core/negotiation.h"

#include "core/caps_forms.h"
#include "core/video_caps.h"
#include "dmabuf/heap.h"

namespace clvideo {
namespace {

Ref<GstCaps> common(GstCaps *first, GstCaps *second)
{
    return Ref<GstCaps>(gst_caps_intersect_full(first, second, GST_CAPS_INTERSECT_FIRST));
}

Ref<GstCaps> possibleOn(GstPad *pad, GstCaps *caps)
{
    return common(caps, Ref<GstCaps>(gst_pad_get_pad_template_caps(pad)).get());
}

} // namespace

Ref<GstCaps> capsAcross(GstClVideoFilter *filter, GstPadDirection direction, GstCaps *caps)
{
    const GstClVideoFilterClass &klass = classOf(filter);
    const bool forward = direction == GST_PAD_SINK;
    const GstBaseTransform &pads = filter->parent;
    const Ref<GstCaps> own = possibleOn(forward ? pads.sinkpad : pads.srcpad, caps);
    if (klass.annotate)
        return wholeFramesOf(own.get());

    // Dmabufs can always come in, but go out only if we can make them.
    const bool exports = dmabuf::canAllocate();
    const Ref<GstCaps> plain =
        plainForm(forward || exports ? own.get() : withoutDmabuf(own.get()).get());
    Ref<GstCaps> other = klass.other_caps(filter, direction, plain.get());
    if (!forward || exports)
        other = everyForm(other.get());
    if (!klass.passes_equal_caps)
        return other;
    return Ref<GstCaps>(gst_caps_merge(
        other.release(), possibleOn(forward ? pads.srcpad : pads.sinkpad, own.get()).release()));
}

Ref<GstCaps> narrow(GstCaps *caps, GstCaps *filter, GstPadDirection direction)
{
    Ref<GstCaps> shared = common(filter, caps);
    if (direction == GST_PAD_SINK || gst_caps_is_any(filter))
        return shared;
    // Decoders that have the choice take dmabuf caps, under which old ones hide tiled frames and
    // new ones fail where the sink knows no video meta.
    Ref<GstCaps> plain = withoutDmabuf(shared.get());
    return gst_caps_is_empty(plain.get()) ? std::move(shared) : std::move(plain);
}

Ref<GstCaps> chooseOutputCaps(GstClVideoFilter *filter, GstCaps *in, Ref<GstCaps> choices)
{
    const GstClVideoFilterClass &klass = classOf(filter);
    // With nothing linked, the base class proposes the input, whether we can pass it or not.
    if (!gst_pad_is_linked(filter->parent.srcpad))
        choices = capsAcross(filter, GST_PAD_SINK, in);
    if (gst_caps_is_empty(choices.get()))
        return choices;
    if (klass.passes_equal_caps && gst_caps_can_intersect(in, choices.get()))
        return Ref<GstCaps>(gst_caps_ref(in));

    // Our own memory can stay on the device, so dmabufs are for those who take nothing else.
    const auto choose = [&](const Ref<GstCaps> &plain) {
        return klass.choose_output(plainForm(in).get(), preferDefaults(plain.get()).get());
    };
    if (const Ref<GstCaps> plain = withoutDmabuf(choices.get()); !gst_caps_is_empty(plain.get()))
        return choose(plain);
    Ref<GstCaps> forms =
        common(dmabufForms(choose(plainForm(choices.get())).get()).get(), choices.get());
    return gst_caps_is_empty(forms.get()) ? std::move(forms)
                                          : Ref<GstCaps>(gst_caps_fixate(forms.release()));
}

} // namespace clvideo
