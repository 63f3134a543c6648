// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/converter.h"

#include "base/log.h"
#include "base/messages.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "dmabuf/heap.h"
#include "memory/allocation.h"
#include "memory/memory.h"
#include "metas/metas.h"

#include <gst/video/video.h>

using namespace clvideo;

G_DEFINE_ABSTRACT_TYPE(GstClVideoConverter, gst_clvideo_converter, gst_clvideo_filter_get_type())

namespace {

GstClVideoFilter *filterOf(gpointer object)
{
    return static_cast<GstClVideoFilter *>(object);
}

class ConverterStream final : public Stream {
public:
    using Stream::Stream;

    bool makesFrames() const override { return true; }

private:
    GstFlowReturn produce(FrameSlot &input, const BufferLayout &layout, bool /*hasWork*/,
                          Ref<GstBuffer> &output) override
    {
        const FrameSlot::Scope releaseOutput(&out_);
        const auto &klass = classOf<GstClVideoConverterClass>(element());
        if (klass.begin_frame)
            klass.begin_frame(filterOf(element()));
        Scheduler::Outcome outcome{};
        do {
            const GstFlowReturn flow = acquireOutput(input.frame()->buffer(), !layout.cropped);
            if (flow != GST_FLOW_OK)
                return flow;
            outcome = runOperation(out_.frame());
        } while (outcome == Scheduler::Outcome::NeedsNewOutput);
        if (outcome == Scheduler::Outcome::Cancelled)
            return GST_FLOW_FLUSHING;

        run().transfers.hostCopies += out_.frame()->joined() ? 1 : 0;
        output = out_.frame()->release();
        if (klass.finish_frame) {
            klass.finish_frame(filterOf(element()), layout.geometry, input.frame()->buffer(),
                               output.get());
        }
        return GST_FLOW_OK;
    }

