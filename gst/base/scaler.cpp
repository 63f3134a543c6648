// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/scaler.h"

#include "base/number_array.h"
#include "base/orientation.h"
#include "base/property.h"
#include "base/scale_properties.h"
#include "base/scaler_stream.h"
#include "caps/caps_forms.h"
#include "metas/moved_metas.h"

using namespace clvideo;

struct clvideo::ScalerState {
    // The object lock guards this group. Negotiation and the frames read `latched`: see
    // update_caps_settings.
    ScalerProperties properties;
    ScalerProperties latched;
    GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
    Orientation tagged;
    AffineMap toUpstream;

    // These belong to the streaming thread.
    OrientationTags tags;
    std::optional<ScalerStream> stream;
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(GstClVideoScaler, gst_clvideo_scaler,
                                 gst_clvideo_converter_get_type(),
                                 G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, nullptr))

namespace {

// The background's id is among a subclass's own, so it is far above them.
enum Property : guint { kMethod = 1, kCrop, kDirection, kBackground = 1000 };

GstClVideoScaler *self(gpointer object)
{
    return static_cast<GstClVideoScaler *>(object);
}

ScalerState &stateOf(gpointer object)
{
    return *self(object)->state;
}

ScalerStream &streamOf(gpointer object)
{
    return *stateOf(object).stream;
}

const GstClVideoFilterClass &parentClass()
{
    return *static_cast<GstClVideoFilterClass *>(gst_clvideo_scaler_parent_class);
}

ScalerProperties latchedOf(gpointer object)
{
    const ObjectLock lock(object);
    return stateOf(object).latched;
}

// Returns a warning if the value cannot be used.
std::string applyProperty(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    const ObjectLock lock(object);
    ScalerState &state = stateOf(object);
    switch (id) {
    case kMethod:
        change(state.properties.method, g_value_get_enum(value));
        break;
    case kCrop:
        return readRect(value, state.properties.crop) ? "" : badRectText("crop", value);
    case kDirection:
        if (g_value_get_enum(value) == GST_VIDEO_ORIENTATION_CUSTOM)
            return "video-direction=custom has no meaning for this element, and is ignored";
        change(state.direction, g_value_get_enum(value));
        break;
    case kBackground:
        state.properties.background = g_value_get_uint(value);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
    return {};
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    guarded(object, [&] {
        if (const std::string warning = applyProperty(object, id, value, spec); !warning.empty())
            gst_clvideo_filter_warn(&self(object)->parent.parent, warning);
    });
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    const ObjectLock lock(object);
    const ScalerState &state = stateOf(object);
    switch (id) {
    case kMethod:
        g_value_set_enum(value, static_cast<gint>(state.properties.method));
        break;
    case kCrop:
        appendRect(value, state.properties.crop);
        break;
    case kDirection:
        g_value_set_enum(value, state.direction);
        break;
    case kBackground:
        g_value_set_uint(value, state.properties.background);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

void finalize(GObject *object)
{
    delete self(object)->state;
    G_OBJECT_CLASS(gst_clvideo_scaler_parent_class)->finalize(object);
}

gboolean stop(GstBaseTransform *transform)
{
    ScalerState &state = stateOf(transform);
    state.stream.emplace(self(transform));
    state.tags = {};
    {
        const ObjectLock lock(transform);
        state.tagged = {};
        state.toUpstream = {};
    }
    return parentClass().parent.stop(transform);
}

// This never reports a change, because the ScalerStream knows better whether the caps must follow.
bool updateCapsSettings(GstClVideoFilter *filter)
{
    ScalerState &state = stateOf(filter);
    state.latched = state.properties;
    state.latched.followsTags = state.direction == GST_VIDEO_ORIENTATION_AUTO;
    state.latched.orientation =
        state.latched.followsTags ? state.tagged : orientationOf(state.direction);
    return false;
}

// The orientation tag comes after the caps, so `auto` needs frames that it could turn.
bool mayPassAnything(gpointer object)
{
    const ScalerProperties properties = latchedOf(object);
    return classOf<GstClVideoScalerClass>(object).keeps_bytes && properties.leavePictureAlone() &&
           !properties.followsTags;
}

Ref<GstCaps> capsAcross(GstClVideoFilter *filter, GstPadDirection direction, GstCaps *caps)
{
    const GstBaseTransform &pads = filter->parent;
    Ref<GstCaps> own = possibleOn(direction == GST_PAD_SINK ? pads.sinkpad : pads.srcpad, caps);
    Ref<GstCaps> other = parentClass().caps_across(filter, direction, mappableOf(own.get()).get());
    if (!mayPassAnything(filter))
        return other;
    return Ref<GstCaps>(gst_caps_merge(other.release(), own.release()));
}

GstCaps *fixateCaps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                    GstCaps *otherCaps)
{
    const bool keepsInput = guarded(transform, false, [&] {
        return direction == GST_PAD_SINK && (promisesDmabuf(caps) || !canProcess(caps)) &&
               mayPassAnything(transform) && gst_caps_can_intersect(caps, otherCaps);
    });
    if (!keepsInput)
        return parentClass().parent.fixate_caps(transform, direction, caps, otherCaps);
    streamOf(transform).keepInput(caps);
    gst_caps_unref(otherCaps);
    return gst_caps_ref(caps);
}

Ref<GstCaps> chooseOutput(GstClVideoFilter *filter, const GstCaps *in, const GstCaps *choices)
{
    return streamOf(filter).chooseOutput(latchedOf(filter), in, choices);
}

void publishNavigation(GstClVideoFilter *filter)
{
    const AffineMap map = streamOf(filter).toUpstream();
    const ObjectLock lock(filter);
    stateOf(filter).toUpstream = map;
}

bool beginCaps(GstClVideoFilter *filter, GstCaps *in, GstCaps *out)
{
    const bool passes = streamOf(filter).beginCaps(latchedOf(filter), in, out);
    publishNavigation(filter);
    return passes;
}

void prepareInput(GstClVideoFilter *filter, GstBuffer *input)
{
    const ScalerProperties properties = latchedOf(filter);
    stateOf(filter).tags.updateDownstream(filter->parent.srcpad, properties.followsTags);
    streamOf(filter).prepareInput(properties, input);
    publishNavigation(filter);
}

std::unique_ptr<BufferFormat> describe(GstClVideoFilter * /*filter*/, const GstCaps *caps)
{
    auto format = std::make_unique<VideoFormat>(caps, CropSizes::Any);
    if (format->size() >= kFrameByteLimit)
        throw std::invalid_argument("A frame must be under 2 GiB, and these caps need more: " +
                                    textOf(caps));
    return format;
}

std::shared_ptr<Operation> createOperation(GstClVideoFilter *filter, const GstCaps * /*in*/,
                                           const GstCaps *out)
{
    return streamOf(filter).createOperation(out);
}

void beginFrame(GstClVideoFilter *filter)
{
    streamOf(filter).beginFrame();
}

void finishFrame(GstClVideoFilter *filter, const Geometry &in, GstBuffer *input, GstBuffer *output)
{
    streamOf(filter).finishFrame(in, input, output);
}

gboolean transformMeta(GstBaseTransform *transform, GstBuffer *out, GstMeta *meta, GstBuffer *in)
{
    return !metaDependsOnGeometry(meta->info->api) &&
           parentClass().parent.transform_meta(transform, out, meta, in);
}

bool followsTags(gpointer object)
{
    const ObjectLock lock(object);
    return stateOf(object).direction == GST_VIDEO_ORIENTATION_AUTO;
}

void publishOrientation(gpointer object)
{
    const ObjectLock lock(object);
    stateOf(object).tagged = stateOf(object).tags.orientation();
}

gboolean sinkEvent(GstBaseTransform *transform, GstEvent *event)
{
    OrientationTags &tags = stateOf(transform).tags;
    if (GST_EVENT_TYPE(event) == GST_EVENT_TAG) {
        event = tags.noteTags(Ref<GstEvent>(event), followsTags(transform)).release();
        publishOrientation(transform);
    } else if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
        guarded(transform, [&] { tags.noteStreamStart(event); });
        publishOrientation(transform);
    } else if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
        streamOf(transform).forgetInput();
    }
    return parentClass().parent.sink_event(transform, event);
}

gboolean srcEvent(GstBaseTransform *transform, GstEvent *event)
{
    const GstStructure *fields = gst_event_get_structure(event);
    double u = 0;
    double v = 0;
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION && fields &&
        gst_structure_get_double(fields, "pointer_x", &u) &&
        gst_structure_get_double(fields, "pointer_y", &v)) {
        const auto [x, y] = [&] {
            const ObjectLock lock(transform);
            return stateOf(transform).toUpstream(u, v);
        }();
        event = gst_event_make_writable(event);
        gst_structure_set(gst_event_writable_structure(event), "pointer_x", G_TYPE_DOUBLE, x,
                          "pointer_y", G_TYPE_DOUBLE, y, nullptr);
    }
    return parentClass().parent.src_event(transform, event);
}

} // namespace

