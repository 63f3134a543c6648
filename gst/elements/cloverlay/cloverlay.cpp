// SPDX-License-Identifier: LGPL-2.1-or-later
// cloverlay: draws masks, overlays and boxes on a frame in place. See docs/cloverlay.md.
#include "base/filter.h"
#include "caps/caps_forms.h"
#include "caps/color_space_caps.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "caps/video_formats.h"
#include "elements/cloverlay/captions.h"
#include "elements/cloverlay/compositions.h"
#include "elements/cloverlay/overlay_properties.h"
#include "elements/elements.h"
#include "memory/writable.h"
#include "metas/waiting_boxes.h"
#include "overlay/overlay.h"

namespace clvideo {
namespace {

using overlay::Polygon;

// All are light enough for black text.
constexpr std::array<uint32_t, 12> kBoxColors = {0xffff6b6b, 0xff4cd964, 0xff5ac8fa, 0xffffd60a,
                                                 0xffff8ad8, 0xff40e0d0, 0xffff9f0a, 0xffb89cff,
                                                 0xffc6f24d, 0xfff5f5f5, 0xffe0b48a, 0xff8fb0ff};

struct Drawing final : Configuration {
    VideoType type;
    Rect whole; // This has the caps' size.
    blend::Color maskColor;
    std::array<blend::Color, kBoxColors.size()> boxColors;
    // The configurations for one pair of caps share what these have converted.
    std::shared_ptr<Compositions> compositions;
    std::shared_ptr<Captions> captions;

    blend::Drawing &drawing() const
    {
        return static_cast<overlay::Overlay &>(*operation).drawing();
    }

    const blend::Color &colorOf(const FoundObject &object) const
    {
        const guint64 number = object.track   ? *object.track
                               : object.label ? g_str_hash(g_quark_to_string(object.label))
                                              : 0;
        return boxColors[number % boxColors.size()];
    }
};

// A region of interest has no angle, but our matcher's box for it has.
void findTurns(std::vector<FoundObject> &objects, GstBuffer *buffer, const Rect &capsPicture)
{
    constexpr int kRounding = 2;
    for (const detection::Detection &waiting :
         detection::moved(waitingBoxesOf(buffer, capsPicture),
                          AffineMap::shift(capsPicture.corner()), capsPicture)) {
        for (size_t index = 0; waiting.outline && index < objects.size(); index++) {
            FoundObject &object = objects[index];
            const Rect both = around(object.box, waiting.box);
            const Rect shared = intersection(object.box, waiting.box);
            if (!object.turned && object.label == g_quark_try_string(waiting.label.c_str()) &&
                std::max(both.width - shared.width, both.height - shared.height) <= kRounding) {
                object.turned = waiting.outline;
                break;
            }
        }
    }
}

class Overlay final : public Filter {
public:
    explicit Overlay(GstElement *element) : Filter(element, Purpose::Drawing) {}

    static void initClass(GstElementClass *klass)
    {
        gst_element_class_set_static_metadata(
            klass, "Video overlay", "Filter/Editor/Video",
            "Draws privacy masks, overlays and boxes on video in place, with OpenCL or SIMD",
            kElementAuthor);
        const Ref<GstCaps> own = readableCaps(
            [](const PixelFormat &format) { return format.packing != Packing::External; });
        const Ref<GstCaps> caps = everyForm(Ref<GstCaps>(gst_caps_copy_nth(own.get(), 0)).get());
        addPad(klass, GST_PAD_SINK, alsoWithOverlays(caps.get()));
        addPad(klass, GST_PAD_SRC, caps);
        addOverlayProperties(propertiesOf(klass, &Overlay::settings_));
    }

    Ref<GstCaps> otherCaps(GstPadDirection direction, GstCaps *caps) const override
    {
        const Ref<GstCaps> frames = wholeFramesOf(caps);
        return direction == GST_PAD_SINK ? withoutOverlays(frames.get())
                                         : alsoWithOverlays(frames.get());
    }

    Ref<GstCaps> chooseOutput(GstCaps * /*in*/, GstCaps *choices) override
    {
        return Ref<GstCaps>(gst_caps_fixate(gst_caps_copy(choices)));
    }

    std::unique_ptr<Configuration> configure(const Link &link) const override;
    void beginOutput(const Configuration &current, const BufferFrame &input, size_t index) override;
    Ref<GstBuffer> finish(const FinishedFrame &frame, Ref<GstBuffer> output) override;
    void amendProposal(GstQuery *query) const override;
    bool start() override;

    void stop() override
    {
        settings_.edit([](OverlaySettings &settings) { settings.started = false; });
        warnedOfCopy_ = warnedOfOverlay_ = false;
    }

private:
    std::vector<Polygon> areasToHide(GstBuffer *buffer, const Rect &picture);
    void warnOfMissedMasks() const;
    void addBoxes(const Drawing &drawing, overlay::Sketch &sketch, GstBuffer *buffer,
                  const Rect &capsPicture) const;

