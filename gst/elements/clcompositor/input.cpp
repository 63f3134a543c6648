// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/clcompositor/input.h"

#include "base/element_core.h"
#include "base/messages.h"
#include "caps/caps_forms.h"
#include "caps/color_space_caps.h"
#include "caps/size_fixation.h"

using clvideo::compositor::Input;

struct GstClCompositorPad {
    GstVideoAggregatorPad parent;
    Input *input;
};

using GstClCompositorPadClass = GstVideoAggregatorPadClass;

G_DEFINE_TYPE(GstClCompositorPad, gst_cl_compositor_pad, GST_TYPE_VIDEO_AGGREGATOR_PAD)

static void gst_cl_compositor_pad_class_init(GstClCompositorPadClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = [](GObject *pad) {
        delete &Input::of(pad);
        G_OBJECT_CLASS(gst_cl_compositor_pad_parent_class)->finalize(pad);
    };
    // The base class would map each buffer, and so fetch it from the device.
    klass->prepare_frame = nullptr;
    klass->clean_frame = nullptr;
    klass->parent_class.flush = [](GstAggregatorPad *pad, GstAggregator *aggregator) {
        Input::of(pad).dropPictures();
        return GST_AGGREGATOR_PAD_CLASS(gst_cl_compositor_pad_parent_class)->flush(pad, aggregator);
    };
    clvideo::compositor::addPadProperties(
        {klass, [](GObject *pad) -> auto & { return Input::of(pad).settings();
}
});
}

static void gst_cl_compositor_pad_init(GstClCompositorPad *self)
{
    self->input = new Input(&self->parent);
    // The base class's own way to drop a buffer leaves the pad's queue blocked, in 1.22.
    gst_pad_add_probe(
        GST_PAD_CAST(self),
        static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_BUFFER |
                                     GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM),
        [](GstPad *pad, GstPadProbeInfo *info, gpointer) { return Input::of(pad).screen(*info); },
        nullptr, nullptr);
}

namespace clvideo::compositor {
namespace {

GstClockTime frameDurationOf(GstPad *pad)
{
    gint frames = 0;
    gint seconds = 1;
    if (const Ref<GstCaps> caps{gst_pad_get_current_caps(pad)})
        gst_structure_get_fraction(gst_caps_get_structure(caps.get(), 0), "framerate", &frames,
                                   &seconds);
    return frames > 0 ? gst_util_uint64_scale_int(GST_SECOND, seconds, frames) : GST_SECOND / 25;
}

} // namespace

InputFormat::InputFormat(GstCaps *padCaps)
    : caps(plainForm(padCaps)), video(caps.get(), CropSizes::Any), shape(shapeOf(caps.get())),
      peak(peakOf(caps.get()))
{
    requireUnder2GiB(video, caps.get());
    progressiveCaps.reset(gst_caps_copy(caps.get()));
    GstStructure *fields = gst_caps_get_structure(progressiveCaps.get(), 0);
    gst_structure_set(fields, "interlace-mode", G_TYPE_STRING, "progressive", nullptr);
    gst_structure_remove_field(fields, "field-order");
    gst_video_info_from_caps(&progressiveInfo, progressiveCaps.get());
}

Input &Input::of(gpointer pad)
{
    return *static_cast<GstClCompositorPad *>(pad)->input;
}

GstPadProbeReturn Input::screen(GstPadProbeInfo &info)
{
    // A stand-in takes the time of a frame, which a stray buffer between good ones must not.
    constexpr int kMostStrays = 3;
    if ((info.type & GST_PAD_PROBE_TYPE_BUFFER) == 0) {
        if (GstEvent *event = GST_PAD_PROBE_INFO_EVENT(&info);
            GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT) {
            const GstSegment *segment = nullptr;
            gst_event_parse_segment(event, &segment);
            nextTimestamp_ = segment->start;
        }
        return GST_PAD_PROBE_OK;
    }
    GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER(&info);
    if (GST_BUFFER_PTS_IS_VALID(buffer)) {
        straysInRow_ = 0;
    } else if (straysInRow_ < kMostStrays) {
        straysInRow_++;
        noteDrop("it has no timestamp");
        return GST_PAD_PROBE_DROP;
    } else {
        gst_buffer_unref(buffer);
        info.data = buffer = gst_buffer_new();
        GST_BUFFER_PTS(buffer) = nextTimestamp_;
        GST_BUFFER_DURATION(buffer) = frameDurationOf(GST_PAD_CAST(pad_));
    }
    nextTimestamp_ = GST_BUFFER_PTS(buffer) +
                     (GST_BUFFER_DURATION_IS_VALID(buffer) ? GST_BUFFER_DURATION(buffer) : 0);
    return GST_PAD_PROBE_OK;
}

void Input::noteDrop(const char *defect)
{
    const Ref<GstElement> element(gst_pad_get_parent_element(GST_PAD_CAST(pad_)));
    if (!element)
        return;
    guarded(element.get(), [&] {
        ElementCore::of(element.get()).run().statistics.countDrop();
        if (!warned_.exchange(true)) {
            postWarning(
                element.get(), GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                std::string("Dropped a buffer of ") + GST_OBJECT_NAME(pad_) + ": " + defect +
                    ". Its last good picture stays. There is no further warning for this pad");
        }
    });
}

Ref<GstEvent> Input::noteEvent(Ref<GstEvent> event)
{
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_CAPS) {
        GstCaps *caps = nullptr;
        gst_event_parse_caps(event.get(), &caps);
        auto next = std::make_shared<InputFormat>(caps);
        // Only the current format and the newest one can still get a buffer.
        const std::shared_ptr<const InputFormat> current = format();
        formats_.assign(current ? 1 : 0, current);
        formats_.push_back(next);
        return Ref<GstEvent>(gst_event_new_caps(next->progressiveCaps.get()));
    }
    // Some other events come on upstream's thread.
    if (GST_EVENT_TYPE(event.get()) != GST_EVENT_STREAM_START &&
        GST_EVENT_TYPE(event.get()) != GST_EVENT_TAG)
        return event;
    const Orientation before = tags_.orientation();
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_STREAM_START)
        tags_.noteStreamStart(event.get());
    else
        event = tags_.noteTags(std::move(event), true);
    if (const Ref<GstElement> element{gst_pad_get_parent_element(GST_PAD_CAST(pad_))};
        element && before.transposed != tags_.orientation().transposed)
        gst_pad_mark_reconfigure(GST_AGGREGATOR_SRC_PAD(element.get()));
    return event;
}