static void gst_clvideo_scaler_class_init(GstClVideoScalerClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    object->finalize = finalize;
    g_object_class_install_property(object, kMethod, newScaleMethodSpec());
    g_object_class_install_property(
        object, kCrop,
        gst_param_spec_array("crop", "Crop",
                             "<x,y,width,height> of the input to use (empty = the whole frame)",
                             nullptr, kAnyState));
    g_object_class_override_property(object, kDirection, "video-direction");

    GstClVideoConverterClass &converter = klass->parent;
    converter.choose_scaled_output = chooseOutput;
    converter.begin_frame = beginFrame;
    converter.finish_frame = finishFrame;

    GstClVideoFilterClass &filter = converter.parent;
    filter.describe = describe;
    filter.create_operation = createOperation;
    filter.update_caps_settings = updateCapsSettings;
    filter.caps_across = capsAcross;
    filter.begin_caps = beginCaps;
    filter.prepare_input = prepareInput;

    GstBaseTransformClass &transform = filter.parent;
    transform.stop = stop;
    transform.fixate_caps = fixateCaps;
    transform.transform_meta = transformMeta;
    transform.sink_event = sinkEvent;
    transform.src_event = srcEvent;
}

static void gst_clvideo_scaler_init(GstClVideoScaler *self)
{
    self->state = new ScalerState();
    self->state->stream.emplace(self);
}

void gst_clvideo_scaler_class_set_background(GstClVideoScalerClass *klass, guint32 argb)
{
    g_object_class_install_property(
        G_OBJECT_CLASS(klass), kBackground,
        g_param_spec_uint("background-color", "Background colour",
                          "The colour of the borders, as ARGB", 0, G_MAXUINT32, argb,
                          paramFlags(kAnyState | G_PARAM_CONSTRUCT | GST_PARAM_CONTROLLABLE)));
}

convert::Framing gst_clvideo_scaler_get_framing(GstClVideoScaler *scaler)
{
    const ScalerProperties properties = latchedOf(scaler);
    convert::Framing framing;
    framing.crop = properties.crop;
    framing.orientation = properties.orientation;
    return framing;
}
