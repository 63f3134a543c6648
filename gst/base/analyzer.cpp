// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/analyzer.h"

#include "base/property.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "detection/drawing.h"
#include "dmabuf/heap.h"
#include "memory/dmabuf_allocator.h"
#include "memory/writable.h"
#include "metas/detection_metas.h"
#include "metas/waiting_boxes.h"

#include <utility>

using namespace clvideo;

G_DEFINE_ABSTRACT_TYPE(GstClVideoAnalyzer, gst_clvideo_analyzer, gst_clvideo_filter_get_type())

namespace {

using detection::Detections;
using Display = GstClVideoAnalyzer::Display;

enum Property : guint { kDisplay = 1 };

GstClVideoAnalyzer *self(gpointer object)
{
    return static_cast<GstClVideoAnalyzer *>(object);
}

Display displayOf(gpointer object)
{
    const ObjectLock lock(object);
    return self(object)->display;
}

void setProperty(GObject *object, guint /*id*/, const GValue *value, GParamSpec * /*spec*/)
{
    const ObjectLock lock(object);
    self(object)->display = g_value_get_boolean(value) ? Display::Always : Display::Never;
}

void getProperty(GObject *object, guint /*id*/, GValue *value, GParamSpec * /*spec*/)
{
    g_value_set_boolean(value, displayOf(object) != Display::Never);
}

std::unique_ptr<BufferFormat> describe(GstClVideoFilter * /*filter*/, const GstCaps *caps)
{
    return std::make_unique<VideoFormat>(caps);
}

// Returns what describe() has made of the current caps.
const VideoFormat &formatOf(GstClVideoAnalyzer *analyzer)
{
    return static_cast<const VideoFormat &>(
        *gst_clvideo_filter_get_stream(&analyzer->parent).config().in);
}

class AnalyzerStream final : public Stream {
public:
    using Stream::Stream;

    bool makesFrames() const override { return false; }

private:
    GstFlowReturn produce(FrameSlot &input, const BufferLayout & /*layout*/, bool hasWork,
                          Ref<GstBuffer> &output) override
    {
        Scheduler::Outcome outcome = Scheduler::Outcome::Done;
        if (hasWork) {
            do
                outcome = runOperation(noOutput_);
            while (outcome == Scheduler::Outcome::NeedsNewOutput);
        }
        if (outcome == Scheduler::Outcome::Cancelled)
            return GST_FLOW_FLUSHING;

        // A launch that has hung keeps its own reference to the buffer.
        Ref<GstBuffer> buffer(gst_buffer_ref(input.frame()->buffer()));
        input.release();
        GstClVideoAnalyzer *analyzer = self(element());
        output = hasWork ? classOf<GstClVideoAnalyzerClass>(analyzer).annotate(analyzer,
                                                                               std::move(buffer))
                         : gst_clvideo_analyzer_mark(analyzer, std::move(buffer), {}, {});
        return GST_FLOW_OK;
    }