    Latched<OverlaySettings> settings_{core().latch()};
    // These masks count in pictures of this size.
    std::shared_ptr<const std::vector<Polygon>> masks_;
    Size masksSize_;
    bool warnedOfCopy_ = false;
    bool warnedOfOverlay_ = false;
};

std::unique_ptr<Configuration> Overlay::configure(const Link &link) const
{
    const auto *previous = static_cast<const Drawing *>(link.previous);
    auto next = std::make_unique<Drawing>();
    const VideoFormat format(link.in, CropSizes::Any);
    requireUnder2GiB(format, link.in);
    next->in = std::make_unique<VideoFormat>(format);
    next->modifiesInput = true;
    next->whole = {0, 0, format.info().width, format.info().height};

    // The colours follow the frame's space, wherever its tags can be trusted.
    chain::Request colors{format.type(Access::Read), {}};
    manageColors(colors, link.in, {}, ColorManagement::Auto);
    const VideoType &type = next->type = colors.in;
    next->maskColor = blend::colorOf(settings_->maskColor | 0xff000000, type);
    for (size_t index = 0; index < kBoxColors.size(); index++)
        next->boxColors[index] = blend::colorOf(kBoxColors[index], type);

    next->operation =
        previous ? previous->operation : std::make_shared<overlay::Overlay>(*type.format);
    next->compositions = previous ? previous->compositions : std::make_shared<Compositions>(type);
    next->captions = previous && previous->captions->font() == settings_->font
                         ? previous->captions
                         : std::make_shared<Captions>(settings_->font, type);
    return next;
}

void Overlay::warnOfMissedMasks() const
{
    for (size_t index = 0; masks_ && index < masks_->size(); index++) {
        if (overlay::misses((*masks_)[index], masksSize_)) {
            postBadSetting(element(),
                           "In masks, area " + std::to_string(index + 1) +
                               " lies outside the frame of " + std::to_string(masksSize_.width) +
                               "x" + std::to_string(masksSize_.height) + ", and hides nothing");
            return;
        }
    }
}

std::vector<Polygon> Overlay::areasToHide(GstBuffer *buffer, const Rect &picture)
{
    if (masks_ != settings_->masks) {
        masks_ = settings_->masks;
        masksSize_ = {picture.width, picture.height};
        warnOfMissedMasks();
    }
    std::vector<Polygon> areas = masks_ ? *masks_ : std::vector<Polygon>();
    for (Polygon &area : areas) {
        for (Point &point : area)
            point = picture.corner() + Point{point.x * picture.width / masksSize_.width,
                                             point.y * picture.height / masksSize_.height};
    }
    if (settings_->hiddenLabels.empty())
        return areas;
    for (const auto objects : {detectionsIn, regionsIn}) {
        for (const FoundObject &object : objects(buffer)) {
            if (settings_->hides(object.label))
                areas.push_back(overlay::polygonAround(object.box, object.turned));
        }
    }
    return areas;
}

// The captions come last, so that no box crosses one.
void Overlay::addBoxes(const Drawing &drawing, overlay::Sketch &sketch, GstBuffer *buffer,
                       const Rect &capsPicture) const
{
    std::vector<FoundObject> objects = objectsIn(buffer);
    findTurns(objects, buffer, capsPicture);
    for (const FoundObject &object : objects)
        sketch.outline(object.box, object.turned, static_cast<int>(settings_->lineWidth),
                       drawing.colorOf(object));
    for (size_t index = 0; settings_->captions && index < objects.size(); index++)
        sketch.caption(objects[index].box, drawing.captions->wordsFor(objects[index]),
                       drawing.colorOf(objects[index]));
}

void Overlay::beginOutput(const Configuration &current, const BufferFrame &input, size_t /*index*/)
{
    const auto &drawing = static_cast<const Drawing &>(current);
    const Geometry &frame = input.geometry();
    drawing.drawing().clear();
    overlay::Sketch sketch(drawing.drawing(), *drawing.type.format, frame);

    const std::vector<Polygon> areas = areasToHide(input.buffer(), frame.picture);
    if (settings_->style == MaskStyle::Fill)
        sketch.cover(areas, drawing.maskColor);
    else
        sketch.pixelate(areas);
    const bool hasMasks = !drawing.drawing().patches.empty();

    const Rect capsPicture = capsPictureOf(frame.picture, drawing.whole);
    if (!drawing.compositions->addTo(sketch, input.buffer(), frame, capsPicture) &&
        !std::exchange(warnedOfOverlay_, true))
        core().warn("An overlay is left out, because it cannot be read or has more than " +
                    std::to_string(kMaxDimension) + " pixels on a side");
    if (settings_->boxes)
        addBoxes(drawing, sketch, input.buffer(), capsPicture);

    // Without a copy, a frame is dropped. Only a mask is worth that.
    if (!hasMasks && !drawing.drawing().patches.empty() && input.access() == Access::Read &&
        !allocatorForCopies(transform()->srcpad, core().allocator())) {
        drawing.drawing().clear();
        if (!std::exchange(warnedOfCopy_, true))
            core().warn(kNoDmabufCopy);
    }
}

// Nobody downstream may draw the same things again.
Ref<GstBuffer> Overlay::finish(const FinishedFrame & /*frame*/, Ref<GstBuffer> output)
{
    for (const GType api : {GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, waitingBoxesApi()}) {
        while (gst_buffer_get_meta(output.get(), api)) {
            output = withOwnMetas(std::move(output));
            if (GstMeta *meta = gst_buffer_get_meta(output.get(), api);
                !meta || !gst_buffer_remove_meta(output.get(), meta))
                break;
        }
    }
    return output;
}

// A sink would have the overlays drawn for the size of its window.
void Overlay::amendProposal(GstQuery *query) const
{
    const GType api = GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE;
    if (guint index = 0; gst_query_find_allocation_meta(query, api, &index))
        gst_query_remove_nth_allocation_meta(query, index);
    gst_query_add_allocation_meta(query, api, nullptr);
}

bool Overlay::start()
{
    std::string fault;
    settings_.edit([&](OverlaySettings &settings) {
        fault = settings.masksFault;
        settings.started = fault.empty();
    });
    if (!fault.empty())
        postError(element(), GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS, fault.c_str());
    return fault.empty();
}

} // namespace
} // namespace clvideo

GType gst_cl_overlay_get_type()
{
    return clvideo::filterType<clvideo::Overlay>("GstClOverlay");
}
