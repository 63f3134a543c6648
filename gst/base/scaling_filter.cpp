// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/scaling_filter.h"

#include "base/compat.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "caps/video_formats.h"
#include "convert/scaler.h"
#include "metas/map_meta.h"

#include <atomic>

namespace clvideo {
namespace {

bool sameSize(const PictureShape &first, const PictureShape &second)
{
    return first.whole() == second.whole();
}

// Crop meta plays no part in this, because the caps are chosen before there is a buffer.
PictureShape shownShape(const PictureShape &in, const Framing &framing)
{
    return framing.shown(in.whole());
}

bool leavesPictureAlone(const Framing &framing)
{
    return !framing.crop && framing.isUpright();
}

uint64_t newElementId()
{
    static std::atomic<uint64_t> last;
    return ++last;
}

GstStructure *mapToInput(GstElement *element, GstBuffer *buffer, guint slot, gdouble x, gdouble y)
{
    const std::optional<Point> source =
        buffer ? Filter::of<ScalingFilter>(element).sourceOf(buffer, slot, {x, y}) : std::nullopt;
    return source ? gst_structure_new("point", "x", G_TYPE_DOUBLE, source->x, "y", G_TYPE_DOUBLE,
                                      source->y, nullptr)
                  : nullptr;
}

// Returns whether frames under these fixed caps can be read, and not only passed through.
bool canProcess(const GstCaps *caps)
{
    const Ref<GstCaps> plain = wholeFramesOf(plainForm(mappableOf(caps).get()).get());
    return !gst_caps_is_empty(plain.get()) &&
           pixelFormatOf(formatInfoOf(plain.get())->format, Access::Read);
}

} // namespace

// `in` is null if frames under the caps can only pass through.
struct ScalingFilter::Scaling final : Configuration {
    PictureShape inShape;
    PictureShape outShape;
    chain::Settings settings;
    chain::Request parameters;
    size_t slots = 0;
    bool capsKeepBytes = false;
    // The configurations for one pair of caps share what they have learnt of downstream.
    std::shared_ptr<PassthroughGate> gate;

    const VideoFormat &input() const { return static_cast<const VideoFormat &>(*in); }

    convert::Scaler &scaler() const { return static_cast<convert::Scaler &>(*operation); }

    // Returns a map for each picture that the latest output shows.
    std::vector<PictureMap> mapsOf(const PictureMove &move) const
    {
        if (!parameters.batches)
            return {move};
        std::vector<PictureMap> maps;
        for (const chain::Settings &slot : scaler().pictures()) {
            if (const Framing &part = slot.framing; !part.cropMisses(move.picture))
                maps.emplace_back(part, move.picture, outShape.width, outShape.height);
        }
        return maps;
    }