    const std::shared_ptr<Frame> noOutput_ = std::make_shared<NoFrame>();
};

std::unique_ptr<Stream> createStream(GstClVideoFilter *filter, const DeviceConfig &device,
                                     const std::shared_ptr<ElementRun> &run)
{
    return std::make_unique<AnalyzerStream>(&filter->parent, device, run);
}

Ref<GstCaps> capsAcross(GstClVideoFilter *filter, GstPadDirection direction, GstCaps *caps)
{
    const GstBaseTransform &pads = filter->parent;
    return wholeFramesOf(
        possibleOn(direction == GST_PAD_SINK ? pads.sinkpad : pads.srcpad, caps).get());
}

gboolean proposeAllocation(GstBaseTransform *transform, GstQuery * /*downstream*/, GstQuery *query)
{
    // The buffers pass through, so downstream's pool comes first.
    GST_BASE_TRANSFORM_CLASS(gst_clvideo_analyzer_parent_class)
        ->propose_allocation(transform, nullptr, query);
    return gst_clvideo_filter_propose_memory(&self(transform)->parent, query);
}

// Returns null if the copy would have to be a dmabuf and none can be allocated.
Ref<GstBuffer> copyToDrawOn(GstClVideoAnalyzer *analyzer, GstBuffer *buffer)
{
    GstClVideoFilter *filter = &analyzer->parent;
    const Ref<GstCaps> caps(gst_pad_get_current_caps(filter->parent.srcpad));
    const bool needsDmabuf = caps && promisesDmabuf(caps.get());
    if (needsDmabuf && !dmabuf::canAllocate()) {
        if (!std::exchange(analyzer->warnedOfCopy, true)) {
            gst_clvideo_filter_warn(filter,
                                    "Nothing is drawn on a dmabuf that is shared or read-only, "
                                    "since a copy needs /dev/dma_heap or /dev/udmabuf");
        }
        return nullptr;
    }
    gst_clvideo_filter_get_stream(filter).run().transfers.hostCopies++;
    return copyPixels(buffer, needsDmabuf ? newDmabufAllocator().get()
                                          : gst_clvideo_filter_get_allocator(filter));
}

// Draws on a copy if the pixels are shared. Returns false if there can be no copy.
bool draw(GstClVideoAnalyzer *analyzer, Ref<GstBuffer> &buffer, const Detections &boxes)
{
    if (!pixelsAreOwn(buffer.get())) {
        Ref<GstBuffer> copy = copyToDrawOn(analyzer, buffer.get());
        if (!copy)
            return false;
        buffer = std::move(copy);
    }
    const VideoFormat &format = formatOf(analyzer);
    const BufferLayout layout = format.layoutOf(buffer.get());
    BufferFrame frame(Access::Write);
    frame.assign(std::move(buffer), layout);
    detection::drawBoxes(frame.map(), format.pixels(), format.type(Access::Read).colorimetry,
                         boxes);
    buffer = frame.release();
    return true;
}

// Draws the boxes that are due, and leaves the others to the last analyzer downstream.
Ref<GstBuffer> show(GstClVideoAnalyzer *analyzer, Ref<GstBuffer> buffer, const Detections &own)
{
    const Display display = own.empty() ? Display::Never : displayOf(analyzer);
    const Rect picture = formatOf(analyzer).layoutOf(buffer.get()).geometry.picture;
    Detections boxes = waitingBoxesOf(buffer.get(), picture);
    // Links far downstream change with no event that reaches us, so each frame asks.
    const bool waits = (display == Display::Unset || !boxes.empty()) &&
                       downstreamNeedsCleanFrames(analyzer->parent.parent.srcpad);
    if (waits) {
        GST_LOG_OBJECT(analyzer, "boxes wait, because an element downstream analyses the frame");
        boxes.clear();
    }
    if (waits && display == Display::Unset) {
        buffer = withOwnMetas(std::move(buffer));
        addWaitingBoxes(buffer.get(), picture, own);
    } else if (display != Display::Never) {
        boxes.insert(boxes.end(), own.begin(), own.end());
    }
    if (!boxes.empty() && draw(analyzer, buffer, boxes) && !waits)
        removeWaitingBoxes(buffer.get());
    return buffer;
}

} // namespace

static void gst_clvideo_analyzer_class_init(GstClVideoAnalyzerClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    g_object_class_install_property(
        object, kDisplay,
        g_param_spec_boolean("display", "Display",
                             "Draw a box around each result. If this is not set, the boxes wait "
                             "until every clvideo element downstream has analysed the frame",
                             TRUE, kAnyState));

    GstClVideoFilterClass &filter = klass->parent;
    filter.describe = describe;
    filter.needs_clean_frames = true;
    filter.caps_across = capsAcross;
    filter.create_stream = createStream;
    filter.parent.propose_allocation = proposeAllocation;
}

static void gst_clvideo_analyzer_init(GstClVideoAnalyzer *self)
{
    self->display = Display::Unset;
}

Ref<GstBuffer> gst_clvideo_analyzer_mark(GstClVideoAnalyzer *analyzer, Ref<GstBuffer> buffer,
                                         const Detections &detections,
                                         const std::vector<Ref<GstStructure>> &parameters)
{
    buffer = show(analyzer, std::move(buffer), detections);
    if (detections.empty())
        return buffer;
    buffer = withOwnMetas(std::move(buffer));
    if (!addDetectionMetas(buffer.get(), detections, parameters) &&
        !std::exchange(analyzer->warnedOfAnalytics, true)) {
        gst_clvideo_filter_warn(&analyzer->parent,
                                "The analytics meta takes only the first " +
                                    std::to_string(kMaxAnalyticsDetections) + " of this frame's " +
                                    std::to_string(detections.size()) +
                                    " results. The message and the regions of interest have all");
    }
    return buffer;
}