    GstFlowReturn acquireOutput(GstBuffer *input, bool keepCropMeta)
    {
        BufferFrame &frame = out_.renew();
        GstBuffer *acquired = nullptr;
        const GstFlowReturn flow = GST_BASE_TRANSFORM_GET_CLASS(element())->prepare_output_buffer(
            element(), input, &acquired);
        if (flow == GST_FLOW_ERROR)
            reportFailedAllocation();
        if (flow != GST_FLOW_OK)
            return flow;
        Ref<GstBuffer> buffer(acquired);
        discardContents(acquired); // A stock pool that holds our memory does not call this.

        const BufferLayout layout = config().out->outputLayoutOf(acquired);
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

    void reportFailedAllocation() const
    {
        const Ref<GstCaps> caps(gst_pad_get_current_caps(element()->srcpad));
        const std::string text = "There is not enough memory for an output frame of " +
                                 std::to_string(config().out->size()) +
                                 " bytes, or its pool has "
                                 "failed. Try smaller frames or shorter queues. The caps are " +
                                 textOf(caps.get());
        postError(element(), GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, text.c_str());
    }

    FrameSlot out_{Access::Write};
};

std::unique_ptr<Stream> createStream(GstClVideoFilter *filter, const DeviceConfig &device,
                                     const std::shared_ptr<ElementRun> &run)
{
    return std::make_unique<ConverterStream>(&filter->parent, device, run);
}

Ref<GstCaps> capsAcross(GstClVideoFilter *filter, GstPadDirection direction, GstCaps *caps)
{
    const auto &klass = classOf<GstClVideoConverterClass>(filter);
    const bool forward = direction == GST_PAD_SINK;
    const GstBaseTransform &pads = filter->parent;
    const Ref<GstCaps> own = possibleOn(forward ? pads.sinkpad : pads.srcpad, caps);

    // The input may always be dmabufs. The output may be only if we can allocate them.
    const bool exports = dmabuf::canAllocate();
    const Ref<GstCaps> plain =
        plainForm(forward || exports ? own.get() : withoutDmabuf(own.get()).get());
    Ref<GstCaps> other = klass.other_caps(filter, direction, plain.get());
    if (!forward || exports)
        other = everyForm(other.get());
    if (!klass.parent.passes_equal_caps)
        return other;
    return Ref<GstCaps>(gst_caps_merge(
        other.release(), possibleOn(forward ? pads.srcpad : pads.sinkpad, own.get()).release()));
}

// Returns empty caps if none of downstream's choices will do.
Ref<GstCaps> chooseOutputCaps(GstClVideoFilter *filter, GstCaps *in, Ref<GstCaps> choices)
{
    const auto &klass = classOf<GstClVideoConverterClass>(filter);
    // With nothing linked, the base class proposes the input, whether we can pass it or not.
    if (!gst_pad_is_linked(filter->parent.srcpad))
        choices = capsAcross(filter, GST_PAD_SINK, in);
    if (gst_caps_is_empty(choices.get()))
        return choices;
    if (klass.parent.passes_equal_caps && gst_caps_can_intersect(in, choices.get()))
        return Ref<GstCaps>(gst_caps_ref(in));

    // Our own memory can stay on the device, so dmabufs are only for elements that take nothing
    // else.
    const auto choose = [&](const Ref<GstCaps> &plain) {
        if (klass.choose_scaled_output)
            return klass.choose_scaled_output(filter, plainForm(in).get(), plain.get());
        return klass.choose_output(plainForm(in).get(), preferDefaults(plain.get()).get());
    };
    if (const Ref<GstCaps> plain = withoutDmabuf(choices.get()); !gst_caps_is_empty(plain.get()))
        return choose(plain);
    Ref<GstCaps> forms =
        intersect(dmabufForms(choose(plainForm(choices.get())).get()).get(), choices.get());
    return gst_caps_is_empty(forms.get()) ? std::move(forms)
                                          : Ref<GstCaps>(gst_caps_fixate(forms.release()));
}

GstBaseTransformClass &parentClass()
{
    return *GST_BASE_TRANSFORM_CLASS(gst_clvideo_converter_parent_class);
}

GstCaps *fixateCaps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                    GstCaps *otherCaps)
{
    if (direction != GST_PAD_SINK)
        return parentClass().fixate_caps(transform, direction, caps, otherCaps);

    GstCaps *chosen = guarded(transform, static_cast<GstCaps *>(nullptr), [&] {
        CLVIDEO_LOG(Negotiation, "%s: choosing the output for %s from %s",
                    GST_OBJECT_NAME(transform), textOf(caps).c_str(), textOf(otherCaps).c_str());
        try {
            return chooseOutputCaps(filterOf(transform), caps, Ref<GstCaps>(otherCaps)).release();
        } catch (const std::invalid_argument &cause) {
            gst_clvideo_filter_refuse(filterOf(transform), caps, cause.what());
            return gst_caps_new_empty();
        }
    });
    return chosen ? chosen : gst_caps_new_empty();
}

gboolean proposeAllocation(GstBaseTransform *transform, GstQuery *downstream, GstQuery *query)
{
    // There is no downstream query while buffers pass through, and the parent then forwards ours.
    if (!downstream)
        return parentClass().propose_allocation(transform, nullptr, query);
    if (!gst_clvideo_filter_propose_memory(filterOf(transform), query))
        return FALSE;
    proposeMetas(query, downstream);
    return TRUE;
}

gboolean decideAllocation(GstBaseTransform *transform, GstQuery *query)
{
    // Downstream may offer the same pool again, and an active one cannot be configured.
    if (const Ref<GstBufferPool> old{gst_base_transform_get_buffer_pool(transform)})
        gst_buffer_pool_set_active(old.get(), FALSE);

    GstClVideoFilter *filter = filterOf(transform);
    return guarded(transform, false, [&] {
        return choosePool(GST_ELEMENT(transform), query, gst_clvideo_filter_get_allocator(filter),
                          gst_clvideo_filter_get_stream(filter).config().out->size());
    });
}

gboolean transformMeta(GstBaseTransform * /*transform*/, GstBuffer * /*out*/, GstMeta *meta,
                       GstBuffer * /*in*/)
{
    return metaPassesThrough(meta->info->api);
}

} // namespace

static void gst_clvideo_converter_class_init(GstClVideoConverterClass *klass)
{
    GstClVideoFilterClass &filter = klass->parent;
    filter.caps_across = capsAcross;
    filter.create_stream = createStream;
    filter.parent.fixate_caps = fixateCaps;
    filter.parent.propose_allocation = proposeAllocation;
    filter.parent.decide_allocation = decideAllocation;
    filter.parent.transform_meta = transformMeta;
}

static void gst_clvideo_converter_init(GstClVideoConverter * /*self*/) {}