    std::optional<PictureMove> moveOf(const Geometry &geometry) const override
    {
        // Metas count the rows of the frame, even if a buffer holds only one field.
        const Rect whole = inShape.whole();
        const Rect picture = compat::holdsOneField(input().info()) ? whole : geometry.picture;
        // A batch has no one place for a meta or a pointer, as if the crop missed.
        Framing framing = settings.framing;
        if (parameters.batches)
            framing.crop = Rect();
        return PictureMove{{framing, picture, outShape.width, outShape.height},
                           {0, 0, geometry.width, std::max(geometry.height, whole.height)},
                           outShape.whole(),
                           capsPictureOf(picture, whole)};
    }
};

ScalingFilter::ScalingFilter(GstElement *element, Purpose purpose, const ScalingSettings &defaults)
    : Filter(element, purpose), id_(newElementId())
{
    settings_.edit([&](ScalingSettings &settings) { settings = defaults; });
}

Properties<ScalingSettings> ScalingFilter::initClass(GstElementClass *klass,
                                                     const ScalingSettings &defaults)
{
    auto properties = propertiesOf(klass, &ScalingFilter::settings_);
    properties.add(newScaleMethodSpec(defaults.method), &ScalingSettings::method);
    properties.add(newColorManagementSpec(), &ScalingSettings::management);
    properties.add(newCropSpec(), &ScalingSettings::crop);
    properties.add(newDirectionSpec(defaults.direction), &ScalingSettings::direction,
                   [](ScalingSettings &settings, const GValue *value) {
                       settings.direction = directionIn(value);
                   });
    properties.add(g_param_spec_uint("background-color", "Background colour",
                                     "The colour of the borders, as ARGB", 0, G_MAXUINT32,
                                     defaults.background, kControllable),
                   &ScalingSettings::background);
    // The buffer is only borrowed, so that it stays writable.
    addAction(klass, "map-to-input", mapToInput, GST_TYPE_STRUCTURE,
              GST_TYPE_BUFFER | G_SIGNAL_TYPE_STATIC_SCOPE, G_TYPE_UINT, G_TYPE_DOUBLE,
              G_TYPE_DOUBLE);
    return properties;
}

void ScalingFilter::initWarp(GstElementClass *klass)
{
    WarpProperties::install(klass, [](GObject *element) -> WarpProperties & {
        return of<ScalingFilter>(element).warp_;
    });
}

void ScalingFilter::expectWarp()
{
    warp_.settings().edit([](WarpSettings &settings) { settings.wanted = true; });
}

const ScalingFilter *ScalingFilter::find(GstElement *element)
{
    return isFilter(element) ? dynamic_cast<const ScalingFilter *>(&of(element)) : nullptr;
}

const std::vector<PictureMap> *ScalingFilter::mapsOn(GstBuffer *buffer) const
{
    return findMapMeta(buffer, id_);
}

size_t ScalingFilter::slotsIn(GstBuffer *buffer) const
{
    const std::vector<PictureMap> *maps = mapsOn(buffer);
    return maps ? maps->size() : 1;
}

std::optional<Point> ScalingFilter::sourceOf(GstBuffer *buffer, guint slot, Point point) const
{
    const std::vector<PictureMap> *maps = mapsOn(buffer);
    if (!maps)
        return slot == 0 ? std::optional(point) : std::nullopt;
    if (slot >= maps->size())
        return std::nullopt;
    const PictureMap &map = (*maps)[slot];
    const std::optional<Point> stored = map.sourceOf(point);
    return stored ? std::optional(*stored - map.picture.corner()) : stored;
}

size_t ScalingFilter::slotsOf(const Configuration &configuration)
{
    return static_cast<const Scaling &>(configuration).slots;
}

Rect ScalingFilter::croppedArea(const Configuration &configuration, const Rect &picture)
{
    const Rect whole{0, 0, picture.width, picture.height};
    return intersection(
        static_cast<const Scaling &>(configuration).settings.framing.crop.value_or(whole), whole);
}

void ScalingFilter::fillSlots(const Configuration &configuration, const std::vector<Rect> &parts)
{
    const auto &scaling = static_cast<const Scaling &>(configuration);
    std::vector<chain::Settings> slots(scaling.slots, scaling.settings);
    for (size_t index = 0; index < slots.size(); index++)
        slots[index].framing.crop = index < parts.size() ? parts[index] : Rect();
    scaling.scaler().setPictures(std::move(slots));
}

Framing ScalingFilter::plainFraming() const
{
    const ScalingSettings settings = settings_.held();
    return {settings.crop,          settings.orientation(),         settings.fit, {}, {},
            settings.coverFraction, warp_.settings().held().warps()};
}

Framing ScalingFilter::framingFor(const PictureShape &in, const PictureShape *out,
                                  bool sizeIsFixed) const
{
    const WarpSettings &warp = *warp_.settings();
    Framing framing{settings_->crop, settings_->orientation(),          settings_->fit,
                    in.aspect,       out ? out->aspect : PixelAspect(), settings_->coverFraction,
                    warp.warps()};
    if (!framing.warps)
        return framing;

    const Rect rect = seen_.picture.value_or(in.whole());
    const PictureShape picture{rect.width, rect.height, in.aspect};
    std::optional<PictureShape> fixed;
    if (out && sizeIsFixed && warp.fillsOutput())
        fixed = framing.orientation.transposed ? out->transposed() : *out;
    framing.warp = warp_.view(picture, fixed);
    framing.inAspect = framing.warp->shape().aspect;
    return framing;
}

// The orientation tag comes after the caps, so `auto` needs frames that it could turn.
bool ScalingFilter::mayPassAnything() const
{
    return purpose() == Purpose::Viewing && leavesPictureAlone(plainFraming()) &&
           !settings_.held().followsTags();
}

Ref<GstCaps> ScalingFilter::otherCaps(GstPadDirection direction, GstCaps *caps) const
{
    const Framing framing = plainFraming();
    Ref<GstCaps> other = mapEveryForm(direction, mappableOf(caps).get(), [&](const GstCaps *plain) {
        return otherPlainCaps(direction, plain, framing);
    });
    if (!mayPassAnything())
        return other;
    return Ref<GstCaps>(gst_caps_merge(other.release(), gst_caps_ref(caps)));
}

Ref<GstCaps> ScalingFilter::chooseOutput(GstCaps *in, GstCaps *choices)
{
    if ((promisesDmabuf(in) || !canProcess(in)) && mayPassAnything() &&
        gst_caps_can_intersect(in, choices)) {
        seen_.keepsCaps = false;
        seen_.basis = {shapeOf(in), settings_->management};
        return Ref<GstCaps>(gst_caps_ref(in));
    }
    return chooseAmongForms(in, choices, [this](const GstCaps *plainIn, const GstCaps *plain) {
        return chooseScaledOutput(plainIn, plain);
    });
}

Ref<GstCaps> ScalingFilter::chooseScaledOutput(const GstCaps *in, const GstCaps *choices)
{
    Ref<GstCaps> current(gst_pad_get_current_caps(transform()->srcpad));
    if (current)
        current = plainForm(current.get());
    if (std::exchange(seen_.keepsCaps, false) && current &&
        gst_caps_can_intersect(current.get(), choices))
        return current;

    const PictureShape inShape = shapeOf(in);
    const Rect picture = seen_.picture.value_or(inShape.whole());
    Framing framing;
    PictureShape shown;
    const auto choose = [&](const PictureShape *fixed) {
        framing = framingFor(inShape, fixed, true);
        // A crop that misses has no size of its own, so the output keeps the one that it had.
        if (framing.cropMisses(picture))
            framing.crop = seen_.basis.crop;
        shown = fixed ? *fixed : shownShape(inShape, framing);
        return choosePlainOutput({in, choices, seen_.hasSentFrames ? current.get() : nullptr, shown,
                                  picture, framing, settings_->management});
    };
    OutputChoice choice = choose(nullptr);
    // A warp that takes downstream's size has no shape of its own to keep by oblong pixels.
    if (choice.sizeIsFixed && warp_.settings()->fillsOutput()) {
        const PictureShape out = describeOutput(choice.caps.get()).shape;
        const PictureShape square{out.width, out.height};
        choice = choose(&square);
    }
    if (!gst_caps_is_empty(choice.caps.get())) {
        const PictureShape out = describeOutput(choice.caps.get()).shape;
        framing.outAspect = out.aspect;
        seen_.basis = {shown,
                       settings_->management,
                       framing.crop,
                       framing.orientation.transposed,
                       framing.warps,
                       framing.transform(picture, out.width, out.height).swapsFields(),
                       choice.sizeIsFixed};
    }
    return std::move(choice.caps);
}

std::unique_ptr<BufferFormat> ScalingFilter::describeInput(const GstCaps *caps) const
{
    auto format = std::make_unique<VideoFormat>(caps, CropSizes::Any);
    requireUnder2GiB(*format, caps);
    return format;
}

std::unique_ptr<Configuration> ScalingFilter::configure(const Link &link) const
{
    const auto *previous = static_cast<const Scaling *>(link.previous);
    auto next = std::make_unique<Scaling>();
    Framing &framing = next->settings.framing = plainFraming();
    next->passesThrough = !canProcess(link.padIn);
    if (next->passesThrough)
        return next;

    ScaledOutput output = describeOutput(link.out);
    next->in = std::make_unique<VideoFormat>(link.in, CropSizes::Any);
    next->out = std::move(output.format);
    next->inShape = shapeOf(link.in);
    next->outShape = output.shape;
    next->slots = output.slots;
    framing = framingFor(next->inShape, &output.shape, seen_.basis.sizeIsFixed);
    chain::Request &parameters = next->parameters;
    parameters = {next->input().type(Access::Read), output.type};
    parameters.method = settings_->method;
    parameters.resampler = settings_->resampler;
    parameters.transposed = framing.orientation.transposed;
    parameters.sameSize = sameSize(next->inShape, output.shape) ||
                          sameSize(shownShape(next->inShape, framing), output.shape);
    parameters.tensor = output.tensor;
    parameters.batches = output.slots > 0;
    parameters.warps = warp_.settings()->wanted && !parameters.batches;
    parameters.deinterlaces = parameters.batches || (output.progressive && !isProgressive(link.in));
    manageColors(parameters, link.in, output.space, settings_->management);

    next->capsKeepBytes = purpose() == Purpose::Viewing && haveSameBytes(link.padIn, link.padOut) &&
                          !chain::changesColorSpace(parameters.in, parameters.out);
    next->gate = previous ? previous->gate : std::make_shared<PassthroughGate>();
    // Downstream does not have new caps yet, so it cannot say whether it takes other frames.
    next->passesThrough = previous ? seen_.passes && next->capsKeepBytes
                                   : seen_.frameIsPlain && changesNothing(*next, framing);
    if (previous && previous->parameters.sharesKernelsWith(parameters))
        next->operation = previous->operation;
    if (next->passesThrough) {
        next->activate = [this] { lastMap_.set({}); };
        return next;
    }

    requireUnder2GiB(*next->in, link.in);
    requireUnder2GiB(*next->out, link.out);
    next->settings = {framing, settings_->background, output.normalization, peakOf(link.in)};
    if (!next->operation)
        next->operation = std::make_shared<convert::Scaler>(parameters, next->settings);
    next->activate = [own = next.get()] { own->scaler().setSettings(own->settings); };
    return next;
}

Filter::Renewal ScalingFilter::inspect(const Configuration &current, GstBuffer *input)
{
    const auto &scaling = static_cast<const Scaling &>(current);
    GstPad *source = transform()->srcpad;
    Framing framing = plainFraming();
    seen_.tags.updateDownstream(source, settings_->followsTags());
    // Upstream must draw its overlays itself while the picture is turned or warped.
    if (framing.isUpright() != scaling.settings.framing.isUpright())
        gst_base_transform_reconfigure_sink(transform());
    if (!scaling.in) // That negotiation fails, and says why.
        return {!leavesPictureAlone(framing)};

    const VideoFormat &format = scaling.input();
    const BufferLayout layout = format.layoutOf(input);
    const bool oneField = compat::holdsOneField(format.info());
    if (layout.defect.empty() && !oneField)
        seen_.picture = layout.geometry.picture;
    seen_.frameIsPlain = isPlainFrame(layout, format, input);
    const Rect picture = seen_.picture.value_or(scaling.inShape.whole());
    warp_.noteInput({picture.width, picture.height, scaling.inShape.aspect});
    framing = framingFor(scaling.inShape, &scaling.outShape, seen_.basis.sizeIsFixed);
    seen_.missedCrop.update(element(), framing.cropMisses(picture) ? framing.crop : std::nullopt,
                            framing.framed(picture),
                            scaling.parameters.batches ? "there is nothing to put into a batch"
                                                       : MissedCropWarning::kOnlyBackground);

    const bool newCaps =
        needsNewCaps(scaling, framing, picture) || (oneField && !leavesPictureAlone(framing));
    seen_.hasSentFrames = seen_.hasSentFrames || !newCaps;
    seen_.passes = changesNothing(scaling, framing) &&
                   scaling.gate->admits(source, layout, format, input, scaling.passesThrough);
    const bool switches = seen_.passes != scaling.passesThrough;
    if (switches)
        seen_.keepsCaps = !newCaps && !gst_pad_needs_reconfigure(source);
    // Crop meta of a new size needs a new warp.
    return {newCaps, switches || (!newCaps && framing.warp != scaling.settings.framing.warp)};
}

// Crop meta is left out of this, because downstream may want to apply it.
bool ScalingFilter::changesNothing(const Scaling &scaling, const Framing &framing) const
{
    const Rect whole = scaling.inShape.whole();
    const Rect picture = seen_.picture.value_or(whole);
    return scaling.capsKeepBytes && !framing.warps && !framing.cropMisses(picture) &&
           framing.cropped(picture) == picture &&
           framing.transform(whole, whole.width, whole.height) == Transform{whole, whole};
}

bool ScalingFilter::needsNewCaps(const Scaling &scaling, const Framing &framing,
                                 const Rect &picture) const
{
    const Basis &basis = seen_.basis;
    // Muxers stop at new caps, so the output stays progressive when a warp ends.
    if (framing.orientation.transposed != basis.transposed ||
        settings_->management != basis.management ||
        (framing.warps && !basis.warps && GST_VIDEO_INFO_IS_INTERLACED(&scaling.input().info())))
        return true;
    const Transform now =
        framing.transform(picture, scaling.outShape.width, scaling.outShape.height);
    if (now.destination.empty())
        return false;
    const bool namesFieldOrder =
        !framing.warps &&
        GST_VIDEO_INFO_FIELD_ORDER(&scaling.input().info()) != GST_VIDEO_FIELD_ORDER_UNKNOWN;
    return (namesFieldOrder && now.swapsFields() != basis.swapsFields) ||
           (!basis.sizeIsFixed && !sameSize(shownShape(scaling.inShape, framing), basis.shown));
}

Ref<GstBuffer> ScalingFilter::finish(const FinishedFrame &frame, Ref<GstBuffer> output)
{
    const Geometry &in = frame.layout.geometry;
    const auto &scaling = static_cast<const Scaling &>(frame.configuration);
    const chain::Request &parameters = scaling.parameters;
    const PictureMove &move = frame.move.value();
    addMapMeta(output.get(), id_, scaling.mapsOf(move));
    lastMap_.set(move);

    if (parameters.deinterlaces || (in.interlaced && (parameters.transposed || move.warp))) {
        markProgressive(output.get());
    } else if (in.interlaced && move.transform.swapsFields()) {
        if (in.bottomFieldFirst)
            GST_BUFFER_FLAG_SET(output.get(), GST_VIDEO_BUFFER_FLAG_TFF);
        else
            GST_BUFFER_FLAG_UNSET(output.get(), GST_VIDEO_BUFFER_FLAG_TFF);
    }
    return output;
}

void ScalingFilter::noteEvent(Ref<GstEvent> &event)
{
    const GstEventType type = GST_EVENT_TYPE(event.get());
    if (type == GST_EVENT_TAG) {
        event = seen_.tags.noteTags(std::move(event), settings_.latest().followsTags());
        followTags();
    } else if (type == GST_EVENT_STREAM_START) {
        seen_.tags.noteStreamStart(event.get());
        followTags();
    } else if (type == GST_EVENT_CAPS) {
        // The last buffer says nothing about the next.
        seen_.picture.reset();
        seen_.frameIsPlain = true;
        seen_.keepsCaps = false;
    }
}

void ScalingFilter::followTags()
{
    if (const Orientation now = seen_.tags.orientation(); !(now == settings_.latest().tagged))
        settings_.edit([&](ScalingSettings &settings) { settings.tagged = now; });
}

bool ScalingFilter::start()
{
    lastMap_.set({});
    return warp_.start(element());
}

void ScalingFilter::addStats(GstStructure *stats) const
{
    const PictureMap map = lastMap_.get();
    const auto *view = static_cast<const warp::View *>(map.warp.get());
    if (const auto matrix = view ? view->cameraMatrix(map.transform) : std::nullopt)
        setNumbers(stats, "camera-matrix", *matrix);
}

void ScalingFilter::stop()
{
    warp_.stop();
    seen_ = {};
    followTags();
}

} // namespace clvideo