std::shared_ptr<const InputFormat> Input::format()
{
    const auto found = std::find_if(formats_.rbegin(), formats_.rend(), [&](const auto &each) {
        return pad_->info.finfo && gst_video_info_is_equal(&each->progressiveInfo, &pad_->info);
    });
    return found == formats_.rend() ? nullptr : *found;
}

Framing Input::framingOf(const PadSettings &settings, const InputFormat &format) const
{
    const bool followsTags = settings.direction == GST_VIDEO_ORIENTATION_AUTO;
    return {settings.crop,
            followsTags ? tags_.orientation() : orientationOf(settings.direction),
            Fit::Stretch,
            format.shape.aspect,
            {}};
}

Input::Picture Input::picture()
{
    GstBuffer *buffer = gst_video_aggregator_pad_get_current_buffer(pad_);
    if (buffer && buffer == rejected_.get())
        return good_.get();
    rejected_.reset();
    const std::shared_ptr<const InputFormat> current = format();
    const bool isGap = buffer && gst_buffer_get_size(buffer) == 0 &&
                       GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP);
    if (!buffer || isGap || !current) {
        dropPictures();
        return {};
    }
    return {{gst_buffer_ref(buffer), Release()}, current};
}

void Input::reject(const Picture &picture, const std::string &defect)
{
    if (picture.buffer.get() == good_.get().buffer.get())
        dropPictures();
    // A picture that only stood in for another is not counted again.
    if (rejected_)
        return;
    rejected_ = picture.buffer;
    noteDrop(defect.c_str());
}

void Input::warnOfCrop(GstElement *element, const Framing &framing, const Rect &picture)
{
    missedCrop_.update(element, framing.cropMisses(picture) ? framing.crop : std::nullopt, picture,
                       "that input does not show");
}

void Input::reset()
{
    dropPictures();
    shown_.set({});
    nextTimestamp_ = 0;
    straysInRow_ = 0;
    formats_.clear();
    tags_ = {};
    rejected_.reset();
    warned_ = false;
    missedCrop_ = {};
}

} // namespace clvideo::compositor
